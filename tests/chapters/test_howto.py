"""The book's recipes work as they are copied, when run twice, and when changed as advised."""

import ast
import json
import re
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import optimize

from ctsl import Agent, paper, simulate, task_from_table
from ctsl.analysis.scoring import compare, log_likelihood
from ctsl.running import sweeps

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BOOK = Path(__file__).parents[2] / "book"
SHEET = """\
Context, Goal, Mapping,  Trials, Phase
red,     A,    LUDR...., 4,      training
blue,    B,    ....ULRD, 4,      training
repeat,  A,    LUDR...., 1,      test
switch,  A,    ....ULRD, 1,      test
"""
KINDS = ("flat", "independent", "joint")


def sections(page):
    """The code that a reader sees, by the heading that it is under."""
    found = {"": []}
    heading = ""
    for cell in json.loads((BOOK / page).read_text("utf-8"))["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"(?m)^## (.*)", source)][-1]
        elif not {"remove-input", "takeaways"} & {*cell["metadata"].get("tags", [])}:
            found.setdefault(heading, []).append(source)
    return found


HOWTO = sections("reference/howto.ipynb")
FIRST = "From a spreadsheet to a power curve"
PRESSES = "Lay out recorded presses"
COHORT = "From a cohort's files to the group's result"
CHECK = "Check the fitted model against the behaviour"
#: What the page tells a reader to run before each recipe.
NEEDS = {
    FIRST: [""],
    "Save results": ["", FIRST],
    "Put a task in front of a person": ["", FIRST],
    PRESSES: ["", FIRST],
    "Find the presses that surprise a model": ["", FIRST, PRESSES],
    "See what an agent believes": ["", FIRST, PRESSES],
    "Compare models": ["", FIRST, PRESSES],
    "Fit settings": ["", FIRST, PRESSES],
    "Fit without a grid": ["", FIRST, PRESSES, "Fit settings"],
    COHORT: [],
    CHECK: [COHORT],
    "Make regressors": [COHORT, CHECK],
}


def recipe(words, page=HOWTO):
    (source,) = [source for cells in page.values() for source in cells if words in source]
    return source


def grid_of(source):
    (value,) = [n.value for n in ast.parse(source).body if ast.unparse(n).startswith("grid =")]
    return ast.literal_eval(value)


@pytest.fixture
def hurried(monkeypatch):
    """Try only a grid's first point, and one generation of the optimiser."""
    every = sweeps.combinations
    monkeypatch.setattr(sweeps, "combinations", lambda grid: every(grid)[:1])
    brief = partial(optimize.differential_evolution, maxiter=1, popsize=2)
    monkeypatch.setattr(optimize, "differential_evolution", brief)


@pytest.mark.thorough
def test_every_recipe_runs_as_copied_and_each_cell_runs_twice(hurried):
    assert set(HOWTO) == {"", *NEEDS}
    left = {"": {}}  # the variables that each recipe leaves
    exec("\n".join(HOWTO[""]), left[""])
    left[""]["runs"] = 10
    for heading, earlier in NEEDS.items():
        names = {name: value for each in earlier for name, value in left[each].items()}
        for source in HOWTO[heading]:
            exec(source, names)
            once = {n: v.copy() for n, v in names.items() if isinstance(v, pd.DataFrame)}
            exec(source, names)
            for name, table in once.items():
                pd.testing.assert_frame_equal(names[name], table, obj=name)
        left[heading] = names
    pyplot.close("all")


def test_a_design_with_goals_in_view_is_measured_by_its_choices():
    names = {"spreadsheet": SHEET, "runs": 60, "seed": 0}
    exec(recipe("import power_curve") + "\n" + recipe("curves = {"), names)
    power = {kind: c.set_index("participants")["power"] for kind, c in names["curves"].items()}
    assert power["joint"][5] > 0.8
    assert power["independent"][5] < 0.2


@pytest.mark.parametrize(
    ("spelt", "people"),
    [
        (str.lower, ["007", "7", "1e5"]),
        (str.lower, ["NA", " =A1", "P1"]),
        (" {} ".format, ["aB3", "Ab3", "P1"]),
        (str.title, [1, 2, 3]),
    ],
)
def test_the_cohorts_recipes_work_on_ones_own_files(spelt, people, hurried):
    design = pd.read_csv(StringIO(SHEET), skipinitialspace=True).rename(columns=str.lower)
    task = task_from_table(design, phase="phase")
    presses = simulate(task, Agent("independent"), runs=3).steps
    presses["run"] = presses["run"].map(dict(enumerate(people)))
    designs = pd.concat([design.assign(run=run) for run in people])
    names = {
        f"{name}_csv": table.rename(columns=spelt).to_csv(index=False) + ",,,,,\n"
        for name, table in {"designs": designs, "presses": presses}.items()
    }
    exec("\n".join([recipe("compare_group(scores)"), *HOWTO[CHECK], recipe("regressors =")]), names)
    direct = log_likelihood(task, names["models"], presses, names["grid"], lapse=0.05)
    pd.testing.assert_frame_equal(names["scores"], direct, check_dtype=False)
    assert set(names["again"]["run"]) == set(people)
    assert names["regressors"].notna().sum().tolist() == [task.trials] * 5


def people_of_each_kind(task, seed, each):
    """Simulated players with every mix of habits, whose other settings are on no recipe's grid.

    Their alpha is below 1, since above it an agent often presses the very keys of a flat one.
    """
    rng = np.random.default_rng(seed)
    tables = []
    for one_goal, key_rule in [(a, b) for a in (False, True) for b in ("program", "printed")]:
        settings = {
            "alpha": rng.uniform(0.05, 1, each),
            "beta": rng.lognormal(np.log(7), 0.6, each),
            "epsilon": rng.uniform(0, 0.15, each),
            "gamma": rng.uniform(0.6, 0.9),
        }
        agents = {k: Agent(k, one_goal=one_goal, key_rule=key_rule, **settings) for k in KINDS}
        steps = simulate(task, agents, runs=each, seed=int(rng.integers(2**31))).steps
        who = steps["agent"] + f" {one_goal} {key_rule} " + steps["run"].astype(str)
        tables.append(steps.assign(run=who))
    return pd.concat(tables, ignore_index=True)


def recovered(task, steps, grid):
    """How many players of each kind (a row) each model wins."""
    models = {kind: Agent(kind) for kind in KINDS}
    found = compare(log_likelihood(task, models, steps, grid, lapse=0.05))
    return found.pivot_table("wins", found["run"].str.split().str[0], "agent", "sum")


GRIDS = {
    "compare": grid_of(recipe("compared = compare")),
    "cohort": grid_of(recipe("compare_group(scores)")),
    "project": grid_of(recipe("recovered =", sections("course/project.ipynb"))),
}


def test_the_other_recipes_that_score_people_vary_the_same_habits():
    lesson = recipe("compared = compare", sections("beyond/experiment.ipynb"))
    for grid in [*GRIDS.values(), grid_of(lesson), grid_of(recipe("fit = best_fit"))]:
        assert grid["one_goal"] == [False, True]
        assert grid["key_rule"] == ["program", "printed"]


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param(name, seed, marks=[pytest.mark.thorough] * ((name, seed) != ("cohort", 0)))
        for name in GRIDS
        for seed in range(5)
    ],
)
def test_a_recipe_recovers_players_whatever_their_habits(name, seed):
    task = paper.study("sim1").task
    wins = recovered(task, people_of_each_kind(task, seed, each=3), GRIDS[name])
    for kind in KINDS:
        assert wins.loc[kind, kind] >= 10  # of 12
