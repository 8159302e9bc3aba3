"""The kinds of claim that Simulations 1 and 2 share."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from ctsl.analysis import curves, stats
from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl_book.audit import claims
from ctsl_book.audit.comparisons import RUNS, Printed, Readings, gap, mean_claims

PAPER = {"runs": RUNS, "alpha": 1, "beta": 5, "gamma": 0.75}
SIMILAR = 0.1  # how far apart two similar KLs may be, as a share of one of them


def similar_mappings(id: str, where: str, *readings: Results) -> claims.Claim:
    """The claim that the two clustering agents know the mapping about equally well."""

    def outcome(results: Results) -> claims.Outcome:
        table = curves.overall(curves.kl_mapping(results))
        apart, level = gap(table, "joint", "independent"), table["independent"].mean()
        alike = max(map(abs, apart.interval)) < SIMILAR * level
        return alike, f"independent − joint is {apart:.2f}, of {level:.2f} bits"

    ours, text = map(outcome, readings)
    return claims.condition(
        id,
        where,
        "The two clustering agents have similar estimates of the mapping.",
        printed="similar",
        criterion=f"the 95% interval of the gap in mean mapping KL lies within {SIMILAR:.0%} of "
        "the independent agent's mean",
        ours=ours,
        text=text,
        note="The paper does not say how similar, so the verdict rests on a margin of our choice.",
    )


def shifts(published: pd.DataFrame, text: pd.DataFrame) -> str:
    """How each agent's mean total steps change from one reading to the other, as a sentence."""
    changes = {name: stats.difference(text[name], published[name], paired=True) for name in text}
    *others, last = (f"{change:+z.0f} for the {name} agent" for name, change in changes.items())
    return (
        "From `published` to `text`, the mean total steps change by "
        f"{', '.join(others)} and {last}. The brackets hold 95% intervals."
    )


def design_claim(
    *about: str, task: Task, kinds: int, repeats: int, trials: int, bits: float
) -> claims.Claim:
    """The claim that a task is the one described: its parts, their pairings and its length."""
    pairs = Counter((context.goal, context.mapping) for context in task.contexts)
    goals, mappings = (len(set(part)) for part in zip(*pairs, strict=True))
    ours = (goals, mappings, max(pairs.values()), task.trials, round(task.mutual_information, 9))
    printed = (kinds, kinds, repeats, trials, bits)
    form = "{} goals, {} mappings, each pair used {}×, {} trials, I = {:g}"
    return claims.condition(
        *about,
        printed=form.format(*printed),
        criterion="the counts are equal, and so is the mutual information I, in bits, that the "
        "description implies",
        ours=(ours == printed, form.format(*ours)),
    )


def total_claims(study: str, where: str, printed: Printed, totals: Readings) -> list[claims.Claim]:
    """A claim for each printed mean and each printed SD."""
    ours, text = totals
    return mean_claims(study, where, printed, totals) + [
        claims.sd(
            f"{study}.sd.{agent}",
            where,
            f"The {agent} agent's total steps have an SD of {sd:.1f}.",
            printed=(sd, RUNS),
            ours=ours[agent],
            text=text[agent],
        )
        for agent, (_, sd) in printed.items()
    ]


def not_below(
    *about: str, agents: tuple[str, str], printed: str, tables: Readings, note: str
) -> claims.Claim:
    """The claim that the first of two agents does not have the lower mean."""

    def outcome(table: pd.DataFrame) -> claims.Outcome:
        found = gap(table, *agents)
        lower = found.value > 0 and found.p < claims.SIGNIFICANT
        return not lower, f"{found:.3g}, {stats.p_text(found.p)}"

    ours, text = map(outcome, tables)
    criterion = f"a paired test does not find the gap above zero with p < {claims.SIGNIFICANT}"
    return claims.condition(
        *about, printed=printed, criterion=criterion, ours=ours, text=text, note=note
    )


def judged(
    found: list[claims.Claim], results: Results, settings: Mapping[str, float]
) -> claims.Claims:
    """The claims, without verdicts if the runs or ``settings`` were not the paper's."""
    return claims.Claims(found).under({"runs": results.runs["run"].nunique(), **settings}, PAPER)
