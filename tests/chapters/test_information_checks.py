import numpy as np
import pytest

from ctsl_book.exercises import check
from ctsl_book.information.figures import sequences


def entr(p):
    return -p[p > 0] * np.log(p[p > 0])


def nats(counts):
    p = counts / counts.sum()
    return entr(p.sum(0)).sum() + entr(p.sum(1)).sum() - entr(p).sum()


def with_log_of_zero(counts):
    p = counts / counts.sum()
    with np.errstate(all="ignore"):
        return np.sum(p * np.log2(p / np.outer(p.sum(1), p.sum(0))))


def forecaster(kinds=len, axis=1):
    def forecast(counts, mapping, alpha):
        seen = counts.sum(axis=axis), counts[:, mapping]
        return [(n + alpha / kinds(n)) / (n.sum() + alpha) for n in seen]

    return forecast


def borrower(base=lambda popular, kinds: popular, weight=lambda alpha: alpha):
    def borrowing(goals, mappings, alpha, kinds):
        for t, pair in enumerate(pairs := list(zip(goals, mappings, strict=True))):
            popular = (goals[:t].count(pair[0]) + alpha / kinds) / (t + alpha)
            top = pairs[:t].count(pair) + weight(alpha) * base(popular, kinds)
            yield -np.log2(top / (mappings[:t].count(pair[1]) + weight(alpha)))

    return lambda *given: list(borrowing(*given))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("from_counts", lambda counts: nats(counts) / np.log(2)),
        ("forecast", forecaster()),
        ("borrowing", borrower()),
    ],
)
def test_solutions_pass(name, answer):
    assert check(f"information.{name}", answer).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("from_counts", nats, "nats"),
        ("from_counts", with_log_of_zero, "log 0"),
        ("from_counts", lambda counts: nats(counts + 0.01) / np.log(2), "too low"),
        ("forecast", forecaster(kinds=np.count_nonzero), "total"),
        ("forecast", forecaster(kinds=lambda n: 4), "alpha = 0.5"),
        ("forecast", lambda *given: forecaster()(*given)[::-1], "other predictor's"),
        ("borrowing", borrower(base=lambda popular, kinds: 1 / kinds), "as it was"),
        ("borrowing", borrower(weight=lambda alpha: 1), "alpha = 2"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"information.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


def test_a_shorter_sequence_gets_no_extra_tiles():
    (ax,) = sequences({"short": "AB", "long": "1123"}).axes
    assert [text.get_text() for text in ax.texts] == list("AB1123")
    assert ax.collections[0].get_array().compressed().tolist() == [0, 1, 0, 0, 1, 2]
