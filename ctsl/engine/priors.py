"""A prior of one's own: a function that says where a new context may sit.

It may tie a context's goal to its mapping in any way, so the two cannot be kept in separate
beliefs. A hypothesis is a *pair* of partitions, one by goal and one by mapping, written end to end
as one list of clusters. The first kind count only rewards and the second only movement, so a pair
is scored, pruned and capped just as a single partition is. Only its growth differs.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.clusters import Clusters, ContextIds
from ctsl.engine.lists import take
from ctsl.engine.partitions import BeliefIds, Partitions
from ctsl.engine.schedule import Name

Prior: TypeAlias = Callable[..., Any]
Numbers: TypeAlias = tuple[int, ...]  #: each context's cluster, numbered in order of first use

ANSWERS_REMEMBERED = 100_000


def asks_for(prior: Prior) -> list[str]:
    """Which of ``met`` and ``alpha`` a prior is given: those that it cannot do without."""
    signature = inspect.signature(prior)
    later = [*signature.parameters.values()][3:]
    names = [p.name for p in later if p.name in ("met", "alpha") and p.default is p.empty]
    try:
        signature.bind((), (), "context", **dict.fromkeys(names))
    except TypeError:
        accepted = "(goals, mappings, context), and after them met or alpha if you like"
        raise TypeError(f"a prior must take {accepted}, but this one takes {signature}") from None
    return names


def name_of(function: Any) -> str:
    """What to call a reader's function or class. A ``partial`` has its name in its ``func``."""
    named = function if hasattr(function, "__name__") else getattr(function, "func", None)
    return getattr(named, "__name__", "own")


class Seats(NamedTuple):
    """The seats that a prior allows a newcomer, in order of their mappings, then their goals."""

    goal: Ints
    mapping: Ints
    log_chance: Floats


class Pairs(Partitions):
    """Each belief's pairs of partitions, under a ``prior``. The contexts have these ``names``."""

    sides = 2

    def __init__(
        self, clusters: Clusters, alpha: Floats, most: int, prior: Prior, names: Sequence[Name]
    ) -> None:
        super().__init__(clusters, alpha, np.ones(len(alpha), dtype=bool), most)
        self.prior, self.names, self.asked = prior, names, asks_for(prior)
        self.arrived: list[list[int]] = [[] for _ in alpha]
        self.seats = lru_cache(ANSWERS_REMEMBERED)(self._ask)

    def grow(self, beliefs: BeliefIds, newcomer: ContextIds) -> None:
        """Replace each pair by its children, one for each seat that the prior allows."""
        parents, groups = self.read(beliefs)
        offers: list[Seats] = []
        each = np.split(parents.clusters, groups.starts[1:])
        for belief, pairs, context in zip(beliefs, each, newcomer, strict=True):
            offers += self._offers(belief, pairs, context)
            self.arrived[belief].append(context)
        count = np.array([len(seats.goal) for seats in offers])
        extended = true(~self._past_the_cap(beliefs, parents, groups.owner, count))
        seats = Seats(*map(np.concatenate, zip(*(offers[i] for i in extended), strict=True)))

        parent = extended.repeat(count[extended])
        children, owner = take(parents, parent), groups.owner[parent]
        for seat in (seats.goal, len(self.names) + seats.mapping):
            changed = np.arange(len(seat)), seat
            hosts = children.clusters[changed]
            children.clusters[changed] = self.clusters.joined(hosts, newcomer[owner])
        children.log_prior[:] += seats.log_chance
        self.write(beliefs, children, owner)

    def _offers(self, belief: int, pairs: Ints, context: int) -> list[Seats]:
        """Put each of one belief's pairs to the prior, in the prior's own terms."""
        arrived = self.arrived[belief]
        used = pairs.reshape(len(pairs), self.sides, -1)[..., : len(arrived) + 1]
        numbers = self.clusters.items.members[used][..., arrived].argmax(axis=2).tolist()
        known = {"met": tuple(self.names[i] for i in arrived), "alpha": float(self.alpha[belief])}
        more = {name: known[name] for name in self.asked}
        return [self.seats(tuple(g), tuple(m), self.names[context], **more) for g, m in numbers]

    def _ask(self, goals: Numbers, mappings: Numbers, context: Name, **more: Any) -> Seats:
        where = f"agent {name_of(self.prior)!r}, context {context!r}"
        try:
            answer = self.prior(goals, mappings, context, **more)
        except Exception as error:
            error.add_note(f"This happened in {where}, with {goals=} and {mappings=}.")
            raise
        shape = len({*goals}) + 1, len({*mappings}) + 1
        weights = checks.numbers(answer)
        if weights.shape != shape:
            accepted = f"numbers of shape {shape}, with a last row and column for new clusters"
            answer = weights.shape if weights.ndim else answer
        elif not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            accepted, answer = "finite, none below 0 and some above", weights.tolist()
        else:
            mapping, goal = weights.T.nonzero()
            return Seats(goal, mapping, np.log(weights[goal, mapping]) - np.log(weights.sum()))
        name = f"{where}: the prior's weights for {goals=} and {mappings=}"
        raise checks.refusal(name, accepted, answer)
