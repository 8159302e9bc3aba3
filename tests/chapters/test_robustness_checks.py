from math import factorial

import numpy as np
import pytest

from ctsl_book.exercises import check


def marginal(paid, unpaid):
    return factorial(paid) * factorial(unpaid) / factorial(paid + unpaid + 1)


def on_a_grid(paid, unpaid, points=1000):
    r = np.linspace(0, 1, points)
    return np.mean(r**paid * (1 - r) ** unpaid)


def searched(gamma, distance, p):
    betas = np.geomspace(0.1, 1000, 10_000)
    towards, away = (np.exp(betas * gamma ** (distance + d) / (1 - gamma)) for d in (-1, 1))
    return betas[np.argmax(towards / (towards + away) >= p)]


def test_the_solutions_pass():
    assert check("robustness.marginal", on_a_grid).status == "passed"
    assert check("robustness.beta_needed", searched).status == "passed"
    assert check("robustness.marginal", marginal).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("marginal", lambda w, u: (w / (w + u)) ** w * (u / (w + u)) ** u, "plug-in"),
        ("marginal", lambda w, u: on_a_grid(w, u, 30), "too low"),
        ("marginal", lambda w, u: round(marginal(w, u), 3), "marginal("),
        ("beta_needed", lambda g, d, p: searched(g, d + 1, p), "power d - 1"),
        ("beta_needed", lambda g, d, p: searched(g, d, p) / np.log(2), "natural logarithms"),
        ("beta_needed", lambda g, d, p: searched(g, d, 0.9), "too high"),
        ("marginal", lambda w, u: 1 / (w + u + 1), "every order"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"robustness.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
