import numpy as np
import pytest
from scipy import stats

from ctsl_book.exercises import check


def raw(a, b):
    return (a - b).mean() / (a - b).std(ddof=1) * np.sqrt(len(a))


def t(a, b):
    return raw(a, b) if (a != b).any() else 0


def keys(columns=5, axis=1, scale=True, c=0.01):
    def answer(counts, wanted):
        presses = counts[:, :columns] if axis else counts[:, :4]
        weights = (counts[:, :4] + c) / (presses.sum(axis, keepdims=True) + 4 * c * (2 - axis))
        return weights @ wanted / ((weights @ wanted).sum() if scale else 1)

    return answer


def test_the_solutions_pass():
    assert check("sim1.dead_keys", keys()).status == "passed"
    assert check("sim1.pairs", t).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("dead_keys", keys(columns=4), "did nothing"),
        ("dead_keys", keys(axis=0), "still Pr(key | move)"),
        ("dead_keys", keys(scale=False), "add up to 1"),
        ("dead_keys", keys(c=0.02), "not the right values"),
        ("dead_keys", lambda counts, wanted: keys()(counts, wanted[::-1]), "not the right values"),
        ("pairs", lambda a, b: abs(t(a, b)), "keep it"),
        ("pairs", raw, "0/0"),
        ("pairs", lambda a, b: stats.ttest_rel(a, b).statistic, "library"),
        ("pairs", lambda a, b: (a - b).mean() / (a - b).std(ddof=1) * np.sqrt(5), "too low"),
        ("pairs", lambda a, b: (a - b).mean() / np.sqrt((a.var() + b.var()) / 4), "unpaired"),
        ("pairs", lambda a, b: (a - b).mean() / (a - b).std() * np.sqrt(len(a)), "ddof=1"),
        ("pairs", lambda a, b: (a - b).mean() / (a - b).std(ddof=1), "standard error"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"sim1.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
