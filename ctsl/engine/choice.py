"""From a plan to a key: Eqs 9, 10 and 11."""

import numpy as np

from ctsl.engine.arrays import Floats
from ctsl.engine.grid import NONE


def action_values(ahead: Floats, transitions: Floats | None = None) -> Floats:
    """Q (Eq 9), from R + gamma V in the five places where a step can end, (runs, 5).

    An action is one of the four moves or, given T of shape (runs, keys, 5), a key.
    """
    if transitions is None:
        return ahead[:, :NONE]
    return np.asarray(np.einsum("rko,ro->rk", transitions, ahead))


def action_probabilities(q: Floats, beta: Floats) -> Floats:
    """The softmax of beta Q (Eq 10), shape (runs, actions), with a beta for each run."""
    weight = np.multiply(q.T, beta, order="C")  # a short axis sums quicker as the outer one
    weight = np.exp(weight - weight.max(axis=0))
    return np.asarray((weight / weight.sum(axis=0)).T)


def key_probabilities(p_moves: Floats, mapping: Floats, *, rescale: bool = False) -> Floats:
    """The chance of each key (Eq 11), given a mapping of shape (runs, moves, keys).

    If the mapping is Pr(key | move), the chances sum to 1. If it is Pr(move | key), as in the
    paper's text, they do not, and we ``rescale`` them.
    """
    p = np.einsum("rm,rmk->rk", p_moves, mapping)
    return np.asarray(p / p.sum(axis=1, keepdims=True) if rescale else p)
