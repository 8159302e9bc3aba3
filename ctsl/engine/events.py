"""What passes between a task and an agent at each step, for a batch of runs."""

from typing import NamedTuple

from ctsl.engine.arrays import Bools, Floats, Ints, true

DICE = ("key", "reward cluster", "movement cluster", "actor")


class Situation(NamedTuple):
    """What the agent sees before a step."""

    runs: Ints  #: the runs of the batch that are still going
    context: Ints
    cell: Ints
    places: Ints  #: where each of the five moves would lead, shape (runs, 5)
    doors: Ints  #: the cell of each labelled goal, shape (runs, labels)
    starting: Bools  #: whether this is a trial's first step
    dice: Floats | None  #: a uniform number for each of ``DICE``; None averages over them
    barriers: Ints | None = None  #: the trial's layout, shape (runs, barriers, 2)

    def select(self, which: Bools | Ints) -> "Situation":
        """The same situation for some of the runs."""
        rows = true(which) if which.dtype == bool else which  # type: ignore[arg-type]
        return Situation._make([None if a is None else a.take(rows, axis=0) for a in self])


class Step(NamedTuple):
    """What happened in it."""

    runs: Ints
    cell: Ints
    key: Ints
    move: Ints
    next_cell: Ints
    reward: Ints
    door: Ints  #: the labelled goal that was entered, or -1
