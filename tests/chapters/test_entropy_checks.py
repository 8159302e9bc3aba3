from itertools import count

import pytest

from ctsl.analysis.prediction import symbol_losses
from ctsl_book.exercises import check


def first_win(alpha):
    losses = (symbol_losses("A" * n + "BCD", kinds=4, alpha=alpha).mean() for n in count(1))
    return next(n for n, loss in enumerate(losses, start=1) if loss < 2)


def test_the_solution_passes():
    assert check("entropy.first_win", first_win).status == "passed"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda alpha: first_win(alpha) - 1, "last n"),
        (lambda alpha: first_win(alpha) + 3, "only the As"),
        (lambda alpha: first_win(1), "too low"),
        (lambda alpha: min(first_win(alpha), 20), "too low"),
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("entropy.first_win", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


@pytest.mark.parametrize(
    ("clues", "summary", "advice"),
    [
        (lambda goals: "-" + goals[:-1], lambda bits: 2 - bits.mean(), "Correct"),
        (lambda goals: "-" + goals[:-1], lambda bits: bits.mean(), "That is the loss"),
        (lambda goals: "-" + goals[:-1], lambda bits: 2 - bits[1:].mean(), "first context"),
        (lambda goals: goals[-1] + goals[:-1], lambda bits: 2 - bits.mean(), "too low"),
        (lambda goals: goals, lambda bits: 2 - bits.mean(), "too high"),
    ],
)
def test_a_memory_is_told_from_its_neighbours(clues, summary, advice):
    def answer(goals, alpha):
        return summary(symbol_losses(goals, given=clues(goals), kinds=4, alpha=alpha))

    assert advice in repr(check("entropy.gain_with_memory", answer))
