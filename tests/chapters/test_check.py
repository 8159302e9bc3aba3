"""`check` answers every kind of answer with feedback, never with an exception."""

import sys

import numpy as np
import pytest
from scipy.special import softmax

from ctsl import Agent
from ctsl_book.exercises import Wrong, check, close, unaided

NAME = "entropy.first_win"


@pytest.mark.parametrize(
    "stub",
    [..., [1, ...], {"a": ...}, lambda a: ..., lambda a: np.log2(...) / a],
)
def test_a_stub_is_not_attempted(stub):
    assert check(NAME, stub).status == "not attempted"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (7, "without calling it"),
        (lambda a: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 7, "raised TypeError"),
        (lambda a: "seven", "should be one number"),
        (lambda a: [7, 7], "should be one number"),
        (lambda a: np.nan, "0/0"),
        (lambda a: 99, "is 99, which is too high"),
        (lambda a: None, "`return`"),
        (None, "`return`"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, message):
    feedback = check(NAME, answer)
    assert feedback.status == "failed"
    assert message in feedback.message


def test_the_display_is_escaped_and_carries_the_status():
    data, metadata = check(NAME, lambda a: "<b>")._repr_mimebundle_()
    assert "&lt;b&gt;" in data["text/html"]
    assert metadata["ctsl"]["check"]["status"] == "failed"


@pytest.mark.parametrize(("name", "listed"), [("entropi.x", "'entropy'"), ("entropy", "first_win")])
def test_an_unknown_name_lists_the_known_ones(name, listed):
    with pytest.raises(ValueError, match=listed):
        check(name, 1)


def test_close_compares_arrays_with_a_tolerance_for_each_entry():
    close([1.05, 2], [1, 2], tolerance=[0.1, 0])
    with pytest.raises(Wrong, match="not the right values"):
        close([1, 2.05], [1, 2], tolerance=[0.1, 0])
    with pytest.raises(Wrong, match="Reversed"):
        close([2, 1], [1, 2], mistakes={"Reversed.": [2, 1]})


def test_an_error_quotes_the_line_of_the_answer():
    def answer(a):
        return np.zeros(2).reshape(3)

    assert check(NAME, answer).message.endswith("in the line `return np.zeros(2).reshape(3)`")


def test_an_unaided_answer_may_use_numpy_but_no_other_library():
    before = sys.getprofile()
    assert unaided(lambda q: np.mean(q))([1, 3]) == 2
    for helped in (softmax, lambda q: softmax(q), lambda q: Agent("flat")):
        with pytest.raises(Wrong, match="calls a library"):
            unaided(helped)([1, 3])
    assert sys.getprofile() is before


def test_a_method_that_returns_nothing_has_been_attempted():
    class Forgetful:
        def __init__(self, fit, alpha):
            pass

        def weight(self, cluster):
            pass

    feedback = check("agent.sticky", Forgetful)
    assert (feedback.status, "`return`" in feedback.message) == ("failed", True)
