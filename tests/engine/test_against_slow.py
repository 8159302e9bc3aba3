"""The engine against the slow implementation, on the paper's studies and on generated ones."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from ctsl import Agent, Context, MetaAgent, Task, paper, replay, simulate
from tests.slow import runs


def assert_same_policies(task, agent, *, seed=0, max_steps=None, count=2):
    """The engine takes several runs as one batch, and the slow implementation one at a time."""
    steps = simulate(task, agent, runs=count, seed=seed, max_steps=max_steps).steps
    fast = replay(task, agent, steps).filter(like="p_key")
    slow = np.vstack([runs.follow(task, agent, run) for _, run in steps.groupby("run")])
    np.testing.assert_allclose(fast, slow, rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    ("name", "reading", "agent", "max_steps"),
    [
        ("sim1", "published", "flat", 150),
        ("sim1", "published", "independent", 150),
        ("sim1", "text", "joint", 100),
        ("sim2", "published", "joint", 200),
        ("rooms", "published", "joint", 150),
        ("sim1_meta", "corrected", "rl_meta", 100),
        ("sim1_meta", "published", "meta", 100),
        ("sim1_full", "published", "flat", 100),
    ],
)
def test_the_papers_studies(name, reading, agent, max_steps):
    study = paper.study(name, reading)
    assert_same_policies(study.task, study.agents[agent], max_steps=max_steps, count=1)


@pytest.mark.parametrize("inference", ["best", "sample", "average"])
def test_the_printed_eq_11(inference):
    contexts = [Context(0, (0, 0), "UDLR."), Context(1, (0, 0), "LR.UD")]
    task = Task(contexts, size=(2, 2), schedule=[0, 0, 1, 0, 1])
    agent = Agent("independent", key_rule="printed", inference=inference, movement_pseudocount=0.3)
    assert_same_policies(task, agent, max_steps=30)


@st.composite
def tasks(draw):
    kind = draw(st.sampled_from(["hidden", "hidden", "doors", "rooms", "scattered"]))
    size = (5, 4) if kind == "scattered" else (draw(st.integers(1, 3)), draw(st.integers(2, 3)))
    places = draw(st.permutations(list(np.ndindex(size))))
    labels = [] if kind == "hidden" else list("ABC"[: draw(st.integers(2, 3))])
    keys = "UDLR" + draw(st.sampled_from(["", ".", "U."]))
    mappings = ["".join(draw(st.permutations(keys))) for _ in range(2)]
    contexts = [
        Context(
            name,
            draw(st.sampled_from(labels or places[:2])),
            draw(st.sampled_from(mappings)),
            trials=draw(st.integers(1, 3)),
        )
        for name in "wxyz"[: draw(st.sampled_from([3, 4, 2, 1]))]
    ]
    try:
        return Task(
            contexts,
            size=size,
            labels=labels,
            doors=places[: len(labels)] if kind in ("doors", "rooms") else None,
            walls=places[-1:] if kind != "scattered" and draw(st.booleans()) else [],
            schedule="rooms" if kind == "rooms" else None,
            slip=draw(st.sampled_from([0, 0.4])),
        )
    except ValueError:  # the draw walled off a goal
        reject()


SHARED = {
    "alpha": st.sampled_from([1.0, 0.2, 3.3]),
    "gamma": st.sampled_from([0.6, 0.0, 0.3, 0.75]),
    "beta": st.sampled_from([5.0, 0.0, 1.5, 30.0]),
    "epsilon": st.sampled_from([0.0, 0.1]),
    "softmax_passes": st.integers(1, 2),
    "key_rule": st.sampled_from(["program", "printed"]),
    "tolerance": st.sampled_from([None, 0.013, 0.0007]),
    "learns": st.sampled_from(["mapping", "transitions"]),
    "inference": st.sampled_from(["best", "sample", "average"]),
    "separate_draws": st.booleans(),
    "likelihood": st.sampled_from(["plug-in", "marginal"]),
    "reward_pseudocount": st.sampled_from([0.01, 0.5]),
    "movement_pseudocount": st.sampled_from([0.01, 0.5]),
    "prune_ratio": st.sampled_from([None, 10.0, 2.0]),
    "prune_every_trial": st.booleans(),
    "one_goal": st.booleans(),
    "trusts_slips": st.booleans(),
}
AGENTS = st.builds(Agent, st.sampled_from(["joint", "independent", "flat"]), **SHARED)
META_AGENTS = st.builds(
    MetaAgent,
    st.sampled_from(["bayes", "rl", "squared"]),
    unvisited=st.sampled_from([0.0, 0.1, 1.0]),
    prior=st.sampled_from([0.5, 0.2]),
    redraw=st.sampled_from(["step", "trial", "run"]),
    update=st.sampled_from(["both", "actor"]),
    rate=st.sampled_from([0.2, 0.7]),
    **SHARED,
)
SEEDED = {"derandomize": True, "deadline": None, "suppress_health_check": list(HealthCheck)}


@settings(max_examples=45, **SEEDED)
@given(tasks(), AGENTS, st.integers(0, 99))
def test_generated_tasks_and_agents(task, agent, seed):
    assert_same_policies(task, agent, seed=seed, max_steps=30)


@settings(max_examples=25, **SEEDED)
@given(tasks(), META_AGENTS, st.integers(0, 99))
def test_generated_tasks_and_meta_agents(task, agent, seed):
    assert_same_policies(task, agent, seed=seed, max_steps=30)


def lopsided(goals, mappings, context):
    """Unnormalised, with zeros and ties, and dependent on the order and the newcomer's name."""
    weights = np.ones((len({*goals}) + 1, len({*mappings}) + 1))
    for age, seat in enumerate(zip(goals, mappings, strict=True)):
        weights[seat] += age + 1
    weights[0, -1] *= context != "x" or not goals
    return weights


@settings(max_examples=20, **SEEDED)
@given(tasks(), st.builds(Agent, st.just(lopsided), **SHARED | {"alpha": st.just(1.0)}))
def test_generated_tasks_and_agents_with_a_prior_of_their_own(task, agent):
    assert_same_policies(task, agent, max_steps=25)
