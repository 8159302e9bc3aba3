"""Agents, as settings. What they learn in a run lives in ``learner.py`` and ``meta.py``."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from ctsl.engine import checks
from ctsl.engine.models import MOVEMENT, MOVEMENT_MODELS, REWARDS
from ctsl.engine.priors import Prior, asks_for, default_alpha, name_of

PerRun: TypeAlias = float | Sequence[float] | Mapping[Any, float]

MAX_PARTITIONS = 1_000_000


class Unset(float):
    """A setting's default, as distinct from the same number chosen on purpose."""


USUAL_ALPHA = Unset(1.0)


class Belief(NamedTuple):
    """One of an agent's posteriors over partitions."""

    name: str
    about: tuple[int, ...]  #: the count models whose likelihoods it weighs
    merges: bool = True  #: whether contexts may share a cluster


#: The paper's three agents. They differ in nothing else.
BELIEFS = {
    "flat": [Belief("flat", about=(REWARDS, MOVEMENT), merges=False)],
    "independent": [Belief("reward", about=(REWARDS,)), Belief("mapping", about=(MOVEMENT,))],
    "joint": [Belief("joint", about=(REWARDS, MOVEMENT))],
}
#: An agent whose prior is a function has one belief, over pairs of partitions.
PAIRS = Belief("pairs", about=(REWARDS, MOVEMENT))


class Labelled(tuple[float, ...]):
    """The values of a dict or a Series, with the labels that say whose they are."""

    labels: list[Any]
    is_dict: bool


def per_run(name: str, value: Any, low: float, high: float, ends: str = "[]") -> PerRun:
    """One checked number for all runs, or a tuple with one for each."""
    if isinstance(value, str) or not np.iterable(value):
        return checks.number(name, value, low, high, ends=ends)
    given = [*value.values()] if isinstance(value, Mapping) else value
    listed = checks.items(name, given, "a number, or a list, dict or Series with one per run")
    numbers = tuple(checks.number(name, v, low, high, ends=ends) for v in listed)
    if not hasattr(value, "keys"):
        return value if isinstance(value, Labelled) else numbers
    labelled = Labelled(numbers)
    labelled.labels, labelled.is_dict = [*value.keys()], isinstance(value, Mapping)
    return labelled


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings:
    """The keyword arguments that :class:`Agent` and :class:`MetaAgent` share.

    The defaults follow the paper's text, except for ``key_rule``. ``alpha``, ``beta`` and
    ``epsilon`` may each have one value per run. A dict or a Series is matched to the runs by name.
    A list, or a Series whose index names no run, is taken in order. Make a variant with
    ``dataclasses.replace(agent, alpha=2.0)``.

    Args:
        alpha: The readiness to start a new cluster (Eq 5). Above 0.
        gamma: The discount per step (Eq 2). From 0 to 0.9999.
        beta: How surely the best move is chosen (Eq 10). At 0 all moves are equally likely.
        epsilon: The chance of pressing a key at random. It is also the lapse rate in a fit.
        softmax_passes: How many times Eq 10 is applied. The authors' program applies it twice.
        key_rule: Which estimate turns moves into keys in Eq 11. The authors' "program" uses
            Pr(key | move). The "printed" text uses Pr(move | key), which we then rescale to sum
            to 1 over the keys. Learning transitions needs no Eq 11, and ignores this.
        tolerance: None plans exactly. With a number, planning sweeps the grid in place, from
            zero, until no value changes by that much; this gets slow as gamma nears 1.
        learns: "mapping" learns which move each key makes. "transitions" learns where each key
            leads from each cell.
        inference: Act on the "best" partition, on a "sample" drawn at each step, or on
            estimates that "average" over the posterior.
        separate_draws: Whether a joint agent that samples draws one partition for rewards and
            another for movement.
        likelihood: The paper's "plug-in" likelihood, or a proper "marginal" one.
        reward_pseudocount: The weight of the prior in the reward estimates.
        movement_pseudocount: The same for mappings or transitions.
        prune_ratio: Drop partitions this many times less probable than the best. None keeps all.
        prune_every_trial: Prune at each trial's start, and not only on meeting a new context.
        max_partitions: The most that a belief holds. Past it, only the most probable partitions
            are extended to a new context, and the results mark the run as ``capped``.
        one_goal: Whether it stops searching: once the cluster in use has been paid in some cell,
            the cells that it has not tried are worth 0 in the plan. The paper's agents search on.
            Likelihoods are the same either way, and so are tasks with labelled goals.
        trusts_slips: In a task with ``slip``, whether the program's Eq 11 counts every move that
            a key has made, and not only its commonest. If so, one slip can make a wrong key stand
            for a move, and many runs never finish. Likelihoods count every move either way.
    """

    PER_RUN: ClassVar[tuple[str, ...]] = ("alpha", "beta", "epsilon")

    alpha: PerRun = USUAL_ALPHA
    gamma: float = 0.75
    beta: PerRun = 5.0
    epsilon: PerRun = 0.0
    softmax_passes: int = 1
    key_rule: Literal["program", "printed"] = "program"
    tolerance: float | None = None
    learns: str = "mapping"
    inference: Literal["best", "sample", "average"] = "best"
    separate_draws: bool = False
    likelihood: Literal["plug-in", "marginal"] = "plug-in"
    reward_pseudocount: float = 0.01
    movement_pseudocount: float = 0.01
    prune_ratio: float | None = 10.0
    prune_every_trial: bool = False
    max_partitions: int = 10_000
    one_goal: bool = False
    trusts_slips: bool = False

    def __post_init__(self) -> None:
        checks.choice("learns", self.learns, MOVEMENT_MODELS)
        checks.choice("key_rule", self.key_rule, ("program", "printed"))
        checks.choice("inference", self.inference, ("best", "sample", "average"))
        checks.choice("likelihood", self.likelihood, ("plug-in", "marginal"))
        checks.flag("one_goal", self.one_goal)
        checks.flag("trusts_slips", self.trusts_slips)
        checks.flag("separate_draws", self.separate_draws)
        checks.flag("prune_every_trial", self.prune_every_trial)
        checks.number("reward_pseudocount", self.reward_pseudocount, 1e-12, 1e6)
        checks.number("movement_pseudocount", self.movement_pseudocount, 1e-12, 1e6)
        if self.tolerance is not None:
            checks.number("tolerance (or None, to plan exactly)", self.tolerance, 1e-12)
        if self.prune_ratio is not None:
            checks.number("prune_ratio (or None, to keep all)", self.prune_ratio, 1, ends="(]")
        checks.settle(
            self,
            alpha=per_run("alpha", self.alpha, 0, np.inf, "(]"),
            gamma=checks.number("gamma", self.gamma, 0, 0.9999),
            beta=per_run("beta", self.beta, 0, 1e12),
            epsilon=per_run("epsilon", self.epsilon, 0, 1),
            softmax_passes=checks.whole("softmax_passes", self.softmax_passes, 1, 10),
            max_partitions=checks.whole("max_partitions", self.max_partitions, 1, MAX_PARTITIONS),
        )

    def __repr__(self) -> str:
        """The call that makes this agent, without the settings left at their defaults."""
        shown = []
        for field in sorted(fields(self), key=lambda field: bool(field.kw_only)):
            value = getattr(self, field.name)
            text = f"<{len(value)} values>" if isinstance(value, tuple) else repr(value)
            if not field.kw_only:
                shown.append(name_of(value) if callable(value) else text)
            elif value != field.default:
                shown.append(f"{field.name}={text}")
        return f"{type(self).__name__}({', '.join(shown)})"

    def for_runs(self, which: Sequence[int], runs: int) -> Self:
        """The same agent for the runs at some places, ``which``, out of ``runs`` in all."""
        varied: dict[str, Any] = {}
        for name in self.PER_RUN:
            if isinstance(values := getattr(self, name), tuple):
                if len(values) != runs:
                    raise ValueError(
                        f"{name} must have {runs} values, one per run, not {len(values)}"
                    )
                varied[name] = [values[place] for place in which]
        return replace(self, **varied)


@dataclass(frozen=True, repr=False)
class Agent(Settings):
    """An agent with one way of clustering contexts. It also takes all of :class:`Settings`.

    Args:
        clustering: "joint" has one belief about rewards and movement together (Eq 8).
            "independent" has one for each (Eqs 6, 7). "flat" keeps every context apart. A
            function is :ref:`a prior of your own <own-prior>`.
    """

    clustering: Literal["flat", "independent", "joint"] | Prior

    def __post_init__(self) -> None:
        if isinstance(self.alpha, Unset):
            self._take_the_priors_alpha()
        super().__post_init__()
        if not callable(self.clustering):
            checks.choice("clustering", self.clustering, BELIEFS)
        elif not self.takes_alpha and np.any(np.array(self.alpha) != 1):
            raise ValueError(
                f"alpha cannot be set, because the prior {name_of(self.clustering)} does not ask "
                "for it; give the function a parameter alpha, and do not fix it with partial"
            )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"has_priors_alpha": True}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle without the mark says alpha=1 even where the prior's own default was used."""
        vars(self).update(state)
        if not vars(self).pop("has_priors_alpha", False):
            self._take_the_priors_alpha()

    def _take_the_priors_alpha(self) -> None:
        if callable(self.clustering) and (alpha := default_alpha(self.clustering)):
            checks.settle(self, alpha=alpha)

    @property
    def takes_alpha(self) -> bool:
        return not callable(self.clustering) or "alpha" in asks_for(self.clustering)

    @property
    def beliefs(self) -> list[Belief]:
        return [PAIRS] if callable(self.clustering) else BELIEFS[self.clustering]


@dataclass(frozen=True, repr=False)
class MetaAgent(Settings):
    """A joint and an independent agent that both learn while one, the actor, chooses.

    It also takes all of :class:`Settings`, which the two share.

    Args:
        rule: How the two are weighed: "bayes" by their evidence (Eq 19), or "rl" by their
            prediction errors (Eqs 20, 21). "squared" is Eq 20 with minus the squared error.
        prior: Pr(joint) at the start: a number, or one per run.
        redraw: Whether the actor is drawn at each "step", each "trial" or once in a "run".
        update: Whether Eq 20 updates "both" agents or only the "actor".
        rate: The learning rate in Eq 20.
        meta_beta: The inverse temperature in Eq 21.
        unvisited: The reward that either agent forecasts for a cell that its cluster has not
            visited. The authors' program has 0. Labelled goals have no use for it.
    """

    PER_RUN: ClassVar[tuple[str, ...]] = (*Settings.PER_RUN, "prior")

    rule: Literal["bayes", "rl", "squared"] = "bayes"
    _: KW_ONLY
    prior: PerRun = 0.5
    redraw: Literal["step", "trial", "run"] = "trial"
    update: Literal["both", "actor"] = "both"
    rate: float = 0.2
    meta_beta: float = 5.0
    unvisited: float = 0.0

    def __post_init__(self) -> None:
        checks.choice("rule", self.rule, ("bayes", "rl", "squared"))
        checks.choice("redraw", self.redraw, ("step", "trial", "run"))
        checks.choice("update", self.update, ("both", "actor"))
        checks.number("rate", self.rate, 0, 1)
        checks.number("unvisited", self.unvisited, 0, 1)
        checks.number("meta_beta", self.meta_beta, 0, 1e12)
        checks.settle(self, prior=per_run("prior", self.prior, 0, 1))
        super().__post_init__()

    def part(self, clustering: Literal["independent", "joint"]) -> Agent:
        """One of its two agents."""
        return Agent(clustering, **{f.name: getattr(self, f.name) for f in fields(Settings)})
