"""Agents as people pass them: one or a dict, ours or their own, with settings for each run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ctsl.engine import checks
from ctsl.engine.agents import Agent, Labelled, MetaAgent
from ctsl.engine.loop import Player
from ctsl.engine.own import OwnAgent
from ctsl.engine.priors import name_of
from ctsl.tables.frames import warn
from ctsl.tables.names import identity, matched

SomePlayer = TypeVar("SomePlayer", bound=Player)

SET_INDEX = "index it by run, as with .set_index('run'), or pass a list if its order is right"


def named_agents(agents: Any) -> dict[str, Player]:
    """``agents`` as a dict. One on its own is named after its kind, or its class."""
    if not isinstance(agents, Mapping):
        one = player("agents, unless it is a dict of them by name,", agents)
        return {kind_of(agents): one}
    if not agents:
        raise checks.refusal("agents", "one agent, or a dict of them that is not empty", agents)
    return {
        checks.text("each name in agents", name): player(f"agents[{name!r}]", agent, name)
        for name, agent in agents.items()
    }


def player(argument: str, agent: Any, name: str = "") -> Player:
    """One of our agents as it is, or a reader's class ready for the loop."""
    if name and isinstance(agent, Agent) and callable(agent.clustering):
        prior = partial(agent.clustering)
        vars(prior)["__name__"] = name  # for its errors
        return replace(agent, clustering=prior)
    if isinstance(agent, Agent | MetaAgent | OwnAgent):
        return agent
    if not callable(agent):
        accepted = "an Agent, a MetaAgent or a class with policy and learn (the class itself)"
        raise checks.refusal(argument, accepted, agent, TypeError)
    return OwnAgent(agent, name or kind_of(agent))


def kind_of(agent: Any) -> str:
    if isinstance(agent, Agent):
        return name_of(agent.clustering) if callable(agent.clustering) else agent.clustering
    if isinstance(agent, MetaAgent):
        return "meta" if agent.rule == "bayes" else f"{agent.rule}_meta"
    return agent.name if isinstance(agent, OwnAgent) else name_of(agent)


def lined_up(agent: SomePlayer, runs: Sequence[Any]) -> SomePlayer:
    """The agent, with each setting that varies by run in the order of the runs of these names."""
    varied: dict[str, Any] = {
        name: by_name(name, values, runs)
        for name in agent.PER_RUN
        if isinstance(values := getattr(agent, name), Labelled)
    }
    return replace(agent, **varied)


def by_name(setting: str, values: Labelled, runs: Sequence[Any]) -> tuple[float, ...]:
    """Each run's value in a dict or a Series. A Series that names no run is taken in order."""
    places = matched(runs, values.labels)
    row_numbers = [*range(len(values))]
    may_be_rows = not values.is_dict and set(values.labels) == set(row_numbers)
    untouched = may_be_rows and values.labels == row_numbers  # as pandas numbers a new table
    if min(places) >= 0:
        if len(set(map(identity, values.labels))) < len(values):
            raise ValueError(f"{setting} must have one value for each run, but names a run twice")
        if untouched and places != sorted(places):
            warn(f"{setting} is matched to the runs by its index, 0, 1, ...; if not, pass a list")
        return tuple(values[place] for place in places)
    names_some = max(places) >= 0
    if values.is_dict or (names_some and not untouched):
        missing = runs[places.index(-1)]
        advice = "" if values.is_dict else f"; {SET_INDEX}"
        raise ValueError(f"{setting} has no value for run {missing!r}{advice}")
    if names_some or (may_be_rows and not untouched):
        warn(f"the index of {setting} is not the runs' names, so it is taken in order; {SET_INDEX}")
    return tuple(values)
