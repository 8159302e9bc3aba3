"""Gather the claims that the paper's chapters computed, and check their verdicts."""

import csv
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ctsl_book.audit import stability
from ctsl_book.audit.display import Record
from ctsl_book.verdicts import spreadsheet
from ctsl_book.verdicts.seeds import judge, outdated, table

from . import address, execute
from .execute import Job
from .project import Book, BuildError, tags, write

PAGE = "verdicts"  # the chapter that shows all the claims
TABLE = "book/replication/claims.csv"  # written by the build, for that chapter to link to
KEY = "book/replication/claims-key.csv"
COMMITTED = "book/replication/verdicts.csv"  # the verdicts at the chapters' own seed
MEASURED = "book/ctsl_book/audit/seeds.csv"  # how they vary with the seed


def sources(book: Book) -> list[str]:
    """The names of the chapters whose claims are gathered."""
    return [name for name, page in book.chapters.items() if page.parent.name == "paper"]


def gather(jobs: Sequence[Job]) -> list[Record]:
    """The claims that the executed chapters displayed, in the order of the book."""
    records = [
        {"chapter": job.name, "title": _title(job), **record}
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


def downloads(book: Book, records: list[Record], public: bool) -> dict[str, str]:
    """The files that the verdict page links to, by path. A class's copy has no address."""
    home = address.find(book.root) if public else None
    page = f"{home.site}/{TABLE}" if home and home.site else ""
    return {TABLE: spreadsheet.claims(records, page), KEY: spreadsheet.key()}


def verify(book: Book, *, seed: str = "", accept: str = "no") -> None:
    """Fail if a verdict is not as committed. At a given seed, a borderline one may differ."""
    if accept not in ("yes", "no"):
        raise BuildError(f"ACCEPT must be yes or no; not {accept!r}")
    if seed and accept == "yes":
        raise BuildError(
            "ACCEPT commits the verdicts at the chapters' own seed, so leave SEED out."
        )
    if seed:
        return _verify_seed(book, _whole("SEED", seed, 0, 10**15))
    jobs = [Job.plan(book, name) for name in sources(book)]
    execute.run(jobs)
    records = gather(jobs)
    if not (changes := differences(book, records)):
        print(f"All {len(records)} verdicts are as committed.")
        if ids := outdated(records, stability.read(book.root / MEASURED)):
            print(f"But {MEASURED} is out of date for {', '.join(ids)}. Run `make seeds`.")
    elif accept == "yes":
        rows = [("id", "verdict"), *((record["id"], record["verdict"]) for record in records)]
        write(book.root / COMMITTED, spreadsheet.text(rows))
        print(f"Wrote these changes to {COMMITTED}:\n{changes}\nNow run `make seeds`.")
    else:
        raise BuildError(
            f"These verdicts differ from {COMMITTED}:\n{changes}\n"
            "If the new ones are right, run `make verify ACCEPT=yes` and commit that file."
        )


def seeds(book: Book, *, seeds: str = "10") -> None:
    """Measure every verdict at seeds 0, 1 and so on."""
    count, by_seed = _whole("SEEDS", seeds, 2, 1000), []
    os.environ.update(book.environment())
    print(f"Judging the claims at seeds 0 to {count - 1}", flush=True)
    for seed, claims in enumerate(judge(_claimants(book), range(count), n_jobs=execute.WORKERS)):
        by_seed.append(claims)
        print(f"  seed {seed} is done", flush=True)
    write(book.root / MEASURED, table(by_seed))
    print(f"Wrote {MEASURED}. `git diff` shows what has changed.")


def differences(book: Book, records: list[Record]) -> str:
    """A line for each verdict that is changed, new or missing; empty if there is none."""
    return "\n".join(_changes(book, {r["id"]: r["verdict"] for r in records}).values())


def _verify_seed(book: Book, seed: int) -> None:
    if not (book.root / MEASURED).exists():
        raise BuildError(f"{MEASURED} says which verdicts are borderline: run `make seeds` first.")
    marks = {id: row["borderline"] for id, row in stability.read(book.root / MEASURED).items()}
    os.environ.update(book.environment())
    print(f"Judging the claims at seed {seed}", flush=True)
    (claims,) = judge(_claimants(book), [seed], n_jobs=execute.WORKERS)
    found = {claim.id: claim.verdict.value for claim in claims}
    changes = _changes(book, found)
    luck = [id for id in changes if id in found and stability.by_chance(marks.get(id), found[id])]
    if luck:
        print("These borderline verdicts differ, as they may:", *map(changes.pop, luck), sep="\n")
    if changes:
        listing = "\n".join(changes.values())
        raise BuildError(f"At seed {seed}, these firm verdicts differ from {COMMITTED}:\n{listing}")
    print(f"At seed {seed}, {len(found) - len(luck)} of {len(found)} verdicts are as committed.")


def _changes(book: Book, found: Mapping[str, str]) -> dict[str, str]:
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


def _claimants(book: Book) -> list[str]:
    folder = book.root / "book/ctsl_book"
    return [name for name in sources(book) if (folder / name / "claims.py").exists()]


def _title(job: Job) -> str:
    """A chapter's heading, up to any colon."""
    heading = re.match(r"# ([^:\n]+)", job.source.cells[0].source)
    return heading[1] if heading else job.name


def _whole(name: str, text: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,16}", text) and least <= int(text) <= most):
        raise BuildError(f"{name} must be a whole number from {least} to {most:,}; not {text!r}")
    return int(text)
