"""A simplified agent for the 2020 experiments, which makes one guess a trial and never walks.

A *guesser* gives each goal the weight N + alpha / K, as the paper's predictors do. N counts the
other contexts that are known to have that goal or, if the guesser is joint, only those of them with
the present mapping. A goal that has been ruled out in the present context has no weight.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ctsl.engine.arrays import Floats, Ints
from ctsl.engine.task import Task
from ctsl_book.experiment import experiments, people

RUNS = 600
PROBE = 0.2  # a lapse rate at which to measure what lapses cost
TIE_BREAK = 1e-9


@dataclass(frozen=True)
class Guesser:
    """How a guesser chooses, and how it errs."""

    joint: bool = False
    samples: bool = False  #: whether it draws a goal by its weight, or takes the heaviest
    lapse: float = 0.0  #: the chance that it enters a random goal instead
    neglect: float = 0.0  #: the chance that it learns nothing from a trial
    tiring: float = 0.0  #: what every 100 trials add to its lapse rate
    alpha_scale: float = 1.0  #: its alpha, as a multiple of a simulated participant's


@lru_cache(maxsize=4)
def _trials(design: str, seed: int) -> tuple[Task, Ints, Floats, Floats]:
    """A design's task, and for all runs the order of contexts, the alphas and each trial's dice."""
    task = experiments.task(design)
    rng = np.random.default_rng(seed)
    blocks = []
    for block in task.blocks:
        contexts = np.array([task.names.index(name) for name in block.trials])
        blocks.append(contexts[block.order(rng.random((RUNS, len(block), 2)))])
    alpha = rng.lognormal(*experiments.LOG_ALPHA, size=(RUNS, 1))
    dice = rng.random((task.trials, 3 + len(task.labels), RUNS))
    return task, np.hstack(blocks), alpha, dice


@lru_cache(maxsize=128)
def play(guesser: Guesser, *, seed: int, design: str = "3") -> pd.DataFrame:
    """A row for each of ``RUNS`` guessers, with the columns of ``people.scores``.

    At one seed, every kind of guesser meets the same trials and has the same luck.
    """
    task, order, alpha, dice = _trials(design, seed)
    kinds = len(task.labels)
    goals = np.array([task.labels.index(str(context.goal)) for context in task.contexts])
    mappings = np.array([context.mapping for context in task.contexts])
    counted = ((mappings[:, None] == mappings) | (not guesser.joint)).astype(float)
    runs = np.arange(RUNS)
    possible = np.ones((RUNS, len(goals), kinds), dtype=bool)
    known = np.zeros(possible.shape)  # 1 at a context's goal, once no other is possible
    paid = np.empty(order.shape, dtype=bool)
    for trial, context in enumerate(order.T):
        lapsing, stray, heeding = dice[trial, :3]
        luck = dice[trial, 3:].T
        counts = (counted[context, None] @ known)[:, 0]
        left = possible[runs, context]
        weight = (counts + guesser.alpha_scale * alpha / kinds) * left
        # In a race with exponential times, each goal wins in proportion to its weight.
        speed = weight / -np.log(luck) if guesser.samples else weight * (1 + TIE_BREAK * luck)
        lapses = lapsing < guesser.lapse + guesser.tiring * trial / 100
        guess = np.where(lapses, (stray * kinds).astype(int), speed.argmax(axis=1))
        paid[:, trial] = guess == goals[context]
        consistent = (np.arange(kinds) == guess[:, None]) == paid[:, trial, None]
        left &= consistent | (heeding < guesser.neglect)[:, None]
        possible[runs, context] = left
        known[runs, context] = left & (left.sum(axis=1, keepdims=True) == 1)
    test = task.blocks[-1]
    scores = {"training": paid[:, : -len(test)].mean(1), "test": paid[:, -len(test) :].mean(1)}
    for name in test.trials:
        scores[str(name)] = paid[runs, (order == task.names.index(name)).argmax(axis=1)]
    return pd.DataFrame(scores, dtype=float).rename_axis("run")


def match_training(guesser: Guesser, *, seed: int) -> Guesser:
    """The guesser with the lapse rate that gives it the people's training score in Experiment 3.

    The score falls almost in a straight line as the rate rises, so two rates are enough to find it.
    """
    sharp, lapsing = (
        play(replace(guesser, lapse=rate), seed=seed)["training"].mean() for rate in (0, PROBE)
    )
    rate = PROBE * (sharp - people.THIRD["training"]) / (sharp - lapsing)
    return replace(guesser, lapse=max(float(rate), 0))


def match_both(guessers: Iterable[Guesser], *, seed: int) -> Guesser:
    """Of some guessers, each matched in training, the one nearest to the people's test score."""
    matched = [match_training(guesser, seed=seed) for guesser in guessers]
    gaps = [play(each, seed=seed)["test"].mean() - people.THIRD["test"] for each in matched]
    return matched[np.abs(gaps).argmin()]
