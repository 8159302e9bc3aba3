import numpy as np
import pytest

from ctsl_book.exercises import check


def misreader(label=lambda i: f"new {i}", chance=lambda sigma: sigma, source=lambda rng: rng):
    def misread(mappings, sigma, rng):
        wrong = source(rng).random(len(mappings)) < chance(sigma)
        return [label(i) if wrong[i] else mapping for i, mapping in enumerate(mappings)]

    return misread


@pytest.mark.parametrize("seed", range(5))
def test_the_solution_passes_whatever_it_draws(seed):
    own = np.random.default_rng(seed)
    assert check("noise.misread", misreader(source=lambda _: own)).status == "passed"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (misreader(label=lambda i: "?"), "of its own"),
        (misreader(label=lambda i: "1234"[i % 3]), "must differ"),
        (misreader(chance=lambda sigma: 1 - sigma), "probability of misreading"),
        (misreader(source=lambda _: np.random.default_rng(1)), "draw from rng"),
        (misreader(chance=lambda sigma: 0.3), "sigma = 0,"),
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("noise.misread", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message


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
        (misreader(), "digits as text"),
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
