"""The lists and tables on the page of verdicts."""

import math
from html import escape
from statistics import NormalDist

from ctsl_book.audit import display
from ctsl_book.audit.display import Record
from ctsl_book.audit.scale import KINDS, Verdict
from ctsl_book.shared.words import listed
from ctsl_book.verdicts.replication import MainClaim, by_chapter, in_role, main_claims, settled
from ctsl_book.verdicts.spreadsheet import KEY

JUDGED = ("main", "detail", "finding")


def main_list(records: list[Record]) -> str:
    """The main claims as a numbered list in HTML."""
    items = "".join(_main_item(n, claim) for n, claim in enumerate(main_claims(records), 1))
    return f"<ol>{items}</ol>"


def stability_summary(records: list[Record]) -> str:
    """How many verdicts involve chance, how many of those are borderline, and how many changed."""
    counted = in_role(records, *JUDGED)
    random = [record for record in counted if display.distance(record) is not None]
    if not random:
        return "None of this build's claims has been measured at other seeds."
    return (
        f"We ran them all at seeds 0 to {random[0]['seeds'] - 1}. Of the {len(counted)} checks, "
        f"details and findings, {len(random)} depend on chance. Of those, "
        f"{sum(bool(record['borderline']) for record in random)} are borderline, and "
        f"{sum(record['held'] < record['seeds'] for record in random)} did change their verdict at "
        "one of the seeds or more."
    )


def borderline(records: list[Record]) -> str:
    """The borderline claims as a Markdown list, from the nearest to its threshold."""
    near = [record for record in in_role(records, *JUDGED) if record["borderline"]]
    rows = [
        f"- {display.link(r, r['statement'])} ({r['title']}.) {display.seeds(r)}"
        for r in sorted(near, key=lambda r: float((display.distance(r) or "0").split()[0]))
    ]
    return "\n".join(rows)


def meanings() -> str:
    """What each verdict means, as a Markdown table."""
    rows = [f"| {display.badges(name)} | {text} |" for name, (_, text) in KINDS.items()]
    return "\n".join(["| Verdict | Meaning |", "| :-- | :-- |", *rows])


def key() -> str:
    """The columns of claims.csv, as a Markdown table."""
    rows = [f"| `{column}` | {meaning} |" for column, meaning in KEY.items()]
    return "\n".join(["| Column | Holds |", "| :-- | :-- |", *rows])


def chance_of_surprise(records: list[Record]) -> float:
    """The chance that a new seed changes a verdict that it may not, if margins are normal."""
    firm = [
        record[f"{name}_distance"]
        for record in records
        if record["borderline"] != "ours"
        for name in (("ours",) if record["borderline"] else display.deciding(record))
    ]
    return 1 - math.prod(NormalDist().cdf(abs(d)) for d in firm if d is not None)


def folded(summary: str, markdown: str) -> str:
    """Markdown behind a line that the reader opens."""
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"


def _main_item(number: int, claim: MainClaim) -> str:
    judged = claim.verdict != Verdict.NOT_APPLICABLE
    short = [record for record in claim.checks if settled(record) == claim.verdict]
    small = [escape(claim.reason)]
    if judged and claim.verdict != Verdict.REPRODUCED and short:
        small.append(f"See {display.link(short[0], 'its weakest check')}.")
    if claim.held and any(map(display.distance, claim.checks)):
        small.append("We reached this verdict at {} of {} seeds.".format(*claim.held))
    if firsts := [own[0] for own in by_chapter(claim.checks).values()]:
        small.append(f"Evidence: {listed(display.link(r, r['title']) for r in firsts)}.")
    return (
        f'<li id="main-claim-{number}" style="margin-bottom:.8em;scroll-margin-top:5em">'
        f"{escape(claim.headline.sentence)} {display.badges(claim.verdict, claim.held)}"
        f'<div style="font-size:.88em">{" ".join(filter(None, small))}</div></li>'
    )
