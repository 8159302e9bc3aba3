"""How well the people of the 2020 experiments did, and the same scores for simulated agents.

The people's numbers are printed in the authors' three analysis notebooks (see ``experiments.py``),
for the participants who passed their exclusions. Each is a share of trials that were rewarded.
"""

from collections.abc import Mapping

import pandas as pd

from ctsl.running.results import Results

PHASES = ["training", "test"]
FIRST = ["T1", "T2", "T3", "T4"]  # the first trial of each test context

#: By experiment. The notebooks' intervals for these, if any, are not known to us.
OVERALL = pd.DataFrame([(0.820, 0.808), (0.751, 0.547), (0.832, 0.660)], [1, 2, 3], PHASES)
CHANCE = {1: 1 / 2, 2: 1 / 4, 3: 1 / 3}
#: Experiment 3's first trials, with 95% intervals.
FIRST_TRIALS = pd.DataFrame(
    [(0.42, 0.34, 0.51), (0.38, 0.30, 0.47), (0.31, 0.23, 0.40), (0.29, 0.20, 0.37)],
    FIRST,
    ["score", "low", "high"],
)
#: All six scores of Experiment 3.
THIRD = pd.Series(OVERALL.iloc[-1].to_dict() | FIRST_TRIALS["score"].to_dict())


def scores(results: Results) -> pd.DataFrame:
    """A row for each agent and run, with its score in each phase and on each first test trial."""
    trials = results.trials
    first = trials.query("phase == 'test' and visit == 1")
    phases = trials.pivot_table("reward", ["agent", "run"], "phase")[PHASES]
    return phases.join(first.pivot_table("reward", ["agent", "run"], "context"))


def first_trial_gap(means: pd.Series) -> float:
    """How far four first-trial scores lie from the people's in Experiment 3, on average."""
    return float((means[FIRST] - THIRD[FIRST]).abs().mean())


def beside(simulated: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The people's training and test scores, and a column for each simulated agent.

    Args:
        simulated: For each design, its :func:`scores`. Experiment 1's two groups are pooled.
    """
    runs = pd.concat(simulated, names=["design"])[PHASES].reset_index()
    runs["experiment"] = runs["design"].str[0].astype(int)
    ours = runs.melt(["experiment", "agent"], PHASES, var_name="phase")
    table = ours.pivot_table("value", ["experiment", "phase"], "agent", sort=False)
    table.insert(0, "people", [OVERALL.loc[row] for row in table.index])
    table.insert(0, "chance", [CHANCE[experiment] for experiment, _ in table.index])
    table = table.sort_index(ascending=[True, False]).rename(columns=str.capitalize)
    return table.rename_axis(index=["Experiment", "Phase"], columns=None)
