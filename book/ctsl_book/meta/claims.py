"""The claims about the meta-agents (Fig 6, Eqs 16-22), and which survive the corrigendum."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from ctsl.engine.agents import MetaAgent
from ctsl.paper.studies import READINGS, study
from ctsl.running.simulation import simulate
from ctsl.running.sweeps import sweep
from ctsl_book.audit import claims
from ctsl_book.audit.claims import Claim, Claims
from ctsl_book.audit.comparisons import RUNS, gap
from ctsl_book.audit.verdicts import Basis, Verdict
from ctsl_book.meta import arbitration, sensitivity, statements
from ctsl_book.meta.arbitration import FIXED, SIMULATIONS, Outcomes, totals
from ctsl_book.meta.statements import NAMES, STEPS

PAPER = {"runs": RUNS, "visits": 4, "alpha": 1, "prior": 0.5, "rate": 0.2}
JUDGED = ("published", "text")
APART = 1_000_000  # added to a seed, for a sample that shares no dice with any nearby seed's

# The mean and SD of total steps: in the paper, and in the authors' notebook after the corrigendum.
THEIRS = {
    "published": {
        ("sim1", "meta"): (235.2, 35.3),
        ("sim1", "rl_meta"): (237.2, 41.2),
        ("sim2", "meta"): (417.5, 42.0),
        ("sim2", "rl_meta"): (418.7, 45.9),
    },
    "corrected": {
        ("sim1", "meta"): (217.0, 25.3),
        ("sim1", "rl_meta"): (249.4, 30.5),
        ("sim2", "meta"): (385.7, 25.5),
        ("sim2", "rl_meta"): (403.0, 29.7),
    },
}
# Fixed agents that this section quotes with a mean or an SD other than their own section's.
QUOTED = {
    ("sim1", "joint"): (267.5, 22.4),
    ("sim2", "independent"): (441.6, 35.9),
    ("sim2", "joint"): (384.2, 21.2),
}
REPEATS = {"sim1.joint": ("mean", "sd"), "sim2.independent": ("mean",), "sim2.joint": ("mean",)}
# Eq 22's slope, its standard error in the authors' notebook, and the bound on its p-value.
SLOPES = {"sim1": ("3.3", 1.1, 0.003), "sim2": ("9.4", 0.7, 5e-41)}

REGRESSION = "Meta-agent, Eq 22"
PROGRAM = Basis("in the program of 2018", "with the text's settings")
ENTROPY = Basis("with the notebook's entropy", "with Eq 22 as printed", Verdict.MEASURE_ONLY)


def compare(
    outcomes: Outcomes, priors: pd.DataFrame, rooms: pd.DataFrame, apart: Outcomes | None = None
) -> Claims:
    """All the claims.

    ``rooms`` has the mean door entries of ``arbitration.in_rooms``. ``apart`` is a `second_sample`;
    without one, the two rules are compared on different halves of the runs.
    """
    published, text = (statements.judged(outcomes, reading, apart) for reading in JUDGED)
    both = [replace(a, text=b.ours) for a, b in zip(published, text, strict=True)]
    found = [*_numbers(outcomes), *both, statements.minimax_in_rooms(rooms)]
    found += _prior(outcomes, priors)
    return Claims(found).on(PROGRAM) + Claims(_slopes(outcomes)).on(ENTROPY)


def second_sample(
    outcomes: Outcomes, *, runs: int, seed: int, alpha: float, prior: float, rate: float
) -> Outcomes:
    """The RL meta-agent in the same tasks again, with dice that no other agent has rolled."""
    settings: dict[str, Any] = {"alpha": alpha, "prior": prior, "rate": rate}
    found = {}
    for sim, reading in product(SIMULATIONS, JUDGED):
        agent = replace(study(f"{sim}_meta", reading).agents["rl_meta"], **settings)
        task = outcomes[sim, reading].task
        found[sim, reading] = simulate(
            task, agent, runs=runs, seed=seed + APART, record_steps=False
        )
    return found


def at_seed(seed: int) -> Claims:
    """The claims at the paper's settings and any seed."""
    studies = {(sim, r): study(f"{sim}_meta", r) for sim, r in product(SIMULATIONS, JUDGED)}
    outcomes = {
        key: simulate(found.task, found.agents, runs=RUNS, seed=seed, record_steps=False)
        for key, found in studies.items()
    }
    tasks = {sim: outcomes[sim, "text"].task for sim in SIMULATIONS}
    certain = sweep(tasks, MetaAgent(), {"prior": [0, 1]}, runs=5, seed=seed, table="trials")
    rooms = arbitration.in_rooms(runs=RUNS, seed=seed, alpha=1.0, prior=0.5)
    apart = second_sample(outcomes, runs=RUNS, seed=seed, alpha=1.0, prior=0.5, rate=0.2)
    return compare(outcomes, certain, rooms.pivot_table("trials", "agent", "task"), apart)


def beside(outcomes: Outcomes) -> pd.DataFrame:
    """The meta-agents' mean (SD) of total steps under each reading, and the authors' own."""
    columns: dict[tuple[str, str], Mapping[tuple[str, str], tuple[float, float]]] = {}
    for reading in READINGS:
        if reading in THEIRS:
            columns[reading, "authors"] = THEIRS[reading]
        steps = totals(outcomes, reading)
        columns[reading, "ours"] = {
            (s, a): (steps[s][a].mean(), steps[s][a].std()) for s in SIMULATIONS for a in NAMES
        }
    table = pd.DataFrame(columns).map(lambda pair: "{:.0f} ({:.0f})".format(*pair))
    return table.set_axis([f"{SIMULATIONS[sim]}, {NAMES[agent]}" for sim, agent in table.index])


def survival(outcomes: Outcomes, apart: Outcomes | None = None) -> pd.DataFrame:
    """Whether each comparative statement (a row) holds under each reading (a column)."""
    found = {reading: statements.judged(outcomes, reading, apart) for reading in READINGS}
    return pd.DataFrame(
        {name: {c.statement: c.ours and c.ours.holds for c in own} for name, own in found.items()}
    )


def _numbers(outcomes: Outcomes) -> Iterator[Claim]:
    published, text = (totals(outcomes, reading) for reading in JUDGED)
    for (sim, agent), (mean, sd) in (THEIRS["published"] | QUOTED).items():
        who = f"{NAMES[agent]} meta-agent" if agent in NAMES else f"{agent} agent"
        whose, name = f"the {who}'s total steps in {SIMULATIONS[sim]} is", f"{sim}.{agent}"
        samples: dict[str, Any] = {"ours": published[sim][agent], "text": text[sim][agent]}
        found = {
            "mean": claims.mean(
                f"meta.mean.{name}",
                STEPS,
                f"The mean of {whose} {mean}.",
                printed=(mean, sd, RUNS),
                **samples,
            ),
            "sd": claims.sd(
                f"meta.sd.{name}", STEPS, f"The SD of {whose} {sd}.", printed=(sd, RUNS), **samples
            ),
        }
        for kind, claim in found.items():
            again = kind in REPEATS.get(name, ())
            yield replace(claim, repeats=f"{sim}.{kind}.{agent}") if again else claim


def _slopes(outcomes: Outcomes) -> Iterator[Claim]:
    for sim, (printed, se, bound) in SLOPES.items():
        theirs, ours = (sensitivity.points(outcomes[sim, reading]) for reading in JUDGED)
        slope = sensitivity.regression(theirs["authors"], theirs["p_joint"]).slope
        text = sensitivity.regression(ours["printed"], ours["p_joint"]).slope
        what = f"The slope of Pr(joint) on mutual information in {SIMULATIONS[sim]}"
        size = partial(
            claims.estimate,
            f"meta.slope.{sim}",
            REGRESSION,
            f"{what} is {printed}.",
            printed=printed,
        )
        note = (
            f"The printed slope's standard error is {se} in the authors' notebook. That is on "
            f"their scale, so for Eq 22 as printed we use our own, at {RUNS} runs."
        )
        literal = size(printed_se=text.se * (ours["run"].nunique() / RUNS) ** 0.5, ours=text)
        yield replace(size(printed_se=se, ours=slope, note=note), text=literal.ours)
        yield claims.ordering(
            f"meta.slope_positive.{sim}",
            REGRESSION,
            f"{what} is positive.",
            printed="a positive slope",
            ours=slope,
            text=text,
        ).excused(Verdict.WEAKER, when=slope.value > 0)
        yield claims.p_below(
            f"meta.slope_p.{sim}",
            REGRESSION,
            f"{what} has p < {bound:g}.",
            printed=bound,
            ours=slope,
            text=text,
        )


def _prior(outcomes: Outcomes, priors: pd.DataFrame) -> Iterator[Claim]:
    steps = priors.pivot_table("steps", "run", ["task", "prior"], "sum")
    fixed = totals(outcomes, "text")
    same = pd.concat(
        (steps[sim][prior] - fixed[sim][agent]).dropna() == 0
        for sim in SIMULATIONS
        for prior, agent in enumerate(FIXED)
    )
    note = "Run with the text's settings, under which the prior is updated and acted on."
    special = claims.condition(
        "meta.special_cases",
        "Meta-agent, Eq 19",
        "With a prior of 1 on either strategy, the meta-agent is that fixed agent.",
        printed="special cases",
        criterion="the same steps in every run",
        ours=(same.all(), f"{same.sum()} of {same.size} runs"),
        note=note,
    )
    yield replace(special, identity=True)
    helps = claims.ordering(
        "meta.prior_helps",
        "Meta-agent, Eq 19",
        "Another prior can beat the uniform one on a given task.",
        printed="may give a better strategy",
        ours=gap(fixed["sim1"], "independent", "meta"),
        note="Steps saved in Simulation 1 by a prior of 0 on joint, which makes the meta-agent the "
        f"independent agent. {note}",
    )
    yield replace(helps, repeats="meta.trails_better.sim1.meta")
