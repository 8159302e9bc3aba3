"""Designs and recorded steps as they come out of spreadsheets."""

import re
import warnings
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ctsl import Agent, Context, Task, replay, simulate, task_from_table

pytestmark = pytest.mark.filterwarnings("error")

DESIGN = """context,goal_x,goal_y,mapping,trials
kitchen,0,0,LUDR....,2
garden,5,5,....ULRD,1
"""
TASK = Task([Context("kitchen", (0, 0), "LUDR....", 2), Context("garden", (5, 5), "....ULRD", 1)])
AGENT = Agent("joint")
STEPS = simulate(TASK, AGENT, runs=2).steps.loc[:, "run":"reward"]


def read(text, **options):
    return pd.read_csv(StringIO(text), **options)


def each_line(change):
    return lambda text: "\n".join(map(change, text.splitlines()))


def header(change):
    return lambda text: change(text.split("\n", 1)[0]) + "\n" + text.split("\n", 1)[1]


HARMLESS = {
    "clean": str,
    "lower case": str.lower,
    "upper case": lambda text: (
        text.upper().replace("KITCHEN", "kitchen").replace("GARDEN", "garden")
    ),
    "spaces for underscores": header(lambda line: line.replace("_", " ").title()),
    "padding": lambda text: text.replace(",", " , "),
    "no-break spaces": lambda text: text.replace(",", "\u00a0,"),
    "empty rows": each_line(lambda line: line + "\n" + "," * line.count(",")),
    "rows of spaces": each_line(lambda line: line + "\n " + ", " * line.count(",")),
    "an extra column": each_line(lambda line: "note," + line),
    "empty columns": each_line(lambda line: line + ",,"),
    "columns in another order": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "floats": each_line(lambda r: ",".join(v + ".0" * v.isdigit() for v in r.split(","))),
    "truth for rewards": each_line(
        lambda r: re.sub(",0$", ", FALSE", re.sub(r"(,\d),1$", r"\1, True", r))
    ),
    "letters for moves": lambda text: re.sub(
        r",(?:([udlr])[a-z]+t?|none),(?=\d,\d,\d\n)", lambda m: f",{(m[1] or '.').upper()},", text
    ),
    "a byte order mark": lambda text: "\ufeff" + text,
}
MISREAD = {
    "sep=';'": lambda text: text.replace(",", ";"),
    r"sep='\\t'": lambda text: text.replace(",", "\t"),
    "title": lambda text: "My experiment\n" + text,
    "row 1 .*title": lambda text: "Pilot" + 2 * ("," * text.split()[0].count(",") + "\n") + text,
}


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_harmless_variants_change_nothing(change):
    assert task_from_table(read(change(DESIGN))) == TASK
    replayed = replay(TASK, AGENT, read(change(STEPS.to_csv(index=False))))
    assert_frame_equal(replayed.reset_index(drop=True), replay(TASK, AGENT, STEPS))


@pytest.mark.parametrize(("cause", "change"), MISREAD.items())
def test_a_misread_file_is_diagnosed(cause, change):
    with pytest.raises(ValueError, match=cause):
        task_from_table(read(change(DESIGN)))
    with pytest.raises(ValueError, match=cause):
        replay(TASK, AGENT, read(change(STEPS.to_csv(index=False))))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("shed,,5,LUDR....,1", "goal_x is missing"),
        (",1,5,LUDR....,1", "context is missing"),
        ("shed,6,5,LUDR....,1", "goal_x must be a whole number from 0 to 5"),
        ("shed,1.5,5,LUDR....,1", "goal_x must be"),
        ("shed,1,5,LUDX....,1", "mapping must be"),
        ("shed,1,5,LUDR,1", "8 keys long"),
        ("shed,1,5,LUDR....,0", "trials must be"),
        ("shed,1,5,LUDR....,many", "trials must be"),
        ("shed,1,5,L.DR....,1", "unreachable"),
        (" Kitchen,0,0,LUDR....,1", "listed twice"),
    ],
)
def test_a_bad_row_of_a_design_is_named(row, cause):
    with pytest.raises(ValueError, match=f"row 2 .*{cause}"):
        task_from_table(read(DESIGN + row))


def test_the_ellipsis_that_spreadsheets_make_of_three_dots_is_three_keys():
    assert task_from_table(read(DESIGN.replace("...", "…"))) == TASK


def test_phases_in_a_design():
    frame = read(DESIGN + "Kitchen,0,0,LUDR....,3").assign(part=["Train", "train ", "Test"])
    blocks = task_from_table(frame, phase="part").blocks
    assert {block.phase: block.trials for block in blocks} == {
        "train": {"kitchen": 2, "garden": 1},
        "test": {"kitchen": 3},
    }


@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("key", lambda _: np.nan, "key is missing"),
        ("key", lambda _: 8, "key must be a whole number from 0 to 7"),
        ("move", lambda move: "up" if move == "down" else "down", "impossible move"),
        ("next_x", lambda x: (x + 3) % 6, "impossible move"),
        ("reward", lambda reward: 1 - reward, "reward must be"),
        ("context", lambda _: "shed", "context must be one of"),
    ],
)
def test_a_bad_step_is_named(column, change, cause):
    steps = STEPS.astype(object)
    row = STEPS.query("move != 'none'").index[3]
    steps.loc[row, column] = change(steps.loc[row, column])
    with pytest.raises(ValueError, match=f"row {row} .*run 0: .*{cause}"):
        replay(TASK, AGENT, steps)


def test_a_lost_row_and_a_second_agent_are_noticed():
    moved = STEPS.query("x != next_x and reward == 0 and trial == trial.shift()").index[0]
    with pytest.raises(ValueError, match=f"row {moved + 1} .*is a row missing"):
        replay(TASK, AGENT, STEPS.drop(moved))
    with pytest.raises(ValueError, match="a run of their own"):
        replay(TASK, AGENT, pd.concat([STEPS, STEPS]))


def test_a_slip_in_the_runs_name_is_noticed():
    steps = STEPS.astype(object)
    steps.loc[0, "run"] = "O"
    with pytest.raises(ValueError, match=r"row 0 .*run 'O' has only this row"):
        replay(TASK, AGENT, steps)


def test_runs_may_be_interleaved_and_named():
    mixed = STEPS.sort_values("trial", kind="stable").assign(run=lambda t: "p" + t.run.astype(str))
    before = mixed.copy()
    assert_frame_equal(replay(TASK, AGENT, mixed), replay(TASK, AGENT, STEPS).loc[mixed.index])
    assert_frame_equal(mixed, before)


@pytest.mark.parametrize("dtype", [str, "category", "string", object])
def test_the_columns_types_change_nothing(dtype):
    steps = STEPS.assign(reward=STEPS["reward"] == 1).astype(dtype)
    assert_frame_equal(replay(TASK, AGENT, steps), replay(TASK, AGENT, STEPS))
    assert task_from_table(read(DESIGN).astype(dtype)) == TASK


LABELLED = "context,goal,mapping,trials\nred,B,ULRD,2\nblue,A,LUDR,1\ngreen, b,ULRD,1"


def test_labelled_goals_in_a_design():
    contexts = [Context("red", "B", "ULRD", 2), Context("blue", "A", "LUDR", 1)]
    contexts.append(Context("green", "B", "ULRD", 1))
    assert task_from_table(read(LABELLED)) == Task(contexts, labels=["A", "B"])
    world = {"labels": [*"BAC"], "doors": [(0, 0), (5, 5), (0, 5)], "barriers": ["1,1-1,2", ""]}
    assert task_from_table(read(LABELLED), **world) == Task(contexts, **world)
    with pytest.raises(ValueError, match=r"row 1 .*goal must be one of \('B', 'C'\), not 'A'"):
        task_from_table(read(LABELLED), labels=["B", "C"])


def test_cells_may_come_from_iterators():
    world = {"walls": [(2, 2), (2, 3)], "starts": [(1, 1)], "doors": [(0, 0), (5, 5)]}
    world |= {"barriers": ["1,1-1,2"], "labels": ["A", "B"]}
    once = {name: iter(values) for name, values in world.items()}
    assert task_from_table(read(LABELLED), **once) == task_from_table(read(LABELLED), **world)
    assert task_from_table(read(DESIGN), walls=zip([2], [3], strict=True)).walls == ((2, 3),)


@pytest.mark.parametrize(
    "text",
    [
        DESIGN.replace("....", "    "),
        DESIGN.replace("LUDR....", "    LUDR").replace("....", "    "),
        DESIGN.replace("....", " "),
        DESIGN.replace("....", "    ").replace(",", ", "),
        DESIGN.replace("LUDR....", "LU  DR").replace("....", ""),
    ],
)
def test_spaces_that_may_be_meant_as_keys_get_a_warning(text):
    with pytest.warns(UserWarning, match="row 0 .*has 4 keys.*write a dot") as caught:
        assert task_from_table(read(text)).keys == 4
    assert len(caught) == 1


def test_padding_round_a_mapping_without_dots_gets_none():
    assert task_from_table(read(LABELLED.replace(",", ",    "))) == task_from_table(read(LABELLED))


def test_a_column_that_seems_to_be_meant_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="pass phase="):
        assert task_from_table(read(DESIGN).assign(Phase=["training", "test"])) == TASK
    with pytest.warns(UserWarning, match="pass labels="):
        assert task_from_table(read(DESIGN).assign(goal=["A", "B"])) == TASK
    assert task_from_table(read(DESIGN).assign(phase="training")) == TASK


@pytest.mark.parametrize(
    ("phases", "order"),
    [
        ([2, 1, 2], ["1", "2"]),
        (["Day 10", "day 2", "day 9"], ["day 2", "day 9", "day 10"]),
        (["2 test", "1 training", "1 training"], ["1 training", "2 test"]),
        (["test", "training", "training"], ["test", "training"]),
        (["late", "early", "late"], ["late", "early"]),
    ],
)
def test_a_sorted_sheet_gets_a_warning_and_numbered_phases_keep_their_order(phases, order):
    with pytest.warns(UserWarning, match="out of order"):
        task = task_from_table(read(LABELLED).assign(phase=phases), phase="phase")
    assert [block.phase for block in task.blocks] == order


@pytest.mark.parametrize("phases", ["1,2,1", "train,test,train", "train 1,train 2,test 1", "b,a,a"])
def test_phases_in_a_sensible_order_get_none(phases):
    task = task_from_table(read(LABELLED).assign(phase=phases.split(",")), phase="phase")
    assert [block.phase for block in task.blocks] == [*dict.fromkeys(phases.split(","))]


@pytest.mark.parametrize(
    "phases", [["generalization", "training"], ["post", "pre"], ["2 back", "1 back"]]
)
def test_phases_that_seem_sorted_keep_their_order_and_get_a_warning(phases):
    sheet = {"context": ["a", "b"], "goal_x": 0, "goal_y": 0, "mapping": "UDLR", "trials": 1}
    with pytest.warns(UserWarning, match="out of order"):
        task = task_from_table(pd.DataFrame(sheet | {"phase": phases}), phase="phase")
    assert [block.phase for block in task.blocks] == phases
    with warnings.catch_warnings(action="error"):
        task_from_table(pd.DataFrame(sheet | {"phase": phases[::-1]}), phase="phase")
