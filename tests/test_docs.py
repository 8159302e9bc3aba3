"""What the README and the reference pages say about the code is true of it."""

import ast
import importlib
import json
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import ctsl
from book._tools.cells import fault
from book._tools.project import write
from book._tools.running.parameters import overrides
from ctsl.engine.models import MOVEMENT_MODELS
from ctsl_book.verdicts.replication import usual_summary

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PACKAGE = (ROOT / "book/reference/package.md").read_text("utf-8")
LAYERS = re.findall(r"(?m)^\| `(\w+)` \|", PACKAGE.split("## Layers")[1].split("##")[0])


def run_example(text):
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    return names


def test_the_readmes_example_saves_its_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(README)
    assert (tmp_path / "sim1.png").stat().st_size > 10_000


def test_the_example_chapter_is_accepted_and_its_solution_passes(tmp_path):
    page = (ROOT / "book/reference/writing.md").read_text("utf-8")
    found = re.findall(r"(?s)\n(Markdown|Code),([^\n]*)\n\n```\w+\n(.*?)\n```", page)
    new = {"Markdown": new_markdown_cell, "Code": new_code_cell}
    cells = [new[k](text, metadata={"tags": re.findall("`(.+?)`", t)}) for k, t, text in found]
    metadata = json.loads("{" + re.search(r"```json\n(.*)", page)[1] + "}")
    assert (len(cells), fault(cells)) == (9, None)
    assert re.findall(r"(?m)^#+(?= )", "\n".join(c.source for c in cells)) == ["#", "##", "###"]
    assert overrides(new_notebook(cells=cells, metadata=metadata), quick=True) == {"tosses": 100}
    write(tmp_path / "ctsl_book/__init__.py", "")
    write(tmp_path / "ctsl_book/coins/checks.py", re.search(r'(?s)"""Checks.*?\n(?=```)', page)[0])
    shutil.copy(ROOT / "book/ctsl_book/exercises.py", tmp_path / "ctsl_book")
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    script = re.sub(r"(?m)^check\(.*", r"print(\g<0>.status)", code)
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert said.splitlines()[-2:] == ["not attempted", "passed"]


def test_the_readme_counts_the_usual_verdicts():
    count, *exceptions = usual_summary().split("\n- Claim ")
    (paragraph,) = (text for text in README.split("\n\n") if text.startswith(count.strip()))
    named = re.findall(r"[Cc]laims? (\d+)(?: and (\d+))?", paragraph)
    assert {n for pair in named for n in pair if n} == {text.split(",")[0] for text in exceptions}


@pytest.mark.parametrize(("name", "column"), [("sim1", 3), ("sim2", 5)])
def test_the_readmes_means_are_todays(name, column, shared):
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
    table = PACKAGE.split("## Where each equation is")[1]
    rows = re.findall(r"^\| ([\d, ]+) \| `(.*?)` \| (.*) \|$", table, re.MULTILINE)
    assert [int(n) for numbers, _, _ in rows for n in numbers.split(",")] == list(range(1, 23))
    for _, file, names in rows:
        source = (ROOT / ("book" if file.startswith("ctsl_book") else "ctsl") / file).read_text(
            "utf-8"
        )
        for name in re.findall(r"`(\w+)`", names):
            assert re.search(rf"(def|class) {name}\(", source)


def imports(file):
    """Every dotted name that a file imports, at the top or inside a function."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{name.name}" for name in node.names)


def test_imports_run_one_way():
    upward = set()
    for file in {*ROOT.glob("ctsl/**/*.py")} - {*ROOT.glob("ctsl/_*.py")}:
        place = file.relative_to(ROOT / "ctsl").with_suffix("")
        allowed = LAYERS[: LAYERS.index(place.parts[0]) + 1]
        for name in imports(file):
            if name.startswith(("ctsl.", "ctsl_book", "book")) and name.split(".")[:2] not in [
                ["ctsl", layer] for layer in allowed
            ]:
                upward.add((place.as_posix(), name))
    assert upward == {
        ("engine/task", "ctsl.analysis.information.mutual_information"),
        ("engine/task", "ctsl.plots.task.draw_task"),
    }


def test_no_modules_import_each_other_in_a_circle():
    files = {
        ".".join(f.relative_to(ROOT).with_suffix("").parts): f for f in ROOT.glob("ctsl/*/*.py")
    }
    needs = {
        module: {part for name in imports(file) for part in (name, name.rpartition(".")[0])}
        for module, file in files.items()
    }
    needs["ctsl.engine.task"].remove("ctsl.plots.task")  # Task.draw
    order = [*TopologicalSorter({m: used & {*files} for m, used in needs.items()}).static_order()]
    assert order.index("ctsl.running.beliefs") < order.index("ctsl.running.results")


def test_the_example_of_a_prior_beats_the_joint_agent():
    page = (ROOT / "book/reference/api.md").read_text("utf-8")
    means = run_example(page.split("## A prior of your own")[1])["results"].summary()["mean steps"]
    assert means["mine"] < means["joint"] - 30


def test_the_gymnasium_recipe_puts_first_episodes_beside_our_agents():
    page = (ROOT / "book/reference/api.md").read_text("utf-8")
    means = run_example(page.split("### A learner from")[1])["means"]
    assert means["Q-learning"] > 3 * means["flat"] > 3 * means["independent"]


def test_the_api_page_lists_all_that_is_public():
    page = (ROOT / "book/reference/api.md").read_text("utf-8")
    public = {f"ctsl.{name}" for name in ctsl.__all__} - {"ctsl.paper"}
    analyses = [f"analysis.{file.stem}" for file in (ROOT / "ctsl").glob("analysis/[a-z]*.py")]
    for part in ["paper", "plots", "notebook", "gym", "engine.own", *analyses]:
        names = getattr(importlib.import_module(f"ctsl.{part}"), "__all__", [])
        public |= {f"ctsl.{part}.{name}" for name in names}
    assert set(re.findall(r"auto(?:class|function):: ([\w.]+)", page)) == public


def test_the_builds_folders_import_as_its_map_is_drawn():
    below = {"live": set(), "running": set(), "handouts": {"running"}}
    below["extension"] = {*below}
    below["commands"] = {*below} - {"extension"}
    tools = ROOT / "book/_tools"
    for folder, allowed in below.items():
        text = "".join(file.read_text("utf-8") for file in tools.glob(f"{folder}/*.py"))
        assert {*re.findall(r"from \.\.(\w+)", text)} & {*below} <= allowed, folder
