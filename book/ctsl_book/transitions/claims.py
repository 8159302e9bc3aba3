"""The authors' numbers and the paper's claims for full transition learning (S1 Fig)."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ctsl.engine import checks
from ctsl.engine.grid import MAX_SIDE
from ctsl.engine.task import Task
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims
from ctsl_book.audit.comparisons import RUNS, race
from ctsl_book.shared import curves

# The article prints no numbers for S1 Fig. These are from the outputs in the authors' notebook.
STORED = {sim: claims.printed("transitions", f"{sim}.mean.") for sim in ("sim1", "sim2")}
PAPER = {"runs": RUNS, "alpha": 1, "size": 6}


def resized(task: Task, size: int) -> Task:
    """One of the paper's tasks on a ``size`` by ``size`` grid, with its goals still in corners."""
    far = checks.whole("size", size, 2, MAX_SIDE) - 1
    contexts = [
        replace(c, goal=(far * bool(c.goal[0]), far * bool(c.goal[1]))) for c in task.contexts
    ]
    return replace(task, contexts=contexts, size=(size, size))


def known_routes(results: Results) -> pd.DataFrame:
    """Steps in a first visit whose goal and mapping had both been met, as in `first_visits`.

    The visits are split by whether the agent had ever stepped onto the goal's cell while that
    mapping was in force. If not, no cluster can know a key that leads there.
    """
    contexts = pd.DataFrame(
        [(context.name, context.mapping, *context.goal) for context in results.task.contexts],
        columns=["context", "mapping", "next_x", "next_y"],
    )
    run, cell = ["agent", "run"], ["next_x", "next_y"]
    steps = results.steps[[*run, "trial", "context", *cell]].merge(contexts[["context", "mapping"]])
    place = [*run, "mapping", *cell]
    entered = steps.groupby(place)["trial"].min().rename("entered")
    first = results.trials.query("visit == 1").merge(contexts)
    first = first[first.duplicated([*run, "mapping"]) & first.duplicated([*run, *cell])]
    first = first.join(entered, on=place)
    route = (first["entered"] < first["trial"]).map({True: "A way in", False: "No way in"})
    return curves.pool(first.assign(route=route), "steps", by="route")


def compare(results: Mapping[str, Results], *, alpha: float) -> claims.Claims:
    """The claims of S1 Fig, given the results of "sim1" and "sim2" and their alpha."""
    races = {sim: race(curves.total_steps(results[sim])) for sim in STORED}
    ours = {f"{sim}.{name}": found for sim in races for name, found in races[sim].items()}
    one = results["sim1"]
    used = {"runs": one.runs["run"].nunique(), "alpha": alpha, "size": one.task.size[0]}
    return claims.judge("transitions", ours).under(used, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    results = {}
    for name in STORED:
        full = study(f"{name}_full")
        results[name] = simulate(full.task, full.agents, runs=RUNS, seed=seed, record_steps=False)
    return compare(results, alpha=1)
