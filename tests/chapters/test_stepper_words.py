"""In every frame, the stepper's words are true of its picture and of the agent's own values."""

from itertools import chain, pairwise

import numpy as np
import pytest

from ctsl import paper, replay, simulate
from ctsl.engine.grid import MOVES, NONE
from ctsl_book.clustering import telling, watching

CASES = [("joint", "published", 2), ("independent", "published", 2), ("joint", "text", 0)]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: "-".join(map(str, case)))
def run(request):
    name, reading, number = request.param
    study = paper.study("sim1", reading)
    task, agent = study.task, study.agents[name]
    steps = simulate(task, agent, runs=number + 1).steps.query(f"run == {number}")
    trials = watching.watch(task, agent, steps)
    words = [telling.narrate(task, trial, agent.gamma, joint=name == "joint") for trial in trials]
    frames = [[*zip(t, map(" ".join, w), strict=True)] for t, w in zip(trials, words, strict=True)]
    return task, agent, steps, frames


def test_the_words_account_for_every_bright_cell(run):
    task, _, _, trials = run
    for now, words in (frame for trial in trials for frame in trial):
        bright = set(np.flatnonzero(now.rewards > 0.5)) - set(now.paid)
        assert (f"{len(bright)} untried cell" in words) if bright else "untried" not in words
        assert ("knows of no goal" in words) == (not now.paid)
        assert ("the right goal" in words) == (task.goals[now.context] in now.paid)


def test_the_words_tell_the_last_step_and_whether_it_hit_the_edge(run):
    edges = 0
    for trial in run[-1]:
        assert "Key" not in trial[0][1]
        for (before, _), (now, words) in pairwise(trial):
            assert words.startswith(f"Key {before.key} ") and words.count("Key") == 1
            edge = before.move != NONE and now.cell == before.cell
            assert ("edge" in words, "nothing" in words) == (edge, before.move == NONE)
            edges += edge
    assert edges


def test_every_change_of_cluster_is_given_its_reason(run):
    told = 0
    for trial in run[-1]:
        for (before, _), (now, words) in pairwise(trial):
            changed = (before.goal_from, before.keys_from) != (now.goal_from, now.keys_from)
            assert ("so it switches" in words) == changed
            told += changed
    assert told


def test_an_empty_cell_only_tips_a_tie_but_an_empty_goal_tells_against_its_cluster():
    study, reasons = paper.study("sim1"), set()
    task, agent = study.task, study.agents["independent"]
    for _, steps in simulate(task, agent, runs=3).steps.groupby("run"):
        for before, now in chain(*map(pairwise, watching.watch(task, agent, steps))):
            if before.goal_from != now.goal_from and before.keys_from == now.keys_from:
                (reason,) = telling.switch(before, now)
                assert ("told against" in reason) == (now.cell in before.paid)
                reasons.add(reason)
    assert len(reasons) == 2


def test_the_values_behind_the_words_are_the_agents(run):
    task, agent, steps, trials = run
    ours = [
        telling.worth(task, now.rewards, agent.gamma)[task.grid.successors[:NONE, now.cell]]
        for trial in trials
        for now, _ in trial
    ]
    theirs = replay(task, agent, steps)[[f"q_{move}" for move in MOVES[:NONE]]]
    assert np.array(ours) == pytest.approx(theirs.to_numpy(), abs=0.03)  # it stops planning early


@pytest.mark.parametrize(("start", "leads"), [((1, 0), "the ring at (0, 0)"), ((4, 4), "where")])
def test_the_nearer_of_a_goal_and_a_patch_of_untried_cells_draws_the_agent(start, leads):
    task = paper.study("sim1").task
    untried, rewards = [34, 35], np.zeros(36)
    rewards[[0, *untried]] = 1
    cell, keys = 6 * start[0] + start[1], np.ones((4, 8)) / 8
    now = watching.Moment(0, cell, 0, 0, rewards, keys, [0], untried, [], [], [])
    assert leads in telling.outlook(task, now, 0.75, joint=True)[-1]
