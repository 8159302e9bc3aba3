"""What a live cell runs and shows. The browser runs this same file."""

import json
import re

import pytest

from book._tools.live import cells as live
from book._tools.live.runner.names import in_use
from book._tools.live.runner.run import MOST_CHARACTERS, run
from tests.live import CHAPTERS, WITH_LIVE_CELLS, solutions

CHECK = "from ctsl_book.exercises import check\n"


@pytest.fixture
def ran(monkeypatch):
    """Run the last of some cells, and return the messages."""
    monkeypatch.setenv("CTSL_GAME", "")  # the runner sets its own

    def go(cells):
        messages = []
        run(json.dumps({"cells": cells, "run": len(cells) - 1}), messages.append)
        return [each for each in map(json.loads, messages) if each["kind"] != "running"]

    return go


@pytest.fixture
def shown(ran):
    def show(*sources):
        """Run the last cell. One that begins with # only shows a result."""
        common = {"imports": "import numpy as np", "replaced": ["results"], "parameters": False}
        return ran([{"source": s, "built": s, "shows": s[0] == "#"} | common for s in sources])

    return show


def solved(name, *edits):
    """A chapter's live cells down to its last exercise, with the model answers and some edits."""
    cells = [cell | {"built": cell["source"]} for cell in live.described(CHAPTERS[name])]
    checked = [cell for cell in cells if cell["exercise"]]
    for cell in checked:
        cell["source"] = next(s for s in solutions(name) if f'"{cell["exercise"]}"' in s)
    for old, new in edits:
        cell = next(cell for cell in cells if old in cell["source"])
        cell["source"] = cell["source"].replace(old, new)
    return cells[: cells.index(checked[-1]) + 1]


def verdicts(messages):
    return [m.get("status", m["text"]) for m in messages if m["kind"] in ("check", "error")]


def text(messages):
    return "".join(message["text"] for message in messages)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["a = {1}", "a = a | {2}", "a"], "{1, 2}"),
        (["a = []", "a.append(1)", "#\na.append(2)", "#\na"], "[1]"),
        (["np.random.seed(0)", "np.random.randint(1000)"], "684"),
    ],
)
def test_the_cells_above_run_in_order_unless_they_only_show(shown, sources, expected):
    assert text(shown(*sources)).strip() == expected


@pytest.mark.parametrize(
    "slip", ["np.random.seed = 0", "del np.pi", "import math; math.e = 2", "np.set_printoptions(1)"]
)
def test_a_run_leaves_the_libraries_as_it_found_them(shown, slip):
    probe = "import math; np.random.seed(1); np.array([np.pi, math.e])"
    shown(slip)
    assert text(shown(probe)) == "array([3.14159265, 2.71828183])\n"


@pytest.mark.parametrize("code", ["{}", "{}\nprint(1)", "print('x' * 10**6)\n{}", "it = {}"])
def test_a_verdict_shows_once_whatever_is_around_it(shown, code):
    messages = shown(CHECK + code.format("check('agent.sticky', ...)"))
    assert [m["status"] for m in messages if m["kind"] == "check"] == ["not attempted"]


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ("def it(*given):\n    1 / 0", "crp.discounted"),
        ("class it:\n    __init__ = lambda *_, **k: 1 / 0", "agent.q_learner"),
    ],
)
def test_an_error_inside_a_checked_answer_has_its_line(shown, answer, name):
    [verdict] = shown(CHECK, f"{answer}\ncheck('{name}', it)")
    assert (verdict["status"], verdict["frames"][0]["line"]) == ("failed", 2)


def test_only_the_parameters_that_live_cells_read_are_said_to_be_in_use():
    said = in_use("a = b = c = 1", ["def f(b):\n    return a + b", "c = ("])
    assert said.startswith("Live cells below use a. No live cell uses b, c:")


def test_only_the_last_cell_shows_its_prints_and_its_last_value(shown):
    assert text(shown("a = 2\nprint('no')", "print(a)\nint(np.square(a))")) == "2\n4\n"


def test_each_run_starts_afresh(shown):
    shown("left = 1")
    assert "NameError" in text(shown("left"))


@pytest.mark.parametrize("source", ["print('x' * 10**6)", "for _ in range(10**4): print('xxx')"])
def test_output_is_capped_but_a_later_error_still_shows(shown, source):
    *printed, notice, error = shown(f"{source}\nraise ValueError('y' * 10**6)")
    assert len(text(printed)) == len(error["text"]) == MOST_CHARACTERS
    assert "Output stops here" in notice["text"]


def test_an_error_lists_the_pages_lines_and_no_others(shown):
    [error] = shown("def f():\n    return np.stack([])", "a = 1\nf()")
    assert error["text"].startswith("ValueError")
    assert error["frames"] == [
        {"cell": 0, "line": 2, "code": "return np.stack([])", "changed": False},
        {"cell": 1, "line": 2, "code": "f()", "changed": False},
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("gamma = 0.75", "gamma = 0,75", "TypeError"),
        ("beta = 5.0", "beta = '5'", "Error"),
        ("PSEUDO = 0.01", "PSEUDO = 0,01", "Error"),
        ("def learn(self, now, step):\n        q", "def learn(now, step):\n        q", "`self`"),
        ("def __init__(self, world, goal_", "def __init__(world, goal_", "`self`"),
        ("self.goals = Belief(goal_fit, goal_", "goals = Belief(goal_fit, goal_", "goals"),
    ],
)
def test_the_readers_slip_is_the_first_line_listed(ran, old, new, said):
    failure = next(m for m in ran(solved("agent", (old, new))) if m.get("frames"))
    assert said in failure["text"]
    assert failure["frames"][0]["code"].startswith(new.partition("\n")[0])
    assert failure["frames"][0]["changed"]


def test_an_error_above_says_which_cell_failed(ran):
    cells = solved("agent", ("class Sticky(Belief)", "class Sticky(Belif)"))
    assert cells[ran(cells)[-1]["cell"]]["name"] == "Exercise 3"


def test_an_answer_cannot_rest_on_a_name_that_the_notebook_would_overwrite(ran):
    def with_helper(name):
        helper = ("PSEUDO = 0.01", f"PSEUDO = 0.01\n{name} = lambda *a: Belief(*a)")
        used = ("Belief(goal_fit, goal_alpha)", f"{name}(goal_fit, goal_alpha)")
        return verdicts(ran(solved("agent", helper, used)))[-1]

    assert with_helper("mine") == "passed"
    assert with_helper("means") == with_helper("rivals") == "failed"


@pytest.mark.parametrize("pseudo", [1e-6, 1, 2, 100])
def test_the_agents_answers_pass_at_any_pseudo_count(ran, pseudo):
    cells = solved("agent", ("PSEUDO = 0.01", f"PSEUDO = {pseudo}"))
    assert verdicts(ran(cells)) == ["passed"] * 3


@pytest.mark.parametrize("factor", [0.6, 1.25])
@pytest.mark.parametrize("name", [name for name in WITH_LIVE_CELLS if solutions(name)])
def test_no_parameter_decides_whether_a_right_answer_passes(ran, name, factor):
    def scaled(found):
        value = json.loads(found[2])
        return f"{found[1]}{type(value)(value * factor) or 1}"

    cells = solved(name)
    [given] = [cell for cell in cells if cell["parameters"]]
    given["source"] = re.sub(r"(?m)^(\w+ = )([\d.]+)(?= |$)", scaled, given["source"])
    assert given["source"] != given["built"]
    assert {*verdicts(ran(cells))} == {"passed"}


@pytest.mark.parametrize(
    ("source", "said", "line"),
    [
        ("a = 1\nif a\n    pass", "SyntaxError: expected ':'", 2),
        ("a = 1\nreturn a", "SyntaxError", 2),
        ("import not_installed", "download the notebook", 1),
        ("input()", "cannot ask for input", 1),
        ("results", "is set by a cell that was not run here", 1),
        ("raise SystemExit", "SystemExit", 1),
        ("def f():\n    f()\nf()", "RecursionError", 2),
    ],
)
def test_every_kind_of_error_is_explained(shown, source, said, line):
    [error] = shown(source)
    assert said in error["text"]
    assert error["frames"][0]["line"] == line
