import numpy as np
import pytest

from ctsl_book.exercises import check


def shares(weights):
    return weights / weights.sum()


def test_the_solution_passes():
    feedback = check("clustering.joint_posterior", lambda prior, r, m: shares(prior * r * m))
    assert feedback.status == "passed"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda prior, r, m: shares(r * m), "left out the prior"),
        (lambda prior, r, m: shares(shares(prior * r) * shares(prior * m)), "prior twice"),
        (lambda prior, r, m: shares(prior * (r + m)), "Multiply the likelihoods"),
        (lambda prior, r, m: shares(prior * r), "left out the mappings"),
        (lambda prior, r, m: shares(prior * m), "left out the rewards"),
        (lambda prior, r, m: prior * r * m, "Divide by the sum"),
        (lambda prior, r, m: shares(prior * r * m + 1e-12), "tiny likelihoods"),
        (lambda prior, r, m: shares(np.multiply(prior, r * m, out=prior)), "as they were"),
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("clustering.joint_posterior", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


def forecast(seen=0, outcomes=5, same=lambda a, b: a[0] == b[0]):
    def answer(presses, pseudo):
        total = 0
        for t, press in enumerate(presses):
            past = [earlier for earlier in presses[: t + seen] if same(earlier, press)]
            total += np.log((past.count(press) + pseudo) / (len(past) + outcomes * pseudo))
        return total

    return answer


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (forecast(), "Correct"),
        (forecast(seen=1), "before you count"),
        (forecast(outcomes=4), "five outcomes"),
        (forecast(same=lambda a, b: True), "too low"),
        (forecast(same=lambda a, b: a == b), "too high"),
    ],
)
def test_the_forecast_is_told_from_its_neighbours(answer, advice):
    assert advice in repr(check("clustering.forecast_score", answer))
