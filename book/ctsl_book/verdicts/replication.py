"""All the chapters' claims together: what they add up to.

A record is a row of `Claims.records`, to which the build has added its "chapter" and "title".
"""

from collections import Counter
from typing import NamedTuple

from ctsl_book.audit import stability
from ctsl_book.audit.display import Record
from ctsl_book.audit.headlines import MAIN_CLAIMS, Headline
from ctsl_book.audit.scale import CAVEATS, MET, Verdict, counted, kind, worst
from ctsl_book.audit.stability import settled as settled

# The paper's main conclusion is these two claims together.
CONCLUSION = ("sim1.faster.independent_joint", "sim2.faster.joint_independent")
UNFILLED = "*Only a build of the book fills in this part.*"


class MainClaim(NamedTuple):
    """A main claim, with the records of its checks."""

    headline: Headline
    checks: list[Record]
    verdict: Verdict
    #: At how many seeds it had that verdict, and of how many. None if this build differs.
    held: tuple[int, int] | None = None

    @property
    def reason(self) -> str:
        """What to know beside its verdict. The aside was written for the usual one."""
        return self.headline.aside * bool(self.held) or CAVEATS.get(self.verdict, "")


def main_claims(records: list[Record]) -> list[MainClaim]:
    """The paper's main claims, each with its usual verdict unless this build contradicts that."""
    by_id = {record["id"]: record for record in records}
    found = []
    for headline in MAIN_CLAIMS:
        ids = headline.checks.split()
        checks = [by_id[id] for id in ids if id in by_id]
        if len(checks) < len(ids):
            found.append(MainClaim(headline, checks, Verdict.NOT_APPLICABLE))
        elif all(settled(check) == check["usual"] for check in checks):
            found.append(MainClaim(headline, checks, *_over_seeds(ids)))
        else:
            found.append(MainClaim(headline, checks, worst(map(settled, checks))))
    return found


def usual_summary() -> str:
    """The main claims' usual verdicts, and the exceptions, as Markdown. It needs no build."""
    verdicts = [_over_seeds(claim.checks.split())[0] for claim in MAIN_CLAIMS]
    exceptions = "".join(
        f"\n- Claim {n}, {claim.topic or claim.sentence}, is **{kind(verdict)}**. {claim.aside}"
        for n, (claim, verdict) in enumerate(zip(MAIN_CLAIMS, verdicts, strict=True), 1)
        if verdict != Verdict.REPRODUCED
    )
    return f"Of the paper's {len(verdicts)} main claims, {counted(verdicts)}.\n{exceptions}"


def summary(records: list[Record]) -> list[str]:
    """Sentences of Markdown: the main conclusion, then a count for each kind of claim."""
    if not records:
        return [
            "**This page has no verdicts when it is run on its own.** Only a build of the whole "
            "book, such as `make book`, gathers the chapters' claims and fills it in."
        ]
    main = [claim.verdict for claim in main_claims(records)]
    lines = [f"Of the paper's {len(main)} **main claims**, {counted(main)}."]
    others = {
        "detail": "further **printed details**",
        "identity": "**identities**, which test our code and not the paper",
        "finding": "[**findings of our own**](#our-own-findings), which the paper does not claim",
    }
    for role, what in others.items():
        if own := [settled(record) for record in in_role(records, role)]:
            lines.append(f"Of {len(own)} {what}, {counted(own)}.")
    return [_conclusion(records), *lines]


def in_role(records: list[Record], *roles: str) -> list[Record]:
    """The records that are counted in one of these roles."""
    return [record for record in records if record["role"] in roles]


def having(records: list[Record], *verdicts: Verdict) -> list[Record]:
    """The records whose `settled` verdict is one of these."""
    return [record for record in records if settled(record) in verdicts]


def by_chapter(records: list[Record]) -> dict[str, list[Record]]:
    """The records of each chapter that has any, in the order given."""
    names = dict.fromkeys(record["chapter"] for record in records)
    return {name: [record for record in records if record["chapter"] == name] for name in names}


def link(chapter: str, title: str = "") -> str:
    """A Markdown link to a chapter, from a page in a neighbouring folder."""
    return f"[{title or chapter}](../paper/{chapter}.ipynb)"


def _over_seeds(ids: list[str]) -> tuple[Verdict, tuple[int, int]]:
    rows = [stability.measured()[id] for id in ids]
    seeds = range(int(rows[0]["seeds"]))
    verdicts = Counter(worst(row[f"seed_{seed}"] for row in rows) for seed in seeds)
    ((usual, held),) = verdicts.most_common(1)
    return usual, (held, len(seeds))


def _conclusion(records: list[Record]) -> str:
    verdicts = [record["verdict"] for record in records if record["id"] in CONCLUSION]
    if Verdict.NOT_REPRODUCED in verdicts:
        outcome = "**is not reproduced**"
    elif Verdict.TEXT_ONLY in verdicts:
        outcome = "**fails with the authors' settings**, though it holds with their text's"
    elif len(verdicts) < len(CONCLUSION) or worst(verdicts) not in MET:
        outcome = "**has no verdict in this build**"
    elif Verdict.AUTHORS_ONLY in verdicts:
        outcome = "**holds only with the authors' settings**"
    else:
        outcome = "**holds**, both with the settings of the authors' program and with their text's"
    return (
        "The paper's main conclusion, that independent clustering wins where goals and mappings "
        f"are unrelated and joint clustering wins where they go together, {outcome}."
    )
