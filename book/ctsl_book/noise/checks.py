"""Checks for the chapter on noise."""

from typing import Any

import numpy as np

from ctsl_book.exercises import close, function, require

__all__ = ["misread"]


def misread(answer: Any) -> str:
    """``answer(mappings, sigma, rng)`` gives each mapping a fresh label with probability sigma."""
    mappings, sigma, rng = "1234" * 1000, 0.3, np.random.default_rng(0)
    first, second = (list(function(answer)(mappings, sigma, rng)) for _ in range(2))
    require(len(first) == len(mappings), "Return one label for each context, misread or not.")
    changed = [seen for seen, true in zip(first, mappings, strict=True) if seen != true]
    close(
        len(changed) / len(mappings),
        sigma,
        what=f"With sigma = {sigma}, the share of labels that you changed",
        tolerance=5 * np.sqrt(sigma * (1 - sigma) / len(mappings)),
        mistakes={
            "Sigma is the probability of misreading, not of reading correctly.": 1 - sigma,
            "A label that is read correctly must stay exactly as it was.": 1,
        },
    )
    require(set(changed).isdisjoint(mappings), "A fresh label must not be one of the real ones.")
    require(len(set(changed)) == len(changed), "Each misread context needs a label of its own.")
    require(first != second, "Two calls gave the same result: draw from rng for each context.")
    return "Now average the loss over many noisy copies, and compare it with the exact value."
