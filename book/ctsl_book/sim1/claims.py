"""The paper's numbers and claims for Simulation 1 (Fig 2)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ctsl.analysis import curves, stats
from ctsl.analysis.information import entropy
from ctsl.engine.agents import Agent
from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims
from ctsl_book.audit.comparisons import Readings, below, faster_claims, printed_gap
from ctsl_book.audit.simulations import (
    PAPER,
    both_readings,
    design_claim,
    judged,
    not_below,
    similar_mappings,
    total_claims,
)
from ctsl_book.audit.verdicts import Verdict

PRINTED = {"flat": (263.5, 17.4), "independent": (205.2, 20.2), "joint": (267.4, 22.4)}
TEXT, STEPS, KL = "Simulation 1", "Simulation 1, Fig 2B", "Simulation 1, Fig 2C"


def compare(published: Results, text: Results, settings: Mapping[str, float]) -> claims.Claims:
    """The section's claims, given both readings' results and their alpha, beta and gamma."""
    totals = [curves.total_steps(results) for results in (published, text)]
    wins = [("independent", "joint"), ("independent", "flat")]
    found = [
        *total_claims("sim1", STEPS, PRINTED, totals),
        *faster_claims("sim1", STEPS, wins, totals),
        *(_significance(other, totals) for _, other in wins),
        *_kl_claims(published, text),
        similar_mappings("sim1.kl_mapping.similar", "Meta-agent, on Simulation 1", published, text),
    ]
    fixed = [replace(_special_case(published.task), identity=True), *_task_claims(published.task)]
    return judged(found, published, settings) + claims.Claims(fixed)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    return compare(*both_readings("sim1", seed), PAPER)


def first_step_bits(task: Task) -> tuple[float, float]:
    """The mean surprise of a context's first step: of what the key did, and of what the cell paid.

    The observer knows how many keys make each move, but not which, and thinks that every cell is
    as likely to be the goal. The mean is over contexts, start cells and keys.
    """
    cells, rewards = task.grid.cells, []
    for context, (moves, goal) in enumerate(zip(task.moves, task.goals, strict=True)):
        reached = task.grid.successors[moves][:, task.start_cells(context)]
        rewards.append(-np.log2(np.where(reached == goal, 1, cells - 1) / cells).mean())
    return float(np.mean(entropy(task.moves))), float(np.mean(rewards))


def _significance(other: str, totals: Readings) -> claims.Claim:
    ours, text = ((table["independent"], table[other]) for table in totals)
    implied = printed_gap(PRINTED, "independent", other)
    return claims.p_below(
        f"sim1.p.{other}",
        TEXT,
        f"The independent agent's lead over the {other} agent has p < 1e-77.",
        printed=1e-77,
        ours=ours,
        text=text,
        note=f"The test is unpaired. The printed means and SDs give {stats.p_text(implied.p)}. So "
        "small a p-value moves by many powers of ten from one sample to the next.",
    )


def _kl_claims(*readings: Results) -> list[claims.Claim]:
    rewards = [curves.overall(curves.kl_reward(results)) for results in readings]
    mappings = [curves.kl_mapping(results) for results in readings]
    whole = [curves.overall(curve) for curve in mappings]
    found = [
        below(
            f"sim1.kl_reward.{other}",
            KL,
            f"The independent agent learns the reward function faster than the {other} agent.",
            agents=("independent", other),
            printed="a lower KL",
            tables=rewards,
            note="The gap in reward KL, in bits, averaged over the four visits.",
        )
        for other in ("flat", "joint")
    ]
    found.append(
        not_below(
            "sim1.kl_reward.joint_flat",
            KL,
            "The joint agent learns the reward function no faster than the flat agent.",
            agents=("joint", "flat"),
            printed="implied",
            tables=rewards,
            note="The paper contrasts rewards with mappings, where both agents gain. The gap is "
            "the flat agent's reward KL less the joint agent's, in bits, over the four visits.",
        )
    )
    for agent in ("independent", "joint"):
        found += [
            below(
                f"sim1.kl_mapping.{agent}",
                KL,
                f"The {agent} agent learns the mapping faster than the flat agent.",
                agents=(agent, "flat"),
                printed="a lower KL",
                tables=whole,
                note=f"The gap in mapping KL, in bits, over steps 0 to {curves.LAST_STEP}.",
            ),
            below(
                f"sim1.one_press.{agent}",
                TEXT,
                f"Seeing one element of a mapping helps the {agent} agent with the rest.",
                agents=(agent, "flat"),
                printed="a lower KL",
                tables=[curves.at(curve, 1) for curve in mappings],
                note="The gap to the flat agent's mapping KL, in bits, after one step.",
            ),
        ]
    return found


def _special_case(task: Task) -> claims.Claim:
    agents = {kind: Agent(kind, alpha=1e100) for kind in ("flat", "independent", "joint")}
    trials = simulate(task, agents, runs=10, seed=0, record_steps=False).trials
    lengths = trials.pivot(index=["run", "trial"], columns="agent", values="steps")
    same = lengths.nunique(axis=1) == 1
    return claims.condition(
        "sim1.special_case",
        TEXT,
        "The flat agent is a special case of both clustering agents.",
        printed="a special case",
        criterion="with a huge alpha and the same dice, all three take equally long in every trial",
        ours=(same.all(), f"equal in {same.sum()} of {same.size} trials"),
    )


def _task_claims(task: Task) -> list[claims.Claim]:
    mapping, reward = first_step_bits(task)
    anywhere = entropy([True] + [False] * (task.grid.cells - 1))
    return [
        design_claim(
            "sim1.design",
            "Simulation 1, Fig 2A",
            "Each context has its own pairing, so its mapping says nothing about its goal.",
            task=task,
            kinds=2,
            repeats=1,
            trials=16,
            bits=0,
        ),
        claims.digits(
            "sim1.bits.mapping",
            TEXT,
            "The first step in a new context yields 2 bits about the mapping.",
            printed="2",
            ours=mapping,
            note="The mean surprise of what the key did.",
        ),
        claims.digits(
            "sim1.bits.reward",
            TEXT,
            "The first step in a new context yields 0.07 bits about the rewards, on average.",
            printed="0.07",
            ours=reward,
            note="The mean surprise of what the cell paid. The paper does not define its figure. "
            "Another natural one, the entropy of whether a cell drawn at random is the goal, is "
            f"{anywhere:.2f} bits.",
        ).excused(Verdict.UNDEFINED, when=reward < 0.07 < anywhere),
        claims.condition(
            "sim1.bits.asymmetry",
            TEXT,
            "Early in a new context there is more information about the mapping than the rewards.",
            printed="2 bits against 0.07",
            criterion="the first step tells more about the mapping, by either definition",
            ours=(
                mapping > max(reward, anywhere),
                f"{mapping:g} against {reward:.2f} or {anywhere:.2f}",
            ),
        ),
    ]
