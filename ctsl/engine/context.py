"""Contexts: each has its own goal and its own keys."""

import re
import warnings
from dataclasses import dataclass

from ctsl.engine import checks
from ctsl.engine.grid import LETTERS, Cell
from ctsl.engine.schedule import MAX_TRIALS, Name, checked_name

MAX_KEYS = 64


def spaces_look_like_keys(mapping: str) -> bool:
    """True of "    ULRD" and "UD LR", but not of "U D L R" or "UDLR ...."."""
    if "." in mapping:
        return bool(re.search(r"\s\s", mapping))
    return not re.fullmatch(r"\S+|\S(\s\S)+", mapping)


@dataclass(frozen=True)
class Context:
    """A situation that the agent can recognise, with its own goal and its own keys.

    Args:
        name: Some text or an integer.
        goal: The (x, y) cell that pays or, in a task with labelled goals, the label that pays.
        mapping: A letter per key, as in ``"LUDR...."``. It is the key's move, or a dot for none.
            Spaces are not keys, and a warning says so if they look as if they were meant to be.
        trials: How many trials it has, unless the task is given a schedule.
    """

    name: Name
    goal: Cell | str
    mapping: str
    trials: int = 4

    def __post_init__(self) -> None:
        mapping = checks.plain(checks.text("mapping", self.mapping)).upper().replace(" ", "")
        if set(mapping) - set(LETTERS) or len(mapping) > MAX_KEYS:
            accepted = f"a letter per key (U, D, L, R, or . for no move), for up to {MAX_KEYS} keys"
            raise checks.refusal("mapping", accepted, self.mapping)
        if spaces_look_like_keys(self.mapping):
            warnings.warn(
                f"the mapping {self.mapping!r} of context {self.name!r} has {len(mapping)} keys, "
                "because spaces do not count; write a dot for each key that does nothing",
                stacklevel=3,
            )
        if isinstance(self.goal, str):
            checks.text("goal", self.goal)
        elif len(cell := checks.items("goal", self.goal, "an (x, y) cell or a label")) == 2:
            checks.settle(self, goal=tuple(checks.whole("x and y of goal", v) for v in cell))
        else:
            raise checks.refusal("goal", "an (x, y) cell or a label", self.goal)
        trials = checks.whole("trials", self.trials, 1, MAX_TRIALS)
        checks.settle(self, name=checked_name("name", self.name), mapping=mapping, trials=trials)
