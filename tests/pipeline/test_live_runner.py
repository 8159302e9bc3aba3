"""What a live cell runs and shows. The browser runs this same file."""

import json

import pytest

from book._tools.live_runner import MOST_CHARACTERS, in_use, run

CHECK = "from ctsl_book.exercises import check\n"


@pytest.fixture
def shown(monkeypatch):
    monkeypatch.setenv("CTSL_GAME", "")  # the runner sets its own

    def show(*sources):
        """Run the last cell. One that begins with # only shows a result."""
        cells, messages = [{"source": s, "shows": s.startswith("#")} for s in sources], []
        request = {"imports": "import numpy as np", "elsewhere": ["results"], "cells": cells}
        run(json.dumps(request | {"run": len(cells) - 1, "parameters": False}), messages.append)
        return [each for each in map(json.loads, messages) if each["kind"] != "running"]

    return show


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


def test_an_error_lists_the_readers_lines_and_no_others(shown):
    [error] = shown("def f():\n    return np.stack([])", "a = 1\nf()")
    assert error["text"].startswith("ValueError")
    assert error["frames"] == [
        {"cell": 0, "line": 2, "code": "return np.stack([])"},
        {"cell": 1, "line": 2, "code": "f()"},
    ]


@pytest.mark.parametrize(
    ("source", "said", "line"),
    [
        ("a = 1\nif a\n    pass", "SyntaxError: expected ':'", 2),
        ("a = 1\nreturn a", "SyntaxError", 2),
        ("import not_installed", "download the notebook", 1),
        ("input()", "cannot ask for input", 1),
        ("results", "comes from a cell that has no Run button", 1),
        ("raise SystemExit", "SystemExit", 1),
        ("def f():\n    f()\nf()", "RecursionError", 2),
    ],
)
def test_every_kind_of_error_is_explained(shown, source, said, line):
    [error] = shown(source)
    assert said in error["text"]
    assert error["frames"][0]["line"] == line
