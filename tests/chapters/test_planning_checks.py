import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from ctsl_book.exercises import check


def shares(weights, axis=0):
    return weights / weights.sum(axis=axis, keepdims=True)


def test_the_solutions_pass():
    moves = check("planning.move_chances", lambda q, beta: shares(np.exp(beta * (q - q.max()))))
    keys = check("planning.key_chances", lambda n, p_move, pseudo: shares(n + pseudo) @ p_move)
    assert (moves.status, keys.status) == ("passed", "passed")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda q, beta: shares(np.exp(beta * q)), "overflows"),
        (lambda q, beta: shares(np.exp(q - q.max())), "Multiply Q by beta"),
        (lambda q, beta: shares(np.exp(beta * (q.min() - q))), "check the sign"),
        (lambda q, beta: np.exp(beta * (q - q.max())), "Divide by the sum"),
        (lambda q, beta: shares(np.exp(beta * (q - q.min()))), "overflows"),
        (lambda q, beta: shares(np.exp(beta * (q - q.mean()))), "overflows"),
        (lambda q, beta: shares(np.exp(beta * (q - q[-1]))), "overflows"),
        (lambda q, beta: shares(np.exp(beta * (q - abs(q).max()))), "0/0"),
        (lambda q, beta: shares(np.exp(np.clip(beta * q, -700, 700))), "not the right values"),
        (lambda q, beta: softmax(beta * q), "calls a library"),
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
        (lambda n, p, pseudo: shares(n + 0.01) @ p, "pseudo = 1"),
        (lambda n, p, pseudo: shares(n + pseudo)[:, p.argmax()], "pseudo = 0.5"),
        (lambda n, p, pseudo: shares(np.add(n, pseudo, out=n)) @ p, "as they were"),
    ],
)
def test_mistakes_in_choosing_a_key_are_named(answer, advice):
    feedback = check("planning.key_chances", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


def by_row(counts, presses):
    return (counts[:, :4] + 0.01) / (presses.sum(axis=1, keepdims=True) + 0.04)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda n, p: shares(by_row(n, n) @ p), "Correct"),
        (lambda n, p: by_row(n, n) @ p, "add up to 1"),
        (lambda n, p: shares(by_row(n, n[:, :4]) @ p), "did nothing count"),
        (lambda n, p: shares(n[:, :4] + 0.01) @ p, "lesson's rule"),
        (lambda n, p: shares(by_row(n, n)) @ p, "not the right values"),
    ],
)
def test_the_printed_rule_is_told_from_its_neighbours(answer, advice):
    assert advice in repr(check("planning.printed_rule", answer))


def planner(gamma):
    """The names that the chapter's first live cell defines."""
    chapter = Path(__file__).parents[2] / "book/foundations/planning.ipynb"
    cells = json.loads(chapter.read_text("utf-8"))["cells"]
    cell = next(cell for cell in cells if "live" in cell["metadata"].get("tags", []))
    names = {"np": np, "gamma": gamma}
    exec("".join(cell["source"]), names)
    return names


@pytest.mark.parametrize("gamma", [1, 1.5, 1 - 1e-9, -0.5, np.nan, np.inf])
def test_a_discount_that_never_settles_is_refused(gamma):
    with pytest.raises(ValueError, match=r"Keep gamma from 0 to 0\.99"):
        planner(gamma)


@pytest.mark.parametrize("gamma", [0, 0.99])
def test_the_goal_is_worth_the_geometric_series_at_both_ends_of_the_range(gamma):
    assert planner(gamma)["rounds"][-1][5, 5] == pytest.approx(1 / (1 - gamma))
