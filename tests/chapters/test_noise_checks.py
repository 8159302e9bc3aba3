import numpy as np
import pytest

from ctsl_book.exercises import check


def misreader(label=lambda i: f"new {i}", chance=lambda sigma: sigma, source=lambda rng: rng):
    def misread(mappings, sigma, rng):
        wrong = source(rng).random(len(mappings)) < chance(sigma)
        return [label(i) if wrong[i] else mapping for i, mapping in enumerate(mappings)]

    return misread


@pytest.mark.parametrize("seed", range(20))
def test_the_solution_passes_whatever_it_draws(seed):
    own = np.random.default_rng(seed)
    assert check("noise.misread", misreader(source=lambda _: own)).status == "passed"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (misreader(label=lambda i: "?"), "of its own"),
        (misreader(label=lambda i: "1234"[i % 3]), "share of labels"),
        (misreader(chance=lambda sigma: 1 - sigma), "probability of misreading"),
        (misreader(source=lambda _: np.random.default_rng(1)), "draw from rng"),
    ],
)
def test_mistakes_are_named(answer, advice):
    feedback = check("noise.misread", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
