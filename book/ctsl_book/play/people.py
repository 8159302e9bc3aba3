"""Simulated players who follow rules of thumb, and so are none of the models.

All of them walk straight back to a treasure that they have found, stop pressing dead keys, and
now and then slip. This file also runs in the browser, so it imports only the standard library.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product

from ctsl_book.play.hunt import OFFSETS, Cell, Game, Press, moved, press

CELLS = [*product(range(6), range(6))]
SLIPS = 0.04
#: What each kind carries to a new island, and the agent that is most like it.
HABITS = {
    "reuses parts": "independent",
    "reuses packages": "joint",
    "reuses nothing": "flat",
    "tries the corners": "flat",
    "packages and corners": "joint",
    "presses at random": "chance",
}


@dataclass
class Notes:
    """What a player knows of one island."""

    keys: dict[int, str] = field(default_factory=dict)
    searched: set[Cell] = field(default_factory=set)
    goal: Cell | None = None


def play(habit: str, world: int, seed: int, visits: int = 3) -> Game:
    """One game by a player with one of the `HABITS`."""
    dice, presses = random.Random(f"{habit} {seed}"), list[Press]()
    islands: dict[int, Notes] = defaultdict(Notes)
    for trial, island in enumerate(dice.sample(range(4), 4 * visits, counts=[visits] * 4)):
        cell, here = (dice.randint(1, 4), dice.randint(1, 4)), islands[island]
        while not (presses and presses[-1].trial == trial and presses[-1].reward):
            old = [notes for notes in islands.values() if notes is not here]
            slips = dice.random() < SLIPS or habit == "presses at random"
            key = dice.randrange(8) if slips else choose(habit, here, old, cell, dice)
            presses.append(step := press(world, trial, island, cell, key))
            here.keys[key], cell = step.move, step.next_cell
            here.searched.add(cell)
            here.goal = cell if step.reward else here.goal
    return Game(world, tuple(presses), simulated=True)


def choose(habit: str, here: Notes, old: list[Notes], cell: Cell, dice: random.Random) -> int:
    """Head for the treasure, for a hunch, or else for the nearest square not yet searched."""
    alike = [n for n in old if all(n.keys.get(k, move) == move for k, move in here.keys.items())]
    packages = habit in ("reuses packages", "packages and corners")
    if packages:
        old = alike = [notes for notes in alike if notes.goal not in here.searched]
    keys, hunches = here.keys, Counter[Cell]()
    if packages or habit == "reuses parts":
        keys = {key: move for notes in alike[:1] for key, move in notes.keys.items()} | keys
        hunches.update(notes.goal for notes in old if notes.goal)
    if habit in ("tries the corners", "packages and corners"):
        hunches.update(product((0, 5), (0, 5)))

    def distance(a: Cell, b: Cell) -> int:
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    left = [c for c in dice.sample(CELLS, 36) if c not in here.searched]
    target = here.goal or min(left, key=lambda c: (-hunches[c], distance(c, cell)))
    wanted = [m for m in OFFSETS if distance(moved(cell, m), target) < distance(cell, target)]
    known = [key for key, move in keys.items() if move in wanted]
    return dice.choice(known or [key for key in range(8) if key not in keys] or range(8))
