import numpy as np
import pytest

from ctsl_book.exercises import check


def shares(weights, axis=0):
    return weights / weights.sum(axis=axis, keepdims=True)


def test_the_solutions_pass():
    softmax = check("planning.move_chances", lambda q, beta: shares(np.exp(beta * (q - q.max()))))
    keys = check("planning.key_chances", lambda n, p_move, pseudo: shares(n + pseudo) @ p_move)
    assert (softmax.status, keys.status) == ("passed", "passed")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda q, beta: shares(np.exp(beta * q)), "overflows"),
        (lambda q, beta: shares(np.exp(q - q.max())), "Multiply Q by beta"),
        (lambda q, beta: shares(np.exp(beta * (q.min() - q))), "check the sign"),
        (lambda q, beta: np.exp(beta * (q - q.max())), "Divide by the sum"),
    ],
)
def test_mistakes_in_the_softmax_are_named(answer, advice):
    feedback = check("planning.move_chances", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda n, p, pseudo: shares(n + pseudo, axis=1) @ p, "Pr(move | key)"),
        (lambda n, p, pseudo: shares(shares(n + pseudo, axis=1) @ p), "no need to rescale"),
        (lambda n, p, pseudo: (n + pseudo) / (n.sum(axis=0) + pseudo) @ p, "every count"),
        (lambda n, p, pseudo: shares(n) @ p, "0/0"),
        (lambda n, p, pseudo: shares(n + 0.01) @ p, "pseudo = 0.5"),
    ],
)
def test_mistakes_in_choosing_a_key_are_named(answer, advice):
    feedback = check("planning.key_chances", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
