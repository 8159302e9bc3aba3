"""The CRP and the posterior over partitions, against closed forms and enumeration."""

import math
from collections import Counter
from dataclasses import replace
from itertools import compress, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from ctsl import Agent, Context, Task, paper, replay, simulate
from ctsl.engine.agents import BELIEFS, Belief
from ctsl.engine.loop import new_learner, play
from ctsl.engine.models import MOVEMENT, REWARDS, log_plus, n_log
from ctsl.engine.partitions import past_the_cap
from ctsl.engine.world import Course, SimulatedWorld
from ctsl_book.crp import prior as crp
from tests.engine.test_priors import independent
from tests.slow import models, rules

SIM1 = paper.study("sim1").task


def test_partitions_are_counted_by_the_bell_numbers():
    assert [len(set(crp.partitions(n))) for n in range(1, 9)] == [1, 2, 5, 15, 52, 203, 877, 4140]


def test_the_prior_of_three_contexts():
    priors = [crp.prior(p, 1) for p in crp.partitions(3)]
    assert priors == pytest.approx([1 / 3, 1 / 6, 1 / 6, 1 / 6, 1 / 6])


@pytest.mark.parametrize("alpha", [1e-9, 0.3, 7, 1e9])
def test_the_prior_sums_to_one(alpha):
    assert sum(crp.prior(p, alpha) for p in crp.partitions(5)) == pytest.approx(1)


def test_eq_5_gives_the_prior_in_any_order_of_arrival():
    for order in set(permutations([0, 0, 0, 1, 1, 2])):
        sizes, chance = Counter(), 1
        for cluster in order:
            seat = [*sizes, cluster].index(cluster)
            chance *= crp.predictive(list(sizes.values()), 0.7)[seat]
            sizes[cluster] += 1
        assert chance == pytest.approx(crp.prior(order, 0.7))


def blocks(labels):
    return frozenset(frozenset(np.flatnonzero(np.equal(labels, k))) for k in set(labels))


@pytest.mark.parametrize("likelihood", ["plug-in", "marginal"])
@pytest.mark.parametrize("clustering", ["joint", "independent"])
def test_without_pruning_the_posterior_is_that_of_every_labelling(clustering, likelihood):
    pairs = [((0, 0), "UDLR"), ((2, 2), "UDLR"), ((0, 0), "DULR"), ((0, 0), "UDLR")]
    contexts = [Context(i, *pair) for i, pair in enumerate([*pairs, ((2, 2), "RLDU")])]
    task = Task(contexts, size=(3, 3), schedule=[3, 0, 3, 4, 1, 0, 2])
    agent = Agent(clustering, alpha=0.6, prune_ratio=None, likelihood=likelihood)
    learner, seen = new_learner(task, [(agent, [0])]), [[] for _ in contexts]

    def note(now, decision, step):
        cell = tuple(task.grid.xy[step.cell[0]].tolist())
        context = now.context[0]
        seen[context].append(rules.press(task, contexts[context], cell, {}, step.key[0]))

    list(play(SimulatedWorld([Course(task, np.arange(1), 1000)], 0), learner, note))
    both = [models.CellRewards(task, 0.01), models.Mapping(task, 0.01)]
    groups = [both] if clustering == "joint" else [both[:1], both[1:]]
    everything = {blocks(labels): labels for labels in product(range(5), repeat=5)}
    for belief, group in enumerate(groups):
        scores = [
            np.log(crp.prior(labels, 0.6))
            + sum(
                getattr(model, likelihood.replace("-", "_"))(
                    Counter(model.event(step) for context in cluster for step in seen[context])
                )
                for cluster in partition
                for model in group
            )
            for partition, labels in everything.items()
        ]
        ours = {blocks(row): p for row, p in zip(*learner.beliefs.listing(belief), strict=True)}
        assert len(ours) == 52
        np.testing.assert_allclose([ours[p] for p in everything], softmax(scores), rtol=1e-8)


@pytest.mark.parametrize("clustering", ["joint", "independent"])
def test_a_huge_alpha_gives_the_flat_agent(clustering):
    flat, shy = (simulate(SIM1, Agent(c, alpha=1e9), runs=5).steps for c in ("flat", clustering))
    pd.testing.assert_frame_equal(
        shy.loc[:, "run":"mapping_cluster"], flat.loc[:, "run":"mapping_cluster"]
    )


@pytest.mark.parametrize("clustering", ["joint", "independent"])
def test_the_cap_keeps_the_children_of_the_most_probable_partitions(clustering):
    task = Task(SIM1.contexts, schedule=[0, 1, 2, 0, 1, 2])
    learner = new_learner(task, [(Agent(clustering, prune_ratio=None, max_partitions=7), [0])])
    list(play(SimulatedWorld([Course(task, np.arange(1), 1000)], 0), learner))
    parents = {blocks(row[:3]): p for row, p in zip(*learner.beliefs.listing(0), strict=True)}
    learner.begin(np.array([0]), np.array([3]))
    children = Counter(blocks(row[:3]) for row in learner.beliefs.listing(0)[0])
    dropped = {parent: p for parent, p in parents.items() if parent not in children}
    assert all(count == len(parent) + 1 for parent, count in children.items())
    assert min(parents[parent] for parent in children) > max(dropped.values())
    assert children.total() <= 7 < children.total() + len(max(dropped, key=dropped.get)) + 1


@pytest.mark.parametrize(
    ("score", "cap", "childless"),
    [
        ([-3, -1, -2], 5, [True, False, False]),
        ([-1 - 1e-12, -1, -1 + 1e-12], 5, [False, False, True]),  # a tie, so the earlier win
        ([-2, -1, -2], 4, [False, False, True]),
        ([-2, -1, -1], 1, [True, False, True]),  # the best is served although it does not fit
    ],
)
def test_the_cap_serves_the_best_parents_first(score, cap, childless):
    assert past_the_cap(np.array(score), np.full(3, 2), cap).tolist() == childless


@pytest.mark.parametrize("clustering", ["independent", independent])
def test_kept_scores_stay_right_while_rows_are_reused(clustering):
    task = paper.study("sim2").task
    agent = Agent(clustering, max_partitions=60)
    learner = new_learner(task, [(agent, range(3))])
    list(play(SimulatedWorld([Course(task, np.arange(3), 5000)], 0), learner))
    partitions, clusters = learner.beliefs.partitions, learner.beliefs.clusters
    assert clusters.count < clusters.births
    rows, groups = partitions.find(np.arange(len(learner.held)))
    held = partitions.items.clusters[rows]
    assert (clusters.items.belief[held] == groups.owner[:, None]).all()
    assert (clusters.items.members[held].sum(axis=1) == partitions.sides).all()
    prior = [sum(math.lgamma(n) for n in sizes if n) for sizes in clusters.items.size[held]]
    afresh = prior + clusters.items.log_likelihood[held].sum(axis=1)
    np.testing.assert_allclose(
        groups.shortfall(partitions.score(rows)), groups.shortfall(afresh), atol=1e-10
    )


def three_contexts(alpha):
    learner = new_learner(SIM1, [(Agent("joint", alpha=alpha, inference="sample"), [0])])
    for context in range(3):
        learner.begin(np.array([0]), np.array([context]))
    members = learner.beliefs.clusters.items.members[: learner.beliefs.clusters.count]
    return learner.beliefs, np.array(["".join(compress("abc", row)) for row in members])


def test_three_contexts_grow_as_the_docstring_says():
    beliefs, names = three_contexts(alpha=3)
    partitions, _ = beliefs.partitions.read(np.array([0]))
    written = [" ".join(row).strip() for row in names[partitions.clusters]]
    assert written == ["abc", "ab c", "ac b", "a bc", "a b c"]
    rows, prior = beliefs.listing(0)
    assert prior == pytest.approx([crp.prior(row[:3], 3) for row in rows])


def test_candidates_are_found_and_their_tie_is_broken_as_the_docstring_says():
    (beliefs, names), only = three_contexts(alpha=1), np.array([0])
    beliefs.partitions.items.rest[beliefs.partitions.find(only)[0]] = -4, -2, -2, -5, -3
    beliefs._find_candidates(only, np.array([2]))
    found, _ = beliefs.candidates.read(only)
    assert dict(zip(names[found.cluster[:, 0]], zip(*found[1:], strict=True), strict=True)) == {
        "c": (1, -2, pytest.approx(1 + math.exp(-1))),
        "ac": (2, -2, 1),
        "bc": (3, -5, 1),
        "abc": (0, -4, 1),
    }
    assert names[beliefs.best(only)] == ["c"]


def test_an_agent_has_the_beliefs_of_its_name_and_no_name_falls_back_on_another(monkeypatch):
    fourth = [Belief("goal", (REWARDS,), merges=False), Belief("keys", (MOVEMENT,))]
    with pytest.raises(ValueError, match="clustering must be one of"):
        Agent("keys only")
    monkeypatch.setitem(BELIEFS, "keys only", fourth)
    steps = simulate(SIM1, Agent("keys only"), runs=2).steps
    assert (steps["reward_cluster"] == steps["context"].astype(str)).all()
    assert steps["mapping_cluster"].str.contains("+", regex=False).any()


def test_the_cap_bounds_the_partitions_and_is_reported():
    agent = Agent("independent", prune_ratio=None, max_partitions=15)
    assert not simulate(SIM1, agent, runs=2).runs["capped"].any()
    tight = replace(agent, max_partitions=14)
    results = simulate(SIM1, tight, runs=2)
    assert results.runs["capped"].all()
    assert results.summary()["capped"].item() == 2
    assert results.steps.filter(like="hypotheses").to_numpy().max() <= 14
    assert replay(SIM1, tight, results.steps)["capped"].iloc[[0, -1]].tolist() == [False, True]


@pytest.mark.parametrize("counts", [[0, 1, 9_999], [0, 10_000], [3, 10**7]])
def test_looking_up_logs_agrees_with_the_formula_on_both_sides_of_the_tables_end(counts):
    expected = [n * math.log(n + 0.01) for n in counts]
    assert n_log(np.array(counts), 0.01) == pytest.approx(expected, rel=1e-15)
    assert log_plus(np.array(counts), 0.04) == pytest.approx(np.log(np.add(counts, 0.04)))
