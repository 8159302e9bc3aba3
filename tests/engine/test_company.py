"""Agents and tasks share batches, and no run's results depend on its company."""

from collections import namedtuple
from dataclasses import field, fields, make_dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, Context, MetaAgent, Task, paper, replay, simulate, sweep
from ctsl.engine import learner, planning
from ctsl.engine.lists import Lists
from ctsl.running import limits
from ctsl.running.batch import Batch, SimulationJob, pack

CONTEXTS = [Context("a", (0, 0), "UDLR.", 2), Context("b", (2, 2), ".LRUD", 2)]
TASK = Task([*CONTEXTS, Context("c", (0, 0), ".LRUD", 2)], size=(3, 3))
ROOMS = {count: paper.study("rooms", rooms=count, size=3).task for count in (3, 6)}


def job(agent, task=TASK, runs=2):
    return SimulationJob(task, agent, np.arange(runs), 100)


def packed(*jobs, workers=1):
    return [list(batch) for batch in pack(jobs, workers)]


@pytest.mark.parametrize(
    ("task", "shared"),
    [
        (TASK, {"tolerance": 0.01}),
        (TASK, {"inference": "sample", "learns": "transitions", "max_partitions": 3}),
        (ROOMS[3], {"inference": "average", "prune_every_trial": True}),
    ],
)
def test_agents_together_do_what_each_does_alone(task, shared):
    agents = {
        "flat": Agent("flat", gamma=0.8, beta=20, **shared),
        "meta": MetaAgent(**shared),
        "independent": Agent("independent", alpha=[0.5, 2], gamma=0.5, **shared),
        "biased": MetaAgent(prior=0.9, gamma=0.6, redraw="step", **shared),
        "joint": Agent("joint", epsilon=0.2, **shared),
        "rl": MetaAgent("rl", redraw="run", update="both", rate=0.5, meta_beta=9, **shared),
    }
    assert packed(*(job(agent, task) for agent in agents.values())) == [[0, 2, 4], [1, 3, 5]]
    together = simulate(task, agents, runs=2, max_steps=60)
    for name, agent in agents.items():
        alone = simulate(task, {name: agent}, runs=2, max_steps=60)
        for kind in ("runs", "trials", "steps"):
            theirs = getattr(alone, kind)
            ours = getattr(together, kind).query("agent == @name").reset_index(drop=True)
            pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_dtype=False)


@pytest.mark.parametrize(
    "tasks",
    [
        ROOMS,
        {size: paper.study("rooms", rooms=3, size=size).task for size in (3, 5)},
        {"short": Task(CONTEXTS[::-1], size=(3, 3), starts=[(0, 1)]), "long": TASK},
    ],
)
@pytest.mark.parametrize("agent", [Agent("independent"), MetaAgent(tolerance=0.01)])
@pytest.mark.filterwarnings("ignore:.* runs were cut short")
def test_tasks_together_give_what_each_gives_alone(tasks, agent):
    assert packed(*(job(agent, task) for task in tasks.values())) == [[0, 1]]
    together = sweep(tasks, agent, runs=3, max_steps=90, table="trials")
    alone = [
        sweep({name: t}, agent, runs=3, max_steps=90, table="trials") for name, t in tasks.items()
    ]
    pd.testing.assert_frame_equal(together, pd.concat(alone, ignore_index=True))


DOORS = Task(
    [Context("a", "A", "UDLR", 2), Context("b", "B", "LRUD", 2)],
    size=(5, 5),
    labels=["A", "B"],
    doors=[(1, 1), (3, 3)],
)
#: Another value for each field. A new field fails the tests below until it has one.
OTHER = {
    "contexts": [Context("b", "A", "DULR", 1), Context(0, "B", "RLUD", 1), Context(1, "B", "UDLR")],
    "size": (6, 5),
    "walls": [(2, 2)],
    "barriers": ["0,0-0,1"],
    "starts": [(0, 3)],
    "labels": ["B", "A"],
    "doors": None,
    "schedule": "rooms",
    "slip": 0.5,
    "alpha": 9,
    "gamma": 0.5,
    "beta": 1,
    "epsilon": 0.5,
    "softmax_passes": 2,
    "key_rule": "printed",
    "tolerance": 0.5,
    "learns": "transitions",
    "inference": "average",
    "separate_draws": True,
    "likelihood": "marginal",
    "reward_pseudocount": 1,
    "movement_pseudocount": 1,
    "prune_ratio": 1.1,
    "prune_every_trial": True,
    "max_partitions": 1,
    "clustering": "flat",
    "rule": "bayes",
    "prior": 0.9,
    "redraw": "step",
    "update": "actor",
    "rate": 0.9,
    "meta_beta": 1,
    "one_goal": True,
    "trusts_slips": True,
    "unvisited": 1,
}


def assert_company_changes_nothing(*jobs):
    if len(batches := pack(jobs, 1)) == 1:  # or else they have no company
        for place, tables in Batch(batches[0], 0, record_steps=True).run().items():
            alone = Batch({0: jobs[place]}, 0, record_steps=True).run()[0]
            np.testing.assert_equal(rounded(tables), rounded(alone))


def rounded(tables):
    return {kind: pd.DataFrame(table).round(8).to_dict("list") for kind, table in tables.items()}


@pytest.mark.parametrize("name", [f.name for f in fields(Task)])
@pytest.mark.parametrize("learns", ["mapping", "transitions"])
def test_tasks_that_differ_in_one_field_give_what_each_gives_alone(name, learns):
    jobs = [
        job(Agent("joint", learns=learns), t)
        for t in (DOORS, replace(DOORS, **{name: OTHER[name]}))
    ]
    assert_company_changes_nothing(*jobs)
    assert_company_changes_nothing(*jobs[::-1])


@pytest.mark.parametrize("name", sorted({f.name for f in fields(Agent) + fields(MetaAgent)}))
def test_agents_that_differ_in_one_field_do_what_each_does_alone(name):
    agent = Agent("joint") if name == "clustering" else MetaAgent("rl")
    task = TASK if name in ("one_goal", "unvisited") else DOORS  # which has no use for them
    assert_company_changes_nothing(
        job(agent, task), job(replace(agent, **{name: OTHER[name]}), task)
    )


def test_each_run_has_its_own_step_limit():
    jobs = {limit: job(Agent("flat"))._replace(max_steps=limit) for limit in (3, 5)}
    for limit, tables in Batch(jobs, 0, record_steps=False).run().items():
        assert tables["runs"]["steps"].tolist() == [limit, limit]


def test_a_new_field_keeps_runs_apart_until_it_is_declared_free():
    NewAgent, NewTask = (
        make_dataclass("New", [("new", int, field(default=0))], bases=(base,), frozen=True)
        for base in (Agent, Task)
    )
    agents = [job(NewAgent("joint", new=new)) for new in (0, 1, 0)]
    tasks = [job(Agent("joint"), NewTask(CONTEXTS, new=new)) for new in (0, 1, 0)]
    assert packed(*agents) == packed(*tasks) == [[0, 2], [1]]


def test_what_is_kept_apart():
    agent = Agent("joint", tolerance=0.01)
    agents = [replace(agent, gamma=0), replace(agent, gamma=0.99), replace(agent, tolerance=None)]
    tasks = [replace(TASK, walls=[(0, 2)]), replace(TASK, barriers=["1,1-1,2"]), ROOMS[3]]
    jobs = [job(agent), *map(job, agents), *(job(agent, task) for task in tasks)]
    assert packed(*jobs) == [[place] for place in range(len(jobs))]


def test_rooms_of_two_sizes_are_kept_apart_if_transitions_are_learnt():
    agent, larger = Agent("joint", learns="transitions"), paper.study("rooms", size=5).task
    assert packed(job(agent, ROOMS[3]), job(agent, larger)) == [[0], [1]]


def test_batches_respect_the_workers_and_the_limits(monkeypatch):
    jobs = [job(Agent("joint"), runs=500)] * 4
    assert packed(*jobs * 3) == [[*range(8)], [8, 9, 10, 11]]
    assert packed(*jobs, workers=2) == [[0, 1], [2, 3]]
    monkeypatch.setattr(limits, "BATCH_BYTES", 1500 * limits.working_bytes(TASK, Agent("joint")))
    assert packed(*jobs) == [[0], [1], [2], [3]]


def test_a_batch_that_outgrows_its_memory_starts_again_in_parts(monkeypatch):
    jobs = {0: job(Agent("joint")), 1: job(Agent("independent"))}
    whole = Batch(jobs, 0, record_steps=False).run()
    monkeypatch.setattr(limits, "BATCH_BYTES", 6000)
    assert Batch(jobs, 0, record_steps=False)._together(None) is None
    np.testing.assert_equal(Batch(jobs, 0, record_steps=False).run(), whole)


def test_forgetting_plans_changes_nothing(monkeypatch):
    remembering = simulate(ROOMS[3], Agent("joint"), runs=3).steps
    monkeypatch.setattr(planning, "VALUES_REMEMBERED", 0)
    pd.testing.assert_frame_equal(simulate(ROOMS[3], Agent("joint"), runs=3).steps, remembering)


@pytest.mark.parametrize("slip", [0, 0.1])
@pytest.mark.parametrize("kind", [partial(Agent, "independent"), MetaAgent])
def test_keeping_reliabilities_changes_nothing(monkeypatch, kind, slip):
    task = replace(TASK, slip=slip)
    agent = kind(learns="transitions", inference="sample", tolerance=0.01, prune_ratio=2)

    def results():
        steps = simulate(task, agent, runs=3, max_steps=120).steps
        return steps, replay(task, replace(agent, inference="best"), steps)

    keeping = results()
    monkeypatch.setattr(learner, "Reliabilities", lambda *_: None)
    for afresh, kept in zip(results(), keeping, strict=True):
        pd.testing.assert_frame_equal(afresh, kept, rtol=1e-9)


def test_lists_hold_what_plain_lists_would(monkeypatch):
    monkeypatch.setattr("ctsl.engine.lists.ROWS_AT_ONCE", 3)
    Item = namedtuple("Item", "value")
    rng, lists, plain = np.random.default_rng(0), Lists(Item(np.zeros(5))), [[0.0]] * 5
    for _ in range(50):
        members = rng.permutation(5)[: rng.integers(1, 6)]
        lengths = rng.integers(1, 9, len(members))
        new = [rng.random(n).tolist() for n in lengths]
        lists.write(members, Item(np.hstack(new)), np.repeat(range(len(members)), lengths))
        for i, items in zip(members, new, strict=True):
            plain[i] = items
        asked = rng.integers(5, size=7)
        items, groups = lists.read(asked)
        assert items.value.tolist() == [value for i in asked for value in plain[i]]
        assert groups.largest(items.value).tolist() == [max(plain[i]) for i in asked]
        assert lists.count <= 2 * 5 * 8
