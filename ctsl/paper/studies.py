"""The paper's grid-world studies, under each reading of the paper.

A *reading* is only a set of values for ordinary agent settings:

- ``published``: what the authors' program did in 2018. It gives the printed numbers.
- ``corrected``: their program since its corrigendum of May 2020. Only the meta-agents differ.
- ``text``: the values that the paper states, in place of the program's. Eq 10 is applied once,
  the flat agent has the others' gamma and beta, the pruning ratio is 10, planning is exact, and
  a meta-agent draws its actor on each trial and updates both its agents.

``text`` is not the paper to the letter. It follows the program wherever the paper is silent, and
also in Eq 11, where the program uses Pr(key | move) and the paper Pr(move | key). For that too,
give the agents ``key_rule="printed"``. The rooms and S1 Fig are the same in every reading.
"""

from dataclasses import dataclass
from typing import Any

from ctsl.engine import checks
from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.grid import MAX_SIDE
from ctsl.engine.loop import AnyAgent
from ctsl.engine.task import MAX_CONTEXTS, Context, Task

READINGS = ("published", "corrected", "text")
STUDIES = ("sim1", "sim2", "rooms", "sim1_meta", "sim2_meta", "sim1_full", "sim2_full")

M0, M1, M2, M3, M4 = "LUDR....", "....ULRD", "LU....RD", "..DRUL..", "ULDR...."
PAIRS = {
    "sim1": [((0, 0), M0), ((5, 5), M0), ((0, 0), M1), ((5, 5), M1)],
    "sim2": [p for p in [((0, 0), M0), ((0, 5), M1), ((5, 0), M2), ((5, 5), M3)] for _ in range(2)],
}

# Each of these lists only what differs from the agents' defaults, which are those of ``text``.
PROGRAM: dict[str, Any] = {"softmax_passes": 2, "tolerance": 0.01, "prune_ratio": 1000}
PROGRAM_FLAT: dict[str, Any] = {"gamma": 0.8, "beta": 100}
ARBITRATION: dict[str, dict[str, Any]] = {
    "published": {"redraw": "run"},
    "corrected": {"redraw": "step", "update": "actor"},
    "text": {},
}
ROOMS: dict[str, Any] = {
    "gamma": 0.8,
    "tolerance": 0.001,
    "reward_pseudocount": 0.001,
    "movement_pseudocount": 0.001,
    "prune_every_trial": True,
}
FULL: dict[str, Any] = {
    "learns": "transitions",
    "inference": "sample",
    "separate_draws": True,
    "gamma": 0.8,
    "beta": 100,
    "epsilon": 0.01,
    "tolerance": 0.01,
    "prune_ratio": 1000,
}
FULL_FLAT: dict[str, Any] = {"epsilon": 0.05}


@dataclass(frozen=True)
class Study:
    """A ``task``, and a dict of the ``agents`` that the paper runs on it."""

    task: Task
    agents: dict[str, AnyAgent]


def study(
    name: str, reading: str = "published", *, rooms: int | None = None, size: int | None = None
) -> Study:
    """One of the paper's studies, ready for :func:`~ctsl.simulate`.

    Args:
        name: "sim1" or "sim2" (Figs 2, 3), "rooms" (Fig 4), "sim1_meta" or "sim2_meta" (Fig 6),
            or "sim1_full" or "sim2_full" (S1 Fig).
        reading: "published" for the authors' program of 2018, "corrected" for it after their
            corrigendum, or "text" for the values that the paper states. All three use the
            program's Eq 11; the printed one is the agents' setting ``key_rule="printed"``.
        rooms: For "rooms", how many there are: a multiple of 3. The default is 6.
        size: For "rooms", the side of each room. The default is 6.
    """
    simulation, _, variant = checks.choice("name", name, STUDIES).partition("_")
    checks.choice("reading", reading, READINGS)
    if name == "rooms":
        task = rooms_task(6 if rooms is None else rooms, 6 if size is None else size)
        return Study(task, three_agents(ROOMS, {}))
    if rooms is not None or size is not None:
        raise ValueError(f"rooms and size are accepted only for the study 'rooms', not {name!r}")
    task = Task([Context(i, goal, mapping) for i, (goal, mapping) in enumerate(PAIRS[simulation])])
    if variant == "full":
        return Study(task, three_agents(FULL, FULL_FLAT))
    shared, flat = ({}, {}) if reading == "text" else (PROGRAM, PROGRAM_FLAT)
    agents = three_agents(shared, flat)
    if variant == "meta":
        del agents["flat"]
        agents["meta"] = MetaAgent("bayes", **shared, **ARBITRATION[reading])
        agents["rl_meta"] = MetaAgent("rl", **shared, **ARBITRATION[reading])
    return Study(task, agents)


def three_agents(shared: dict[str, Any], flat: dict[str, Any]) -> dict[str, AnyAgent]:
    return {
        "flat": Agent("flat", **shared | flat),
        "independent": Agent("independent", **shared),
        "joint": Agent("joint", **shared),
    }


def rooms_task(rooms: int, size: int) -> Task:
    """The diabolical rooms: door A always leads on, and the mapping changes twice on the way."""
    rooms = checks.whole("rooms", rooms, 3, MAX_CONTEXTS)
    if rooms % 3:
        raise checks.refusal("rooms", "a multiple of 3, one share for each mapping", rooms)
    far = checks.whole("size", size, 3, MAX_SIDE) - 1
    return Task(
        [Context(room, "A", (M0, M1, M4)[3 * room // rooms]) for room in range(rooms)],
        size=(size, size),
        starts=[(0, 0)],
        labels=["A", "B", "C"],
        doors=[(far, far), (far, 0), (0, far)],
        schedule="rooms",
    )
