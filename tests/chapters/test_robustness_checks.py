from math import factorial

import pytest

from ctsl_book.exercises import check


def lead(table, over="independent", how="mean"):
    steps = table.pivot_table("steps", "beta", "agent", aggfunc=how)
    return steps[over] - steps["joint"]


def marginal(paid, unpaid):
    return factorial(paid) * factorial(unpaid) / factorial(paid + unpaid + 1)


def test_the_solutions_pass():
    assert check("robustness.lead", lead).status == "passed"
    assert check("robustness.marginal", marginal).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("lead", lambda table: -lead(table), "Fewer steps are better"),
        ("lead", lambda table: lead(table).mean(), "one number for each"),
        ("lead", lambda table: lead(table, how="sum"), "Take the mean"),
        ("lead", lambda table: lead(table, over="flat"), "over the flat agent"),
        ("marginal", lambda w, u: (w / (w + u)) ** w * (u / (w + u)) ** u, "plug-in"),
        ("marginal", lambda w, u: 1 / (w + u + 1), "every order"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"robustness.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
