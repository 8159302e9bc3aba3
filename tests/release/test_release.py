"""What release 0.1 (commit d597941) gave its users still works. `record.py` made the archive."""

import inspect
import json
import pickle
import pkgutil
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from ctsl import _moved, simulate
from ctsl.analysis.scoring import best_fit, compare, log_likelihood
from ctsl.engine.models import MOVEMENT_MODELS
from ctsl_book import exercises
from tests.release.record import arguments

ROOT = Path(__file__).parents[2]
RELEASE = zipfile.Path(Path(__file__).with_name("0.1.zip"))
API = json.loads((RELEASE / "api.json").read_text("utf-8"))
NOTEBOOKS = {f.stem: json.loads(f.read_text("utf-8")) for f in (RELEASE / "notebooks").iterdir()}


@pytest.fixture(scope="module")
def studies():
    return pickle.loads((RELEASE / "studies.pickle").read_bytes())


def test_every_public_call_takes_its_old_arguments():
    for name, old in API.items():
        new = arguments(name)
        by_position = [argument for argument in old if argument[1] != "KEYWORD_ONLY"]
        assert new[: len(by_position)] == by_position, name
        assert [argument for argument in old if argument not in new] == [], name
        required = [a for a in new if a not in old and a[2] == repr(inspect.Parameter.empty)]
        assert required == [], name


def test_pickled_tasks_and_agents_give_their_pickled_results(studies):
    for task, agents, options, old in studies:
        new = simulate(task, agents, **options)
        assert (repr(old), old.task) == (repr(new), new.task)
        for table in ("runs", "trials", "steps"):
            pd.testing.assert_frame_equal(getattr(new, table), getattr(old, table), rtol=1e-9)


def test_saved_steps_and_scores_give_the_same_answers(studies):
    with (RELEASE / "steps.csv").open() as steps, (RELEASE / "scores.csv").open() as scores:
        steps, old = pd.read_csv(steps), pd.read_csv(scores)
    task, agents, *_ = studies[0]
    new = log_likelihood(task, agents, steps, {"alpha": [0.5, 2]}, lapse=0.05)
    pd.testing.assert_frame_equal(new[old.columns], old, check_dtype=False)
    assert compare(old).query("wins == 1")["agent"].tolist() == ["joint", "joint"]
    assert best_fit(old).query("agent == 'joint'")["alpha"].tolist() == [0.5, 0.5]


def test_the_count_model_example_still_saves_steps(monkeypatch):
    monkeypatch.setitem(MOVEMENT_MODELS, "careful", None)  # so that it is removed afterwards
    page, names = (RELEASE / "package.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    means = names["results"].summary()["mean steps"]
    assert means["careful"] < means["mapping"] - 10


@pytest.mark.parametrize("name", sorted(NOTEBOOKS))
def test_a_notebook_runs_and_its_solutions_pass(name, monkeypatch, tmp_path, shared):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ctsl.notebook.show", lambda figure, caption, alt: None)  # for speed
    check, outcomes, variables = exercises.check, [], {}
    monkeypatch.setattr(exercises, "check", lambda *both: outcomes.append(check(*both)))
    for cell in NOTEBOOKS[name]["cells"]:
        if cell["cell_type"] == "code":
            outcomes.clear()
            exec("".join(cell["source"]), variables)
            expected = (
                "passed" if "solution" in cell["metadata"].get("tags", []) else "not attempted"
            )
            assert [o for o in outcomes if o.status != expected] == []
    assert len(variables) > 3


def test_pages_keep_their_addresses_and_chapters_their_parameters():
    def pages(toc):
        return {
            c["file"] for part in yaml.safe_load(toc.read_text())["parts"] for c in part["chapters"]
        }

    assert pages(RELEASE / "_toc.yml") <= pages(ROOT / "_toc.yml")
    for name, notebook in NOTEBOOKS.items():
        (file,) = ROOT.glob(f"book/**/{name}.ipynb")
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
