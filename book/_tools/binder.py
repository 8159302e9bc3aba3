"""Write the notebooks that Binder opens: the downloads, with their solutions folded away."""

from pathlib import Path

from . import address, editions, verdicts
from .execute import Job
from .project import Book, write


def prepare(book: Book) -> None:
    """Nothing is executed, so the verdict page, which needs the others' results, is left out."""
    folder, where = book.root / address.BINDER_FOLDER, address.find(book.root)
    jobs = {name: Job.plan(book, name) for name in book.chapters if name != verdicts.PAGE}
    editions.write_edition(book, [*jobs.values()], "download", where, folder / "book")
    for name, page in book.evidence.items():
        write(folder / page, editions.download(jobs[name], page, where))


if __name__ == "__main__":
    prepare(Book(Path.cwd()))
