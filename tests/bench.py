"""Time every study beside the slow implementation, and show how time and memory grow.

Each row is measured in a process of its own, so that its peak memory is its own.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from ctsl import Agent, Context, Task, paper, simulate
from ctsl.paper.studies import STUDIES
from ctsl.running.limits import step_limit
from tests.engine.test_priors import independent
from tests.slow import runs as slow

MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024  # in the units of ru_maxrss


def engine(study, runs, max_steps=None):
    start = time.process_time()
    limit = step_limit(study.task, max_steps)  # named, since the table counts unfinished runs
    table = simulate(study.task, study.agents, runs=runs, max_steps=limit).runs
    return {
        "steps": table["steps"].sum(),
        "CPU s": time.process_time() - start,
        "peak MB": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE),
        "unfinished": (~table["finished"]).sum(),
        "capped": table["capped"].sum(),
    }


def beside_slow(study, runs):
    """The slow implementation makes one run per agent, and its time is scaled by steps."""
    row = engine(study, runs)
    start = time.process_time()
    steps = sum(slow.simulate(study.task, agent, 0) for agent in study.agents.values())
    seconds = (time.process_time() - start) * row["steps"] / steps
    return row | {"slow CPU s": round(seconds), "speed-up": round(seconds / row["CPU s"])}


def with_contexts(count):
    """Simulation 2 with more contexts of each kind."""
    study = paper.study("sim2")
    contexts = [replace(study.task.contexts[8 * i // count], name=i) for i in range(count)]
    return replace(study, task=Task(contexts))


def with_many_contexts():
    """Simulation 2's contexts three times over, so that the clustering agents are capped."""
    study = paper.study("sim2")
    contexts = [replace(context, name=i) for i, context in enumerate(3 * study.task.contexts)]
    return replace(study, task=Task(contexts))


def with_side(side):
    """Simulation 1 on a larger grid, with the goals still in the corners."""
    study = paper.study("sim1")
    far = (side - 1, side - 1)
    contexts = [
        Context(c.name, far if any(c.goal) else c.goal, c.mapping) for c in study.task.contexts
    ]
    return replace(study, task=Task(contexts, size=(side, side)))


def with_planner(learns, tolerance):
    """The joint agent alone, on the largest grid."""
    agent = Agent("joint", learns=learns, tolerance=tolerance)
    return replace(with_side(50), agents={"joint": agent})


def beside_independent(study, runs):
    """The independent agent's prior as a function, against that agent itself."""
    agent = study.agents["independent"]
    named, own = (
        engine(replace(study, agents={"it": one}), runs)
        for one in (agent, replace(agent, clustering=independent))
    )
    return own | {"named CPU s": named["CPU s"], "ratio": own["CPU s"] / named["CPU s"]}


TABLES = {
    "study (150 runs)": {name: (beside_slow, paper.study(name), 150) for name in STUDIES},
    "own prior (150 runs)": {
        f"{name}, {reading}": (beside_independent, paper.study(name, reading), 150)
        for reading, names in {
            "text": ["sim1", "sim2", "rooms"],
            "published": ["sim1", "sim2"],
        }.items()
        for name in names
    },
    "runs of sim1": {n: (engine, paper.study("sim1"), n) for n in (150, 1500, 15_000)},
    "many (10 runs)": {"24 contexts": (engine, with_many_contexts(), 10)},
    "contexts (10 runs)": {n: (engine, with_contexts(n), 10) for n in (8, 16, 40, 80)},
    "rooms (10 runs)": {n: (engine, paper.study("rooms", rooms=n), 10) for n in (6, 27, 90, 270)},
    "grid side (10 runs)": {n: (engine, with_side(n), 10) for n in (6, 10, 14, 20)},
    "50 x 50 (300 steps)": {
        f"{learns}, {tolerance}": (engine, with_planner(learns, tolerance), 1, 300)
        for learns in ("mapping", "transitions")
        for tolerance in (None, 0.01)
    },
}


def main():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for title, rows in TABLES.items():
            for i, (name, work) in enumerate(rows.items()):
                row = pool.submit(*work).result()
                if i == 0:
                    print(f"\n{title:<20}" + "".join(f"{column:>12}" for column in row))
                cells = (f"{v:>12,.{2 * isinstance(v, float)}f}" for v in row.values())
                print(f"{name:<20}" + "".join(cells), flush=True)


if __name__ == "__main__":
    main()
