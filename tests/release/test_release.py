"""What each release stored still opens whole, and its documented calls still work.

`record.py` made the archives, at d597941 (0.1), 2aa97a1 (0.2) and c4aa7e6 (0.3).
"""

import inspect
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from ctsl import plots, replay, rerun, simulate, sweep
from ctsl.analysis.scoring import best_fit, compare, compare_group, log_likelihood
from tests.release.record import Stubborn, arguments, eager

ROOT = Path(__file__).parents[2]
RELEASES = {file.stem: zipfile.Path(file) for file in sorted(Path(__file__).parent.glob("*.zip"))}


@pytest.fixture(params=RELEASES)
def release(request):
    return RELEASES[request.param]


def unpickled(release, name):
    return pickle.loads((release / f"{name}.pickle").read_bytes())


def table(release, name):
    with (release / f"{name}.csv").open() as file:
        return pd.read_csv(file)


def test_every_public_call_takes_its_old_arguments(release):
    for name, old in json.loads((release / "api.json").read_text("utf-8")).items():
        new = arguments(name)
        by_position = [argument for argument in old if argument[1] != "KEYWORD_ONLY"]
        assert new[: len(by_position)] == by_position, name
        assert [argument for argument in old if argument not in new] == [], name
        required = [a for a in new if a not in old and a[2] == repr(inspect.Parameter.empty)]
        assert required == [], name


def test_pickled_tasks_and_agents_give_their_pickled_results(release):
    for task, agents, options, old in unpickled(release, "studies"):
        new = simulate(task, agents, **options)
        assert (repr(old), old.task) == (repr(new), new.task)
        assert old.version == f"{Path(release.root.filename).stem}.0"
        for name in ("runs", "trials", "steps"):
            pd.testing.assert_frame_equal(getattr(new, name), getattr(old, name), rtol=1e-9)


def test_saved_steps_and_scores_give_the_same_answers(release):
    steps, old = table(release, "steps"), table(release, "scores")
    task, agents, *_ = unpickled(release, "studies")[0]
    new = log_likelihood(task, agents, steps, {"alpha": [0.5, 2]}, lapse=0.05)
    pd.testing.assert_frame_equal(new[old.columns], old, check_dtype=False)
    assert compare(old).query("wins == 1")["agent"].tolist() == ["joint", "joint"]
    assert best_fit(old).query("agent == 'joint'")["alpha"].tolist() == [0.5, 0.5]
    assert compare_group(old, chance=False).set_index("agent")["wins"].idxmax() == "joint"


@pytest.mark.parametrize("release", ["0.2", "0.3"], indirect=True)
def test_saved_barriers_and_beliefs_give_the_same_answers(release):
    task, agents, _, old = unpickled(release, "studies")[-1]
    steps = table(release, "barriers")
    replayed = replay(task, agents["joint"], steps)
    pd.testing.assert_series_equal(replayed["kl_mapping"], steps["kl_mapping"])
    pd.testing.assert_frame_equal(replayed, replay(task, agents["joint"], old.steps))
    stored = unpickled(release, "beliefs")
    for now, then in zip(old.beliefs("joint", 1), stored, strict=True):
        pd.testing.assert_frame_equal(now.drop(columns="capped"), then)
    assert plots.beliefs(stored).axes


@pytest.mark.parametrize(("version", "name"), [("0.2", "own"), ("0.3", "own"), ("0.3", "prior")])
def test_results_of_ones_own_code_open_where_it_is_defined(version, name, monkeypatch):
    monkeypatch.setattr("__main__.Stubborn", Stubborn, raising=False)
    monkeypatch.setattr("__main__.eager", eager, raising=False)
    old = unpickled(RELEASES[version], name)
    new = simulate(old.task, old.agents, runs=1, max_steps=len(old.steps))
    pd.testing.assert_frame_equal(new.steps, old.steps)


def test_saved_reruns_and_sweeps_are_made_again():
    release = RELEASES["0.3"]
    task, agents, *_ = unpickled(release, "studies")[0]
    again = {
        "rerun": rerun(task, agents, table(release, "steps")),
        "sweep": sweep(task, agents, {"alpha": [0.5, 2]}, runs=2, table="trials"),
    }
    for name, new in again.items():
        old = table(release, name)
        pd.testing.assert_frame_equal(new.drop(columns="capped"), old, check_dtype=False)


def test_pages_keep_their_addresses_and_chapters_their_parameters(release):
    def pages(toc):
        return {
            c["file"] for part in yaml.safe_load(toc.read_text())["parts"] for c in part["chapters"]
        }

    assert pages(release / "_toc.yml") <= pages(ROOT / "_toc.yml")
    for name, chapter in json.loads((release / "chapters.json").read_text("utf-8")).items():
        (file,) = (f for f in ROOT.glob(f"book/**/{name}.ipynb") if f.parent.name != "evidence")
        today = (
            json.loads(file.read_text("utf-8"))["metadata"].get("ctsl", {}).get("parameters", {})
        )
        for parameter, rules in chapter["parameters"].items():
            now = today[parameter]
            assert now.get("min", -1) <= rules.get("min", 0), (name, parameter)
            assert now.get("max", 1e308) >= rules.get("max", 1e308), (name, parameter)
            assert {*now.get("choices", [])} >= {*rules.get("choices", [])}, (name, parameter)


def test_importing_ctsl_loads_no_plotting_library_and_nothing_of_the_book():
    code = "import sys, ctsl; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "ctsl" in loaded
    assert not {"matplotlib", "seaborn", "gymnasium", "ctsl_book"} & {*loaded}
