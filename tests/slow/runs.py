"""One run: played out, or followed from a table of steps."""

import random

import numpy as np

from tests.slow import agents, rules


def simulate(task, agent, seed):
    """The steps that one run takes, in the rooms or under the paper's schedule."""
    rng = random.Random(seed)
    learner, steps = agents.new(task, agent, rng), 0
    doors = dict(zip(task.doors or (), task.labels, strict=True))
    width, height = task.size
    inner = [(x, y) for x, y in rules.cells(task) if 0 < x < width - 1 and 0 < y < height - 1]

    def trial(context):
        nonlocal steps
        learner.begin(context.name)
        cell = rng.choice(task.starts or [c for c in inner if c != context.goal])
        barriers = rng.choice(task.barriers) if task.barriers else ()
        while True:
            key = rng.choices(range(task.keys), learner.policy(cell, doors, barriers))[0]
            slips_to = rng.choice(rules.MOVES) if task.slip and rng.random() < task.slip else None
            step = rules.press(task, context, cell, doors, key, barriers, slips_to)
            learner.learn(step)
            cell, steps = step.next_cell, steps + 1
            if step.reward or step.door:
                return step.reward

    if task.schedule == "rooms":
        room = 0
        while room < len(task.contexts):
            room = room + 1 if trial(task.contexts[room]) else 0
    else:
        for context in rules.order(task, rng):
            trial(context)
    return steps


def follow(task, agent, steps):
    """Each key's probability before each of one run's recorded steps, shape (steps, keys)."""
    learner, trial, policies = agents.new(task, agent), None, []
    contexts = {context.name: context for context in task.contexts}
    for row in steps.to_dict("records"):
        if row["trial"] != trial:
            trial = row["trial"]
            learner.begin(row["context"])
            barriers = [
                tuple(tuple(map(int, end.split(","))) for end in barrier.split("-"))
                for barrier in row.get("barriers", "").split()
            ]
        places = task.doors or [(row[f"goal_{a}_x"], row[f"goal_{a}_y"]) for a in task.labels]
        cell, doors = (row["x"], row["y"]), dict(zip(places, task.labels, strict=True))
        policies.append(learner.policy(cell, doors, barriers))
        context, slips_to = contexts[row["context"]], task.slip and row["move"][0].upper()
        step = rules.press(task, context, cell, doors, row["key"], barriers, slips_to)
        assert (*step.next_cell, step.reward) == (row["next_x"], row["next_y"], row["reward"])
        learner.learn(step)
    return np.array(policies)
