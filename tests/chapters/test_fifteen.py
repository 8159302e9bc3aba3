"""The worlds, the forecast and the races behind "The paper in fifteen minutes"."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from ctsl import Agent, Task, paper, simulate
from ctsl.analysis.prediction import symbol_losses
from ctsl_book.fifteen import forecast, races, worlds
from ctsl_book.fifteen.widget import random_worlds

WEAK = worlds.table_of(worlds.weak_link())


def turning_point(counts):
    """The fewest contexts at which repeating a table makes the joint predictor win."""
    repeats = range(1, forecast.LONGEST + 1)
    return min(counts.sum() * k for k in repeats if forecast.winner(counts * k) == "joint")


def test_the_presets_are_the_tables_that_the_page_describes():
    first, second = (worlds.table_of(paper.study(name).task) for name in ("sim1", "sim2"))
    assert first.tolist() == np.pad(np.ones((2, 2)), (0, 2)).tolist()
    assert second.tolist() == (2 * np.eye(4)).tolist()
    assert WEAK[:2].tolist() == [[3, 3, 1, 1], [1, 1, 3, 3]]


def test_the_totals_are_those_that_the_chapter_on_information_finds_by_hand():
    counts = worlds.table(["A1", "B2", "A1", "B2"])
    assert forecast.totals(counts) == pytest.approx({"independent": 7.94, "joint": 5.36}, abs=0.005)
    assert forecast.winner(counts) == "joint"
    assert forecast.winner(worlds.table(["A1", "B1", "A1"])) is None


@pytest.mark.parametrize("contexts", ["A1", "A1 A2 B1 B2", "A1 A1 A2 B2 B2 C3"])
def test_a_curve_is_the_mean_loss_over_every_order(contexts):
    orders = [*permutations(contexts.split())]
    goals = [[goal for goal, _ in order] for order in orders]
    mappings = [[mapping for _, mapping in order] for order in orders]
    curves = forecast.curves(worlds.table(contexts.split()))
    for name, given in {"independent": None, "joint": mappings}.items():
        losses = symbol_losses(goals, given=given, kinds=4)
        np.testing.assert_allclose(curves[name], losses.mean(axis=0))


def test_in_the_weak_link_joint_pays_early_and_then_gains_nearly_the_information():
    curves = forecast.curves(WEAK * forecast.LONGEST)
    gain = curves["independent"] - curves["joint"]
    assert (gain[1:20] < 0).all() and (gain[40:] > 0).all()
    assert gain[-1] == pytest.approx(forecast.information(WEAK), rel=0.25)


def test_a_stronger_link_turns_sooner_and_no_link_never_does():
    stronger = WEAK.copy()
    stronger[1, :2] = 0
    assert turning_point(stronger) < turning_point(WEAK)
    unlinked = worlds.table_of(paper.study("sim1").task)
    assert {forecast.winner(unlinked * k) for k in (1, 2, 12, 100)} == {"independent"}


@pytest.mark.thorough
@pytest.mark.parametrize("times", [1, 10])
def test_the_agents_win_the_weak_link_at_the_lengths_that_the_forecast_gives_them(times):
    contexts = [*worlds.weak_link().contexts] * times
    task = Task([replace(context, name=name) for name, context in enumerate(contexts)])
    results = simulate(
        task, {name: Agent(name) for name in races.FIXED}, runs=8, record_steps=False
    )
    regret = races.regret(results)
    assert regret.means[forecast.winner(regret.counts)] == 0
    assert max(regret.means.values()) > max(regret.margins)


def test_random_worlds_share_by_popularity_together_or_separately():
    rng = np.random.default_rng(0)
    packages = np.array([worlds.packages(rng) for _ in range(400)])
    parts = np.array([worlds.parts(rng) for _ in range(400)])
    assert {*packages.sum(axis=(1, 2)), *parts.sum(axis=(1, 2))} == {worlds.DRAWN}
    assert ((packages > 0).sum(axis=1) <= 1).all()
    assert ((parts > 0).sum(axis=1) > 1).any(axis=1).mean() > 0.5
    for tables in (packages, parts, parts.transpose(0, 2, 1)):
        has_one_kind = tables[:, 0].sum(axis=1) == worlds.DRAWN
        assert has_one_kind.mean() == pytest.approx(1 / worlds.DRAWN, abs=0.05)  # 3 SEs


def test_the_forecast_mostly_favours_the_way_in_which_a_world_was_drawn():
    packages, parts = ([*map(forecast.winner, tables)] for tables in random_worlds(0).values())
    assert "independent" not in packages and "joint" in packages
    assert parts.count("independent") > parts.count("joint")


def test_a_race_has_the_librarys_means_and_a_regret_counts_from_the_better_agent():
    study = paper.study("sim1")
    results = simulate(study.task, study.agents, runs=10, record_steps=False)
    means = results.summary()["mean steps"]
    race = races.race(results)
    assert [*race.means] == ["independent", "joint", "flat"]
    assert race.means == pytest.approx(means.to_dict())
    assert race.margins == pytest.approx([*2.262 * race.presses.sem()], rel=1e-3)  # t with 9 df
    assert races.regret(results).means == pytest.approx((means - means.independent).to_dict())
