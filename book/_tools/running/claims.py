"""Gather the claims that the chapters computed, for the chapter that shows them all."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..cells import notes, tags
from ..markdown import headings
from ..project import Book, BuildError
from .execute import Job, run

PAGE = "verdicts"  # the chapter that shows all the claims
STATEMENTS = "book/ctsl_book/{}/claims.toml"
COMMITTED = "book/replication/verdicts.csv"  # the verdicts at the chapters' own seed

Record = dict[str, Any]


def sources(book: Book) -> list[str]:
    """The chapters whose claims are gathered: the paper's, and any with findings of their own."""
    return [
        name
        for name, page in book.chapters.items()
        if page.parent.name == "paper" or (book.root / STATEMENTS.format(name)).exists()
    ]


def standalone(book: Book, *, quick: bool = False) -> dict[str, Job]:
    """The chapters that run without the others' results."""
    return {name: Job.plan(book, name, quick=quick) for name in book.chapters if name != PAGE}


def gather(jobs: list[Job]) -> list[Record]:
    """The claims that the executed chapters displayed, in the order of the book."""
    records = [
        {"chapter": job.name, "title": headings(job.source.cells[0].source)[0].split(":")[0], **one}
        for job in jobs
        for shown in notes(job.result().cells, "claims")
        for one in shown
    ]
    if twice := [id for id, count in Counter(r["id"] for r in records).items() if count > 1]:
        raise BuildError(f"These claims are displayed more than once: {', '.join(twice)}")
    return records


def judge(book: Book, jobs: dict[str, Job], asked: Iterable[Job]) -> list[Record]:
    """Execute what is ``asked``. Once every claim is made, run the verdict chapter in ``jobs``."""
    records: list[Record] = []

    def page() -> Iterator[Job]:
        claimants = [jobs[name] for name in sources(book)]
        if all(job.done for job in claimants):
            records.extend(gather(claimants))
            jobs[PAGE] = with_records(jobs[PAGE], records)
            yield jobs[PAGE]

    run([job for job in asked if job.name != PAGE], page())
    return records


def with_records(job: Job, records: list[Record]) -> Job:
    """The verdict chapter with the records written into it, so that it runs on its own."""
    source = job.book.read(job.name)
    cells = [cell for cell in source.cells if "claims" in tags(cell)]
    if len(cells) != 1:
        raise BuildError(f"{job.name} needs exactly one cell tagged `claims`")
    cells[0].source = "records = [\n" + "".join(f"    {record!r},\n" for record in records) + "]"
    return replace(job, source=source)


def differences(book: Book, records: list[Record]) -> str:
    """A line for each verdict that is changed, new or missing; empty if there is none."""
    return "\n".join(changes(book, {r["id"]: r["verdict"] for r in records}).values())


def changes(book: Book, found: Mapping[str, str]) -> dict[str, str]:
    path = book.root / COMMITTED
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else ["id,verdict"]
    rows = csv.DictReader(lines)
    if rows.fieldnames != ["id", "verdict"]:
        raise BuildError(f"{COMMITTED} must have the columns id,verdict")
    committed = {row["id"]: row["verdict"] for row in rows}
    return {
        id: f"  {id}: {committed.get(id, '(new)')} -> {found.get(id, '(missing)')}"
        for id in {**committed, **found}
        if committed.get(id) != found.get(id)
    }
