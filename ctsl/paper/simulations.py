"""What the chapters on Simulations 1 and 2 share."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

import pandas as pd

from ctsl.analysis import claims, curves, stats
from ctsl.engine.task import Task
from ctsl.paper.comparisons import RUNS, Printed, Readings, gap, mean_claims
from ctsl.running.results import Results

PAPER = {"runs": RUNS, "alpha": 1, "beta": 5, "gamma": 0.75}
EARLY = 12  # how many steps of a first visit `borrowing` follows
SIMILAR = 0.1  # how far apart two similar KLs may be, as a share of one of them


def borrowing(results: Results) -> dict[str, pd.DataFrame]:
    """How often a new context shares a reward cluster with the "right" goal, or only a "wrong" one.

    The curves are percentages of first visits, against the steps taken in them. A run's first
    context has nothing to borrow and is left out. A visit that has ended keeps its last value.
    """
    trial = ["agent", "run", "trial"]
    first = results.trials.query("visit == 1 and trial > 0 and agent != 'flat'")[trial]
    steps = results.steps[[*trial, "context", "reward_cluster"]].merge(first)
    steps["step"] = steps.groupby(trial).cumcount()
    wanted = first.merge(pd.Series(range(EARLY + 1), name="step"), how="cross")
    steps = wanted.merge(steps, how="left").ffill()
    lent = pd.Series(map(_lender(results.task), steps["context"], steps["reward_cluster"]))
    return {
        goal: curves.pool(steps.assign(share=100 * (lent == goal)), "share", by="step")
        for goal in ("right", "wrong")
    }


def _lender(task: Task) -> Callable[[float, str], str]:
    """A function that says what goal the rest of a context's cluster, such as "0+2", lends it."""

    @cache
    def lent(context: float, cluster: str) -> str:
        others = {task.goals[int(other)] for other in cluster.split("+") if int(other) != context}
        return "right" if task.goals[int(context)] in others else "wrong" if others else "none"

    return lent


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
