"""What the claims of Simulations 1 and 2 share."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from ctsl.analysis import stats
from ctsl.engine.task import Task
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims, margins
from ctsl_book.audit.comparisons import RUNS, gap
from ctsl_book.audit.verdicts import Finding
from ctsl_book.shared import curves
from ctsl_book.shared.words import listed

PAPER = {"runs": RUNS, "alpha": 1, "beta": 5, "gamma": 0.75}
SIMILAR = 0.1  # how far apart two similar KLs may be, as a share of one of them


def both_readings(name: str, seed: int) -> tuple[Results, Results]:
    """A study at the paper's size, with the authors' settings and with the text's."""
    studies = (study(name, reading) for reading in ("published", "text"))
    published, text = (simulate(s.task, s.agents, runs=RUNS, seed=seed) for s in studies)
    return published, text


def similar_mappings(results: Results) -> Finding:
    """Whether the two clustering agents know the mapping about equally well."""
    table = curves.overall(curves.kl_mapping(results))
    apart, level = gap(table, "joint", "independent"), table["independent"].mean()
    room = SIMILAR * level - (apart.interval[1] - apart.value)
    shown = f"independent − joint is {apart:.2f}, of {level:.2f} bits"
    return margins.finding(margins.between(apart, -room, room), shown)


def both_beat_flat(results: Results) -> bool:
    """Whether both know it better than the flat agent does."""
    table = curves.overall(curves.kl_mapping(results))
    return all(margins.above(gap(table, a, "flat")).value > 0 for a in ("independent", "joint"))


def shifts(published: pd.DataFrame, text: pd.DataFrame) -> str:
    """How each agent's mean total steps change from one reading to the other, as a sentence."""
    changes = {name: stats.difference(text[name], published[name], paired=True) for name in text}
    each = listed(f"{change:+z.0f} for the {name} agent" for name, change in changes.items())
    return (
        f"From `published` to `text`, the mean total steps change by {each}. The brackets hold "
        "95% intervals."
    )


def design(chapter: str, task: Task) -> tuple[bool, str]:
    """Whether a task is the one described: its parts, their pairings and its length."""
    pairs = Counter((context.goal, context.mapping) for context in task.contexts)
    goals, mappings = (len(set(part)) for part in zip(*pairs, strict=True))
    found = (
        f"{goals} goals, {mappings} mappings, each pair used {max(pairs.values())}×, "
        f"{task.trials} trials, I = {round(task.mutual_information, 9):g}"
    )
    return found == claims.rows(chapter)["design"]["printed"], found


def judged(found: claims.Claims, results: Results, settings: Mapping[str, float]) -> claims.Claims:
    """The claims, without verdicts if the runs or ``settings`` were not the paper's."""
    return found.under({"runs": results.runs["run"].nunique(), **settings}, PAPER)
