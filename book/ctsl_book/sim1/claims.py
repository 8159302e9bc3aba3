"""The paper's numbers and claims for Simulation 1 (Fig 2)."""

from collections.abc import Mapping

import numpy as np

from ctsl.analysis import stats
from ctsl.analysis.information import entropy
from ctsl.engine.agents import Agent
from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims, simulations
from ctsl_book.audit.comparisons import gap, race
from ctsl_book.shared import curves
from ctsl_book.sim1 import eq11

PRINTED = claims.printed("sim1")


def compare(
    published: Results, text: Results, printed: Results, settings: Mapping[str, float]
) -> claims.Claims:
    """The section's claims, given both readings' results and their alpha, beta and gamma.

    ``printed`` is the `eq11.rerun` of ``published``, on which our own finding rests.
    """
    task = published.task
    mapping, reward = first_step_bits(task)
    anywhere = entropy([True] + [False] * (task.grid.cells - 1))
    against = f"{mapping:g} bits against {reward:.2f} or {anywhere:.2f}"
    of_the_task = {
        "special_case": _special_case(task),
        "design": simulations.design("sim1", task),
        "bits.mapping": mapping,
        "bits.reward": reward,
        "bits.asymmetry": (mapping > max(reward, anywhere), against),
    }
    own = {"printed_eq11": eq11.finding(published, printed, "independent")}
    found = claims.judge(
        "sim1",
        _measure(published) | of_the_task | own,
        _measure(text),
        both_beat_flat=simulations.both_beat_flat(published),
        anywhere=anywhere,
        either_side=reward < 0.07 < anywhere,
    )
    return simulations.judged(found, published, settings)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    published, text = simulations.both_readings("sim1", seed)
    return compare(published, text, eq11.rerun(published), simulations.PAPER)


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


def _measure(results: Results) -> claims.Measured:
    steps, mapping = curves.total_steps(results), curves.kl_mapping(results)
    rewards, found = curves.overall(curves.kl_reward(results)), race(steps)
    for other in ("flat", "joint"):
        found[f"p.{other}"] = stats.difference(steps[other], steps["independent"])
        found[f"kl_reward.{other}"] = gap(rewards, "independent", other)
    for agent in ("independent", "joint"):
        found[f"kl_mapping.{agent}"] = gap(curves.overall(mapping), agent, "flat")
        found[f"one_press.{agent}"] = gap(curves.at(mapping, 1), agent, "flat")
    found["kl_reward.joint_flat"] = gap(rewards, "joint", "flat")
    return found | {"kl_mapping.similar": simulations.similar_mappings(results)}


def _special_case(task: Task) -> tuple[bool, str]:
    agents = {kind: Agent(kind, alpha=1e100) for kind in ("flat", "independent", "joint")}
    trials = simulate(task, agents, runs=10, seed=0, record_steps=False).trials
    lengths = trials.pivot(index=["run", "trial"], columns="agent", values="steps")
    same = lengths.nunique(axis=1) == 1
    return bool(same.all()), f"equal in {same.sum()} of {same.size} trials"
