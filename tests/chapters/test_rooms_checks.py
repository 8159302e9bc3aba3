from functools import partial

import pytest

from ctsl import paper
from ctsl_book.exercises import check
from ctsl_book.rooms.diabolical import build


def hybrid(doors, mappings, own=True, anywhere=True, turn=1):
    def order(room):
        alike = [d for d, m in zip(doors[:room], mappings, strict=False) if m == mappings[room]]
        lists = [alike[::turn] * own, list(doors[:room])[::turn] * anywhere, "BCA"]
        return list(dict.fromkeys(door for each in lists for door in each))

    return [order(room).index(door) for room, door in enumerate(doors)]


def walk(wrong, every, start=lambda room, every: room - room % every):
    """Count the entries by walking."""
    left, room, entries = list(wrong), 0, 0
    while room < len(left):
        entries, left[room] = entries + 1, left[room] - 1
        room = start(room, every) if left[room] >= 0 else room + 1
    return entries


def test_the_solutions_pass():
    assert check("rooms.hybrid", hybrid).status == "passed"
    assert check("rooms.checkpoints", walk).status == "passed"
    assert check("rooms.joint_wins", build("BCBCBC", "121212", size=4)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("hybrid", partial(hybrid, own=False), "independent agent"),
        ("hybrid", partial(hybrid, anywhere=False), "joint agent"),
        ("hybrid", partial(hybrid, turn=-1), "oldest first"),
        ("checkpoints", partial(walk, start=lambda *_: 0), "first room"),
        ("checkpoints", partial(walk, start=lambda r, n: max(r - n + 1, 0)), "fixed rooms"),
        ("checkpoints", lambda wrong, every: walk(wrong, every) - len(wrong), "final way"),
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
