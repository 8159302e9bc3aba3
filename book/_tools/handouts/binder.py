"""Write the notebooks that Binder opens: the downloads, with their solutions folded away."""

from pathlib import Path

from ..project import Book, write
from ..running.claims import standalone
from . import address, editions


def prepare(book: Book) -> None:
    """Nothing is executed, so the verdict page, which needs the others' results, is left out."""
    folder, where = book.root / address.BINDER_FOLDER, address.find(book.root)
    jobs = standalone(book)
    editions.write_edition(book, jobs.values(), "download", where, folder / "book")
    for name, page in book.evidence.items():
        write(folder / page, editions.plain(jobs[name], "download", where, evidence=True))


if __name__ == "__main__":
    prepare(Book(Path.cwd()))
