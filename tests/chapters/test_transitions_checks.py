import math

import numpy as np
import pytest

from ctsl_book.exercises import check


def spread(counts, c, share=lambda cells: 1 / cells, axis=2):
    seen = counts + c * share(len(counts))
    return seen / seen.sum(axis, keepdims=True)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hopeful", spread),
        ("runs_needed", lambda gap, a, b: (2.8 / gap) ** 2 * (a**2 + b**2)),
        ("runs_needed", lambda gap, a, b: math.ceil((2.8 * math.hypot(a, b) / gap) ** 2)),
    ],
)
def test_solutions_pass(name, answer):
    assert check(f"transitions.{name}", answer).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("hopeful", lambda n, c: spread(n, c, lambda _: 1), "share c"),
        ("hopeful", lambda n, c: spread(n, c, lambda k: np.eye(k)[:, None]), "staying put"),
        ("hopeful", lambda n, c: spread(n, c, axis=0), "not the right values"),
        ("hopeful", lambda n, c: (n + c / 4) / (n.sum(2, keepdims=True) + c), "untried row"),
        ("runs_needed", lambda gap, a, b: 2 * (2.8 / gap) ** 2 * (a**2 + b**2), "each agent"),
        ("runs_needed", lambda gap, a, b: (2.8 / gap) ** 2 * 25 / 16 * b**2, "too low"),
        ("runs_needed", lambda gap, a, b: (1.96 / gap) ** 2 * (a**2 + b**2), "half of the time"),
        ("runs_needed", lambda gap, a, b: (2.8 * (a + b) / gap) ** 2, "Variances add"),
        ("runs_needed", lambda gap, a, b: 2.8 * math.hypot(a, b) / gap, "square this"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"transitions.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
