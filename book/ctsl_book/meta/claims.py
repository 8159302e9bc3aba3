"""The claims about the meta-agents (Fig 6, Eqs 16-22), and which survive the corrigendum."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from ctsl.analysis import stats
from ctsl.paper.studies import READINGS
from ctsl_book.audit import claims
from ctsl_book.audit.claims import Claim, Claims
from ctsl_book.audit.comparisons import RUNS, gap
from ctsl_book.meta import arbitration, sensitivity
from ctsl_book.meta.arbitration import FIXED, SIMULATIONS, Outcomes, p_joint, totals

PAPER = {"runs": RUNS, "visits": 4, "alpha": 1, "prior": 0.5, "rate": 0.2}
NAMES = {"meta": "Bayesian", "rl_meta": "RL"}
BETTER_WORSE = {"sim1": ("independent", "joint"), "sim2": ("joint", "independent")}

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
ALIKE = {"sim1": "p < 0.65", "sim2": "p < 0.81"}
# Eq 22's slope, its standard error in the authors' notebook, and the bound on its p-value.
SLOPES = {"sim1": ("3.3", 1.1, 0.003), "sim2": ("9.4", 0.7, 5e-41)}

STEPS, REGRESSION = "Meta-agent, Fig 6B-C", "Meta-agent, Eq 22"
SAME_DICE = (
    "The test is unpaired, like the paper's. But our agents share their dice, so with the "
    "authors' settings both rules draw the same actor and take exactly the same steps."
)


def compare(outcomes: Outcomes, priors: pd.DataFrame, rooms: pd.DataFrame) -> Claims:
    """All the claims. ``rooms`` has the mean door entries of ``arbitration.in_rooms``."""
    pairs = zip(_statements(outcomes, "published"), _statements(outcomes, "text"), strict=True)
    statements = [replace(published, text=text.ours) for published, text in pairs]
    in_rooms = _minimax("meta.minimax.rooms", "two rows of diabolical rooms", rooms, "door entries")
    in_rooms = replace(in_rooms, note=f"{in_rooms.note} The paper suggests this; the test is ours.")
    others = [*_slopes(outcomes), *_prior(outcomes, priors)]
    return Claims([*_numbers(outcomes), *statements, in_rooms, *others])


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


def survival(outcomes: Outcomes) -> pd.DataFrame:
    """Whether each comparative statement (a row) holds under each reading (a column)."""
    return pd.DataFrame(
        {
            reading: {c.statement: c.ours and c.ours.holds for c in _statements(outcomes, reading)}
            for reading in READINGS
        }
    )


def _numbers(outcomes: Outcomes) -> Iterator[Claim]:
    published, text = totals(outcomes, "published"), totals(outcomes, "text")
    for (sim, agent), (mean, sd) in (THEIRS["published"] | QUOTED).items():
        who = f"{NAMES[agent]} meta-agent" if agent in NAMES else f"{agent} agent"
        whose = f"the {who}'s total steps in {SIMULATIONS[sim]} is"
        ours, literal = published[sim][agent], text[sim][agent]
        about = f"meta.mean.{sim}.{agent}", STEPS, f"The mean of {whose} {mean}."
        yield claims.mean(*about, printed=(mean, sd, RUNS), ours=ours, text=literal)
        about = f"meta.sd.{sim}.{agent}", STEPS, f"The SD of {whose} {sd}."
        yield claims.sd(*about, printed=(sd, RUNS), ours=ours, text=literal)


def _statements(outcomes: Outcomes, reading: str) -> Iterator[Claim]:
    """The comparative statements, judged under one reading."""
    steps = totals(outcomes, reading)
    yield claims.ordering(
        "meta.closer.sim1",
        "Meta-agent, Fig 6B",
        "In Simulation 1 the Bayesian meta-agent is closer to independent than to joint.",
        printed="235.2, between 205.2 and 267.5",
        ours=stats.mean(steps["sim1"][FIXED].mean(axis=1) - steps["sim1"]["meta"]),
        note="We compare it with the midpoint of the two. The printed mean is itself only 1.2 "
        "steps from that midpoint, with a standard error of about 3. It is a coin toss's mean, "
        "which the authors have since corrected.",
    )
    for sim in SIMULATIONS:
        yield from _ranks(sim, steps[sim])
    yield from _weights(outcomes, reading)
    means = arbitration.mean_steps(outcomes, reading)
    yield _similar(means, p_joint(outcomes["sim1", reading], "rl_meta").iloc[:, -1].mean())
    yield _minimax("meta.minimax", "the two simulations", means, "steps")


def _similar(means: pd.DataFrame, last_p_joint: float) -> Claim:
    rl, fixed = means.loc["rl_meta"], means.loc[FIXED]
    return claims.condition(
        "meta.rl_similar",
        "Meta-agent, Eqs 20-21",
        "The RL rule's total steps show the same pattern as the Bayesian rule's.",
        printed="qualitatively similar",
        criterion="its mean lies between the fixed agents' in both simulations",
        ours=(
            ((fixed.min() < rl) & (rl < fixed.max())).all(),
            "{:.0f} and {:.0f} steps".format(*rl),
        ),
        note="The paper does not show this rule's Pr(joint). In Simulation 1, where joint is the "
        f"worse agent, it ends at {last_p_joint:.2f}.",
    )


def _minimax(id: str, tasks: str, means: pd.DataFrame, unit: str) -> Claim:
    worst = arbitration.regrets(means).max(axis=1)
    shown = f"{worst['meta']:.0f} {unit}, against {worst[FIXED].min():.0f} at best"
    return claims.condition(
        id,
        "Meta-agent",
        f"Over {tasks}, the Bayesian meta-agent has a better worst case than either fixed agent.",
        printed="similar to a minimax rule",
        criterion="its larger regret is below each fixed agent's",
        ours=(worst["meta"] < worst[FIXED].min(), shown),
        note="Regret is the mean cost beyond that of the better fixed agent.",
    )


def _ranks(sim: str, steps: pd.DataFrame) -> Iterator[Claim]:
    better, worse = BETTER_WORSE[sim]
    for agent, name in NAMES.items():
        who = f"In {SIMULATIONS[sim]} the {name} meta-agent"
        about = f"meta.beats_worse.{sim}.{agent}", STEPS, f"{who} beats the {worse} agent."
        yield claims.ordering(*about, ours=gap(steps, agent, worse), printed="fewer steps")
        about = f"meta.trails_better.{sim}.{agent}", STEPS, f"{who} trails the {better} agent."
        yield claims.ordering(*about, ours=gap(steps, better, agent), printed="more steps")
    yield claims.no_difference(
        f"meta.rules_alike.{sim}",
        "Meta-agent, Eqs 20-21",
        f"In {SIMULATIONS[sim]} the two rules' total steps cannot be told apart.",
        printed=ALIKE[sim],
        ours=(steps["meta"], steps["rl_meta"]),
        note=SAME_DICE,
    )


def _weights(outcomes: Outcomes, reading: str) -> Iterator[Claim]:
    for sim, panel in zip(SIMULATIONS, "DE", strict=True):
        better, p = BETTER_WORSE[sim][0], p_joint(outcomes[sim, reading], "meta")
        rise = p.iloc[:, -1] - p.iloc[:, 0]
        yield claims.ordering(
            f"meta.learns.{sim}",
            f"Meta-agent, Fig 6{panel}",
            f"In {SIMULATIONS[sim]} the Bayesian meta-agent comes to favour the {better} agent.",
            printed="more likely over time",
            ours=stats.mean(rise if better == "joint" else -rise),
            note="This is the change in its probability from the first trial to the last. With "
            "the authors' settings that probability is kept but not acted on.",
        )


def _slopes(outcomes: Outcomes) -> Iterator[Claim]:
    note = (
        "The authors' settings include their way of computing the entropy. The printed slope's "
        "standard error, from their notebook, is {}. That is on their scale, so for Eq 22 as "
        f"printed we use our own, at {RUNS} runs."
    )
    for sim, (printed, se, bound) in SLOPES.items():
        theirs, ours = (sensitivity.points(outcomes[sim, r]) for r in ("published", "text"))
        slope = sensitivity.regression(theirs["authors"], theirs["p_joint"]).slope
        text = sensitivity.regression(ours["printed"], ours["p_joint"]).slope
        what = f"slope of Pr(joint) on mutual information in {SIMULATIONS[sim]}"
        about = f"meta.slope.{sim}", REGRESSION, f"The {what} is {printed}."
        text_se = text.se * (ours["run"].nunique() / RUNS) ** 0.5
        literal = claims.estimate(*about, printed=printed, printed_se=text_se, ours=text)
        size = claims.estimate(*about, printed=printed, printed_se=se, ours=slope)
        yield replace(size, text=literal.ours, note=note.format(se))
        about = f"meta.slope_positive.{sim}", REGRESSION, f"The {what} is positive."
        yield claims.p_below(*about, printed=bound, ours=slope, text=text)


def _prior(outcomes: Outcomes, priors: pd.DataFrame) -> Iterator[Claim]:
    steps = priors.pivot_table("steps", "run", ["task", "prior"], "sum")
    fixed = totals(outcomes, "text")
    same = [
        (steps[sim][prior] - fixed[sim][agent]).dropna() == 0
        for sim in SIMULATIONS
        for prior, agent in enumerate(FIXED)
    ]
    note = "Run with the text's settings, under which the prior is updated and acted on."
    yield claims.condition(
        "meta.special_cases",
        "Meta-agent, Eq 19",
        "With a prior of 1 on either strategy, the meta-agent is that fixed agent.",
        printed="special cases",
        criterion="the same steps in every run",
        ours=(pd.concat(same).all(), f"{pd.concat(same).sum()} of {sum(map(len, same))} runs"),
        note=note,
    )
    yield claims.ordering(
        "meta.prior_helps",
        "Meta-agent, Eq 19",
        "Another prior can beat the uniform one on a given task.",
        printed="may give a better strategy",
        ours=stats.difference(steps["sim1"][0.5], steps["sim1"][0], paired=True),
        note=f"Steps saved in Simulation 1 by a prior of 0 on joint, run by run. {note}",
    )
