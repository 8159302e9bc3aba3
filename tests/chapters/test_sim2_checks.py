from dataclasses import replace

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


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("still_possible", keeper()),
        ("still_possible", lambda mappings, presses: set(keeper()(mappings, presses))),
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
        ("one_bit", list(OLD), "Pass a Task"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"sim2.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
