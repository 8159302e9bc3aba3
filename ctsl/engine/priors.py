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
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Floats, Ints, true
from ctsl.engine.clusters import BeliefIds, Clusters, ContextIds
from ctsl.engine.lists import grouped, take
from ctsl.engine.partitions import Partitions
from ctsl.engine.schedule import Name

Prior: TypeAlias = Callable[..., Any]
Numbers: TypeAlias = tuple[int, ...]  #: each context's cluster, numbered in order of first use
Keywords: TypeAlias = tuple[tuple[str, Any], ...]
Question: TypeAlias = tuple[Numbers, Numbers, Name, Keywords]  #: the arguments of a prior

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


class Seating(NamedTuple):
    """The places where a newcomer may sit, with a row for each child."""

    parent: Ints
    goal: Ints  #: the number of its cluster by goal
    mapping: Ints  #: and by mapping
    chance: Floats


class Pairs(Partitions):
    """Each belief's pairs of partitions, under a ``prior``. The contexts have these ``names``."""

    sides = 2

    def __init__(
        self,
        clusters: Clusters,
        alpha: Floats,
        ratio: float | None,
        cap: int,
        prior: Prior,
        names: Sequence[Name],
    ) -> None:
        super().__init__(clusters, alpha, np.ones(len(alpha), dtype=bool), ratio, cap)
        self.prior = prior
        self.names = names
        self.asked = asks_for(prior)
        self.arrived: list[list[int]] = [[] for _ in alpha]
        self.ask = lru_cache(ANSWERS_REMEMBERED)(self._ask)

    def grow(self, beliefs: BeliefIds, newcomer: ContextIds) -> None:
        """Replace each pair by its children, in order of the newcomer's mapping, then its goal."""
        rows, owner = self.survivors(beliefs)
        questions: list[Question] = []
        seats = np.split(self.items.seats[rows], np.bincount(owner).cumsum()[:-1])
        for belief, context, its_seats in zip(beliefs, newcomer, seats, strict=True):
            questions += self._questions(belief, context, its_seats)
            self.arrived[belief].append(context)
        seating = self._seating(questions)
        allowed = self._make_room(beliefs, rows, owner, np.bincount(seating.parent))
        parent, goal, mapping, chance = take(seating, true(allowed[seating.parent]))

        owner = owner[parent]
        children = take(self.items, rows[parent])
        self._seat(children, newcomer[owner], goal)
        self._seat(children, newcomer[owner], self.contexts + mapping, side=1)
        children.rest[:] += np.log(chance)
        self.write(beliefs, children, owner)

    def _questions(self, belief: int, context: int, seats: Ints) -> list[Question]:
        """What to ask the prior about each of a belief's pairs, which have these ``seats``."""
        arrived = self.arrived[belief]
        known = {"met": tuple(self.names[i] for i in arrived), "alpha": float(self.alpha[belief])}
        more = tuple((name, known[name]) for name in self.asked)
        by_goal, by_mapping = np.hsplit(seats, self.sides)
        goals = map(tuple, by_goal[:, arrived].tolist())
        mappings = map(tuple, (by_mapping[:, arrived] - self.contexts).tolist())
        return [(*pair, self.names[context], more) for pair in zip(goals, mappings, strict=True)]

    def _seating(self, questions: list[Question]) -> Seating:
        """Ask the prior about each parent, and list the seats to which it gives any chance."""
        answers = [self.ask(*question) for question in questions]
        tables = grouped(np.array([answer.size for answer in answers]))
        weights = np.concatenate([answer.ravel("F") for answer in answers])
        sums = tables.total(abs(weights))
        for bad in true(~((tables.smallest(weights) >= 0) & (sums > 0) & (sums < np.inf))):
            about = self._about(*questions[bad][:3])
            raise checks.refusal(
                about, "finite, none below 0 and some above", answers[bad].tolist()
            )
        chances = weights / tables.each(sums)
        allowed = true(chances > 0)
        parent = tables.owner[allowed]
        goals = np.array([len(answer) for answer in answers])
        mapping, goal = np.divmod(allowed - tables.starts[parent], goals[parent])
        return Seating(parent, goal, mapping, chances[allowed])

    def _ask(self, goals: Numbers, mappings: Numbers, context: Name, more: Keywords) -> Floats:
        try:
            answer = self.prior(goals, mappings, context, **dict(more))
        except Exception as error:
            error.add_note(f"This happened in {self._about(goals, mappings, context)}.")
            raise
        weights = checks.numbers(answer)
        shape = (len({*goals}) + 1, len({*mappings}) + 1)
        if weights.shape != shape:
            accepted = f"numbers of shape {shape}, with a last row and column for new clusters"
            found = weights.shape or answer
            raise checks.refusal(self._about(goals, mappings, context), accepted, found)
        return weights

    def _about(self, goals: Numbers, mappings: Numbers, context: Name) -> str:
        where = f"agent {name_of(self.prior)!r}, context {context!r}"
        return f"{where}: the prior's weights for {goals=} and {mappings=}"
