"""Checks for the chapter on the diabolical rooms."""

from typing import Any

from ctsl.engine.task import Task
from ctsl.paper import study
from ctsl.running.simulation import simulate
from ctsl_book.audit.claims import SIGNIFICANT
from ctsl_book.audit.comparisons import gap
from ctsl_book.exercises import close, function, require
from ctsl_book.rooms import diabolical

__all__ = ["entries", "joint_wins"]


def entries(answer: Any) -> str:
    """``answer(wrong)`` is a run's door entries, given its wrong doors in each room."""
    for wrong in ([2, 0, 1, 0], [0, 0, 3], [0, 0]):
        wasted = sum(room * n for room, n in enumerate(wrong, start=1))
        mistakes = {
            "Add the final way through, one entry for each room.": wasted,
            "A wrong door also wastes the entries that led to its room.": len(wrong) + sum(wrong),
            "The wrong door is an entry too: in the first room it costs 1, not 0.": (
                len(wrong) + wasted - sum(wrong)
            ),
        }
        got = function(answer)(list(wrong))
        close(got, len(wrong) + wasted, what=f"For {wrong}, your count", mistakes=mistakes)
    return "A mistake costs as much as the progress that it undoes."


def joint_wins(answer: Any) -> str:
    """``answer`` is a task of rooms with only two paying doors, in which joint wins."""
    require(
        isinstance(answer, Task) and answer.schedule == "rooms",
        "Pass the task that diabolical.build returns.",
    )
    require(len(answer.contexts) <= 9 and max(answer.size) <= 6, "Use at most nine 6 × 6 rooms.")
    doors = len({room.goal for room in answer.contexts})
    require(doors == 2, f"Exactly two different doors should lead on. Your rooms use {doors}.")
    agents = {name: study("rooms").agents[name] for name in ("independent", "joint")}
    runs = simulate(answer, agents, runs=40, seed=0, max_steps=3000, record_steps=False).runs
    table = diabolical.costs(runs, "trials")
    found = "Joint takes {joint:.0f} door entries and independent {independent:.0f}."
    found, saving = found.format(**table.mean()), gap(table, "joint", "independent")
    require(
        saving.value > 0 and saving.p < SIGNIFICANT,
        f"{found} That is no clear win. Does a room's mapping tell which door leads on?",
    )
    return found
