"""The tables behind the widgets say what the engine and the analyses say."""

import json
import math
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest

from ctsl import paper, simulate
from ctsl_book.clustering import watching
from ctsl_book.clustering.widget import stepper
from ctsl_book.crp.widget import alpha_slider, cluster_counts
from ctsl_book.information import dependence
from ctsl_book.information.widget import m_slider
from ctsl_book.noise.widget import noise_slider
from ctsl_book.play.widget import PLAYERS, game
from ctsl_book.shared import sliders, widget


@pytest.fixture
def data_of(monkeypatch):
    """Call a widget's function, and return its data as a page would receive it."""
    shown = []
    monkeypatch.setattr(widget, "display", lambda _, metadata, raw: shown.append(metadata))
    monkeypatch.setattr(widget, "show", lambda still, **_: plt.close(still))

    def call(function, **options):
        call.result = function(**options)
        return json.loads(json.dumps(shown.pop()["ctsl"]["widget"]["data"], allow_nan=False))

    return call


def test_the_game_has_the_agents_rules_rounds_and_scores(data_of):
    world = data_of(game, visits=2, runs=3, seed=5)["worlds"]["1"]
    data = world["task"]
    task = data_of.result.task
    again = simulate(task, paper.study("sim1").agents, runs=3, seed=5)
    steps = again.steps.assign(
        cell=task.grid.index(again.steps[["x", "y"]]),
        onward=task.grid.index(again.steps[["next_x", "next_y"]]),
    )
    islands = {island["name"]: island for island in data["islands"]}
    for step in steps.itertuples():
        island = islands[step.context]
        assert data["successors"][island["moves"][step.key]][step.cell] == step.onward
        assert (step.onward == island["goal"]) == (step.reward == 1)
    starts = steps[steps.agent == "joint"].groupby(["run", "trial"]).first()
    rounds = [(data["islands"][i]["name"], cell) for game in data["games"] for i, cell, *_ in game]
    assert rounds == list(zip(starts.context, starts.cell, strict=True))
    for agent in world["agents"]:
        own = steps[steps.agent.map(PLAYERS) == agent["name"]]
        assert agent["totals"] == own.groupby("run").size().tolist()
        assert agent["firsts"][0] == pytest.approx((own.trial == 0).sum() / 3, abs=0.05)


def test_the_stepper_shows_a_legal_run_and_opens_where_joint_is_misled(data_of):
    data = data_of(stepper)
    task = paper.study("sim1").task
    for agent in data["agents"]:
        for trial, frames in zip(data["trials"], agent["trials"], strict=True):
            path = [*(frame[0] for frame in frames), trial["goal"]]
            for (cell, onward), (_, key, move, *_) in zip(pairwise(path), frames, strict=True):
                assert move == task.moves[trial["context"], key]
                assert task.grid.successors[move, cell] == onward
    trial, step = data["opening"]
    _, _, _, paid, _, _, words, _ = data["agents"][0]["trials"][trial][step]
    assert data["trials"][trial]["visit"] == 1
    assert paid and data["trials"][trial]["goal"] not in paid
    assert any("misled" in data["texts"][word] for word in words)


def test_the_stepper_shows_the_run_nearest_to_the_means(data_of):
    data, study = data_of(stepper, seed=1), paper.study("sim1")
    agents = {name: study.agents[name] for name in ("joint", "independent")}
    firsts = simulate(study.task, agents, runs=20, seed=1).trials.query("visit == 1")
    steps = firsts.groupby(["run", "agent"]).steps.last().unstack()[[*agents]].to_numpy()
    nearest = steps[np.abs(steps - steps.mean(axis=0)).sum(axis=1).argmin()]
    assert [len(agent["trials"][data["opening"][0]]) for agent in data["agents"]] == [*nearest]


def test_the_leading_partition_holds_the_cluster_that_the_agent_acts_on():
    study = paper.study("sim1", "text")
    agent = study.agents["joint"]
    steps = simulate(study.task, {"joint": agent}, runs=1, seed=2).steps
    moments = [moment for trial in watching.watch(study.task, agent, steps) for moment in trial]
    assert [moment.key for moment in moments] == steps.key.tolist()
    for moment in moments:
        (best,) = moment.partitions
        chances = [*best.values()]
        assert sum(chances) == pytest.approx(1) and np.all(np.diff(chances) < 1e-8)
        cluster = "{" + " ".join(map(str, sorted([moment.context, *moment.goal_from]))) + "}"
        assert any(cluster in text for text, chance in best.items() if chance > chances[0] - 1e-6)


def test_cluster_counts_follow_the_stirling_numbers():
    alpha, stirling = 0.7, np.array([24, 50, 35, 10, 1])
    rising = math.prod(alpha + i for i in range(5))
    expected = stirling * alpha ** np.arange(1, 6) / rising
    assert cluster_counts(5, alpha) == pytest.approx(expected)


def test_the_alpha_slider_starts_at_the_alpha_given(data_of):
    data = data_of(alpha_slider, alpha=4, sizes=[5, 1])
    frame = data["frames"][data["start"]]
    assert frame["value"] == "4"
    assert [y for bars in frame["layers"][0] for y in bars["y"]] == [0.5, 0.1, 0.4]


def test_the_alpha_slider_rounds_no_chance_to_a_certainty(data_of):
    texts = [frame["text"] for frame in data_of(alpha_slider, alpha=5000)["frames"]]
    assert "probability <0.01" in texts[0] and "probability >0.99" in texts[-1]
    assert not any("probability 0.00" in text or "probability 1.00" in text for text in texts)


def test_the_m_sliders_curves_average_to_the_gap_that_it_marks(data_of):
    data = data_of(m_slider, n=3, alpha=2)
    alone = np.mean(data["panels"][0]["series"][0]["y"])
    for frame, gap in zip(data["frames"], dependence.sweep(3, alpha=2).gap, strict=True):
        (curve,), (ring,) = frame["layers"]
        assert np.mean(curve["y"]) - alone == pytest.approx(gap, abs=1e-3)
        assert ring["y"] == pytest.approx([gap], abs=1e-3)
        assert ("joint predictor wins" in frame["text"]) == (gap < -sliders.LEVEL)


def test_the_noise_slider_runs_from_a_win_for_joint_to_a_win_for_independent(data_of):
    first, *_, last = data_of(noise_slider)["frames"]
    assert (first["value"], first["text"].count("joint predictor wins")) == ("0.00", 2)
    assert (last["value"], last["text"].count("independent predictor wins")) == ("1.00", 2)


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        (game, "visits", 0),
        (game, "runs", 2.5),
        (game, "seed", -1),
        (stepper, "alpha", math.nan),
        (stepper, "reading", "txet"),
        (alpha_slider, "alpha", math.inf),
        (alpha_slider, "sizes", []),
        (alpha_slider, "sizes", [2, -1]),
        (alpha_slider, "sizes", ["two"]),
        (alpha_slider, "contexts", 0),
        (m_slider, "n", 0),
        (m_slider, "kinds", 1),
        (noise_slider, "n", -3),
        (noise_slider, "alpha", "1"),
    ],
)
def test_a_bad_argument_is_named(function, name, value):
    with pytest.raises((TypeError, ValueError), match=rf"\b{name}\b"):
        function(**{name: value})
