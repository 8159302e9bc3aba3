"""Checks for the chapter on keys, moves and planning."""

from typing import Any

import numpy as np
from scipy.special import softmax

from ctsl_book.exercises import close, function, require

__all__ = ["key_chances", "move_chances"]


def move_chances(answer: Any) -> str:
    """``answer(q, beta)`` is the softmax of Eq 10, even where ``exp(beta * q)`` overflows."""
    q = np.array([1.0, 0.5, 0.75, 2.0])
    for beta, values in [(2.0, q), (0.0, q), (100.0, q + 20)]:
        weights = np.exp(beta * (values - values.max()))
        mistakes = {
            "Multiply Q by beta.": softmax(values),
            "A larger Q should be more likely: check the sign.": softmax(-beta * values),
            "Divide by the sum, so that the chances add up to 1.": weights,
        }
        with np.errstate(over="ignore", invalid="ignore"):
            got = np.asarray(function(answer)(values.copy(), beta), dtype=float)
        what = f"For Q = {values.tolist()} and beta = {beta:g}, your result"
        require(np.isfinite(got).all(), f"{what} overflows. Subtract the largest Q first.")
        close(got, softmax(beta * values), what=what, mistakes=mistakes)
    return "It also survives a large beta."


def key_chances(answer: Any) -> str:
    """``answer(counts, p_move, pseudo)`` is Eq 11, from presses counted by key and move."""
    counts = np.array([[0.0, 0, 3, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 1, 0]])
    p_move = np.array([0.5, 0.1, 0.15, 0.25])
    for pseudo in (0.01, 0.5):
        padded = counts + pseudo
        by_row = padded / padded.sum(axis=1, keepdims=True) @ p_move
        added_once = padded / (counts.sum(axis=0) + pseudo) @ p_move
        advice = "That uses Pr(move | key). Make each move's column add up to 1 instead."
        mistakes = {
            advice: by_row,
            f"{advice} Then there is no need to rescale the result.": by_row / by_row.sum(),
            "Add pseudo to every count before you sum them.": added_once,
        }
        with np.errstate(invalid="ignore"):
            got = function(answer)(counts.copy(), p_move.copy(), pseudo)
        what = f"For five keys, one move never seen and pseudo = {pseudo:g}, your result"
        close(got, padded / padded.sum(axis=0) @ p_move, what=what, mistakes=mistakes)
    return "The move that was never seen spreads its chance evenly over the keys."
