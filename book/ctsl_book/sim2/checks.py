"""Checks for the chapter on Simulation 2."""

from collections import Counter
from typing import Any

from ctsl_book.exercises import close, function, require

GOALS: list[Any] = [(0, 0), (0, 5), (5, 0), (5, 5)]
MAPPINGS: list[Any] = ["LUDR....", "....ULRD", "LU....RD", "..DRUL.."]


def still_possible(answer: Any) -> str:
    """``answer(mappings, presses)`` lists the mappings that fit every (key, move) pressed."""
    mappings = [*MAPPINGS, "ULDR...."]
    cases = [
        ([(0, "L")], [0, 2], "Keys are numbered from 0, and the move must match."),
        ([(0, "L"), (3, "R")], [0], "A mapping must fit all the presses, not just one of them."),
        ([(3, "R"), (7, "."), (2, "D")], [0, 3, 4], "Keep every mapping that fits them all."),
        ([(0, ".")], [1, 3], "A key that does nothing is evidence too."),
        ([(0, "L"), (4, "U")], [], "If the keys are new, no old mapping is left."),
        ([], range(5), "Before any press, every mapping is possible."),
    ]
    for presses, kept, advice in cases:
        got = sorted(function(answer)(mappings.copy(), presses.copy()))
        wanted = sorted(mappings[i] for i in kept)
        require(got == wanted, f"After {presses} you keep {got}. {advice}")
    return "Two well-chosen presses are enough, and a goal takes a search of 36 cells."


def informed_prior(answer: Any) -> str:
    """``answer(sizes, packages, uses)`` is the true chance of each old package, then a new one."""
    cases: Any = [
        ([2, 1], 4, 2, [0, 1 / 5, 4 / 5]),
        ([2, 2, 2, 1], 4, 2, [0, 0, 0, 1, 0]),
        ([1, 3, 2], 5, 3, [2 / 9, 0, 1 / 9, 6 / 9]),
    ]
    for sizes, packages, uses, chances in cases:
        old, unmet = [uses - size for size in sizes], packages - len(sizes)
        weights = {
            "That is still the Chinese restaurant process.": [*sizes, 1],
            "Each package that has not been met has all of its contexts to come.": [*old, unmet],
        }
        mistakes = {advice: [w / sum(each) for w in each] for advice, each in weights.items()}
        mistakes["Divide by the number of contexts still to come."] = [*old, unmet * uses]
        got = function(answer)(sizes.copy(), packages, uses)
        what = f"For sizes {sizes}, with {packages} packages used {uses} times each, your prior"
        close(got, chances, what=what, mistakes=mistakes)
    return "Here the rich get poorer: the more a package has come up, the less likely it is next."


def one_bit(answer: Any) -> str:
    """``answer`` re-pairs Simulation 2's parts to share one bit: (goal, mapping)s, or a Task."""
    if hasattr(answer, "contexts"):
        answer = [(context.goal, context.mapping) for context in answer.contexts]
    is_list = isinstance(answer, list | tuple) and all(isinstance(p, list | tuple) for p in answer)
    require(is_list, "Pass a list of (goal, mapping) pairs.")
    require(len(answer) == 8, f"The task needs 8 contexts, not {len(answer)}.")
    pairs = [(tuple(goal), mapping) for goal, mapping in answer]
    for place, (part, kinds) in enumerate({"goal": GOALS, "mapping": MAPPINGS}.items()):
        used = Counter(pair[place] for pair in pairs)
        require(used == Counter(2 * kinds), f"Use each of the four {part}s exactly twice.")
    settled = len(pairs) - len(set(pairs))  # each such mapping gives 2 bits, and the others 1
    which = "Each mapping still has" if settled == 4 else "Some mappings still have"
    require(not settled, f"Your task has {1 + settled / 4:g} bits. {which} only one goal.")
    return "A mapping now rules out half of the goals, but no pairing comes up twice."
