"""The picture that the reader plays with. book/_static/forecast.js draws it."""

from collections.abc import Iterable, Mapping
from math import ceil
from typing import Literal

import numpy as np

from ctsl.plots import style
from ctsl_book.fifteen import forecast, worlds
from ctsl_book.fifteen.races import Race
from ctsl_book.shared.widget import Data

Step = Literal["guess", "race", "length", "hedge"]

DRAWS = 50  # random worlds of each kind, after which the button comes back to the first


def picture(
    step: Step,
    presets: Mapping[str, worlds.Counts],
    races: Iterable[Race] = (),
    drawn: Mapping[str, list[worlds.Counts]] | None = None,
) -> Data:
    """The data for one step of the argument. It opens at the first of the ``presets``.

    A race is shown whenever the reader's table is the one that it was run in. Each list that is
    ``drawn`` has a button, which goes through its worlds in turn.
    """
    # Whatever has an order is a list, because a notebook sorts the keys of a dict.
    looks = {name: style.look(name) for name in ("independent", "joint", "flat", "meta")}
    return {
        "step": step,
        "alpha": worlds.ALPHA,
        "level": forecast.LEVEL,
        "longest": forecast.LONGEST,
        "looks": {name: {"label": at.label, "colour": at.color} for name, at in looks.items()},
        "presets": [(name, counts.tolist()) for name, counts in presets.items()],
        "drawn": [(name, np.array(tables).tolist()) for name, tables in (drawn or {}).items()],
        "races": [_described(race) for race in races],
    }


def random_worlds(seed: int) -> dict[str, list[worlds.Counts]]:
    rng = np.random.default_rng(seed)
    kinds = {"Random packages": worlds.packages, "Random parts": worlds.parts}
    return {name: [draw(rng) for _ in range(DRAWS)] for name, draw in kinds.items()}


def _described(race: Race) -> Data:
    margin = ceil(max(race.margins))  # one that covers every bar
    return {
        "counts": race.counts.tolist(),
        "means": [*race.means.items()],
        "note": f"Means of {len(race.presses)} runs, ±{margin} (95% interval).",
    }
