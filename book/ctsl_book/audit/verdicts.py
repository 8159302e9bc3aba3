"""What a claim is, how its verdict follows from the findings, and how claims are displayed."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from html import escape
from typing import Any

import numpy as np

from ctsl.engine import checks

Record = dict[str, Any]


class Verdict(StrEnum):
    """What became of a claim."""

    REPRODUCED = "reproduced"
    AUTHORS_ONLY = "reproduced only with the authors' settings"
    NOT_REPRODUCED = "not reproduced"
    UNTESTABLE = "not testable here"
    NOT_APPLICABLE = "comparison does not apply"


@dataclass(frozen=True)
class Finding:
    """What one reading gave: whether it meets the criterion, in words, and as numbers if any."""

    holds: bool
    shown: str
    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Claim:
    """One statement of the paper, with what we found.

    ``ours`` is the finding under the authors' settings, and None if we cannot test the claim.
    ``text`` is the finding under the text's, and None if the two settings are the same here.
    ``departure`` says how the chapter's parameters differ from the paper's, if they do.
    """

    id: str
    where: str
    statement: str
    printed: str
    criterion: str
    ours: Finding | None
    text: Finding | None = None
    note: str = ""
    kind: str = "condition"
    printed_value: float | None = None
    departure: str = ""

    @property
    def verdict(self) -> Verdict:
        """The verdict, which is always computed."""
        if self.ours is None:
            return Verdict.UNTESTABLE
        if self.departure:
            return Verdict.NOT_APPLICABLE
        if not self.ours.holds:
            return Verdict.NOT_REPRODUCED
        return Verdict.AUTHORS_ONLY if self.text and not self.text.holds else Verdict.REPRODUCED

    def record(self) -> Record:
        """The claim as one flat row of plain JSON values."""
        row: Record = asdict(self) | {"verdict": self.verdict.value}
        for reading in ("ours", "text"):
            found = row[reading] or {}
            row[reading] = found.get("shown", "")
            row |= {f"{reading}_{k}": found.get(k) for k in ("holds", "value", "low", "high")}
        return {name: _plain(value) for name, value in row.items()}


class Claims:
    """A chapter's claims. They display as a table that carries their records for the build."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._claims = tuple(checks.instance("each claim", claim, Claim) for claim in claims)
        repeated = [name for name, n in Counter(c.id for c in self._claims).items() if n > 1]
        if repeated:
            raise checks.refusal("each claim's id", "unique", repeated[0])

    def under(self, used: Mapping[str, Any], paper: Mapping[str, Any]) -> "Claims":
        """These claims, with no verdict if the parameters ``used`` are not the ``paper``'s.

        Only the names in ``paper`` count, so leave the seed out. A name that ends in "runs" is
        a minimum: more runs test the same model better, but fewer could miss a true effect.
        """
        departure = "; ".join(
            f"{name} is {used[name]}, where the comparison needs {value}"
            for name, value in paper.items()
            if not (
                used[name] >= value if name.endswith("runs") else np.array_equal(used[name], value)
            )
        )
        return Claims(replace(claim, departure=claim.departure or departure) for claim in self)

    def records(self) -> list[Record]:
        """One flat row for each claim, ready for JSON or ``pandas.DataFrame``."""
        return [claim.record() for claim in self]

    def __iter__(self) -> Iterator[Claim]:
        return iter(self._claims)

    def __len__(self) -> int:
        return len(self._claims)

    def __getitem__(self, id: str) -> Claim:
        by_id = {claim.id: claim for claim in self}
        return by_id[checks.choice("id", id, by_id)]

    def __add__(self, other: "Claims") -> "Claims":
        return Claims([*self, *other])

    def __repr__(self) -> str:
        lines = [
            f"{r['id']}: {r['verdict']} (printed {r['printed']}; ours {r['ours'] or 'none'}"
            + (f"; under the text's settings {r['text']})" if r["text"] else ")")
            for r in self.records()
        ]
        return "\n".join([tally(self.records()), *lines])

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        records = self.records()
        data = {"text/html": table(records), "text/plain": repr(self)}
        return data, {"ctsl": {"claims": records}}


def tally(records: list[Record]) -> str:
    """How many claims have each verdict, as one line."""
    counts = Counter(record["verdict"] for record in records)
    parts = "; ".join(f"{verdict}: {counts[verdict]}" for verdict in Verdict if counts[verdict])
    return f"{len(records)} claim{'s' * (len(records) != 1)}" + (f" ({parts})" if parts else "")


# Styles are inline, so that the table looks the same in the book and in any notebook viewer.
BADGES = {
    Verdict.REPRODUCED: "#00664b",
    Verdict.AUTHORS_ONLY: "#005a8f",
    Verdict.NOT_REPRODUCED: "#a63d00",
    Verdict.UNTESTABLE: "#595959",
    Verdict.NOT_APPLICABLE: "#595959",
}
_ALWAYS_SHOWN, _UNREMARKABLE = 3, (Verdict.REPRODUCED, Verdict.NOT_APPLICABLE)
_LABELS = {"printed": "In the paper", "ours": "Ours", "text": "Ours, text's settings"}
_CELL = "text-align:left;vertical-align:top;white-space:normal;border:0;padding:.15em .5em;"
_TABLE = (
    '<table class="dataframe ctsl-claims" style="display:table;width:100%;table-layout:fixed;'
    'border:0;border-collapse:collapse;overflow-wrap:anywhere;font-size:.9em;line-height:1.4">'
)
_P_VALUE = re.compile(r"\bp = [\d.e-]+")  # kept on one line
_ROW = '<tr style="background:none;color:inherit">'


def table(records: list[Record], *, folded: bool = False) -> str:
    """Claims as HTML. Each takes three rows (statement, values, criterion), to fit a phone.

    A ``folded`` table shows only its tally until the reader opens it. Any other shows its first
    few claims and all that fall short, and folds the rest away.
    """
    departures = dict.fromkeys(r["departure"] for r in records if r["departure"])
    caption = escape(" ".join([f"{tally(records)}.", *(f"Here {d}." for d in departures)]))
    if folded:
        return _folded(caption, records)
    rest = [r for r in records[_ALWAYS_SHOWN:] if r["verdict"] in _UNREMARKABLE]
    rows = "".join(_rows(r) for r in records if r not in rest)
    style = f"{_CELL}caption-side:top;color:inherit"
    shown = f'{_TABLE}<caption style="{style}">{caption}</caption>{rows}</table>'
    return shown + (_folded(f"Show the other {tally(rest)}", rest) if rest else "")


def _folded(summary: str, records: list[Record]) -> str:
    rows = "".join(map(_rows, records))
    return f"<details><summary>{summary}</summary>{_TABLE}{rows}</table></details>"


def _rows(record: Record) -> str:
    safe = {name: escape(str(value)) for name, value in record.items()}
    badge = (
        f'<span style="background:{BADGES[record["verdict"]]};color:#fff;border-radius:.3em;'
        f'padding:0 .45em;font-size:.85em;font-weight:400;display:inline-block">{safe["verdict"]}'
    )
    spans = dict.fromkeys(_LABELS, 1) if record["text"] else {"printed": 1, "ours": 2}
    values = "".join(
        f'<td colspan="{span}" style="{_CELL}">{_value(record, name)}</td>'
        for name, span in spans.items()
    )
    criterion = f"Criterion: {safe['criterion']}." if record["criterion"] else ""
    return (
        f'<tbody style="border-top:1px solid #8888">{_ROW}<th colspan="3" scope="rowgroup" '
        f'style="{_CELL}padding-top:.6em;font-weight:600">{safe["statement"]} {badge}</span></th>'
        f'</tr>{_ROW}{values}</tr>{_ROW}<td colspan="3" style="{_CELL}padding-bottom:.6em;'
        f'font-size:.85em"><i>{safe["where"]}.</i> {criterion} {safe["note"]}</td></tr></tbody>'
    )


def _value(record: Record, name: str) -> str:
    if not record[name]:
        return ""
    label = "Ours, authors' settings" if name == "ours" and record["text"] else _LABELS[name]
    judged = name != "printed" and not record["departure"]
    mark = ("✓&nbsp;" if record[f"{name}_holds"] else "✗&nbsp;") if judged else ""
    shown = _P_VALUE.sub(r'<span style="display:inline-block">\g<0></span>', escape(record[name]))
    return f'<div style="font-size:.8em;opacity:.85">{label}</div>{mark}{shown}'


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
