import math

import pytest

from ctsl_book.exercises import check


def in_place(counts, here, c):
    counts[here] += c
    return counts / counts.sum()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("estimate", in_place),
        ("runs_needed", lambda gap, a, b: (2.8 / gap) ** 2 * (a**2 + b**2)),
        ("runs_needed", lambda gap, a, b: math.ceil((2.8 * math.hypot(a, b) / gap) ** 2)),
    ],
)
def test_solutions_pass(name, answer):
    assert check(f"transitions.{name}", answer).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("estimate", lambda n, here, c: (n + c) / (n + c).sum(), "Only staying put"),
        ("estimate", lambda n, here, c: n / n.sum(), "Add the pseudo-count"),
        ("runs_needed", lambda gap, a, b: (1.96 / gap) ** 2 * (a**2 + b**2), "half of the time"),
        ("runs_needed", lambda gap, a, b: (2.8 * (a + b) / gap) ** 2, "Variances add"),
        ("runs_needed", lambda gap, a, b: 2.8 * math.hypot(a, b) / gap, "square this"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"transitions.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
