from functools import partial

import numpy as np
import pytest

from ctsl_book.exercises import check


def forgetful(rewards, joint, independent, keep, order=1, after=False):
    steps = np.log(np.where(rewards, joint / independent, (1 - joint) / (1 - independent)))
    return 1 / (1 + np.exp(-steps[::order] @ keep ** (np.arange(len(steps))[::-1] + after)))


def multiplied(rewards, joint, independent, keep):
    power = keep ** np.arange(len(rewards))[::-1]
    a, b = ((np.where(rewards, p, 1 - p) ** power).prod() for p in (joint, independent))
    return a / (a + b)


def information(goals, mappings, log=np.log2, current=-1):
    def entropy(items):
        return -np.mean([log(items.count(item) / len(items)) for item in items])

    alike = [g for g, m in zip(goals, mappings, strict=True) if m == mappings[current]]
    return entropy(goals) - entropy(alike)


def averaged(goals, mappings):
    return np.mean([information(goals, mappings, current=i) for i in range(len(goals))])


def test_the_solutions_pass():
    assert check("meta.forgetful", forgetful).status == "passed"
    assert check("meta.information", information).status == "passed"
    assert check("meta.coin_flip", (236, 37.8)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("forgetful", partial(forgetful, order=-1), "newest step"),
        ("forgetful", partial(forgetful, after=True), "before each step"),
        ("forgetful", lambda *given: forgetful(*given[:3], 1), "never forgets"),
        ("forgetful", multiplied, "0/0"),
        ("information", partial(information, log=np.log), "base 2"),
        ("information", partial(information, current=0), "too high"),
        ("information", averaged, "averages over"),
        ("information", lambda *given: max(information(*given), 0), "below zero"),
        ("information", lambda *given: abs(information(*given)), "other way round"),
        ("coin_flip", (236.35, 21.3), "leaves out the gap"),
        ("coin_flip", (236.35, 15.1), "average of two runs"),
        ("coin_flip", (236.35, 65.8), "half the gap"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"meta.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
