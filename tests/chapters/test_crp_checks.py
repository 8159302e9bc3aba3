import numpy as np
import pytest

from ctsl_book.exercises import check


def new_clusters(seated, alpha):
    return np.sum(alpha / (np.asarray(seated) + alpha))


def test_the_solution_passes():
    feedback = check("crp.expected_clusters", lambda n, alpha: new_clusters(range(n), alpha))
    assert feedback.status == "passed"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda n, alpha: new_clusters(range(1, n + 1), alpha), "finds N = 0"),
        (lambda n, alpha: new_clusters(range(1, n), alpha), "left out the first"),
        (lambda n, alpha: new_clusters(range(n + 1), alpha), "one context too many"),
        (lambda n, alpha: new_clusters([n] * n, alpha), "its own chance"),
        (lambda n, alpha: new_clusters(range(n), 1.0), "alpha = 2.5"),
        (lambda n, alpha: alpha * np.log(n), "too low"),
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("crp.expected_clusters", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
