"""Judge the chapters' claims at other seeds, running only what the claims need.

A chapter takes part through ``at_seed(seed)`` in the ``claims.py`` of its folder.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice

from joblib import Parallel, delayed

from ctsl_book.audit import stability
from ctsl_book.audit.verdicts import Claim, Record
from ctsl_book.verdicts import spreadsheet


def judge(chapters: Sequence[str], seeds: Sequence[int], *, n_jobs: int) -> Iterator[list[Claim]]:
    """For each seed in turn, the claims of all the chapters."""
    work = (delayed(_chapter)(name, seed) for seed in seeds for name in chapters)
    done = Parallel(n_jobs, return_as="generator", batch_size=1)(work)
    for _ in seeds:
        yield [claim for claims in islice(done, len(chapters)) for claim in claims]


def table(by_seed: Sequence[Sequence[Claim]]) -> str:
    """The text of `stability.TABLE`, given the claims at seeds 0, 1 and so on."""
    rows = [
        {"id": same[0].id}
        | stability.summarise(
            [claim.verdict for claim in same],
            [claim.ours.margins for claim in same if claim.ours],
            [claim.text.margins for claim in same if claim.text],
        )
        | {"value_at_0": _value(same[0])}
        for same in zip(*by_seed, strict=True)
    ]
    return spreadsheet.text([rows[0], *(row.values() for row in rows)])


def outdated(records: list[Record], measured: Mapping[str, stability.Row]) -> list[str]:
    """The ids of a build's claims that are not the ones measured, or that have another value now.

    This also notices if a chapter and its ``at_seed`` no longer run the same simulations.
    """

    def same(record: Record, row: stability.Row) -> bool:
        then, now = row["value_at_0"], record["ours_value"]
        return not then or (now is not None and math.isclose(float(then), now, rel_tol=1e-3))

    return [r["id"] for r in records if r["id"] not in measured or not same(r, measured[r["id"]])]


def _value(claim: Claim) -> str:
    return "" if claim.ours is None or claim.ours.value is None else f"{claim.ours.value:.5g}"


def _chapter(name: str, seed: int) -> list[Claim]:
    return list(import_module(f"ctsl_book.{name}.claims").at_seed(seed))
