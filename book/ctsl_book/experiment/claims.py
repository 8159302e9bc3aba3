"""Our own findings on whether the agents behave like the people of Experiment 3."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ctsl.analysis import stats
from ctsl.analysis.stats import Estimate
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims, margins
from ctsl_book.audit.verdicts import Finding
from ctsl_book.experiment import experiments, guessing, people
from ctsl_book.experiment.guessing import Guesser

DEFAULTS = {"runs": 80, "training": 1.0}
ALLOWANCE = 0.04  # for the unknown error of the people's means
#: Alpha makes no difference to a guesser that takes the likeliest goal.
CHOICES: dict[str, dict[str, Any]] = {
    "likeliest goal": {},
    "samples": {"samples": True},
    "samples, α ÷ 10": {"samples": True, "alpha_scale": 0.1},
    "samples, α × 10": {"samples": True, "alpha_scale": 10},
}


def steady_lapsers(seed: int) -> dict[tuple[str, str], pd.DataFrame]:
    """The scores of every kind of guesser, with lapses matched to the people's training score."""
    found = {}
    for clustering in ("independent", "joint"):
        for name, choice in CHOICES.items():
            guesser = Guesser(joint=clustering == "joint", **choice)
            matched = guessing.match_training(guesser, seed=seed)
            found[clustering, name] = guessing.play(matched, seed=seed)
    return found


def compare(
    agents: pd.DataFrame, lapsers: Mapping[tuple[str, str], pd.DataFrame], training: float
) -> claims.Claims:
    """The findings, from the full agents' ``people.scores`` and from :func:`steady_lapsers`."""
    each_agent = [runs for _, runs in agents.groupby("agent")]
    measured = {
        "ahead": _above_people(each_agent, people.PHASES),
        "sampling": _halves_the_gap(
            lapsers["independent", "likeliest goal"], lapsers["independent", "samples"]
        ),
        "lapses": _above_people(lapsers.values(), ["test"]),
    }
    blind = people.first_trial_gap(pd.Series(people.CHANCE[3], people.FIRST))
    found = claims.judge("experiment", measured, blind=blind)
    return found.under({"runs": len(each_agent[0]), "training": training}, DEFAULTS)


def at_seed(seed: int) -> claims.Claims:
    """The findings at the chapter's defaults and any seed."""
    runs = int(DEFAULTS["runs"])
    agents = experiments.agents(runs, seed=seed)
    results = simulate(experiments.task("3"), agents, runs=runs, seed=seed, record_steps=False)
    return compare(people.scores(results), steady_lapsers(seed), DEFAULTS["training"])


def _above_people(tables: Iterable[pd.DataFrame], phases: list[str]) -> Finding:
    leads = [stats.mean(runs[phase] - people.THIRD[phase]) for runs in tables for phase in phases]
    least = min(leads, key=lambda lead: lead.value)
    clear = [Estimate(lead.value - ALLOWANCE, lead.se) for lead in leads]
    return margins.finding(clear, f"the smallest lead is {least:.2f}", least)


def _halves_the_gap(before: pd.DataFrame, after: pd.DataFrame) -> Finding:
    old, new = (people.first_trial_gap(runs.mean()) for runs in (before, after))
    error = after[people.FIRST].sem().mean() / 2  # of a mean of four
    shown = f"the gap falls from {old:.2f} to {new:.2f}"
    return margins.finding([Estimate(old / 2 - new, error)], shown, Estimate(new, error))
