"""The order in which contexts come up."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints, draw

Name: TypeAlias = str | int

MAX_TRIALS = 100_000


def checked_name(what: str, name: Any) -> Name:
    """A context's name: some text, or an integer."""
    if isinstance(name, Integral) and not isinstance(name, bool):
        return int(name)
    if isinstance(name, str) and name.strip():
        return str(name)
    raise checks.refusal(what, "some text or an integer", name)


@dataclass(frozen=True)
class Block:
    """A stretch of trials in random order, with streaks in one context.

    Args:
        trials: How many trials each context has in the block, by the context's name.
        phase: A label for these trials in the results, such as "training" or "test".
        switch: The probability of leaving a context after 1, 2, ... trials in a row in it. The
            last value holds for longer streaks. The default is the paper's.
        redraw: On leaving, the next context is drawn in proportion to the trials it has left.
            If True, the draw includes the context just left, so ``switch=1, redraw=True`` is a
            plain shuffle.
    """

    trials: Mapping[Name, int]
    _: KW_ONLY
    phase: str = "training"
    switch: float | Sequence[float] = (0.5, 0.67, 0.67, 0.75)
    redraw: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.trials, Mapping) or not self.trials:
            raise checks.refusal("trials", "a dict from context names to counts", self.trials)
        switch = self.switch if np.iterable(self.switch) else [self.switch]
        checks.settle(
            self,
            trials={
                checked_name("each key of trials", name): checks.whole("trials", n, 1, MAX_TRIALS)
                for name, n in self.trials.items()
            },
            phase=checks.text("phase", self.phase),
            switch=tuple(
                checks.number("switch", p, 0, 1)
                for p in checks.items("switch", switch, "one or more probabilities")
            ),
            redraw=checks.flag("redraw", self.redraw),
        )

    def __hash__(self) -> int:
        return hash((frozenset(self.trials.items()), self.phase, self.switch, self.redraw))

    def __len__(self) -> int:
        return sum(self.trials.values())

    def order(self, uniform: Floats) -> Ints:
        """Each trial's context, as a position in ``trials``, from uniforms (runs, trials, 2)."""
        runs, switch = np.arange(len(uniform)), np.asarray(self.switch)
        left = np.tile(list(self.trials.values()), (len(runs), 1))
        order = np.empty(uniform.shape[:2], dtype=int)
        context, streak = draw(left, uniform[:, 0, 0]), np.ones_like(runs)
        order[:, 0] = context
        for trial in range(1, len(self)):
            left[runs, context] -= 1
            options = left.copy()
            if not self.redraw:
                options[runs, context] = 0
            restless = uniform[:, trial, 1] < switch.take(streak - 1, mode="clip")
            leave = (restless | (left[runs, context] == 0)) & options.any(axis=1)
            order[:, trial] = np.where(leave, draw(options, uniform[:, trial, 0]), context)
            streak = np.where(order[:, trial] == context, streak + 1, 1)
            context = order[:, trial]
        return order
