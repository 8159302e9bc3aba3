"""What the README and the reference pages say about the code is true of it."""

import ast
import importlib
import re
from pathlib import Path

import pandas as pd
import pytest

import ctsl
from ctsl.engine.models import MOVEMENT_MODELS

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PACKAGE = (ROOT / "book/reference/package.md").read_text("utf-8")
LAYERS = ["engine", "running", "analysis", "paper", "plots", "notebook"]


def run_example(text):
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    return names


def test_the_readmes_example_saves_its_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(README)
    assert (tmp_path / "sim1.png").stat().st_size > 10_000


def test_the_readme_counts_the_committed_verdicts():
    verdicts = pd.read_csv(ROOT / "book/replication/verdicts.csv")["verdict"]
    sentence = re.search(r"Of (\d+) claims, (.*?)\.", " ".join(README.split()))
    counts = re.findall(r"(\d+) are ([a-z' ]+?)(?=,| and |$)", sentence[2])
    assert int(sentence[1]) == len(verdicts)
    assert {verdict: int(n) for n, verdict in counts} == verdicts.value_counts().to_dict()


@pytest.mark.parametrize(("name", "column"), [("sim1", 3), ("sim2", 5)])
def test_the_readmes_means_are_todays(name, column):
    study = ctsl.paper.study(name)
    results = ctsl.simulate(study.task, study.agents, runs=150, seed=0, record_steps=False)
    for agent, mean in results.summary()["mean steps"].items():
        row = re.search(rf"^\| {agent} .*", README, re.MULTILINE)[0].split("|")
        assert row[column].strip(" *") == f"{mean:.1f}"


def test_the_readmes_links_lead_to_files():
    links = re.findall(r"\]\((?!https:)(.*?)\)", README)
    assert links
    assert [link for link in links if not (ROOT / link).is_file()] == []


def test_the_added_count_model_saves_steps(monkeypatch):
    monkeypatch.setitem(MOVEMENT_MODELS, "careful", None)  # so that it is removed afterwards
    runs = run_example(PACKAGE)["results"].runs.pivot(index="run", columns="agent", values="steps")
    saved = runs["mapping"] - runs["careful"]
    assert saved.mean() > 3 * saved.sem()


def test_the_map_finds_every_equation():
    rows = re.findall(r"^\| ([\d, ]+) \| `(.*?)` \| (.*) \|$", PACKAGE, re.MULTILINE)
    assert [int(n) for numbers, _, _ in rows for n in numbers.split(",")] == list(range(1, 23))
    for _, file, names in rows:
        source = (ROOT / "ctsl" / file).read_text("utf-8")
        for name in re.findall(r"`(\w+)`", names):
            assert re.search(rf"(def|class) {name}\(", source)


@pytest.mark.parametrize("layer", sorted({*LAYERS} - {"notebook"}))
def test_imports_run_one_way(layer):
    imported = set()
    for file in (ROOT / "ctsl" / layer).glob("*.py"):
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ctsl"):
                imported |= {f"{node.module}.{name.name}".split(".")[1] for name in node.names}
    assert layer in imported
    assert imported <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_the_api_page_lists_all_that_is_public():
    page = (ROOT / "book/reference/api.md").read_text("utf-8")
    public = {f"ctsl.{name}" for name in ctsl.__all__} - {"ctsl.paper"}
    analyses = [f"analysis.{file.stem}" for file in (ROOT / "ctsl").glob("analysis/[a-z]*.py")]
    for part in ["paper", "plots", "notebook", *analyses]:
        names = getattr(importlib.import_module(f"ctsl.{part}"), "__all__", [])
        public |= {f"ctsl.{part}.{name}" for name in names}
    assert set(re.findall(r"auto(?:class|function):: ([\w.]+)", page)) == public
