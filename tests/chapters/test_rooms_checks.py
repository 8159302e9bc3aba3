import pytest

from ctsl import paper
from ctsl_book.exercises import check
from ctsl_book.rooms.diabolical import build


def wasted(wrong, start=1):
    return sum(room * n for room, n in enumerate(wrong, start))


def test_the_solutions_pass():
    assert check("rooms.entries", lambda wrong: len(wrong) + wasted(wrong)).status == "passed"
    assert check("rooms.joint_wins", build("BCBCBC", "121212", size=4)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("entries", wasted, "final way through"),
        ("entries", lambda wrong: len(wrong) + sum(wrong), "also wastes"),
        ("entries", lambda wrong: len(wrong) + wasted(wrong, 0), "an entry too"),
        ("joint_wins", build("ABABAB", size=3), "no clear win"),
        ("joint_wins", build("AABBCC"), "use 3"),
        ("joint_wins", build("AABBAA", size=12), "at most nine"),
        ("joint_wins", paper.study("sim1").task, "diabolical.build"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"rooms.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
