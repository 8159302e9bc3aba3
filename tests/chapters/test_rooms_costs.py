import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ctsl import Results, paper, simulate, sweep
from ctsl.analysis import stats
from ctsl_book.rooms import diabolical
from ctsl_book.shared import contrasts
from tests.agreement import agree

TARGETS = pd.read_csv(Path(__file__).parents[1] / "data/targets.csv")
GROWTH = TARGETS[TARGETS["study"].str.contains("rooms of")].groupby(["study", "agent"])


@pytest.fixture(scope="module")
def grown():
    """Each agent's points in one call, where they share a batch."""
    tasks, agents = defaultdict(dict), paper.study("rooms").agents
    for point, name in GROWTH.groups:
        rooms, size, _ = map(int, re.findall(r"\d+", point))
        tasks[name][point] = paper.study("rooms", rooms=rooms, size=size).task
    runs = [sweep(tasks[name], {name: agents[name]}, runs=25, seed=0) for name in tasks]
    return pd.concat(runs).groupby(["task", "agent"])


@pytest.mark.parametrize(("point", "agent"), list(GROWTH.groups))
@pytest.mark.thorough
def test_growth_points_agree_with_the_authors_program(grown, point, agent):
    runs = grown.get_group((point, agent))
    assert runs["finished"].all()
    for row in GROWTH.get_group((point, agent)).itertuples():
        theirs = stats.Estimate(row.value, row.sd / np.sqrt(row.runs))
        assert agree(stats.mean(runs[row.measure.removeprefix("mean ")]), theirs), row


def test_build_gives_the_papers_rooms():
    assert diabolical.build("AAAAAA") == paper.study("rooms").task
    assert diabolical.build("AABBCC").mutual_information == pytest.approx(np.log2(3))
    assert diabolical.build("ABABAB").mutual_information == pytest.approx(0)


@pytest.mark.parametrize(
    ("doors", "mappings", "named"),
    [("AD", "12", "doors"), ("", "", "doors"), ("AB", "1", "mappings"), ("AB", "14", "mappings")],
)
def test_build_refuses_bad_designs(doors, mappings, named):
    with pytest.raises(ValueError, match=f"^{named}"):
        diabolical.build(doors, mappings)


def test_a_wrong_door_wastes_as_many_entries_as_its_rooms_number():
    study = paper.study("rooms", size=3)
    race = simulate(study.task, study.agents, runs=5, record_steps=False)
    wrong = diabolical.wrong_doors(race)
    wasted = wrong.mul(wrong.index.get_level_values("room"), axis=0).groupby("run").sum()
    assert (6 + wasted == diabolical.costs(race.runs, "trials")).all(axis=None)


def test_the_way_back_counts_the_steps_between_two_visits():
    columns = {"context": [0, 1, 0, 0, 1], "steps": [5, 7, 3, 4, 9], "reward": [1, 0, 0, 1, 1]}
    trials = pd.DataFrame(columns).assign(agent="flat", run=0)
    results = Results(diabolical.build("AA", "11"), trials, trials, None)
    assert diabolical.way_back(results)["flat"].tolist() == [0, 3 + 4]


def test_a_ratios_error_is_the_bootstraps():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.gamma(5, size=(200, 2)) + rng.gamma(5, size=(200, 1))) * [3, 1]
    means = table.to_numpy()[rng.integers(200, size=(2000, 200))].mean(axis=1)
    found = contrasts.ratio(table, 0, 1)
    assert found.value == pytest.approx(table[0].mean() / table[1].mean())
    assert found.se == pytest.approx(np.std(means[:, 0] / means[:, 1]), rel=0.1)


def test_unfinished_runs_are_kept_and_reported():
    study = paper.study("rooms")
    runs = simulate(study.task, study.agents["flat"], runs=3, max_steps=40).runs
    assert diabolical.summary(runs).loc["Unfinished", "Flat"] == "3"
    assert diabolical.unfinished(runs).startswith("3 of 3 runs were stopped unfinished at 40 ")
