"""The kinds of claim that Simulations 1 and 2 share."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from ctsl.analysis import curves, stats
from ctsl.engine.task import Task
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims, margins
from ctsl_book.audit.comparisons import RUNS, Printed, Readings, gap, mean_claims
from ctsl_book.audit.verdicts import Finding, Verdict
from ctsl_book.shared.words import listed

PAPER = {"runs": RUNS, "alpha": 1, "beta": 5, "gamma": 0.75}
SIMILAR = 0.1  # how far apart two similar KLs may be, as a share of one of them


def both_readings(name: str, seed: int) -> tuple[Results, Results]:
    """A study at the paper's size, with the authors' settings and with the text's."""
    studies = (study(name, reading) for reading in ("published", "text"))
    published, text = (simulate(s.task, s.agents, runs=RUNS, seed=seed) for s in studies)
    return published, text


def similar_mappings(id: str, where: str, published: Results, text: Results) -> claims.Claim:
    """The claim that the two clustering agents know the mapping about equally well."""
    tables = [curves.overall(curves.kl_mapping(results)) for results in (published, text)]

    def outcome(table: pd.DataFrame) -> Finding:
        apart, level = gap(table, "joint", "independent"), table["independent"].mean()
        room = SIMILAR * level - (apart.interval[1] - apart.value)
        shown = f"independent − joint is {apart:.2f}, of {level:.2f} bits"
        return margins.finding(margins.between(apart, -room, room), shown)

    gains = (gap(tables[0], agent, "flat") for agent in ("independent", "joint"))
    return claims.condition(
        id,
        where,
        "The two clustering agents have similar estimates of the mapping.",
        printed="similar",
        criterion=f"the 95% interval of the gap in mean mapping KL lies within {SIMILAR:.0%} of "
        "the independent agent's mean",
        ours=outcome(tables[0]),
        text=outcome(tables[1]),
        note="The paper does not say how similar, so the margin is our choice. We call a miss our "
        "own if both agents still know the mapping better than the flat agent does.",
    ).excused(Verdict.OUR_TERMS, when=all(margins.above(gain).value > 0 for gain in gains))


def shifts(published: pd.DataFrame, text: pd.DataFrame) -> str:
    """How each agent's mean total steps change from one reading to the other, as a sentence."""
    changes = {name: stats.difference(text[name], published[name], paired=True) for name in text}
    each = listed(f"{change:+z.0f} for the {name} agent" for name, change in changes.items())
    return (
        f"From `published` to `text`, the mean total steps change by {each}. The brackets hold "
        "95% intervals."
    )


def design_claim(
    id: str,
    where: str,
    statement: str,
    *,
    task: Task,
    kinds: int,
    repeats: int,
    trials: int,
    bits: float,
) -> claims.Claim:
    """The claim that a task is the one described: its parts, their pairings and its length."""
    pairs = Counter((context.goal, context.mapping) for context in task.contexts)
    goals, mappings = (len(set(part)) for part in zip(*pairs, strict=True))
    ours = (goals, mappings, max(pairs.values()), task.trials, round(task.mutual_information, 9))
    printed = (kinds, kinds, repeats, trials, bits)
    form = "{} goals, {} mappings, each pair used {}×, {} trials, I = {:g}"
    return claims.condition(
        id,
        where,
        statement,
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
    id: str,
    where: str,
    statement: str,
    *,
    agents: tuple[str, str],
    printed: str,
    tables: Readings,
    note: str,
) -> claims.Claim:
    """The claim that the first of two agents does not have the lower mean."""
    ours, text = (claims.tested(gap(table, *agents), margins.not_above) for table in tables)
    criterion = f"a paired test does not find the gap above zero with p < {claims.SIGNIFICANT}"
    return claims.condition(
        id, where, statement, printed=printed, criterion=criterion, ours=ours, text=text, note=note
    )


def judged(
    found: list[claims.Claim], results: Results, settings: Mapping[str, float]
) -> claims.Claims:
    """The claims, without verdicts if the runs or ``settings`` were not the paper's."""
    return claims.Claims(found).under({"runs": results.runs["run"].nunique(), **settings}, PAPER)
