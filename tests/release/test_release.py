"""What releases 0.1 (d597941) and 0.2 (2aa97a1) gave their users still works.

`record.py` made the archives. `make test` runs a sample of their notebooks, and looks up what the
others import. `pytest -m thorough` runs the others.
"""

import inspect
import json
import pickle
import pkgutil
import re
import subprocess
import sys
import zipfile
from ast import ImportFrom, parse, unparse, walk
from pathlib import Path

import pandas as pd
import pytest
import yaml

from ctsl import _moved, replay, simulate
from ctsl.analysis.scoring import best_fit, compare, compare_group, log_likelihood
from ctsl.engine.models import MOVEMENT_MODELS
from ctsl_book import exercises
from tests.release.record import Stubborn, arguments

ROOT = Path(__file__).parents[2]
RELEASES = {file.stem: zipfile.Path(file) for file in sorted(Path(__file__).parent.glob("*.zip"))}
NOTEBOOKS = {
    f"{version}/{file.stem}": json.loads(file.read_text("utf-8"))
    for version, archive in RELEASES.items()
    for file in (archive / "notebooks").iterdir()
}
SAMPLE = (
    "0.1/crp",
    "0.1/sim1",
    "0.1/verdicts",
    "0.2/agent",
    "0.2/sim1",
    "0.2/howto",
    "0.2/verdicts",
)


@pytest.fixture(params=RELEASES)
def release(request):
    return RELEASES[request.param]


def unpickled(release, name):
    return pickle.loads((release / f"{name}.pickle").read_bytes())


def table(release, name):
    with (release / f"{name}.csv").open() as file:
        return pd.read_csv(file)


def code(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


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


def test_saved_barriers_and_beliefs_give_the_same_answers():
    task, agents, _, old = unpickled(release := RELEASES["0.2"], "studies")[-1]
    steps = table(release, "barriers")
    replayed = replay(task, agents["joint"], steps)
    pd.testing.assert_series_equal(replayed["kl_mapping"], steps["kl_mapping"])
    pd.testing.assert_frame_equal(replayed, replay(task, agents["joint"], old.steps))
    for now, then in zip(old.beliefs("joint", 1), unpickled(release, "beliefs"), strict=True):
        pd.testing.assert_frame_equal(now, then)


def test_results_of_a_class_of_ones_own_open_where_it_is_defined(monkeypatch):
    monkeypatch.setattr("__main__.Stubborn", Stubborn, raising=False)
    old = unpickled(RELEASES["0.2"], "own")
    new = simulate(old.task, old.agents, runs=1, max_steps=5)
    pd.testing.assert_frame_equal(new.steps, old.steps)


def test_the_count_model_example_still_saves_steps(release, monkeypatch):
    monkeypatch.setitem(MOVEMENT_MODELS, "careful", None)  # so that it is removed afterwards
    page, names = (release / "package.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    means = names["results"].summary()["mean steps"]
    assert means["careful"] < means["mapping"] - 10


def test_all_that_the_notebooks_import_is_there():
    sources = {"".join(cell["source"]) for each in NOTEBOOKS.values() for cell in code(each)}
    lines = {unparse(n) for text in sources for n in walk(parse(text)) if isinstance(n, ImportFrom)}
    assert len(lines) > 100
    exec("\n".join(lines), {})


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in SAMPLE else pytest.mark.thorough) for n in sorted(NOTEBOOKS)],
)
def test_a_notebook_runs_and_its_solutions_pass(name, monkeypatch, tmp_path, shared):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ctsl.notebook.show", lambda figure, caption, alt: None)  # for speed
    monkeypatch.setattr("builtins.display", repr, raising=False)  # a kernel has one
    check, outcomes, variables = exercises.check, [], {}

    def noted(*arguments):
        outcomes.append(check(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(exercises, "check", noted)
    for cell in code(NOTEBOOKS[name]):
        outcomes.clear()
        exec("".join(cell["source"]), variables)
        expected = "passed" if "solution" in cell["metadata"].get("tags", []) else "not attempted"
        assert [o for o in outcomes if o.status != expected] == []
    assert len(variables) > 3


def test_pages_keep_their_addresses_and_chapters_their_parameters():
    def pages(toc):
        return {
            c["file"] for part in yaml.safe_load(toc.read_text())["parts"] for c in part["chapters"]
        }

    for release in RELEASES.values():
        assert pages(release / "_toc.yml") <= pages(ROOT / "_toc.yml")
    for name, notebook in NOTEBOOKS.items():
        (file,) = ROOT.glob(f"book/**/{Path(name).name}.ipynb")
        today = (
            json.loads(file.read_text("utf-8"))["metadata"].get("ctsl", {}).get("parameters", {})
        )
        for parameter, rules in notebook["metadata"].get("ctsl", {}).get("parameters", {}).items():
            now = today[parameter]
            assert now.get("min", -1) <= rules.get("min", 0), (name, parameter)
            assert now.get("max", 1e308) >= rules.get("max", 1e308), (name, parameter)
            assert {*now.get("choices", [])} >= {*rules.get("choices", [])}, (name, parameter)


def test_every_new_home_exists_and_other_names_stay_errors():
    for homes in _moved.MOVED.values():
        for home in homes.split():
            assert inspect.ismodule(pkgutil.resolve_name(f"ctsl_book.{home}"))
    with pytest.raises(ImportError, match="nonsense"):
        from ctsl.paper.sim1 import nonsense  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import ctsl.paper.sim3  # noqa: F401


def test_importing_ctsl_loads_no_plotting_library_and_nothing_of_the_book():
    code = "import sys, ctsl; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "ctsl" in loaded
    assert not {"matplotlib", "seaborn", "gymnasium", "ctsl_book"} & {*loaded}
