"""Settings and parameters are checked before anything runs, and typed text is never code."""

import shutil
import subprocess
from pathlib import Path

import pytest

from book._tools import cli
from book._tools.project import Book, BuildError
from book._tools.running import parameters
from book._tools.running.execute import Job

ROOT = Path(__file__).parents[2]
DEFAULTS = "runs = 100\nalpha = 1.0\nsizes = (3, 6)\nreading = 'published'\nprune = True"
RULES = {
    "runs": {"min": 2, "max": 1000, "quick": 5},
    "alpha": {"above": 0},
    "sizes": {"min": 3, "below": 20, "quick": [3]},
    "reading": {"choices": ["published", "text"]},
    "prune": {},
}


@pytest.fixture
def book(toy):
    toy.chapter("paper/sim", toy.code(DEFAULTS, "parameters"), rules=RULES)
    return toy.book


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("runs=1e3 alpha=2", {"runs": 1000, "alpha": 2.0}),
        ("sizes=[3, 4]  prune=false", {"sizes": [3, 4], "prune": False}),
        ("sizes=4,5 reading='text'", {"sizes": [4, 5], "reading": "text"}),
        ("sizes = 4", {"sizes": [4]}),
        ("runs=100 sizes=(3,6) alpha=1", {}),
    ],
)
def test_values_take_the_type_of_the_default(book, text, values):
    assert repr(Job.plan(book, "sim", text=text).values) == repr(values)


def test_values_are_written_into_the_cell_and_its_comments_stay():
    cell = "name = 'α'; runs = 100  # per α\nsizes = (\n    3,\n    6,\n)  # areas\nseed = 0"
    assert parameters.assign(cell, {}) == cell
    assert parameters.assign(cell, {"sizes": [4], "runs": 5}).splitlines() == [
        "name = 'α'; runs = 5  # per α",
        "sizes = [4]  # areas",
        "seed = 0",
        "# Changed from the defaults: runs = 100, sizes = (3, 6)",
    ]


def test_typed_values_win_over_the_profile(book):
    assert Job.plan(book, "sim", quick=True, text="runs=7").values == {"runs": 7, "sizes": [3]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(f"runs={v}", "at least 2, at most 1000") for v in (1, 1001, 2.5, "", True, "9" * 400)],
        *[(f"alpha={v}", "finite number, above 0") for v in (0, "nan", "inf", "print(1)", "[1]")],
        *[(f"sizes={v}", "each item a whole number") for v in ("[]", "[3,20]", "[3,[4]]")],
        ("reading=txet", "one of published, text"),
        ("prune=1", "True or False"),
        ("rnus=5", "(?s)'rnus'.*runs = 100.*alpha = 1.0"),
        ("runs", "must look like"),
        ("runs=5 runs=6", "runs twice"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_accepted(book, text, message):
    with pytest.raises(BuildError, match=message):
        cli.dispatch(book, "chapter", "NAME=sim", f"PARAMS={text}")
    assert not (book.build / "executed").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chapter", "NAME=smi"], "one of sim, verdicts"),
        (["chapter"], "one of sim, verdicts"),
        (["book", "PROFILE=fast"], "full or quick"),
        (["book", "runs=5"], "takes PROFILE="),
        (["serve", "PORT=-1"], "PORT must be"),
        (["serve"], "make book"),
        (["serve", "HOST=all"], "HOST must be"),
        (["book", "SOLUTIONS=0"], "yes or no"),
        (["verify", "ACCEPT=0"], "yes or no"),
        (["boko"], "book, chapter"),
    ],
)
def test_a_bad_command_is_refused_with_what_is_accepted(book, arguments, message):
    with pytest.raises(BuildError, match=message):
        cli.dispatch(book, *arguments)


@pytest.mark.parametrize(
    ("cell", "rules", "message"),
    [
        ("runs = 2 * 5", {"runs": {}}, "literal"),
        ("runs = 10", {}, "differ on runs"),
        ("runs = 10", {"runs": {"mni": 2}}, "unknown keys: mni"),
        ("runs = 10", {"runs": {"min": 2, "quick": 1}}, "at least 2"),
        ("title = 'x'", {"title": {}}, "choices"),
    ],
)
def test_a_faulty_declaration_is_refused(toy, cell, rules, message):
    toy.chapter("paper/sim", toy.code(cell, "parameters"), rules=rules)
    with pytest.raises(BuildError, match=message):
        Job.plan(toy.book, "sim", quick=True)


def test_the_real_chapters_declare_their_parameters():
    book = Book(ROOT)
    assert all(Job.plan(book, name, quick=True).source.cells for name in book.chapters)


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_hands_over_settings_as_they_were_typed(tmp_path):
    typed = "PARAMS=a='1' \"$(shell touch x)\" `touch x`; touch x # $HOME"
    command = ["make", "-f", ROOT / "Makefile", "chapter", "PYTHON=echo", "NAME=sim", typed]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert typed in done.stdout
    assert not list(tmp_path.iterdir())
