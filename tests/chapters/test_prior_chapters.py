"""The exercises, the oracle and the franchise prior of the chapters on worth and hierarchy."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from ctsl import Agent, paper, simulate
from ctsl_book.crp import prior as crp
from ctsl_book.exercises import check
from ctsl_book.hierarchy.priors import franchise
from ctsl_book.worth.oracle import oracle


def hopes(unpaid, paid, doubt, found=np.any, untried=lambda unpaid, paid: unpaid + paid == 0):
    return np.where(
        untried(unpaid, paid) & found(paid), doubt, (paid + 0.01) / (unpaid + paid + 0.01)
    )


def fading(rate, order=1):
    def weights(z):
        ages = np.arange(len(z))[::-order]
        return np.append(np.bincount(np.array(z, dtype=int), rate**ages), 1)

    return lambda goals, mappings, context: np.outer(weights(goals), weights(mappings))


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("worth.worth_a_walk", 0.25, "Correct"),
        ("worth.worth_a_walk", 6 / 30, "paid for whether"),
        ("worth.doubting", hopes, "Correct"),
        ("worth.doubting", lambda u, p, d: hopes(u, p, 1), "is worth `doubt`"),
        ("worth.doubting", lambda u, p, d: hopes(u, p, d, found=lambda _: True), "must still hope"),
        (
            "worth.doubting",
            lambda u, p, d: hopes(u, p, d, untried=lambda u, p: u == 0),
            "tried too",
        ),
        ("hierarchy.shrunk", 0.4, "Correct"),
        ("hierarchy.shrunk", 1.7 / 5, "λ = 1"),
        ("hierarchy.recent", fading(0.5), "Correct"),
        ("hierarchy.recent", fading(1.0), "still counts 1"),
        ("hierarchy.recent", fading(0.5, order=-1), "latest context"),
        ("hierarchy.recent", lambda g, m, c: fading(0.5)(m, g, c), "down the rows"),
    ],
)
def test_answers_and_mistakes(name, answer, words):
    assert words in repr(check(name, answer))


def test_the_oracle_pools_exactly_the_contexts_that_are_alike():
    task = paper.study("sim1").task
    steps = simulate(task, Agent(oracle(task)), runs=3).steps.query("trial == 15")
    assert {*steps["reward_cluster"]} <= {"0+2", "1+3"}
    assert {*steps["mapping_cluster"]} <= {"0+1", "2+3"}


def chance_within(groups, clusters):
    """Of a sequence of clusters given each context's group, one context after another."""
    chance, counts = 1.0, Counter()
    for t, (group, cluster) in enumerate(zip(groups, clusters, strict=True)):
        shared = (sum(k == cluster for _, k in counts) or 1) / (len(counts) + 1)
        chance *= (counts[group, cluster] + 0.5 * shared) / (groups[:t].count(group) + 0.5)
        counts[group, cluster] += 1
    return chance


def test_the_franchise_prior_is_a_sum_over_every_grouping():
    for goals, mappings in [((0, 1, 0), (0, 0, 1)), ((0, 0, 1, 2), (0, 1, 1, 0))]:
        found = franchise(goals, mappings, "new")
        exact = np.zeros(found.shape)
        for (g, m), groups in product(np.ndindex(found.shape), crp.partitions(len(goals) + 1)):
            both = chance_within(groups, (*goals, g)) * chance_within(groups, (*mappings, m))
            exact[g, m] += crp.prior(groups, 1) * both
        np.testing.assert_allclose(found / found.sum(), exact / exact.sum())
