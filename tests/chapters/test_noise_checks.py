import numpy as np
import pytest

from ctsl_book.exercises import check


def fresh_labels(mappings, sigma, rng):
    wrong = rng.random(len(mappings)) < sigma
    return [f"new {i}" if wrong[i] else mapping for i, mapping in enumerate(mappings)]


def confuser(steps):
    def confuse(mappings, sigma, rng):
        moved = (rng.random(len(mappings)) < sigma) * rng.choice(steps, len(mappings))
        return ["1234"[(int(d) - 1 + step) % 4] for d, step in zip(mappings, moved, strict=True)]

    return confuse


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (confuser([1, 2, 3]), "Correct"),
        (confuser([0, 1, 2, 3]), "must differ"),
        (confuser([1]), "equally likely"),
        (confuser([1, 2, 2, 3]), "equally likely"),
        (fresh_labels, "digits as text"),
        (lambda m, sigma, rng: confuser([1, 2, 3])(m, 1 - sigma, rng), "probability of misreading"),
        (lambda m, sigma, rng: confuser([1, 2, 3])(m, 0.3, rng), "sigma = 0,"),
        (lambda m, s, _: confuser([1, 2, 3])(m, s, np.random.default_rng(1)), "draw from rng"),
    ],
)
def test_a_confusion_is_told_from_its_neighbours(answer, advice):
    assert advice in repr(check("noise.confuse", answer))


@pytest.mark.parametrize(
    ("strange", "advice"),
    [
        (lambda t, clues: clues[t] not in clues[:t], "Correct"),
        (lambda t, clues: clues[t] in clues[:t], "wrong way round"),
        (lambda t, clues: clues.count(clues[t]) == 1, "even if it comes again"),
        (lambda t, clues: "?" in clues[t], "real digit"),
        (lambda t, clues: t == 0 or clues[t] != clues[t - 1], "not only the last"),
    ],
)
def test_wariness_is_told_from_its_neighbours(strange, advice):
    def wary(joint, independent, clues):
        return np.where([strange(t, clues) for t in range(len(clues))], independent, joint)

    assert advice in repr(check("noise.wary", wary))
