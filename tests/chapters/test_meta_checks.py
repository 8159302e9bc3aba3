import numpy as np
import pytest

from ctsl_book.exercises import check


def weigher(factor=lambda r, p: np.where(r == 1, p, 1 - p), use=lambda prior: prior):
    def pr_joint(rewards, joint, independent, prior):
        for_joint = use(prior) * factor(rewards, joint).prod()
        return for_joint / (for_joint + (1 - use(prior)) * factor(rewards, independent).prod())

    return pr_joint


def test_the_solutions_pass():
    assert check("meta.posterior", weigher()).status == "passed"
    assert check("meta.coin_flip", (236, 37.8)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("posterior", weigher(factor=lambda r, p: p), "1 minus the forecast"),
        ("posterior", weigher(factor=lambda r, p: p**r), "evidence too"),
        ("posterior", weigher(use=lambda prior: 0.5), "by its prior"),
        ("posterior", lambda *given: 1 - weigher()(*given), "Pr(independent)"),
        ("coin_flip", (236.35, 21.3), "leaves out the gap"),
        ("coin_flip", (236.35, 15.1), "average of two runs"),
        ("coin_flip", (236.35, 65.8), "half the gap"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"meta.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
