"""Checks for the chapter on Simulation 2."""

from collections import Counter
from typing import Any

from ctsl.engine.task import Task
from ctsl.paper.studies import study
from ctsl_book.exercises import close, function, require

__all__ = ["one_bit", "still_possible"]


def still_possible(answer: Any) -> str:
    """``answer(mappings, presses)`` lists the mappings that fit every (key, move) pressed."""
    mappings = list(dict.fromkeys(context.mapping for context in study("sim2").task.contexts))
    cases = [
        ([(0, "L")], "Keys are numbered from 0. Keep every mapping that gives the key that move."),
        ([(0, "L"), (3, "R")], "A mapping must fit all the presses, not just one of them."),
        ([(3, "R"), (7, ".")], "Keep every mapping that fits all the presses."),
        ([(0, ".")], "A key that does nothing is evidence too."),
        ([], "Before any press, every mapping is possible."),
    ]
    for presses, advice in cases:
        wanted = [m for m in mappings if all(m[key] == move for key, move in presses)]
        got = function(answer)(mappings.copy(), presses.copy())
        require(sorted(got) == sorted(wanted), f"After {presses} you keep {got}. {advice}")
    return "Two well-chosen presses are enough, and a goal takes a search of 36 cells."


def one_bit(answer: Any) -> str:
    """``answer`` is a task with Simulation 2's goals and mappings, re-paired to share one bit."""
    require(isinstance(answer, Task), "Pass a Task, made as Task([Context(...), ...]).")
    original, contexts = study("sim2").task.contexts, answer.contexts
    require(len(contexts) == len(original), f"The task needs 8 contexts, not {len(contexts)}.")
    for part in ("goal", "mapping"):
        used, wanted = (Counter(getattr(c, part) for c in some) for some in (contexts, original))
        require(used == wanted, f"Use each of Simulation 2's four {part}s exactly twice.")
    mistakes = {
        "Each mapping still has only one goal.": 2,
        "Some mappings still have only one goal.": 1.5,
    }
    what = "Your task's mutual information, in bits,"
    close(answer.mutual_information, 1, what=what, mistakes=mistakes)
    return "A mapping now rules out half of the goals, but no pairing comes up twice."
