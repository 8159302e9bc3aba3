import numpy as np
import pandas as pd
import pytest
from scipy import special

from ctsl import MetaAgent, Results, paper, replay, simulate
from ctsl_book.meta import arbitration, sensitivity


def bits(*p):
    return -sum(x * np.log2(x) for x in p)


def test_the_authors_entropy_is_that_of_the_count_vectors_entries():
    assert sensitivity.authors_entropy("AABB") == pytest.approx(bits(2 / 25, 23 / 25))
    assert sensitivity.authors_entropy("AAB") == pytest.approx(bits(1 / 25, 1 / 25, 23 / 25))


def test_eq_22_follows_the_contexts_in_their_order_of_arrival():
    order = {0: [0, 3, 1, 2], 1: [0, 2, 1, 3]}
    rows = [(run, c, visit) for run in order for c in order[run] for visit in (1, 2)]
    trials = pd.DataFrame(rows, columns=["run", "context", "visit"])
    trials = trials.assign(agent="meta", p_joint=trials["visit"] / 4)
    found = sensitivity.points(Results(paper.study("sim1").task, trials, trials, None))
    third = bits(1 / 3, 2 / 3) - 1
    assert found["printed"].tolist() == pytest.approx([0, 1, third, 0, 0, 0, third, 0])
    assert set(found["p_joint"]) == {0.25}


def test_the_regression_of_two_groups_is_their_log_odds_ratio():
    found = sensitivity.regression([0, 0, 1, 1], [0.1, 0.3, 0.5, 0.9])
    assert found.slope.value == pytest.approx(special.logit(0.7) - special.logit(0.2))
    assert found.slope.se == pytest.approx(np.sqrt(1 / (2 * 0.2 * 0.8) + 1 / (2 * 0.7 * 0.3)))
    assert found.predict([0, 1]) == pytest.approx([0.2, 0.7])


def test_regret_is_measured_from_the_better_fixed_agent():
    means = pd.DataFrame({"a": [10, 20, 8], "b": [30, 5, 9]}, ["independent", "joint", "meta"])
    assert arbitration.regrets(means).to_numpy().tolist() == [[0, 25], [10, 0], [-2, 4]]


def test_the_forecasts_are_those_that_move_the_rl_rule():
    task, agent = paper.study("sim1").task, MetaAgent("rl", alpha=0.5)
    steps = simulate(task, agent, runs=1).steps.query("trial < 8")
    joint, independent = arbitration.forecasts(task, steps, alpha=0.5).T
    moves = np.diff(special.logit(replay(task, agent, steps)["p_joint"]))
    assert moves.any()
    assert moves == pytest.approx((independent - joint)[:-1], abs=1e-9)


@pytest.mark.parametrize("bad", [{"runs": 1}, {"visits": 0}, {"prior": 2}, {"rate": -1}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        arbitration.run(**bad)
