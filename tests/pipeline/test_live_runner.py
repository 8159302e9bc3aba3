"""What a live cell runs and shows. The browser runs this same file."""

import builtins
import json

import pytest

from book._tools.live_runner import MOST_CHARACTERS, Cell, needed, run


def as_cells(sources):
    """A source that begins with # is an exercise's answer."""
    return [Cell(source, source.startswith("#")) for source in sources]


@pytest.fixture
def shown(monkeypatch):
    monkeypatch.setattr(builtins, "display", None, raising=False)  # the runner sets its own

    def show(*sources):
        cells, messages = [cell._asdict() for cell in as_cells(sources)], []
        run(json.dumps({"imports": "import numpy as np", "cells": cells}), messages.append)
        return [each for each in map(json.loads, messages) if each["kind"] != "running"]

    return show


def text(messages):
    return "".join(message["text"] for message in messages)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["a = []", "a.append(1)", "race(a)", "a"], [0, 1, 3]),
        (["a = (", "1"], [0, 1]),
        (["a = 1", "#\ndef f(): ...", "#\ndef g(): ...", "g()"], [0, 2, 3]),
        (["#\ndef f(): ...", "#\ndef g(): f()", "b = 1", "lambda: g"], [0, 1, 3]),
        (["def f(): ...", "#\ndef f(): ...", "f()"], [0, 2]),
        (["#\nq = 1", "#\ndef g(q): return q"], [1]),
        (["#\nf = (", "#\n1"], [1]),
    ],
)
def test_a_cell_runs_the_lesson_and_only_the_answers_that_it_uses(sources, expected):
    assert needed(as_cells(sources)) == expected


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
        ("raise SystemExit", "SystemExit", 1),
        ("def f():\n    f()\nf()", "RecursionError", 2),
    ],
)
def test_every_kind_of_error_is_explained(shown, source, said, line):
    [error] = shown(source)
    assert said in error["text"]
    assert error["frames"][0]["line"] == line
