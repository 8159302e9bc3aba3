import numpy as np
import pytest
from scipy import stats

from ctsl.analysis.power import power_curve
from ctsl_book.exercises import check
from ctsl_book.experiment.checks import POWERS


def resampler(size=lambda n: n, source=lambda rng: rng, **options):
    def power(contrasts, n, rng):
        samples = source(rng).choice(contrasts, size=(2000, size(n)))
        return np.mean(stats.ttest_1samp(samples, 0, axis=1, **options).pvalue < 0.05)

    return power


def by_hand(bar, ddof):
    def power(contrasts, n, rng):
        samples = rng.choice(contrasts, size=(2000, n))
        return np.mean(abs(samples.mean(1)) > bar(n) * samples.std(1, ddof=ddof) / np.sqrt(n))

    return power


def voter(weight=lambda trials: trials, tie=0.5, deaf=False):
    def misses(goal, mapping, old, joint):
        heard = [(g, weight(n)) for g, m, n in old if m == mapping or not joint or deaf]
        votes = {label: sum(n for g, n in heard if g == label) for label, _, _ in old}
        own = votes.pop(goal)
        return sum((n > own) + tie * (n == own) for n in votes.values())

    return misses


@pytest.mark.parametrize(("effect", "n", "strict", "lax"), POWERS)
def test_the_worked_powers_are_those_of_the_t_test(effect, n, strict, lax):
    contrasts = effect + np.array([-1, 0, 1])
    exact = [power_curve(contrasts, [n], level=p)["power"].item() for p in (0.05, 0.1)]
    assert exact == pytest.approx([strict, lax], abs=0.001)


def test_votes_by_trial_pass():
    assert check("experiment.misses_by_trials", voter()).status == "passed"


def test_the_lapse_solution_passes():
    feedback = check("experiment.lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse / 8).sum())
    assert feedback.status == "passed"


@pytest.mark.parametrize("seed", range(5))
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
        ("power", by_hand(lambda n: 2.03, ddof=1), "4 participants"),
        ("power", by_hand(lambda n: stats.t.ppf(0.975, n - 1), ddof=0), "4 participants"),
        ("power", lambda c, n, rng: power_curve(c, [n])["power"].item(), "bell curve"),
        ("lapse", lambda p, lapse: np.log((1 - lapse) * p + lapse / 8 + 1e-12).sum(), "too high"),
        ("misses_by_trials", voter(weight=lambda trials: 1), "not contexts"),
        ("misses_by_trials", voter(tie=0), "too low"),
        ("misses_by_trials", voter(deaf=True), "joint = True"),
    ],
)
def test_mistakes_are_named(name, answer, advice):
    feedback = check(f"experiment.{name}", answer)
    assert feedback.status == "failed"
    assert advice in feedback.message
