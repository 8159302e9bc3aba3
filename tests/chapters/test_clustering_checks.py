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
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("clustering.joint_posterior", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
