import numpy as np
import pytest

from ctsl import Context, Task
from ctsl_book.exercises import check

GOALS, MAPPINGS = [(0, 0), (5, 5), (0, 5)], ["LUDR....", "....ULRD", "LU....RD"]


def task(goals, mappings="001122"):
    pairs = zip(map(int, goals), map(int, mappings), strict=True)
    return Task([Context(i, GOALS[g], MAPPINGS[m]) for i, (g, m) in enumerate(pairs)])


def test_the_solutions_pass():
    assert check("map.hedged", lambda a, b: 1 - np.logaddexp2(-a, -b)).status == "passed"
    assert check("map.halfway", list(zip("ABBCCA", "112233", strict=True))).status == "passed"
    assert check("map.halfway", task("011220")).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("halfway", task("001122"), "settles the goal"),
        ("halfway", task("001212"), "settles the goal"),
        ("halfway", task("010101"), "three goals twice each"),
        ("halfway", task("012", "012"), "should have 6"),
        ("halfway", list(task("011220").contexts), "list of (goal, mapping)"),
        ("hedged", lambda a, b: (a + b) / 2, "not the losses"),
        ("hedged", lambda a, b: min(a, b), "hindsight"),
        ("hedged", lambda a, b: min(a, b) + 1, "yours is 4."),
        ("hedged", lambda a, b: -np.logaddexp2(-a, -b), "one half"),
        ("hedged", lambda a, b: -np.log2((2**-a + 2**-b) / 2), "too small for a float"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"map.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
