"""Checks for the chapter that builds the agent. Each gives the reader's class some experience."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ctsl_book.exercises import close, filled, require

WORLD = SimpleNamespace(keys=8, size=(6, 6), walls=(), labels=())


def q_learner(answer: Any) -> str:
    """``answer(world, rate, gamma)`` learns by the rule, and changes one value at a step."""
    agent = _class(answer)(WORLD, rate=0.25, gamma=0.5)
    # Each case gives the pressed key's old value and the reward, then its new value and mistakes.
    missed = {
        "Learning should change the pressed key's value, in the cell that was left.": 0.2,
        "That is the target itself. Move only `self.rate` of the way to it.": 0.45,
        "Move towards the target: add a share of the *difference* from it.": 0.3125,
        "Discount the value ahead by `self.gamma`.": 0.375,
        "Use the best key in the cell reached, whichever key was pressed.": 0.1875,
        "Look ahead to the cell reached, not the one that was left.": 0.275,
    }
    paid = {
        "A step that pays ends the trial, so nothing lies ahead of it.": 0.5125,
        "A step that pays has a target of 1.": 0.2625,
    }
    cases = [("a", 0.2, 0, 0.2625, missed), ("b", 0.2, 1, 0.4, paid), ("c", 0.8, 0, 0.7125, {})]
    ahead = [0.1, 0.9, 0.3, 0.0, 0.5, 0.4, 0.1, 0.2]
    for context, old, reward, new, mistakes in cases:
        agent.values(context, (1, 2))[2], agent.values(context, (1, 3))[:] = old, ahead
        agent.learn(_now(context, (1, 2)), _step(2, "up", (1, 3), reward))
        here, there = agent.values(context, (1, 2)), agent.values(context, (1, 3))
        what = (
            f"With rate 0.25 and gamma 0.5, a key worth {old} earns {reward} and reaches a cell "
            "whose best key is worth 0.9. Its new value"
        )
        close(here[2], new, what=what, mistakes=mistakes)
        untouched = np.allclose(np.delete(here, 2), 1) and np.allclose(there, ahead)
        require(untouched, "A step should change one value: the pressed key's, where it was.")
    return "Now race it."


def sticky(answer: Any) -> str:
    """``answer(fit, alpha).weight(cluster)`` favours the cluster of the context just left."""
    for alpha, stickiness in [(0.5, 5), (3.0, 1.5)]:
        belief = _class(answer)(lambda counts: 0.0, alpha)
        belief.stickiness = stickiness
        alone = "With no context behind it, the weight of a new cluster"
        advice = {
            "The plain weight still counts, and for a new cluster it is alpha.": 0,
            "Only the cluster that holds the context just left gains.": alpha + stickiness,
        }
        close(filled(belief.weight(())), alpha, what=alone, mistakes=advice)
        for context in (2, 1, 3, 0, 4, 0):  # the last one left is not the newest, nor the first
            belief.enter(context)
        for cluster in [(), (0,), (2, 1, 0), (3, 0, 4), (2, 1), (3, 4)]:
            plain, bonus = len(cluster) or alpha, stickiness * (0 in cluster)
            mistakes = {
                "Add the stickiness to the plain weight: do not multiply.": plain * stickiness,
                "That cluster holds the context just left, so it should gain.": plain,
                "Only the cluster that holds the context just left gains.": plain + stickiness,
                "The plain weight still counts: it is the cluster's size.": bonus,
            }
            what = (
                f"With alpha {alpha:g} and `self.stickiness` {stickiness:g}, on leaving context 0, "
                f"the weight of the cluster {cluster}"
            )
            close(belief.weight(cluster), plain + bonus, what=what, mistakes=mistakes)
    return "Now race it."


def two_alphas(answer: Any) -> str:
    """``answer(world, goal_alpha, mapping_alpha)`` has two beliefs, each with its own evidence."""
    agent = _class(answer)(WORLD, goal_alpha=0.3, mapping_alpha=7.0)
    goals, mappings = filled([agent.goals, agent.mappings])
    require(goals is not mappings, "Goals and mappings each need a `Belief` of their own.")
    what = "With goal_alpha 0.3 and mapping_alpha 7, the alpha of"
    close(goals.alpha, 0.3, what=f"{what} the goals", mistakes={"They are swapped.": 7})
    close(mappings.alpha, 7, what=f"{what} the mappings")

    def lead(name: str, last: SimpleNamespace) -> float:
        """How far "together" is ahead of "apart" in one belief, after a step in a new context."""
        agent = answer(WORLD, goal_alpha=1.0, mapping_alpha=1.0)
        for context, step in [*[("old", usual)] * 4, ("new", last)]:
            agent.policy(_now(context, (1, 2)))
            agent.learn(_now(context, (1, 2)), step)
        together, apart = getattr(agent, name).scores().values()
        return together - apart

    # Each belief should be moved by a surprise of its own kind, and by no other. How far depends
    # on `PSEUDO`, which the reader may have changed, so the yardstick is a step with no surprise.
    usual = _step(0, "up", (1, 3), 1)
    surprises = {"goals": _step(0, "up", (1, 3), 0), "mappings": _step(0, "down", (1, 3), 1)}
    for kind, surprise in surprises.items():
        for name in surprises:
            shaken = abs(lead(name, surprise) - lead(name, usual)) > 1e-9
            require(
                shaken == (name == kind),
                f"A surprise about {kind} {'shakes' if shaken else 'does not shake'} the belief "
                f"about {name}. Which fit should that belief use?",
            )
    return "Now race it."


def _class(answer: Any) -> Any:
    require(isinstance(answer, type), "Pass the class itself, without calling it.")
    return answer


def _now(context: str, cell: tuple[int, int]) -> SimpleNamespace:
    return SimpleNamespace(context=context, cell=cell)


def _step(key: int, move: str, cell: tuple[int, int], reward: int) -> SimpleNamespace:
    return SimpleNamespace(key=key, move=move, next_cell=cell, reward=reward)
