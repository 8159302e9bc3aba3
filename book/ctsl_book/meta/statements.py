"""What the paper says of the meta-agents in words, judged under one reading at a time."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ctsl.analysis import curves, stats
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claim
from ctsl_book.audit.comparisons import gap
from ctsl_book.meta import arbitration
from ctsl_book.meta.arbitration import FIXED, SIMULATIONS, Outcomes, p_joint, totals
from ctsl_book.shared.words import listed

NAMES = {"meta": "Bayesian", "rl_meta": "RL"}
BETTER_WORSE = {"sim1": ("independent", "joint"), "sim2": ("joint", "independent")}
ALIKE = {"sim1": "p < 0.65", "sim2": "p < 0.81"}
STEPS, RL_RULE = "Meta-agent, Fig 6B-C", "Meta-agent, Eqs 20-21"


def judged(outcomes: Outcomes, reading: str, apart: Outcomes | None = None) -> list[Claim]:
    """The statements. ``apart`` holds more runs of the RL meta-agent, with dice of their own."""
    steps, found = totals(outcomes, reading), []
    for sim in SIMULATIONS:
        bayes, rl = steps[sim]["meta"], steps[sim]["rl_meta"]
        if apart and (sim, reading) in apart:
            rl = curves.total_steps(apart[sim, reading])["rl_meta"]
        elif len(bayes) >= 4:  # runs with different numbers share no dice
            bayes, rl = bayes[::2], rl[1::2]
        found += [*_ranks(sim, steps[sim]), _alike(sim, bayes, rl)]
        found.append(_learns(sim, p_joint(outcomes[sim, reading], "meta")))
    last = p_joint(outcomes["sim1", reading], "rl_meta").iloc[:, -1].mean()
    means = arbitration.mean_steps(outcomes, reading)
    minimax = _minimax("meta.minimax", "the two simulations", means, "steps")
    return [_closer(steps["sim1"]), *found, _similar(steps, last), minimax]


def minimax_in_rooms(means: pd.DataFrame) -> Claim:
    """The claim that the meta-agent insures against the rooms too, given its mean door entries."""
    claim = _minimax("meta.minimax.rooms", "two rows of diabolical rooms", means, "door entries")
    return replace(claim, note=f"{claim.note} The paper suggests this; the test is ours.")


def _closer(steps: pd.DataFrame) -> Claim:
    return claims.ordering(
        "meta.closer.sim1",
        "Meta-agent, Fig 6B",
        "In Simulation 1 the Bayesian meta-agent is closer to independent than to joint.",
        printed="235.2, between 205.2 and 267.5",
        ours=stats.mean(steps[FIXED].mean(axis=1) - steps["meta"]),
        note="We measure how far it is below the midpoint of the two. The printed mean is itself "
        "only 1.2 steps below, with a standard error of about 3. It is the mean of a coin toss "
        "between the two agents, a slip that the authors corrected in 2020.",
    )


def _ranks(sim: str, steps: pd.DataFrame) -> Iterator[Claim]:
    better, worse = BETTER_WORSE[sim]
    for agent, name in NAMES.items():
        who = f"In {SIMULATIONS[sim]} the {name} meta-agent"
        yield claims.ordering(
            f"meta.beats_worse.{sim}.{agent}",
            STEPS,
            f"{who} beats the {worse} agent.",
            printed="fewer steps",
            ours=gap(steps, agent, worse),
        )
        yield claims.ordering(
            f"meta.trails_better.{sim}.{agent}",
            STEPS,
            f"{who} trails the {better} agent.",
            printed="more steps",
            ours=gap(steps, better, agent),
            note="A cross would mean that it does better than the paper claims.",
        )


def _alike(sim: str, bayes: pd.Series, rl: pd.Series) -> Claim:
    return claims.no_difference(
        f"meta.rules_alike.{sim}",
        RL_RULE,
        f"In {SIMULATIONS[sim]} the two rules' total steps cannot be told apart.",
        printed=ALIKE[sim],
        ours=(bayes, rl),
        note="This is the RL rule's mean less the Bayesian rule's, from independent samples. In "
        "the program of 2018 neither rule has any say in who acts, so there the two differ only "
        "by chance.",
    )


def _learns(sim: str, p: pd.DataFrame) -> Claim:
    better, rise = BETTER_WORSE[sim][0], p.iloc[:, -1] - p.iloc[:, 0]
    return claims.ordering(
        f"meta.learns.{sim}",
        f"Meta-agent, Fig 6{'D' if sim == 'sim1' else 'E'}",
        f"In {SIMULATIONS[sim]} the Bayesian meta-agent comes to favour the {better} agent.",
        printed="more likely over time",
        ours=stats.mean(rise if better == "joint" else -rise),
        note="This is the change in its probability from the first trial to the last. The "
        "program of 2018 keeps that probability, but does not act on it.",
    )


def _similar(steps: dict[str, pd.DataFrame], last_p_joint: float) -> Claim:
    gaps = [
        gap(steps[sim], *pair)
        for sim, (better, worse) in BETTER_WORSE.items()
        for pair in ((better, "rl_meta"), ("rl_meta", worse))
    ]
    means = listed(f"{table['rl_meta'].mean():.0f}" for table in steps.values())
    return claims.condition(
        "meta.rl_similar",
        RL_RULE,
        "The RL rule's total steps show the same pattern as the Bayesian rule's.",
        printed="qualitatively similar",
        criterion="its mean lies between the better and the worse agent's in both simulations",
        ours=margins.finding(gaps, f"{means} steps"),
        note="The paper does not show this rule's Pr(joint). In Simulation 1, where joint is the "
        f"worse agent, it ends at {last_p_joint:.2f}.",
    )


def _minimax(id: str, tasks: str, means: pd.DataFrame, unit: str) -> Claim:
    worst = arbitration.regrets(means).max(axis=1)
    ours, theirs = worst["meta"], worst[FIXED].min()
    shown = f"{ours:.0f} {unit}, against {theirs:.0f} at best"
    return claims.condition(
        id,
        "Meta-agent",
        f"Over {tasks}, the Bayesian meta-agent has a better worst case than either fixed agent.",
        printed="similar to a minimax rule",
        criterion="its larger regret is below each fixed agent's",
        ours=margins.finding([stats.Estimate(theirs - ours, 0)], shown),  # only seeds give an error
        note="Regret is the mean cost beyond that of the better fixed agent.",
    )
