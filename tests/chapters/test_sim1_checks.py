import numpy as np
import pytest
from scipy import stats

from ctsl_book.exercises import check


def share(first=lambda own: own.visit == 1, rows=lambda t, agent: t[t.agent == agent], scale=1):
    def answer(trials, agent):
        own = rows(trials, agent)
        return scale * own.steps[first(own)].sum() / own.steps.sum()

    return answer


def test_the_solutions_pass():
    assert check("sim1.first_visit", share()).status == "passed"
    assert check("sim1.paired_t", lambda a, b: stats.ttest_rel(a, b).statistic).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("first_visit", share(first=lambda own: own.visit == 0), "numbered from 1"),
        ("first_visit", share(first=lambda own: own.trial == 0), "first trial"),
        ("first_visit", share(rows=lambda trials, _: trials), "mixes the agents"),
        ("first_visit", share(scale=100), "fraction"),
        ("paired_t", lambda a, b: stats.ttest_ind(a, b).statistic, "unpaired"),
        ("paired_t", lambda a, b: (a - b).mean() / (a - b).std() * np.sqrt(len(a)), "ddof=1"),
        ("paired_t", lambda a, b: (a - b).mean() / (a - b).std(ddof=1), "standard error"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"sim1.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
