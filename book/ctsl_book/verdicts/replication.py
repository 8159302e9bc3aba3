"""All the chapters' claims together: what they add up to.

A record is a row of `Claims.records`, with the name of its "chapter" added.
"""

from collections import Counter
from collections.abc import Iterable

from ctsl_book.audit.verdicts import Record, Verdict

CHAPTERS = {
    "sim1": "Simulation 1",
    "sim2": "Simulation 2",
    "rooms": "The diabolical rooms",
    "information": "Mutual information",
    "noise": "Noise",
    "meta": "Meta-agents",
    "transitions": "Learning full transitions",
    "entropy": "The CRP and entropy",
}
# The paper's main conclusion is these two claims together.
MAIN = ("sim1.faster.independent_joint", "sim2.faster.joint_independent")
JUDGED = (Verdict.REPRODUCED, Verdict.AUTHORS_ONLY, Verdict.NOT_REPRODUCED)


def summary(records: list[Record]) -> list[str]:
    """Five sentences of Markdown: the main conclusion, two counts, and two kinds of exception."""
    if not records:
        return ["No chapter has reported its claims to this page: `make book` gathers them."]
    judged = [record for record in records if record["verdict"] in JUDGED]
    return [
        _conclusion(judged),
        _verdicts(records),
        _numbers(judged),
        _places(records, Verdict.AUTHORS_ONLY),
        _places(records, Verdict.NOT_REPRODUCED),
    ]


def having(records: list[Record], verdict: Verdict) -> list[Record]:
    """The records with one verdict."""
    return [record for record in records if record["verdict"] == verdict]


def by_chapter(records: list[Record]) -> dict[str, list[Record]]:
    """The records of each chapter that has any, in the order given."""
    names = dict.fromkeys(record["chapter"] for record in records)
    return {name: [record for record in records if record["chapter"] == name] for name in names}


def title(chapter: str) -> str:
    """What to call a chapter."""
    return CHAPTERS.get(chapter, chapter)


def link(chapter: str) -> str:
    """A Markdown link to a chapter, from a page in a neighbouring folder."""
    return f"[{title(chapter)}](../paper/{chapter}.ipynb)"


def _conclusion(judged: list[Record]) -> str:
    verdicts = [record["verdict"] for record in judged if record["id"] in MAIN]
    if Verdict.NOT_REPRODUCED in verdicts:
        outcome = "**is not reproduced**"
    elif len(verdicts) < len(MAIN):
        outcome = "**has no verdict in this build**"
    elif Verdict.AUTHORS_ONLY in verdicts:
        outcome = "**holds only with the authors' settings**"
    else:
        outcome = "**holds**, both with the settings of the authors' program and with their text's"
    return (
        "The paper's main conclusion, that independent clustering wins where goals and mappings "
        f"are unrelated and joint clustering wins where they go together, {outcome}."
    )


def _verdicts(records: list[Record]) -> str:
    counts = Counter(record["verdict"] for record in records)
    phrases = {verdict: verdict.value for verdict in Verdict} | {
        Verdict.NOT_APPLICABLE: "left open, because this build's parameters are not the paper's"
    }
    parts = [
        f"{counts[verdict]} {'is' if counts[verdict] == 1 else 'are'} {phrase}"
        for verdict, phrase in phrases.items()
        if counts[verdict]
    ]
    present = by_chapter(records)
    missing = _joined(name for chapter, name in CHAPTERS.items() if chapter not in present)
    gap = f" (with none from {missing})" if missing else ""
    return f"Of the {len(records)} claims that we list{gap}, {_joined(parts)}."


def _numbers(judged: list[Record]) -> str:
    numbers = [record for record in judged if record["printed_value"] is not None]
    if not numbers:
        return "No printed number has been compared with ours."
    ours = sum(record["ours_holds"] for record in numbers)
    text = [record["text_holds"] for record in numbers if record["text"]]
    also = f"; {len(text)} of them can depend on the settings, and with the text's we match "
    return (
        f"With the authors' settings we match {ours} of the {len(numbers)} numbers that their "
        f"paper and notebooks report{f'{also}{sum(text)} of those' if text else ''}."
    )


def _places(records: list[Record], verdict: Verdict) -> str:
    found = by_chapter(having(records, verdict))
    places = _joined(f"{link(name)} ({len(own)})" for name, own in found.items())
    return f"What is {verdict} lies in {places}." if found else f"No claim is marked “{verdict}”."


def _joined(parts: Iterable[str]) -> str:
    *others, last = list(parts) or [""]
    return f"{', '.join(others)} and {last}" if others else last
