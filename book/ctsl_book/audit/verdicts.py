"""What a claim is, and how its verdict follows from the findings."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ctsl.engine import checks
from ctsl_book.audit import headlines, stability
from ctsl_book.audit.display import Record as Record
from ctsl_book.audit.display import table as table
from ctsl_book.audit.scale import Verdict as Verdict
from ctsl_book.audit.scale import counted


class Basis(NamedTuple):
    """How a claim's two findings were made, and the verdict if only the first of them holds."""

    ours: str
    text: str
    first_only: Verdict = Verdict.AUTHORS_ONLY


#: The kinds of printed number that came from the program's random runs. If ours misses one, a hit
#: with other settings is a coincidence, and confirms nothing.
SAMPLED = ("mean", "sd", "estimate", "p-value")
OPTIMISTIC = "with the text's settings, and a forecast of 1 for an unvisited cell"
BASES = {
    "settings": Basis("with the authors' settings", "with the text's settings"),
    "program": Basis("in the program of 2018", "with the text's settings"),
    "forecast": Basis("in the program of 2018", OPTIMISTIC),
    "corrected": Basis("in the program as corrected in 2020", OPTIMISTIC),
    "alphas": Basis("with α fitted, as in the program", "with α fixed"),
    "entropy": Basis("with the notebook's entropy", "with Eq 22 as printed", Verdict.MEASURE_ONLY),
    "scoring": Basis("scored as in the program", "scored as in the text", Verdict.MEASURE_ONLY),
    "units": Basis(
        "in door entries, as plotted", "in key presses, as written", Verdict.MEASURE_ONLY
    ),
}


@dataclass(frozen=True)
class Finding:
    """One result: whether it meets the criterion, in words, and as numbers if any.

    If it depends on chance, ``margins`` says by how much it clears each of its thresholds.
    """

    holds: bool
    shown: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    margins: stability.Margins = ()


@dataclass(frozen=True)
class Claim:
    """One statement of the paper, or of our own, with what we found."""

    id: str
    where: str
    statement: str
    printed: str
    criterion: str
    ours: Finding | None  #: as the authors' program has it; None if we cannot test the claim
    text: Finding | None = None  #: as their text has it; None if that makes no difference here
    note: str = ""
    kind: str = "condition"
    printed_value: float | None = None
    departure: str = ""  #: how the chapter's parameters differ from the paper's, if they do
    basis: Basis = BASES["settings"]
    failure: Verdict = Verdict.NOT_REPRODUCED  #: an excuse, for when ``ours`` does not hold
    identity: bool = False  #: true of any correct program, so a test of ours and not of the paper
    repeats: str = ""  #: the id of the claim that this one says again
    always: bool = False  #: whether it can be judged at any parameters
    own: bool = False  #: whether it is a finding of this book; then ``where`` says who states it

    @property
    def verdict(self) -> Verdict:
        """The verdict, which is always computed."""
        if self.ours is None:
            return Verdict.UNTESTABLE
        if self.departure:
            return Verdict.NOT_APPLICABLE
        if self.own:
            return Verdict.UPHELD if self.ours.holds else Verdict.NOT_UPHELD
        if self.ours.holds:
            text_fails = self.text and not self.text.holds
            return self.basis.first_only if text_fails else Verdict.REPRODUCED
        if self.failure != Verdict.NOT_REPRODUCED:
            return self.failure
        text_holds = self.text and self.text.holds and self.kind not in SAMPLED
        return Verdict.TEXT_ONLY if text_holds else Verdict.NOT_REPRODUCED

    @property
    def role(self) -> str:
        """How the claim is counted: as "main", "detail", "identity", "repeat" or "finding"."""
        if self.own:
            return "finding"
        if self.id in headlines.NUMBERS:
            return "main"
        return "identity" if self.identity else "repeat" if self.repeats else "detail"

    def record(self) -> Record:
        """The claim as one flat row of plain JSON values."""
        names = "id where statement printed criterion note kind printed_value departure repeats"
        row = {name: getattr(self, name) for name in [*names.split(), "role"]}
        row |= {"verdict": self.verdict.value, "main": headlines.NUMBERS.get(self.id)}
        for name in ("ours", "text"):
            found = getattr(self, name)
            row[name] = re.sub(r"(?<!\w)-(?=\d)", "−", found.shown) if found else ""
            row[f"{name}_basis"] = getattr(self.basis, name) if self.text else ""
            for part in ("holds", "value", "low", "high"):
                row[f"{name}_{part}"] = getattr(found, part, None)
        return {name: _plain(value) for name, value in row.items()} | stability.columns(self.id)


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
        return Claims(
            claim if claim.always or claim.departure else replace(claim, departure=departure)
            for claim in self
        )

    def records(self) -> list[Record]:
        """One flat row for each claim, ready for JSON or ``pandas.DataFrame``."""
        return [claim.record() for claim in self]

    def __iter__(self) -> Iterator[Claim]:
        return iter(self._claims)

    def __getitem__(self, id: str) -> Claim:
        by_id = {claim.id: claim for claim in self}
        return by_id[checks.choice("id", id, by_id)]

    def __repr__(self) -> str:
        lines = [
            f"{r['id']}: {r['verdict']} ("
            + f"printed {r['printed']}; " * bool(r["printed"])
            + f"ours {r['ours'] or 'none'}"
            + (f"; {r['text_basis']}: {r['text']})" if r["text"] else ")")
            for r in self.records()
        ]
        return "\n".join([counted(claim.verdict for claim in self), *lines])

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        records = self.records()
        data = {"text/html": table(records), "text/plain": repr(self)}
        return data, {"ctsl": {"claims": records}}


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
