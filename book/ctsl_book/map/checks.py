"""Checks for the chapter on where each strategy wins."""

from collections import Counter
from typing import Any

import numpy as np

from ctsl_book.exercises import close, require, unaided


def halfway(answer: Any) -> str:
    """Six (goal, mapping)s, or a Task, in which each mapping rules out one of three goals."""
    if hasattr(answer, "contexts"):
        answer = [(context.goal, context.mapping) for context in answer.contexts]
    is_list = isinstance(answer, list | tuple) and all(isinstance(p, list | tuple) for p in answer)
    require(is_list, "Pass a list of (goal, mapping) pairs.")
    require(len(answer) == 6, f"The task has {len(answer)} contexts, and should have 6.")
    for place, part in enumerate(("goal", "mapping")):
        uses = sorted(Counter(pair[place] for pair in answer).values())
        require(uses == [2, 2, 2], f"Use three {part}s twice each. Yours are used {uses} times.")
    for (_, mapping), uses_of_pair in Counter(map(tuple, answer)).items():
        require(uses_of_pair == 1, f"Mapping {mapping} settles the goal. It should leave two open.")
    return "Three goals are log2(3) = 1.58 bits, and the mapping leaves 1 bit of that open."


def hedged(answer: Any) -> str:
    """``answer(joint, independent)`` is the loss in bits of an even mixture of two predictors."""
    for joint, independent, loss in [(3, 5, 6 - np.log2(5)), (9, 2, 10 - np.log2(129)), (4, 4, 4)]:
        mistakes = {
            "Average the probabilities, and not the losses.": (joint + independent) / 2,
            "That is the better predictor's loss, which only hindsight gets.": min(
                joint, independent
            ),
            "Each predictor has a prior of one half.": loss - 1,
        }
        got = unaided(answer)(float(joint), float(independent))
        close(got, loss, what=f"For losses of {joint} and {independent}, yours", mistakes=mistakes)
    with np.errstate(all="ignore"):
        got = unaided(answer)(2000.0, 1500.0)
    mistakes = {"2 ** -1500 is too small for a float. Factor out the better loss.": np.inf}
    close(got, 1501, what="For losses of 2,000 and 1,500, yours", mistakes=mistakes)
    return "However long the task, hedging costs at most one bit in all."
