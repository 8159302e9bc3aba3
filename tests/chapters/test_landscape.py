from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from ctsl import Context, Task
from ctsl.analysis.stats import Estimate
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.map import claims, figures, landscape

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


def test_two_tasks_at_one_point_are_refused():
    tasks = {"a": task(["A1", "B2"]), "b": task(["A2", "B1"])}
    with pytest.raises(ValueError, match="tasks must differ"):
        landscape.survey(tasks, table(dict.fromkeys(tasks, (1, 2, 3))), alpha=1, kinds=4)


def made_up(steps_per_bit):
    """A survey of the whole family, in which steps follow the theory's bits at this rate."""
    tasks = landscape.family(claims.DEFAULTS["sizes"])
    means = {}
    for (contexts, crossed), each in tasks.items():
        lead = steps_per_bit * contexts * landscape.predicted(each, alpha=1, kinds=4)
        means[contexts, crossed] = (1000 + lead, 1000, 1000)
    return landscape.survey(tasks, table(means), alpha=1, kinds=4)


def verdicts(found, **changed):
    return [claim.verdict for claim in claims.compare(found, claims.DEFAULTS | changed)]


def test_each_finding_fails_where_it_is_false():
    assert verdicts(made_up(10)) == [Verdict.UPHELD] * 2
    assert verdicts(made_up(-10)) == verdicts(made_up(0)) == [Verdict.NOT_UPHELD] * 2
    assert verdicts(made_up(10).loc[[4]], sizes=[4]) == [Verdict.NOT_APPLICABLE] * 2


def test_a_high_correlation_is_no_guide_if_one_agent_always_wins():
    found = made_up(10)
    ahead = found["advantage"].map(lambda lead: Estimate(lead.value + 100, 1))
    assert verdicts(found.assign(advantage=ahead, winner="joint")) == [Verdict.NOT_UPHELD] * 2


def test_maps_side_by_side_plot_each_length_on_one_scale():
    found = made_up(10)
    left, right = figures.side_by_side({"one": found, "other": made_up(1)}).axes
    lines = {line.get_label(): line for line in left.lines}
    assert list(lines["8"].get_ydata()) == list(landscape.values(found["advantage"][8]))
    assert left.get_ylim() == right.get_ylim()
