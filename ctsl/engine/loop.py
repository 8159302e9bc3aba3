"""The one loop that every study runs. A simulation and a replay differ only in their world."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any, Protocol, TypeAlias

from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.arrays import Floats, true
from ctsl.engine.events import Situation, Step
from ctsl.engine.grid import Grid
from ctsl.engine.learner import Decision, Learner
from ctsl.engine.meta import MetaDecision, MetaLearner
from ctsl.engine.own import OwnAgent, OwnDecision, OwnLearner
from ctsl.engine.task import Task

AnyAgent: TypeAlias = Agent | MetaAgent
AgentLike: TypeAlias = AnyAgent | Callable[..., Any]  #: an agent as the public functions take it
Player: TypeAlias = AnyAgent | OwnAgent  #: and as the loop does
AnyLearner: TypeAlias = Learner | MetaLearner | OwnLearner
AnyDecision: TypeAlias = Decision | MetaDecision | OwnDecision
Watcher: TypeAlias = Callable[[Situation, AnyDecision, Step], None]

TICKS_PER_START = 5


class AnyWorld(Protocol):
    """Where a batch of runs takes place."""

    def situation(self) -> Situation:
        """What the runs that are still going see next."""

    def respond(self, now: Situation, p_keys: Floats) -> Step:
        """Press a key in each run of ``now``, and move on."""


def new_learner(
    task: Task, cast: Sequence[tuple[Any, Sequence[Any]]], grids: Sequence[Grid] = ()
) -> AnyLearner:
    """Agents of one kind before their first step, each with the names of its runs.

    ``grids`` has each run's grid, if that is not the task's.
    """
    agent, names = cast[0]
    counted = [(each, len(runs)) for each, runs in cast]
    if isinstance(agent, OwnAgent):
        return OwnLearner(task, agent, names)
    grids = grids or [task.grid] * sum(runs for _, runs in counted)
    return (MetaLearner if isinstance(agent, MetaAgent) else Learner)(task, counted, grids)


def play(world: AnyWorld, learner: AnyLearner, watch: Watcher | None = None) -> Iterator[Step]:
    """Advance all runs a step at a time. ``watch`` sees each step before the agent learns.

    Beginning a trial costs little more for many runs than for one. So a run that has ended a
    trial waits a moment for company, which changes nothing but the speed.
    """
    ticks = cycle(range(TICKS_PER_START))
    while (now := world.situation()).runs.size:
        starting = true(now.starting)
        if (next(ticks) == 0 and starting.size) or starting.size == now.runs.size:
            learner.begin(now.runs[starting], now.context[starting])
        elif starting.size:
            now = now.select(~now.starting)
        decision = learner.decide(now)
        step = world.respond(now, decision.p_keys)
        if watch is not None:
            watch(now, decision, step)
        learner.learn(step)
        yield step
