"""The how-to's recipes work when they are copied, and changed as the page advises."""

import json
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from ctsl import Agent, simulate, task_from_table
from ctsl.analysis.scoring import log_likelihood

HOWTO = json.loads((Path(__file__).parents[2] / "book/reference/howto.ipynb").read_text("utf-8"))
SHEET = """\
Context, Goal, Mapping,  Trials, Phase
red,     A,    LUDR...., 4,      training
blue,    B,    ....ULRD, 4,      training
repeat,  A,    LUDR...., 1,      test
switch,  A,    ....ULRD, 1,      test
"""


def recipe(words):
    (cell,) = [c for c in HOWTO["cells"] if c["cell_type"] == "code" and words in str(c["source"])]
    return "".join(cell["source"])


def test_a_design_with_goals_in_view_is_measured_by_its_choices():
    names = {"spreadsheet": StringIO(SHEET), "runs": 60, "seed": 0}
    exec(recipe("import power_curve") + "\n" + recipe("curves = {"), names)
    power = {kind: c.set_index("participants")["power"] for kind, c in names["curves"].items()}
    assert power["joint"][5] > 0.8
    assert power["independent"][5] < 0.2


@pytest.mark.parametrize("spelt", [str.lower, " {} ".format, str.title])
def test_the_cohorts_recipe_works_alone(spelt):
    design = pd.read_csv(StringIO(SHEET), skipinitialspace=True).rename(columns=str.lower)
    task = task_from_table(design, phase="phase")
    presses = simulate(task, Agent("joint"), runs=2).steps
    designs = pd.concat([design.assign(run=run) for run in (0, 1)])
    names = {
        f"{name}_file": StringIO(table.rename(columns=spelt).to_csv(index=False))
        for name, table in {"designs": designs, "presses": presses}.items()
    }
    exec(recipe("compare_group(scores)"), names)
    direct = log_likelihood(task, names["models"], presses, names["grid"], lapse=0.05)
    pd.testing.assert_frame_equal(names["scores"], direct, check_dtype=False)
