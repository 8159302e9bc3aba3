from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from ctsl import Task, paper
from ctsl_book.exercises import check

OLD = paper.study("sim2").task.contexts


def dealt(*sources):
    """Each context takes the goal of the context named in its place."""
    return Task([replace(c, goal=OLD[i].goal) for c, i in zip(OLD, sources, strict=False)])


def keeper(combine=all, counts=lambda move: True, shift=0):
    def answer(mappings, presses):
        presses = [(key - shift, move) for key, move in presses if counts(move)]
        return [m for m in mappings if combine(m[key] == move for key, move in presses)]

    return answer


def dealing(sizes, packages, uses):
    """The next card's package, from every order of the cards that are left."""
    held = [*sizes, *[0] * (packages - len(sizes))]
    cards = [min(i, len(sizes)) for i, size in enumerate(held) for _ in range(uses - size)]
    tops = [order[0] for order in permutations(cards, min(2, len(cards)))]
    return np.bincount(tops, minlength=len(sizes) + 1) / len(tops)


def scaled(*weights):
    return np.array(weights) / sum(weights)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("still_possible", keeper()),
        ("still_possible", lambda mappings, presses: set(keeper()(mappings, presses))),
        ("informed_prior", dealing),
        ("one_bit", [(OLD[i - 1].goal, c.mapping) for i, c in enumerate(OLD)]),
        ("one_bit", dealt(7, 0, 1, 2, 3, 4, 5, 6)),
        ("one_bit", dealt(0, 2, 1, 3, 4, 6, 5, 7)),
    ],
)
def test_solutions_pass(name, answer):
    assert check(f"sim2.{name}", answer).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("still_possible", keeper(combine=any), "all the presses"),
        ("still_possible", keeper(shift=1), "numbered from 0"),
        ("still_possible", keeper(counts=lambda move: move != "."), "does nothing"),
        ("one_bit", dealt(2, 3, 4, 5, 6, 7, 0, 1), "Each mapping still"),
        ("one_bit", dealt(0, 2, 1, 3, 4, 5, 6, 7), "Some mappings still"),
        ("one_bit", dealt(0, 0, 0, 0, 2, 2, 2, 2), "exactly twice"),
        ("one_bit", dealt(0, 1, 2, 3), "8 contexts"),
        ("one_bit", list(OLD), "Pass a list"),
        ("still_possible", lambda ms, presses: keeper()(ms, presses) or ms, "keys are new"),
        ("still_possible", lambda ms, presses: keeper()(ms, presses[-1:]), "all the presses"),
        ("informed_prior", lambda sizes, p, u: scaled(*sizes, 1), "Chinese restaurant"),
        ("informed_prior", lambda s, p, u: scaled(*np.subtract(u, s), p - len(s)), "all of its"),
        ("informed_prior", lambda sizes, p, u: dealing(sizes, 4, u), "not the right values"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"sim2.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
