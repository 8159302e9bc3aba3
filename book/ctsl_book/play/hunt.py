"""The treasure hunt's two worlds, and a finished game as a code of one word.

A code is "ctsl1", a number in base 36, and "end". The number is 1 more than `CHECK` times the
game's digits in base 8, so damage shows. Those digits are the world, whether it was seen before,
two for the number of rounds, and then for each round its island, its start's x and y, and its keys.

This file also runs in the browser, so it imports only NumPy and the standard library.
"""

import re
from collections.abc import Iterable
from functools import reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np

Cell = tuple[int, int]

ISLANDS = ("Amber", "Fern", "Orchid", "Sky")
LOW, HIGH, NEAR, FAR = "LUDR....", "....ULRD", (0, 0), (5, 5)
#: Each island's goal and mapping: as in Simulation 1, and with keys that give away the goal.
WORLDS = {
    1: ((NEAR, LOW), (FAR, LOW), (NEAR, HIGH), (FAR, HIGH)),
    2: ((NEAR, LOW), (FAR, HIGH), (NEAR, LOW), (FAR, HIGH)),
}
MOVES = {"U": "up", "D": "down", "L": "left", "R": "right", ".": "none"}
OFFSETS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0), "none": (0, 0)}
CHECK = 1_000_003


class Press(NamedTuple):
    """It has the fields of both arguments of an agent's ``learn``."""

    trial: int
    context: int
    cell: Cell
    key: int
    move: str
    next_cell: Cell
    reward: int


class Game(NamedTuple):
    world: int
    presses: tuple[Press, ...]
    seen: bool = False  #: whether the player had pressed a key in another game, in either world
    simulated: bool = False

    @property
    def rounds(self) -> list[list[Press]]:
        return [list(own) for _, own in groupby(self.presses, lambda press: press.trial)]

    @property
    def arrivals(self) -> list[list[Press]]:
        """The first round on each island, in the order in which they were met."""
        firsts: dict[int, list[Press]] = {}
        for presses in self.rounds:
            firsts.setdefault(presses[0].context, presses)
        return [*firsts.values()]


def moved(cell: Cell, move: str) -> Cell:
    x, y = (min(max(at + by, 0), 5) for at, by in zip(cell, OFFSETS[move], strict=True))
    return x, y


def press(world: int, trial: int, island: int, cell: Cell, key: int) -> Press:
    """The rules of the game."""
    goal, mapping = WORLDS[world][island]
    there = moved(cell, move := MOVES[mapping[key]])
    return Press(trial, island, cell, key, move, there, int(there == goal))


def played(world: int, seen: bool, rounds: int, digits: Iterable[int]) -> Game:
    """The game that has these digits for its rounds. It must be a whole one."""
    presses: list[Press] = []
    rest = iter(digits)
    for trial in range(rounds):
        island, x, y = (next(rest, 9) for _ in range(3))
        if world not in WORLDS or island > 3 or max(x, y) > 5:
            raise ValueError("it is not a whole game")
        for key in rest:
            presses.append(press(world, trial, island, (x, y), key))
            x, y = presses[-1].next_cell
            if presses[-1].reward:
                break
    whole = sum(p.reward for p in presses) == rounds and len({p.context for p in presses}) == 4
    if not whole or [*rest]:
        raise ValueError("it is not a whole game")
    return Game(world, tuple(presses), seen)


def decode(code: str) -> Game:
    """The game of a code, whatever stands before it and after it."""
    if not (found := re.search("ctsl1([0-9a-z]{1,40000})end", code.lower())):
        raise ValueError('the code is cut short: a whole one runs from "ctsl1" to "end"')
    whole = reduce(lambda high, digit: 36 * high + int(digit, 36), found[1], 0)  # int() has a limit
    number, remainder = divmod(whole, CHECK)
    if remainder != 1 or number < 8**4:
        raise ValueError("the code is damaged")
    world, seen, eights, ones, *digits = map(int, f"{number:o}")
    return played(world, bool(seen), 8 * eights + ones, digits)


def encode(game: Game) -> str:
    """The code that the page would give for a game."""
    digits = f"{game.world}{game.seen:d}{len(game.rounds):02o}" + "".join(
        "{}{}{}".format(own[0].context, *own[0].cell) + "".join(str(p.key) for p in own)
        for own in game.rounds
    )
    return f"ctsl1{np.base_repr(int(digits, 8) * CHECK + 1, 36).lower()}end"
