"""`make verify` and `make seeds`: compare the verdicts with the committed ones."""

import os
import re
import warnings

from ctsl_book.audit import stability
from ctsl_book.verdicts import spreadsheet
from ctsl_book.verdicts.seeds import judge, outdated, table

from ..project import Book, BuildError, write
from ..running import claims, execute
from ..running.claims import COMMITTED
from ..running.execute import Job

MEASURED = "book/ctsl_book/audit/seeds.csv"  # how the verdicts vary with the seed


def verify(book: Book, *, seed: str = "", accept: str = "no") -> None:
    """Fail if a verdict is not as committed. At a given seed, a borderline one may differ."""
    if seed and accept == "yes":
        raise BuildError(
            "ACCEPT commits the verdicts at the chapters' own seed, so leave SEED out."
        )
    if seed:
        return _verify_seed(book, _whole("SEED", seed, 0, 10**15))
    jobs = [Job.plan(book, name) for name in claims.sources(book)]
    with book.lock():
        execute.run(jobs)
        records = claims.gather(jobs)
    if not (changes := claims.differences(book, records)):
        own = sum(record.get("role") == "finding" for record in records)
        print(f"All {len(records) - own} verdicts on the paper are as committed.")
        print(f"So are all {own} on the book's own findings.")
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
    count = _whole("SEEDS", seeds, 2, 1000)
    by_seed = []
    # joblib replaces a worker that has grown large, and loses nothing by it.
    warnings.filterwarnings("ignore", "A worker stopped")
    os.environ.update(book.environment())
    print(f"Judging the claims at seeds 0 to {count - 1}", flush=True)
    for seed, judged in enumerate(judge(_claimants(book), range(count), n_jobs=execute.WORKERS)):
        by_seed.append(judged)
        print(f"  seed {seed} is done", flush=True)
    write(book.root / MEASURED, table(by_seed))
    print(f"Wrote {MEASURED}. `git diff` shows what has changed.")


def _verify_seed(book: Book, seed: int) -> None:
    if not (book.root / MEASURED).exists():
        raise BuildError(f"{MEASURED} says which verdicts are borderline: run `make seeds` first.")
    marks = {id: row["borderline"] for id, row in stability.read(book.root / MEASURED).items()}
    os.environ.update(book.environment())
    print(f"Judging the claims at seed {seed}", flush=True)
    (judged,) = judge(_claimants(book), [seed], n_jobs=execute.WORKERS)
    found = {claim.id: claim.verdict.value for claim in judged}
    changes = claims.changes(book, found)
    luck = [id for id in changes if id in found and stability.by_chance(marks.get(id), found[id])]
    if luck:
        print("These borderline verdicts differ, as they may:", *map(changes.pop, luck), sep="\n")
    if changes:
        listing = "\n".join(changes.values())
        raise BuildError(f"At seed {seed}, these firm verdicts differ from {COMMITTED}:\n{listing}")
    print(f"At seed {seed}, {len(found) - len(luck)} of {len(found)} verdicts are as committed.")


def _claimants(book: Book) -> list[str]:
    folder = book.root / "book/ctsl_book"
    return [name for name in claims.sources(book) if (folder / name / "claims.py").exists()]


def _whole(name: str, text: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,16}", text) and least <= int(text) <= most):
        raise BuildError(f"{name} must be a whole number from {least} to {most:,}; not {text!r}")
    return int(text)
