"""What becomes of the agents' steps in Simulation 1, in numbers for the chapter's sentences."""

import pandas as pd

from ctsl.running.results import Results

TRIAL = ["agent", "run", "trial"]


def last_context(results: Results) -> pd.DataFrame:
    """Each agent's first visit to the last context to arrive, whose goal and mapping it knows."""
    first = results.trials.query("visit == 1").groupby(["agent", "run"]).tail(1)
    steps = results.steps.merge(first[TRIAL])
    goals = {context.name: context.goal for context in results.task.contexts}
    cells = pd.Series(zip(steps["next_x"], steps["next_y"], strict=True))
    astray = cells.isin(set(goals.values())) & (steps["reward"] == 0)
    visits = steps.assign(astray=astray, dead=steps["move"] == "none").groupby(["agent", "run"])
    found = {
        "Goes to the wrong corner (%)": 100 * visits["astray"].any(),
        "Presses of dead keys": visits["dead"].sum(),
        "Steps in all": visits.size(),
    }
    return pd.DataFrame(found).groupby("agent").mean().T.rename_axis(columns=None)


def alone(results: Results, agent: str) -> float:
    """The share of an agent's steps on later visits for which it reuses no other context's goal."""
    later = results.trials[(results.trials["visit"] > 1) & (results.trials["agent"] == agent)]
    clusters = results.steps.merge(later[TRIAL])["reward_cluster"]
    return float(1 - clusters.str.contains("+", regex=False).mean())
