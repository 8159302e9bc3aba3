"""The diabolical rooms (Fig 4): other rooms of the same kind, and what a run through them costs.

A run has two costs. ``trials`` counts door entries, which the paper plots. ``steps`` counts key
presses, which it names. A run that meets the step limit stays in every table, with the cost that
it had reached and ``finished`` False.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ctsl.analysis import stats
from ctsl.engine import checks
from ctsl.engine.task import Context, Task
from ctsl.paper.studies import M0, M1, M4, rooms_task
from ctsl.running.results import Results
from ctsl_book.audit.claims import SIGNIFICANT
from ctsl_book.rooms import growth
from ctsl_book.shared import contrasts, curves

COSTS = {"trials": "door entries", "steps": "key presses"}
MAPPINGS = {"1": M0, "2": M1, "3": M4}


def build(doors: str, mappings: str = "112233", *, size: int = 6) -> Task:
    """Rooms given by a character each: the door that leads on (A, B, C) and the mapping (1, 2, 3).

    The paper's are ``build("AAAAAA", "112233")``.
    """
    if set(checks.text("doors", doors)) - set("ABC"):
        raise checks.refusal("doors", "a letter A, B or C for each room", doors)
    if set(checks.text("mappings", mappings)) - set(MAPPINGS) or len(mappings) != len(doors):
        accepted = f"a digit 1, 2 or 3 for each of the {len(doors)} rooms"
        raise checks.refusal("mappings", accepted, mappings)
    rooms = [Context(i, door, MAPPINGS[mappings[i]]) for i, door in enumerate(doors)]
    return replace(rooms_task(3, size), contexts=rooms)


def costs(runs: pd.DataFrame, cost: str) -> pd.DataFrame:
    """One cost from a table of runs, with a row per run and a column per agent."""
    return contrasts.by_run(runs, [], cost=checks.choice("cost", cost, COSTS))


def summary(runs: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean and median of both costs, and how many of its runs were cut short."""
    rows = {}
    for agent, own in runs.groupby("agent", sort=False):
        row = {}
        for cost, name in COSTS.items():
            row[f"Mean {name}"] = f"{stats.mean(own[cost]):.1f}"
            row[f"Median {name}"] = f"{own[cost].median():g}"
        rows[str(agent).capitalize()] = row | {"Unfinished": str((~own["finished"]).sum())}
    return pd.DataFrame(rows)


def unfinished(runs: pd.DataFrame) -> str:
    """How many runs met the step limit, as a sentence."""
    if runs["finished"].all():
        return "Every run finished."
    stopped = runs[~runs["finished"]]
    return (
        f"{len(stopped)} of {len(runs):,} runs were stopped unfinished at "
        f"{stopped['steps'].max():,} key presses, so the means that include them are too low."
    )


def wrong_doors(results: Results) -> pd.DataFrame:
    """How often each agent (a column) took a wrong door, by room (from 1) and run."""
    trials = results.trials
    wrong = trials.assign(
        room=trials["context"] + 1, n=trials["finished"] & (trials["reward"] == 0)
    )
    table = wrong.pivot_table("n", ["room", "run"], "agent", "sum", fill_value=0, sort=False)
    return table.sort_index()


def way_back(results: Results) -> pd.DataFrame:
    """Key presses from a wrong door until the same room is entered again, as a curve by room."""
    trials = results.trials
    left = trials.groupby(["agent", "run"])["steps"].cumsum()
    visits = trials.assign(entered=left - trials["steps"], room=trials["context"] + 1)
    returned = visits.groupby(["agent", "run", "room"])["entered"].shift(-1)
    mistakes = visits.assign(back=returned - left).query("reward == 0").dropna(subset="back")
    return curves.pool(mistakes, "back", by="room")


@dataclass(frozen=True, eq=False)
class Growth:
    """A :func:`~ctsl.sweep` whose tasks are named by a number: their area, or their rooms."""

    runs: pd.DataFrame

    @cached_property
    def fits(self) -> dict[tuple[str, str, str], growth.Fit]:
        """Both laws, by (cost, agent, law)."""
        return {
            (cost, str(agent), law): growth.fit(own, law, x="task", cost=cost)
            for cost in COSTS
            for agent, own in self.runs.groupby("agent", sort=False)
            for law in growth.LAWS
        }

    def lead(self, cost: str, agent: str, law: str) -> stats.Estimate:
        """By how much the log likelihood of ``law`` exceeds that of the other law."""
        (other,) = set(growth.LAWS) - {law}
        return self.fits[cost, agent, law].lead(self.fits[cost, agent, other])

    def faster(self, cost: str, law: str) -> stats.Estimate:
        """By how much the joint agent's rate of growth exceeds the independent agent's."""
        joint, independent = (self.fits[cost, a, law].rates for a in ("joint", "independent"))
        return stats.difference(joint, independent, paired=True)

    def table(self) -> pd.DataFrame:
        """Which law fits better, and its rate, for each cost and agent."""
        rows = {}
        for cost, agent in dict.fromkeys(key[:2] for key in self.fits):
            lead = self.lead(cost, agent, "exponential")
            decided = lead.p < SIGNIFICANT and self.runs["finished"].any()
            better, digits = ("exponential", ".3f") if lead.value > 0 else ("linear", ".1f")
            rows[f"{agent.capitalize()}, {COSTS[cost]}"] = {
                "Lead of exponential": f"{lead:z.1f}",
                "Better law": better if decided else "cannot tell",
                "Its rate": f"{self.fits[cost, agent, better].rate:z{digits}}" if decided else "",
            }
        return pd.DataFrame(rows).T

    def rise(self, cost: str) -> str:
        """Each agent's mean cost in the smallest and the largest task, as a sentence."""
        points = self.runs.groupby(["agent", "task"])
        floor = points["finished"].all().map({True: "", False: "more than "})
        means = floor + points[cost].mean().map("{:,.0f}".format)
        parts = [
            f"from {own.iloc[0]} to {own.iloc[-1]} for the {agent} agent"
            for agent, own in means.groupby(level="agent", sort=False)
        ]
        return f"Mean {COSTS[cost]} go {', and '.join(parts)}."
