"""All the claims as a CSV file that a spreadsheet opens as it is, and the key to its columns."""

import csv
import io
from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin

from ctsl_book.audit.display import Record, address, reason
from ctsl_book.audit.scale import kind
from ctsl_book.verdicts.replication import main_claims, settled

KEY = {
    "chapter": "The name of the chapter that computes the claim.",
    "id": "The claim's name, which does not change.",
    "where": "Its place in the paper or, for a finding, the pages of ours that state it.",
    "statement": "The claim, in our words.",
    "verdict": "Its verdict, as the page shows and counts it. A borderline one is the usual one.",
    "reason": "What a reader should know beside that verdict.",
    "found": "The finer verdict that this build found.",
    "usual": "The commonest of those over the measured seeds.",
    "held": "At how many of those seeds it had its usual verdict.",
    "seeds": "How many seeds were measured.",
    "borderline": "Which finding is near its threshold: ours, text, or neither if blank. "
    "It is text alone if ours firmly fails.",
    "role": "How it is counted: main claim, main (a check of one), detail, identity or repeat. "
    "A finding is the book's own, and not the paper's.",
    "main": "The number of the main claim that it is, or that it checks.",
    "repeats": "The id of the claim that it says again.",
    "printed": "What the paper prints.",
    "ours": "What we find, as the authors' program has it. Brackets hold a 95% interval.",
    "text": "What we find as the paper's text has it. It is blank if that makes no difference.",
    "ours_basis": "What exactly sets ours apart from text.",
    "text_basis": "What exactly sets text apart from ours.",
    "criterion": "What a finding must do to hold.",
    "note": "What else is needed to understand the verdict.",
    "title": "The chapter's title.",
    "evidence": "Its address or, if the book has none, the way there from the page of verdicts.",
    "kind": "The kind of criterion, such as mean or ordering.",
    "departure": "How this build's parameters differ from the paper's, if they do.",
    "printed_value": "The printed number, if there is one.",
    "ours_holds": "Whether ours meets the criterion.",
    "ours_value": "Ours as a number, if it is one.",
    "ours_low": "The lower end of its 95% interval.",
    "ours_high": "The upper end.",
    "ours_distance": "Its distance from the threshold over the seeds: below zero if it fails.",
    "text_holds": "Whether text meets the criterion.",
    "text_value": "Text as a number, if it is one.",
    "text_low": "The lower end of its 95% interval.",
    "text_high": "The upper end.",
    "text_distance": "Its distance from the threshold over the seeds: below zero if it fails.",
}
BOM = "\N{BYTE ORDER MARK}"  # without it, Excel takes UTF-8 for a local code page


def claims(records: list[Record], page: str = "") -> str:
    """The main claims and then the records, as the ``page`` at that address counts them."""
    rows = [
        {"id": f"main.{n}", "role": "main claim", "main": n, "statement": claim.headline.sentence}
        | {"verdict": kind(claim.verdict), "reason": claim.reason}
        | {"evidence": f"verdicts.html#main-claim-{n}"}
        for n, claim in enumerate(main_claims(records), 1)
    ]
    rows += [
        record
        | {"verdict": kind(settled(record)), "reason": reason(record)}
        | {"found": record["verdict"], "evidence": address(record)}
        for record in records
    ]
    rows = [row | {"evidence": urljoin(page, str(row["evidence"]))} for row in rows]
    return BOM + text([KEY, *([inert(row.get(name)) for name in KEY] for row in rows)])


def key() -> str:
    """What each column holds."""
    return BOM + text([("column", "holds"), *KEY.items()])


def text(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue()


def inert(value: Any) -> Any:
    """A cell that no spreadsheet takes for a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
