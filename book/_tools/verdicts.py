"""Gather the claims that the paper's chapters computed, and check their verdicts."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .execute import Job
from .project import Book, BuildError, tags, write

Record = dict[str, Any]

PAGE = "verdicts"  # the chapter that shows all the claims
TABLE = "book/replication/claims.csv"  # written by the build, for that chapter to link to
COMMITTED = "book/replication/verdicts.csv"


def sources(book: Book) -> list[str]:
    """The names of the chapters whose claims are gathered."""
    return [name for name, page in book.chapters.items() if page.parent.name == "paper"]


def gather(jobs: Sequence[Job]) -> list[Record]:
    """The claims that the executed chapters displayed, in the order of the book."""
    records = [
        {"chapter": job.name, **record}
        for job in jobs
        for cell in job.result().cells
        for output in cell.get("outputs", [])
        for record in output.get("metadata", {}).get("ctsl", {}).get("claims", [])
    ]
    if twice := [id for id, count in Counter(r["id"] for r in records).items() if count > 1]:
        raise BuildError(f"These claims are displayed more than once: {', '.join(twice)}")
    return records


def with_records(job: Job, records: list[Record]) -> Job:
    """The verdict chapter with the records written into it, so that it runs on its own."""
    source = job.book.read(job.name)
    cells = [cell for cell in source.cells if "claims" in tags(cell)]
    if len(cells) != 1:
        raise BuildError(f"{job.name} needs exactly one cell tagged `claims`")
    cells[0].source = "records = [\n" + "".join(f"    {record!r},\n" for record in records) + "]"
    return replace(job, source=source)


def table(records: list[Record], columns: Sequence[str] = ()) -> str:
    """Records as CSV, with all their columns unless some are named."""
    text = io.StringIO()
    columns = columns or list(dict.fromkeys(column for record in records for column in record))
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def differences(book: Book, records: list[Record]) -> str:
    """A line for each verdict that is changed, new or missing; empty if there is none."""
    path = book.root / COMMITTED
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else ["id,verdict"]
    rows = csv.DictReader(lines)
    if rows.fieldnames != ["id", "verdict"]:
        raise BuildError(f"{COMMITTED} must have the columns id,verdict")
    committed = {row["id"]: row["verdict"] for row in rows}
    found = {record["id"]: record["verdict"] for record in records}
    return "\n".join(
        f"  {id}: {committed.get(id, '(new)')} -> {found.get(id, '(missing)')}"
        for id in committed | found
        if committed.get(id) != found.get(id)
    )


def accept(book: Book, records: list[Record]) -> None:
    write(book.root / COMMITTED, table(records, ["id", "verdict"]))
