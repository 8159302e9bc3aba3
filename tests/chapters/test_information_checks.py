import numpy as np
import pytest
from scipy.special import entr

from ctsl_book.exercises import check


def predictor(log=np.log2, peek=0, shared=True):
    def mean_loss(goals, alpha, kinds):
        n = np.array([goals[:t].count(goal) for t, goal in enumerate(goals)]) + peek
        q = (n + alpha / (kinds if shared else 1)) / (np.arange(len(goals)) + peek + alpha)
        return -log(q).mean()

    return mean_loss


def nats(counts):
    p = counts / counts.sum()
    return entr(p.sum(0)).sum() + entr(p.sum(1)).sum() - entr(p).sum()


def with_log_of_zero(counts):
    p = counts / counts.sum()
    with np.errstate(all="ignore"):
        return np.sum(p * np.log2(p / np.outer(p.sum(1), p.sum(0))))


def test_solutions_pass():
    assert check("information.mean_loss", predictor()).status == "passed"
    assert check("information.from_counts", lambda c: nats(c) / np.log(2)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("mean_loss", predictor(log=np.log), "nats"),
        ("mean_loss", predictor(peek=1), "before you count"),
        ("mean_loss", predictor(shared=False), "alpha / kinds"),
        ("from_counts", nats, "nats"),
        ("from_counts", with_log_of_zero, "log 0"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"information.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
