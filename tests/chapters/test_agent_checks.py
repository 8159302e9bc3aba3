"""The chapter "Build the agent": its agents are the library's, and its checks tell near misses."""

import builtins
import json
import re
from pathlib import Path

import numpy as np
import pytest

from ctsl import Agent, paper, simulate
from ctsl.plots import style
from ctsl_book.agent import findings, race
from ctsl_book.exercises import check

NOTEBOOK = Path(__file__).parents[2] / "book/foundations/agent.ipynb"
CELLS = [
    (cell["metadata"].get("tags", []), "".join(cell["source"]))
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    if cell["cell_type"] == "code"
]


def define(source, names):
    """Run a cell without its races and demonstrations."""
    exec(re.sub(r"(?m)^(race|print)\(.*", "", source), names)


@pytest.fixture
def chapter():
    names = {"__name__": "chapter"}
    for tags, source in CELLS:
        if tags in (["parameters"], ["live"]) and "check(" not in source:
            define(source, names)
    return names


def feedback_on(names, tag, exercise, old="", new=""):
    source = next(s for tags, s in CELLS if tag in tags and f"agent.{exercise}" in s)
    assert old in source
    body, _, last = source.replace(old, new).rpartition("\n")
    define(body, names)
    return eval(last, names)


@pytest.mark.parametrize(
    ("study", "settings"),
    [("sim2", {}), ("sim1", {"alpha": 10.0, "beta": 20.0, "gamma": 0.9}), ("sim1", {"alpha": 0.1})],
)
def test_the_agents_press_the_librarys_keys_beyond_the_chapters_own_case(chapter, study, settings):
    chapter.update(settings)
    names, task = ("flat", "independent", "joint"), paper.study(study).task
    ours = simulate(task, {name: chapter[name.title()] for name in names}, runs=2, seed=3)
    theirs = simulate(task, {name: Agent(name, **settings) for name in names}, runs=2, seed=3)
    assert ours.steps.key.equals(theirs.steps.key)
    assert "not one key differs" in findings.agreement(ours, theirs)


def test_other_agents_are_said_to_differ():
    task = paper.study("sim1").task
    ours, theirs = (simulate(task, {"a": Agent(name)}, runs=2) for name in ("flat", "independent"))
    assert "differ in 2 of the 2 runs" in findings.agreement(ours, theirs)


@pytest.mark.parametrize("exercise", ["q_learner", "sticky", "two_alphas"])
def test_the_starter_is_blank_and_the_solution_passes(chapter, exercise):
    assert feedback_on(chapter, "answer", exercise).status == "not attempted"
    assert feedback_on(chapter, "solution", exercise).status == "passed"
    assert "the class itself" in check(f"agent.{exercise}", lambda: 1).message


@pytest.mark.parametrize(
    ("exercise", "old", "new", "advice"),
    [
        ("q_learner", "self.gamma * ahead", "ahead", "Discount"),
        ("q_learner", "self.gamma * ahead", "gamma * ahead", "too high"),
        ("q_learner", "self.rate * (", "(", "target itself"),
        ("q_learner", "(target - q[step.key])", "target", "difference"),
        ("q_learner", ".max()", "[step.key]", "best key"),
        ("q_learner", "step.next_cell", "now.cell", "cell reached"),
        ("q_learner", "1 if step.reward else", "step.reward +", "nothing lies ahead"),
        ("q_learner", "q[step.key] +=", "q +=", "one value"),
        ("q_learner", "step.reward", "step.paid", "AttributeError"),
        ("sticky", "self.context in cluster", "True", "Only the cluster"),
        ("sticky", "self.context in cluster", "cluster[-1:] == (self.context,)", "should gain"),
        ("sticky", "super().weight(cluster)", "len(cluster)", "plain weight still counts"),
        ("sticky", "self.stickiness *", "5 *", "too high"),
        ("two_alphas", "goal_fit, goal_alpha", "goal_fit, mapping_alpha", "swapped"),
        ("two_alphas", "mapping_fit, mapping_alpha", "mapping_fit, alpha", "too low"),
        ("two_alphas", "Belief(goal_fit", "Belief(joint_fit", "shakes the belief about goals"),
        ("two_alphas", "Belief(goal_fit", "Belief(mapping_fit", "does not shake"),
        ("two_alphas", "Belief(mapping_fit, mapping_alpha)", "self.goals", "of their own"),
    ],
)
def test_a_near_miss_is_told_why(chapter, exercise, old, new, advice):
    feedback = feedback_on(chapter, "solution", exercise, old, new)
    assert feedback.status == "failed"
    assert advice in feedback.message


def test_a_race_reports_paired_gaps_and_draws_the_means(monkeypatch):
    shown = []
    monkeypatch.setattr(builtins, "display", shown.append, raising=False)
    flat = np.array([[[9, 1]], [[29, 1]]])
    race.chart("Test", {"flat": flat, "mine": flat - [[[4, 0]], [[2, 0]]]})
    drawn = shown[0]._repr_live_()
    assert drawn["finding"].endswith(
        "mine 17, flat 20. The gap from mine to flat is 3 (standard error 1)."
    )
    by_visit, totals = drawn["panels"]
    assert [line["y"] for line in by_visit["series"]] == [[19, 1], [16, 1]]
    assert [each["y"] for each in totals["series"]] == [[10, 30], [20, 20], [6, 28], [17, 17]]
    assert totals["y"]["limits"][1] > 30


@pytest.mark.parametrize("steps", [{}, {"a": [[[1]]]}, {"a": [1, 2]}, {"a": [[], []]}])
def test_a_race_needs_agents_and_heats(steps):
    with pytest.raises(ValueError, match="at least 2 heats"):
        race.chart("Test", steps)


def test_the_agents_keep_their_looks_in_the_page():
    for name, look in race.LOOKS.items():
        assert look == (style.AGENTS[name].color, style.AGENTS[name].linestyle)
