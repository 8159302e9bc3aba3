"""How each verdict varies with the seed. `make seeds` measures that, and writes `TABLE`.

A finding's *distance* is how far it lies from the threshold of its criterion, on average over the
seeds, in units of its spread from seed to seed. It is negative on the failing side.
"""

import csv
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ctsl.analysis.stats import Estimate
from ctsl_book.audit.scale import MET, UNMET

TABLE = Path(__file__).with_name("seeds.csv")
NEAR = 3  # a finding at any smaller distance is borderline
FARTHEST = 99
#: The marks of a claim whose text's finding is near its threshold, with the verdicts that it may
#: then have. The program's finding holds firmly in the first case, and fails firmly in the second.
TEXT_DECIDES = {"text": MET, "text alone": UNMET}

Margins = Sequence[Estimate]  # by how much a finding clears each threshold of its criterion
Row = dict[str, Any]


def distance(by_seed: Sequence[Margins]) -> float | None:
    """The distance from the nearest threshold, or None for a finding that involves no chance.

    A few seeds can agree by luck, so the spread is never taken as less than the standard error.
    """
    distances = []
    for margins in zip(*by_seed, strict=False):
        values = [margin.value for margin in margins]
        spread = max(np.std(values, ddof=1), np.mean([margin.se for margin in margins]), 1e-12)
        distances.append(np.clip(np.mean(values) / spread, -FARTHEST, FARTHEST))
    return round(float(min(distances)), 1) if distances else None


def summarise(verdicts: Sequence[str], ours: Sequence[Margins], text: Sequence[Margins]) -> Row:
    """A claim's row of the table, from its verdict and its two findings' margins at each seed.

    ``borderline`` names the finding that may flip. The text's does not count beside an excuse.
    """
    ((usual, held),) = Counter(verdicts).most_common(1)
    distances = {"ours_distance": distance(ours), "text_distance": distance(text)}
    ours_near, text_near = (d is not None and abs(d) < NEAR for d in distances.values())
    changed = held < len(verdicts)
    text_mark = "".join(mark for mark, both in TEXT_DECIDES.items() if set(verdicts) <= set(both))
    borderline = ""
    if ours_near or (changed and not text_mark):
        borderline = "ours"
    elif text_near or changed:
        borderline = text_mark
    row = {"usual": usual, "held": held, "seeds": len(verdicts), "borderline": borderline}
    return row | distances | {f"seed_{seed}": verdict for seed, verdict in enumerate(verdicts)}


def by_chance(borderline: str | None, verdict: str) -> bool:
    """Whether a change of seed can explain why a claim has ``verdict`` and not its usual one."""
    return borderline == "ours" or verdict in TEXT_DECIDES.get(borderline or "", ())


def settled(record: Row) -> str:
    """The verdict that is shown and counted: if borderline the usual one, or else this build's."""
    luck = by_chance(record.get("borderline", ""), record["verdict"])
    return str(record["usual" if luck and not record["departure"] else "verdict"])


def read(path: Path) -> dict[str, Row]:
    """A table's rows, by the id of their claim. There are none before it is first written."""
    if not path.exists():
        return {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@cache
def measured() -> dict[str, Row]:
    """The rows of the committed table."""
    return read(TABLE)


def columns(id: str) -> Row:
    """What a claim's record says about seeds. It is blank if the claim has not been measured."""
    row = measured().get(id, {})
    kinds = {"held": int, "seeds": int, "ours_distance": float, "text_distance": float}
    numbers = {name: kind(row[name]) if row.get(name) else None for name, kind in kinds.items()}
    return {name: row.get(name, "") for name in ("usual", "borderline")} | numbers
