"""Each person's presses count once, under that person's own name."""

from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ctsl import Agent, Block, Context, Task, beliefs, replay, rerun, simulate, task_from_table
from ctsl.analysis.scoring import best_fit, compare, log_likelihood

pytestmark = pytest.mark.filterwarnings("error")

AGENT = Agent("joint")
TASK = Task([Context(name, (0, 0), "LUDR....", 2) for name in ("red", "blue")], size=(4, 4))
OTHER = replace(TASK, contexts=[replace(c, mapping="....RDUL") for c in TASK.contexts])
PAIRS = [
    ("aB3", "Ab3"),
    ("007", "7"),
    ("1e5", "100000"),
    ("1.10", "1.1"),
    ("TRUE", "1"),
    ("Maß", "Mass"),
    ("P²", "P2"),
    (" =a1", " =A1"),
    ("12345678901234567890", "12345678901234567891"),
]


def game(name, seed, task=TASK, page="a.html"):
    """A table as a page saves it."""
    steps = simulate(task, AGENT, runs=1, seed=seed).steps.loc[:, "run":"reward"]
    time = np.random.default_rng(seed).random(len(steps)).cumsum().round(3)
    return steps.assign(run=name, time=time, press=steps.index, page=page, seed=seed, seen_before=0)


def read(*tables, **options):
    files = [StringIO(table.to_csv(index=False)) for table in tables]
    return pd.concat([pd.read_csv(file, **options) for file in files], ignore_index=True)


def scored(steps, task=TASK, agent=AGENT):
    return log_likelihood(task, agent, steps).set_index("run")["log_likelihood"].to_dict()


ONE, TWO = game("a", 1), game("b", 2)
ALONE = [*scored(pd.concat([ONE, TWO])).values()]


@pytest.mark.parametrize("names", PAIRS)
@pytest.mark.parametrize("columns", ["reward", "seen_before"])
def test_people_whose_names_are_alike_stay_apart(names, columns):
    steps = read(ONE.assign(run=names[0]), TWO.assign(run=names[1]), dtype={"run": str})
    steps = steps.loc[:, :columns]
    expected = dict(zip(names, ALONE, strict=True))
    assert scored(steps) == expected
    assert scored(steps.sort_values("trial", kind="stable")) == expected
    scores = log_likelihood(TASK, AGENT, steps)
    for table in (compare(scores), best_fit(scores), rerun(TASK, AGENT, steps)):
        assert tuple(table["run"].unique()) == names


@pytest.mark.parametrize("names", PAIRS)
def test_each_has_their_own_task_and_settings(names):
    first, second = game(names[0], 1), game(names[1], 2, OTHER)
    tasks = {names[1]: OTHER, names[0]: TASK}
    agent = Agent("joint", beta={names[1]: 9, names[0]: 2})
    expected = scored(first, TASK, replace(AGENT, beta=2))
    expected |= scored(second, OTHER, replace(AGENT, beta=9))
    assert scored(pd.concat([first, second]), tasks, agent) == pytest.approx(expected)
    with pytest.raises(ValueError, match="run must be one of the keys of task"):
        scored(pd.concat([first, second]), {names[0]: TASK})
    with pytest.raises(ValueError, match="beta has no value"):
        scored(pd.concat([first, second]), tasks, Agent("joint", beta={names[0]: 2}))


def test_someone_who_gave_up_where_the_next_began_is_not_their_beginning():
    idle = ONE[:1].assign(key=7, move="none", next_x=ONE.x[0], next_y=ONE.y[0], time=99)
    assert [*scored(pd.concat([idle.assign(run="A"), ONE]))] == ["A", "a"]


@pytest.mark.parametrize(
    "names", [("P1", "p1"), ("P1", " P1 "), ("007", 7), (7, 7.0), ("1e5", 1e5), ("é", "e\u0301")]
)
@pytest.mark.parametrize("changed", ["index % 3 == 1", "trial > 1"])
def test_one_person_in_two_spellings_stays_whole(names, changed):
    steps = ONE.assign(run=[names[each] for each in ONE.eval(changed)])
    assert scored(steps) == {names[0]: ALONE[0]}
    assert [*scored(ONE.assign(run=names[1]), {names[0]: TASK}).values()] == ALONE[:1]


def test_names_that_pandas_has_merged_are_refused_with_the_remedy():
    steps = read(ONE.assign(run="007"), TWO.assign(run="7"))
    for table in (steps, steps.loc[:, :"reward"]):
        with pytest.raises(ValueError, match=r"007 and 7 apart.*dtype"):
            scored(table)


@pytest.mark.parametrize("reader", [replay, rerun, beliefs, log_likelihood])
def test_a_table_saved_on_the_way_is_never_counted_with_the_final_one(reader):
    for length in (1, 2, (ONE["trial"] == 0).sum(), len(ONE) - 1, len(ONE)):
        for parts in ([ONE[:length], TWO, ONE], [ONE, ONE[:length]]):
            for steps in (read(*parts), read(*parts).sort_values("press", kind="stable")):
                with pytest.raises(ValueError, match=r"run 'a': press 0 is listed twice.*so far"):
                    reader(TASK, AGENT, steps)


def test_nor_is_a_copy_whose_name_a_spreadsheet_has_changed():
    steps = read(ONE[:5].assign(run="7"), ONE.assign(run="007"), dtype={"run": str})
    with pytest.raises(ValueError, match="listed twice"):
        scored(steps)


def test_a_second_game_is_refused_as_that():
    with pytest.raises(ValueError, match="run 'a': this run has two games, each"):
        scored(read(ONE[:1], ONE.assign(time=ONE["time"] + 1)))
    with pytest.raises(ValueError, match=r"two games \(on the pages 'a.html' and 'b.html'\)"):
        scored(read(ONE, game("a", 2, OTHER, "b.html")))
    with pytest.warns(UserWarning, match=r"had seen the task before.*\['b'\]"):
        assert [*scored(read(ONE, TWO.assign(seen_before=1))).values()] == ALONE


def test_the_loss_of_a_press_that_did_nothing_is_noticed():
    idle = ONE.query("move == 'none' and index > 0").index[0]
    with pytest.warns(UserWarning, match=f"press {idle + 1} follows press {idle - 1}"):
        scored(ONE.drop(idle))


def test_columns_of_ones_own_with_these_names_make_no_difference():
    within_trial = ONE.groupby("trial").cumcount()
    for press in (within_trial, ONE["press"] + 1, ONE["key"] + 1, 1, "left hand", None):
        assert scored(ONE.assign(press=press, page=ONE["trial"], seed=ONE["x"])) == {"a": ALONE[0]}
    assert [*scored(pd.concat([ONE, TWO.loc[:, :"reward"]])).values()] == ALONE


def test_saved_and_fresh_scores_are_of_the_same_people():
    steps = pd.concat([ONE.assign(run="1"), TWO.assign(run="2")])
    joint, flat = (log_likelihood(TASK, Agent(kind), steps) for kind in ("joint", "flat"))
    assert_frame_equal(compare(pd.concat([joint, read(flat)])), compare(pd.concat([joint, flat])))


@pytest.mark.parametrize("slip", ["Joint", "joint."])
def test_a_slip_in_an_agents_name_makes_no_new_agent(slip):
    steps = pd.concat([ONE, TWO])
    scores = log_likelihood(TASK, AGENT, steps, {"alpha": [0.5, 2]})
    slipped = scores.assign(agent=["joint", slip, "joint", "joint"])
    assert_frame_equal(compare(slipped), compare(scores))
    both = log_likelihood(TASK, {"joint": AGENT, slip: Agent("flat")}, steps)
    assert set(compare(both)["agent"]) == {"joint", slip}


def design(**changes):
    columns = {
        "context": ["red", "blue", "red", "new"],
        "goal": ["apple", "pear", "apple", "pear"],
        "phase": ["training", "training", "test 1", "test 1"],
    }
    frame = pd.DataFrame(columns | {"mapping": "UDLR", "trials": 1})
    for column, (row, cell) in changes.items():
        frame.loc[row, column] = cell
    return task_from_table(frame, phase="phase")


@pytest.mark.parametrize(
    "change",
    [
        {"phase": (0, "training.")},
        {"phase": (1, "Training ,")},
        {"phase": (3, "test1")},
        {"phase": (3, "Test_1;")},
        {"goal": (0, "apple.")},
        {"context": (0, "red.")},
        {"context": (2, "Red:")},
    ],
)
def test_a_stray_mark_makes_no_new_name(change):
    assert design(**change) == design()


@pytest.mark.parametrize(
    "change", [{"phase": (1, "trainng")}, {"goal": (3, "paer")}, {"context": (3, "bleu")}]
)
def test_a_name_that_seems_misspelt_gets_a_warning(change):
    with pytest.warns(UserWarning, match="if they are one, mend its spelling"):
        design(**change)


@pytest.mark.parametrize(
    "phases",
    [
        ("cs+", "cs-"),
        ("a", "a'"),
        ("1.5", "15"),
        ("1-2", "12"),
        ("training", "retraining"),
        ("training a", "training b"),
        ("testa", "testb"),
        ("test", "rest"),
    ],
)
def test_names_that_differ_on_purpose_stay_apart(phases):
    sheet = {"context": ["x", "y"], "goal": ["A", "B"], "mapping": "UDLR", "trials": 1}
    task = task_from_table(pd.DataFrame(sheet | {"phase": phases}), phase="phase")
    assert tuple(block.phase for block in task.blocks) == phases


def test_a_phase_is_scored_in_all_its_spellings():
    task = replace(TASK, schedule=[Block({"red": 1}, phase=p) for p in ("a", "test.", "Test")])
    steps = simulate(task, AGENT, runs=1).steps
    assert log_likelihood(task, AGENT, steps, scored="test")["presses"][0] == sum(steps.trial > 0)
