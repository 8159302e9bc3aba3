"""The stepper's words: what an agent has just done and now believes, but not its next press."""

from itertools import pairwise

import numpy as np

from ctsl.engine.arrays import Floats
from ctsl.engine.grid import MOVES, NONE
from ctsl.engine.task import Task
from ctsl_book.clustering.watching import Moment
from ctsl_book.shared.words import listed

SURE = 0.5  # from this chance on, the agent is said to know a key, or to expect a reward
FAINT = 0.05  # below this chance, it has written a cell off
AS_GOOD = 0.01  # moves whose values are this close are equally good
SLIGHT = 0.9  # a step that multiplies the odds by more than this has contradicted nothing


def narrate(task: Task, trial: list[Moment], gamma: float, *, joint: bool) -> list[list[str]]:
    """The sentences for each moment of a trial."""
    events = [[last_step(task, was, gamma), *switch(was, now)] for was, now in pairwise(trial)]
    return [
        [*event, *sources(task, now), *outlook(task, now, gamma, joint=joint)]
        for event, now in zip([[], *events], trial, strict=True)
    ]


def last_step(task: Task, moment: Moment, gamma: float) -> str:
    """What the key of ``moment`` did and, if that was not the plan, why it was pressed."""
    move, ahead = moment.move, task.grid.successors[:, moment.cell]
    if move == NONE:
        done = "did nothing"
    elif ahead[move] == moment.cell:
        done = f"pushed it {MOVES[move]}, into the edge"
    else:
        done = f"moved it {MOVES[move]}"
    values = worth(task, moment.rewards, gamma)[ahead[:NONE]]
    best = values > values.max() - AS_GOOD
    if move != NONE and best[move] and moment.keys[move, moment.key] > SURE:
        why = ""
    elif (moment.keys[best].max(axis=1) <= SURE).all():
        why = f": it was looking for a key that goes {listed(np.array(MOVES[:NONE])[best], 'or')}"
    elif move != NONE and moment.keys[move, moment.key] > SURE:
        why = ": it chooses partly at random"
    else:
        why = ", which it had not counted on"
    return f"Key {moment.key} {done}{why}."


def switch(before: Moment, now: Moment) -> list[str]:
    """Why a cluster in use has changed: the step told against it, or only tipped a near tie."""
    changed = [before.goal_from != now.goal_from, before.keys_from != now.keys_from]
    for was, latest, switched in zip(before.partitions, now.partitions, changed, strict=False):
        old, new = next(iter(was)), next(iter(latest))
        if switched and latest[old] * was[new] < SLIGHT * was[old] * latest[new]:
            return ["That told against a cluster that it was using, so it switches."]
    return ["That tipped a near tie between partitions, so it switches."] if any(changed) else []


def sources(task: Task, moment: Moment) -> list[str]:
    """Whose experience the agent is going by."""
    goal, keys = _contexts(moment.goal_from), _contexts(moment.keys_from)
    both, each = f"both parts from {goal}", f"its goal from {goal}, its mapping from {keys}"
    sentences = [f"It takes {both if goal == keys else each}."]
    if moment.keys_from:
        sentences.append(f"That mapping is {'right' if right_keys(task, moment) else 'wrong'}.")
    return sentences


def outlook(task: Task, moment: Moment, gamma: float, *, joint: bool) -> list[str]:
    """What every shaded cell is, and which of them the agent's plan leads to."""
    goal, untried = task.goals[moment.context], len(moment.untried)
    if joint and misled(task, moment):
        sentences = ["But the wrong goal comes with it, so the agent is misled."]
    else:
        sentences = [_expectation(task, moment)]
    if moment.rewards[goal] < FAINT:
        sentences.append("It takes the true goal for an empty cell.")
    cells = "1 untried cell tempts" if untried == 1 else f"{untried} untried cells tempt"
    end = destination(task, moment, gamma)
    ring = f"the ring at {tuple(task.grid.xy[end].tolist())}"
    if untried and moment.paid:
        much = "as much" if moment.rewards[moment.paid].max() > 1 - FAINT else "more"
        if end in moment.untried:
            sentences.append(f"Yet {cells} it {much}, and that is where its best route leads.")
        else:
            sentences.append(f"{cells} it {much}, but its best route leads to {ring}.")
    elif untried:
        sentences.append(f"{cells} it, so it searches.")
    elif len(moment.paid) > 1:
        sentences.append(f"Its best route leads to {ring}.")
    return sentences


def worth(task: Task, rewards: Floats, gamma: float) -> Floats:
    """R + gamma V for each cell (Eq 2), looking as many steps ahead as there are cells."""
    value = rewards
    for _ in range(task.grid.cells):
        value = rewards + gamma * value[task.grid.successors[:NONE]].max(axis=0)
    return value


def destination(task: Task, moment: Moment, gamma: float) -> int:
    """Where the best moves would keep the agent in the end. An untried cell wins a tie."""
    rewards = moment.rewards.copy()
    rewards[moment.untried] += 1e-3
    value, route = worth(task, rewards, gamma), [moment.cell]
    while route.count(route[-1]) < 2:
        route.append(int(max(task.grid.successors[:NONE, route[-1]], key=lambda c: value[c])))
    return max(route[route.index(route[-1]) :], key=lambda cell: rewards[cell])


def right_keys(task: Task, moment: Moment) -> bool:
    """Whether the agent reuses a mapping, and only from contexts with the true mapping."""
    reused = task.moves[moment.keys_from]
    return bool(moment.keys_from) and bool((reused == task.moves[moment.context]).all())


def misled(task: Task, moment: Moment) -> bool:
    """Whether it reuses the right mapping, and with it a goal that is not this context's."""
    expected = [cell for cell in moment.paid if moment.rewards[cell] > SURE]
    wrong_goal = bool(expected) and task.goals[moment.context] not in moment.paid
    return right_keys(task, moment) and wrong_goal


def _expectation(task: Task, moment: Moment) -> str:
    if not moment.paid:
        return "It knows of no goal."
    right = task.goals[moment.context] in moment.paid
    verb = "expects" if moment.rewards[moment.paid].max() > SURE else "has some hope of"
    others = ", among others" if right and len(moment.paid) > 1 else ""
    return f"It {verb} the {'right' if right else 'wrong'} goal{others}."


def _contexts(numbers: list[int]) -> str:
    if not numbers:
        return "this context alone"
    return f"context{'s' * (len(numbers) > 1)} {listed(numbers)}"
