import numpy as np
import pytest
from scipy import stats

from ctsl_book.exercises import check


def resampler(size=lambda n: n, source=lambda rng: rng, **options):
    def power(contrasts, n, rng):
        samples = source(rng).choice(contrasts, size=(2000, size(n)))
        return np.mean(stats.ttest_1samp(samples, 0, axis=1, **options).pvalue < 0.05)

    return power


def test_the_lapse_solution_passes():
    feedback = check("experiment.lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse / 8).sum())
    assert feedback.status == "passed"


@pytest.mark.parametrize("seed", range(10))
def test_the_power_solution_passes_whatever_it_draws(seed):
    own = np.random.default_rng(seed)
    assert check("experiment.power", resampler(source=lambda _: own)).status == "passed"


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse).sum(), "chance 1/8"),
        ("lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse / 4).sum(), "There are 8"),
        ("lapse", lambda p, lapse: np.log(p + lapse / 8).sum(), "no lapse"),
        ("lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse / 8), "Add up"),
        ("power", resampler(alternative="greater"), "two-sided"),
        ("power", resampler(size=lambda n: 500), "its own n"),
        ("power", lambda *given: 1 - resampler()(*given), "miss the effect"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"experiment.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
