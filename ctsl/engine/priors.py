"""A prior of one's own: a function that says where a new context may sit.

It may tie a context's goal to its mapping in any way, so the two cannot be kept in separate
beliefs. A hypothesis is a *pair* of partitions, one by goal and one by mapping, written end to end
as one list of clusters. The first kind count only rewards and the second only movement, so a pair
is scored, pruned and capped just as a single partition is. Only its growth differs.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, true
from ctsl.engine.clusters import Clusters, ContextIds
from ctsl.engine.lists import take
from ctsl.engine.partitions import BeliefIds, Partition, Partitions
from ctsl.engine.schedule import Name

Prior: TypeAlias = Callable[..., Any]
Numbers: TypeAlias = tuple[int, ...]  #: each context's cluster, numbered in order of first use

ANSWERS_REMEMBERED = 100_000


def asks_for(prior: Prior) -> list[str]:
    """Which of ``met`` and ``alpha`` a prior is given: those that it lists and leaves open."""
    signature = inspect.signature(prior)
    later = [*signature.parameters.values()][3:]
    names = [p.name for p in later if is_ours(p) and p.name not in fixed_in(prior)]
    try:
        signature.bind((), (), "context", **dict.fromkeys(names))
    except TypeError:
        accepted = "(goals, mappings, context), and after them met or alpha if you like"
        raise TypeError(f"a prior must take {accepted}, but this one takes {signature}") from None
    return names


def is_ours(parameter: inspect.Parameter) -> bool:
    """Whether it is ``met`` or ``alpha``. An alpha whose default no agent could have is not."""
    default = parameter.default
    if parameter.name == "alpha" and default is not parameter.empty:
        return isinstance(default, Real) and 0 < float(default) < np.inf
    return parameter.name in ("met", "alpha")


def fixed_in(function: Any) -> set[str]:
    """The keywords that ``functools.partial`` has fixed."""
    if not isinstance(function, partial):
        return set()
    return {*function.keywords, *fixed_in(function.func)}


def default_alpha(prior: Prior) -> float | None:
    """The default of a prior's ``alpha``, if it is given one and has a default."""
    if "alpha" not in asks_for(prior):
        return None
    parameter = inspect.signature(prior).parameters["alpha"]
    return None if parameter.default is parameter.empty else float(parameter.default)


def name_of(function: Any) -> str:
    """What to call a reader's function or class. A ``partial`` has its name in its ``func``."""
    named = function if hasattr(function, "__name__") else getattr(function, "func", None)
    return getattr(named, "__name__", "own")


class Pairs(Partitions):
    """Each belief's pairs of partitions, under a ``prior``. The contexts have these ``names``."""

    sides = 2

    def __init__(
        self, clusters: Clusters, alpha: Floats, most: int, prior: Prior, names: Sequence[Name]
    ) -> None:
        super().__init__(clusters, alpha, np.ones(len(alpha), dtype=bool), most)
        self.prior, self.names, self.asked = prior, names, asks_for(prior)
        self.arrived: list[list[int]] = [[] for _ in alpha]
        self.ask = lru_cache(ANSWERS_REMEMBERED)(self._ask)

    def grow(self, beliefs: BeliefIds, newcomer: ContextIds) -> None:
        """Replace each pair by its children, in order of the newcomer's mapping, then its goal."""
        for belief, context in zip(beliefs[:, None], newcomer[:, None], strict=True):
            parents, groups = self.read(belief)
            chances = self._chances(belief.item(), parents, context.item())
            children = np.count_nonzero(chances, axis=(1, 2))
            chances[self._past_the_cap(belief, parents, groups.owner, children)] = 0

            parent, mapping, goal = chances.swapaxes(1, 2).nonzero()
            grown, owner = take(parents, parent), groups.owner[parent]
            self._seat(grown, context[owner], goal)
            self._seat(grown, context[owner], len(self.names) + mapping, side=1)
            grown.log_prior[:] += np.log(chances[parent, goal, mapping])
            self.write(belief, grown, owner)
            self.arrived[belief.item()].append(context.item())

    def _chances(self, belief: int, parents: Partition, context: int) -> Floats:
        """The prior's chance of each seat, shape (parents, goal clusters, mapping clusters)."""
        arrived, name = self.arrived[belief], self.names[context]
        known = {"met": tuple(self.names[i] for i in arrived), "alpha": float(self.alpha[belief])}
        more = {each: known[each] for each in self.asked}
        numbers = (parents.seats[:, arrived] - [0, len(self.names)]).swapaxes(1, 2)
        weights = np.zeros((len(numbers), *numbers.max(axis=(0, 2), initial=-1) + 2))
        for table, (goals, mappings) in zip(weights, numbers.tolist(), strict=True):
            answer = self.ask(tuple(goals), tuple(mappings), name, **more)
            table[: len(answer), : answer.shape[1]] = answer
        sums = abs(weights).sum(axis=(1, 2))
        for bad in true(~((weights.min(axis=(1, 2)) >= 0) & (sums > 0) & (sums < np.inf))):
            goals, mappings = map(tuple, numbers[bad].tolist())
            found, accepted = (
                self.ask(goals, mappings, name, **more),
                "finite, none below 0 and some above",
            )
            raise checks.refusal(self._about(goals, mappings, name), accepted, found.tolist())
        return np.asarray(weights / sums[:, None, None])

    def _ask(self, goals: Numbers, mappings: Numbers, context: Name, **more: Any) -> Floats:
        try:
            answer = self.prior(goals, mappings, context, **more)
        except Exception as error:
            error.add_note(f"This happened in {self._about(goals, mappings, context)}.")
            raise
        weights, shape = checks.numbers(answer), (len({*goals}) + 1, len({*mappings}) + 1)
        if weights.shape != shape:
            accepted = f"numbers of shape {shape}, with a last row and column for new clusters"
            found = weights.shape or answer
            raise checks.refusal(self._about(goals, mappings, context), accepted, found)
        return weights

    def _about(self, goals: Numbers, mappings: Numbers, context: Name) -> str:
        where = f"agent {name_of(self.prior)!r}, context {context!r}"
        return f"{where}: the prior's weights for {goals=} and {mappings=}"
