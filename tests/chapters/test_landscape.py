from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from ctsl import Context, Task
from ctsl_book.map import landscape

GOALS, MAPPINGS = {"A": (0, 0), "B": (5, 5)}, {"1": "LUDR....", "2": "....ULRD"}


def task(pairs):
    return Task([Context(i, GOALS[g], MAPPINGS[m]) for i, (g, m) in enumerate(pairs)])


def table(means):
    rows = [
        {"task": name, "agent": agent, "run": run, "steps": mean + 100 * run}
        for name, three in means.items()
        for agent, mean in zip(("independent", "joint", "meta"), three, strict=True)
        for run in range(3)
    ]
    return pd.DataFrame(rows)


def test_the_prediction_matches_a_sum_by_hand_in_every_order():
    independent = 1 / 4 * 5 / 8 * 1 / 12 * 5 / 16
    joint = (1 / 4 * 5 / 8) ** 2
    for order in set(permutations(["A1", "A1", "B2", "B2"])):
        found = landscape.predicted(task(order), alpha=1, kinds=4)
        assert found == pytest.approx(np.log2(joint / independent) / 4)


def test_a_survey_is_per_context_and_takes_regret_from_the_better_fixed_agent():
    tasks = {(4, 0): task(["A1", "B2"] * 2), (4, 2): task(["A1", "B2", "A2", "B1"])}
    means = {(4, 0): (200, 180, 176), (4, 2): (200, 260, 212)}
    found = landscape.survey(tasks, table(means), alpha=1, kinds=4)
    assert list(found.index) == [(4, 0), (4, 1)]  # by bits now, and so in the other order
    assert list(found["winner"]) == ["independent", "joint"]
    assert list(landscape.values(found["advantage"])) == [-15, 5]
    assert list(landscape.values(found["joint"])) == [15, 0]
    assert list(landscape.values(found["meta"])) == [3, -1]
    assert "1.00 bits with 4 contexts" in landscape.frontier(found)


def test_two_tasks_on_one_tile_are_refused():
    tasks = {"a": task(["A1", "B2"]), "b": task(["A2", "B1"])}
    with pytest.raises(ValueError, match="tasks must differ"):
        landscape.survey(tasks, table(dict.fromkeys(tasks, (1, 2, 3))), alpha=1, kinds=4)
