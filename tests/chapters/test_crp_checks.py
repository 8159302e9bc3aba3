import numpy as np
import pytest

from ctsl_book.crp import prior as crp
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


def together(weight, shared):
    def answer(i, j, n, alpha):
        return sum(weight(p, alpha) for p in crp.partitions(n) if shared(p[i], p[j]))

    return answer


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (together(crp.prior, lambda a, b: a == b), "Correct"),
        (together(crp.prior, lambda a, b: a != b), "sit apart"),
        (together(crp.prior, lambda a, b: a == b == 0), "any cluster"),
        (together(lambda p, alpha: 1 / 5, lambda a, b: a == b), "equally likely"),
        (lambda i, j, n, alpha: 1 / (n - 2 + alpha), "too low"),
    ],
)
def test_sharing_a_cluster_is_told_from_its_neighbours(answer, advice):
    assert advice in repr(check("crp.share_a_cluster", answer))


def shares(old, new):
    return np.append(old, new) / (old.sum() + new)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda n, alpha, d: shares(n - d, alpha + d * len(n)), "Correct"),
        (lambda n, alpha, d: shares(n, alpha), "use the discount"),
        (lambda n, alpha, d: shares(n - d, alpha), "Give what you took"),
        (lambda n, alpha, d: shares(n - d, alpha + d), "every old one"),
        (lambda n, alpha, d: shares(n - d, alpha * (1 + d * len(n))), "alpha = 2"),
        (lambda n, alpha, d: shares(n - 0.5, alpha + len(n) / 2), "discount = 0.25"),
    ],
)
def test_the_discount_is_told_from_its_neighbours(answer, advice):
    assert advice in repr(check("crp.discounted", answer))
