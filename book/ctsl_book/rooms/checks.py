"""Checks for the chapter on the diabolical rooms."""

from typing import Any

from ctsl_book.exercises import close, function, require


def hybrid(answer: Any) -> str:
    """``answer(doors, mappings)`` is the wrong doors, by room, of an agent with both memories."""
    cases = [
        ("AAAAAA", "112233", [2, 0, 0, 0, 0, 0], "That is the joint agent.", [2, 0, 2, 0, 2, 0]),
        (
            "AABBCC",
            "112233",
            [2, 0, 1, 0, 2, 0],
            "That is the independent agent.",
            [2, 0, 1, 1, 2, 2],
        ),
        ("CACAB", "11123", [1, 2, 0, 1, 2], "Try the doors oldest first.", [1, 2, 1, 1, 2]),
    ]
    for doors, mappings, wrong, advice, mistaken in cases:
        got, what = function(answer)(doors, mappings), f"For {doors} and {mappings}, your list"
        close(got, wrong, what=what, mistakes={advice: mistaken})
    return "Against the independent agent, it draws in the paper's rooms and wins in AABBCC."


def checkpoints(answer: Any) -> str:
    """``answer(wrong, every)`` is a run's door entries, with a checkpoint every so many rooms."""
    cases = [([2, 0, 2, 0, 2, 0], 2, 12, 24, 16), ([0, 1, 3, 1, 2], 3, 21, 30, 25)]
    for wrong, every, total, to_start, sliding in [*cases, ([1, 2, 1], 1, 7, 11, 7)]:
        mistakes = {
            "That still goes back to the first room.": to_start,
            "Checkpoints are fixed rooms, and not a fixed distance behind the agent.": sliding,
            "Add the final way through, one entry for each room.": total - len(wrong),
        }
        got, what = function(answer)(list(wrong), every), f"For {wrong} and {every}, your count"
        close(got, total, what=what, mistakes=mistakes)
    return "With checkpoints, no mistake costs more than a few entries, however late it comes."


def joint_wins(answer: Any) -> str:
    """``answer`` is a task of rooms with only two paying doors, in which joint wins."""
    from ctsl import Task, paper, simulate
    from ctsl_book.audit.comparisons import gap
    from ctsl_book.rooms import diabolical

    require(
        isinstance(answer, Task) and answer.schedule == "rooms",
        "Pass the task that diabolical.build returns.",
    )
    require(len(answer.contexts) <= 9 and max(answer.size) <= 6, "Use at most nine 6 × 6 rooms.")
    doors = len({room.goal for room in answer.contexts})
    require(doors == 2, f"Exactly two different doors should lead on. Your rooms use {doors}.")
    agents = {name: paper.study("rooms").agents[name] for name in ("independent", "joint")}
    runs = simulate(answer, agents, runs=40, seed=0, max_steps=3000, record_steps=False).runs
    table = diabolical.costs(runs, "trials")
    found = "Joint takes {joint:.0f} door entries and independent {independent:.0f}."
    found, saving = found.format(**table.mean()), gap(table, "joint", "independent")
    require(
        saving.interval[0] > 0,
        f"{found} That is no clear win. Does a room's mapping tell which door leads on?",
    )
    return found
