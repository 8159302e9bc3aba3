"""Entropy and mutual information, in bits, of the frequencies in sequences of symbols.

    H(R)     = -sum over r of Pr(r) log2 Pr(r)
    H(R | T) = H(R, T) - H(T)
    I(R; T)  = H(R) - H(R | T)                     (Eq 15)

Symbols are any hashable values. A list of lists, or a 2-D array, gives one result per row.
"""

from collections import Counter
from typing import Any

import numpy as np
from scipy import special

from ctsl.analysis.symbols import Symbols, each

__all__ = ["conditional_entropy", "entropy", "mutual_information"]

ROUNDING = 1e-12  # bits: a difference of entropies below this is exactly zero


def entropy(symbols: Any) -> Any:
    """The entropy of a sequence, in bits: ``entropy("AABB")`` is 1."""
    return each(_conditional, symbols, None)


def conditional_entropy(symbols: Any, given: Any) -> Any:
    """The entropy of a symbol that is left once its companion in ``given`` is known, in bits."""
    return each(_conditional, symbols, () if given is None else given)


def mutual_information(a: Any, b: Any) -> Any:
    """How much a symbol of ``a`` tells about its companion in ``b``, in bits (Eq 15)."""
    return each(_mutual, a, () if b is None else b, names=("a", "b"))


def _entropy(symbols: Symbols) -> float:
    frequencies = np.array(list(Counter(symbols).values())) / len(symbols)
    return float(special.entr(frequencies).sum() / np.log(2))


def _conditional(symbols: Symbols, given: Symbols) -> float:
    return _rounded(_entropy(tuple(zip(symbols, given, strict=True))) - _entropy(given))


def _mutual(a: Symbols, b: Symbols) -> float:
    return _rounded(_entropy(a) - _conditional(a, b))


def _rounded(bits: float) -> float:
    return bits if bits > ROUNDING else 0.0
