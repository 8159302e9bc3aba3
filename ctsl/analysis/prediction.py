"""The CRP as a predictor of symbols, and its loss in bits (Eqs 12-14).

Suppose that there are K kinds of symbol. After t symbols, n of them equal to s, the CRP gives s the
probability q = (n + α/K) / (t + α). Its loss is -log2 q (Eq 12), which is the loss of a uniform
guess plus an excess that depends on t and on n separately:

    -log2 q = log2 K + log2(1 + t/α) - log2(1 + n K/α)

With a second sequence ``given``, t and n count only the earlier symbols that had the same
companion. That is joint clustering; without it, independent clustering. When chance decides which
earlier symbols count, t and n are binomial, so every expectation here is an exact binomial sum.

Sequences are read as in `ctsl.analysis.information`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctsl.analysis.symbols import Symbols, each
from ctsl.engine import checks

__all__ = ["best_alpha", "bias", "learning_curve", "sequence_loss", "symbol_losses"]

Floats = NDArray[np.float64]
MISREADINGS = ("fresh", "shared")
DECADES = 9  # the best alpha is sought from 1e-9 to 1e9
LONGEST = 5000  # symbols in a binomial sum, whose time grows with their square


def symbol_losses(symbols: Any, *, kinds: int, given: Any = None, alpha: float = 1.0) -> Floats:
    """The loss on each symbol in turn, in bits (Eq 12), when ``kinds`` symbols are possible."""
    alpha, kinds = checks.number("alpha", alpha, 0, ends="()"), _kinds(kinds, symbols)

    def losses(row: Symbols, companions: Symbols) -> Floats:
        t, n = _earlier(companions), _earlier(zip(row, companions, strict=True))
        return np.log2(t + alpha) - np.log2(n + alpha / kinds)

    return each(losses, symbols, given)


def sequence_loss(
    symbols: Any,
    *,
    kinds: int,
    given: Any = None,
    alpha: ArrayLike = 1.0,
    noise: ArrayLike = 0.0,
    misread: str = "fresh",
) -> Any:
    """The mean loss over a sequence, in bits per symbol, when ``kinds`` symbols are possible.

    ``alpha`` is above 0; infinity is the uniform guess, and ``"best"`` the value with least loss.
    ``noise`` is the probability that each symbol of ``given`` is misread, as a "fresh" label of
    its own or as one label "shared" by all the misread. The loss is then the exact expectation.
    A batch of sequences, ``alpha`` and ``noise`` broadcast against each other, as NumPy arrays do.
    """
    excess = _excess(symbols, given, kinds, noise, misread)
    if isinstance(alpha, str):
        checks.choice("alpha, if it is text,", alpha, ["best"])
        return np.log2(kinds) + excess(_fit(excess))
    return np.log2(kinds) + excess(_alphas(alpha))


def best_alpha(symbols: Any, *, kinds: int, given: Any = None) -> Any:
    """The alpha with the least :func:`sequence_loss`.

    It is infinite if no alpha beats a uniform guess, and 0 if a smaller one is always better.
    """
    alpha = _fit(_excess(symbols, given, kinds, 0.0, "fresh"))
    edge = 10 ** (DECADES - 0.5)
    return np.select([alpha > edge, alpha < 1 / edge], [np.inf, 0.0], alpha)[()]


def learning_curve(
    symbols: Any, *, kinds: int, contexts: int, given: Any = None, alpha: float = 1.0
) -> Floats:
    """The expected loss on the 1st, 2nd, ... of ``contexts`` contexts, in bits (Eq 13).

    Each context is drawn at random, with replacement, from the pairs of ``symbols`` and
    ``given``. The curve tends to the entropy, or with ``given`` to the conditional entropy.
    """
    alpha, kinds = checks.number("alpha", alpha, 0, ends="()"), _kinds(kinds, symbols)
    contexts = checks.whole("contexts", contexts, 1, LONGEST)

    def mean_cost(keys: Iterable[Hashable], weight: float) -> Floats:
        sizes, times = np.unique(list(Counter(keys).values()), return_counts=True)
        p = sizes / (sizes @ times)
        return (p * times) @ _binomial_mean(_cost(weight, contexts), p)

    def curve(row: Symbols, companions: Symbols) -> Floats:
        pairs = zip(row, companions, strict=True)
        return np.log2(kinds) + mean_cost(companions, alpha) - mean_cost(pairs, alpha / kinds)

    return each(curve, symbols, given)


def bias(contexts: ArrayLike, *, alpha: ArrayLike = 1.0) -> Any:
    """The bias of Eq 5 after ``contexts`` contexts, summed over the existing clusters (Eq 14).

    A cluster whose true probability is p contributes p times this.
    """
    seen = _numbers("contexts", contexts, "finite and 0 or more", lambda x: (x >= 0) & (x < np.inf))
    alpha = _alphas(alpha)
    _must_broadcast(contexts=seen, alpha=alpha)
    return -1 / (1 + seen / alpha)


def _excess(
    symbols: Any, given: Any, kinds: int, noise: ArrayLike, misread: str
) -> Callable[[Floats], Floats]:
    """The mean loss beyond a uniform guess's, as a function of alpha."""
    kinds = _kinds(kinds, symbols)
    sigma = _numbers("noise", noise, "from 0 to 1", lambda x: (x >= 0) & (x <= 1))
    if given is None and sigma.any():
        raise checks.refusal("noise", "0 unless there is a given sequence to misread", noise)
    counts = _histograms(symbols, given)
    groups = [(counts, 1 - sigma)]
    if checks.choice("misread", misread, MISREADINGS) == "shared":
        groups.append((_histograms(symbols, None), sigma))

    def excess(alpha: Floats) -> Floats:
        _must_broadcast(symbols=counts[0][..., 0], alpha=alpha, noise=sigma)
        total = np.zeros(())
        for (t, n), share in groups:  # a context with a fresh label has t = n = 0, so no excess
            seen, matched = (_cost(a, t.shape[-1]) for a in (alpha, alpha / kinds))
            costs = t * _binomial_mean(seen, share) - n * _binomial_mean(matched, share)
            total = total + share * costs.sum(axis=-1)
        return total

    return excess


def _histograms(symbols: Any, given: Any) -> tuple[Floats, Floats]:
    """The share of a sequence's symbols that have t = 0, 1, ..., and that have n = 0, 1, ..."""

    def shares(keys: Symbols) -> Floats:
        return np.bincount(_earlier(keys), minlength=len(keys)) / len(keys)

    t = each(lambda _, companions: shares(companions), symbols, given)
    n = each(lambda *both: shares(tuple(zip(*both, strict=True))), symbols, given)
    return t, n


def _earlier(keys: Iterable[Hashable]) -> NDArray[np.int64]:
    """How many times each key has come before."""
    seen: dict[Hashable, Iterator[int]] = defaultdict(count)
    return np.array([next(seen[key]) for key in keys])


def _cost(weight: ArrayLike, length: int) -> Floats:
    """log2(1 + count / weight) for the counts 0, 1, ..., along a new last axis."""
    return np.log1p(np.arange(length) / np.expand_dims(weight, -1)) / np.log(2)


def _binomial_mean(values: Floats, p: Floats) -> Floats:
    """For each t, the mean of ``values[..., k]`` when k is Binomial(t, p).

    One more draw adds 1 to k with probability p, so each pass blends neighbouring values.
    """
    values, p = values * np.ones((*p.shape, 1)), p[..., None]
    if (p == 1).all():
        return values
    checks.whole("the length of a sequence with noise", values.shape[-1], 1, LONGEST)
    means = np.empty_like(values)
    for t in range(means.shape[-1]):
        means[..., t] = values[..., 0]
        values = values[..., :-1] + p * np.diff(values)
    return means


def _fit(excess: Callable[[Floats], Floats]) -> Floats:
    """Minimise over log10(alpha) on ever finer grids, all at once. Ties go to the largest."""
    best = np.zeros_like(excess(np.ones(())))
    offsets = np.linspace(1, -1, 21).reshape(-1, *[1] * best.ndim)
    for zoom in range(7):
        grid = np.clip(best + offsets * DECADES / 10**zoom, -DECADES, DECADES)
        best = np.take_along_axis(grid, excess(10**grid).argmin(axis=0, keepdims=True), 0)[0]
    return np.asarray(10**best)


def _kinds(kinds: int, symbols: Any) -> int:
    distinct = each(lambda row, _: len(set(row)), symbols, None)
    return checks.whole("kinds", kinds, int(np.max(distinct)))


def _alphas(alpha: ArrayLike) -> Floats:
    return _numbers("alpha", alpha, "above 0", lambda x: x > 0)


def _must_broadcast(**arrays: Floats) -> None:
    shapes = [array.shape for array in arrays.values()]
    try:
        np.broadcast_shapes(*shapes)
    except ValueError:
        name = "the shapes of " + ", ".join(arrays)
        raise checks.refusal(name, "able to broadcast together", shapes) from None


def _numbers(name: str, value: Any, accepted: str, valid: Callable[[Floats], Any]) -> Floats:
    accepted = f"a number or an array of numbers, {accepted}"
    try:
        x = np.asarray(value)
    except ValueError:  # rows of different lengths
        raise checks.refusal(name, accepted, value) from None
    if x.dtype.kind not in "iuf":
        raise checks.refusal(name, accepted, value, TypeError)
    if x.size == 0 or not valid(x).all():
        raise checks.refusal(name, accepted, value)
    return x.astype(float)
