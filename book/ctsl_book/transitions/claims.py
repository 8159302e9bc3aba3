"""The authors' numbers and the paper's claims for full transition learning (S1 Fig)."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ctsl.analysis import curves, stats
from ctsl.engine import checks
from ctsl.engine.grid import MAX_SIDE
from ctsl.engine.task import Task
from ctsl.paper.studies import study
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import claims
from ctsl_book.audit.comparisons import RUNS, faster_claims, gap, mean_claims, printed_gap
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.sim2 import claims as sim2

# The article prints no numbers for S1 Fig. These are from the outputs in the authors' notebook.
STORED = {
    "sim1": {"flat": (1159.7, 424.9), "independent": (1021.0, 377.9), "joint": (1160.3, 408.3)},
    "sim2": {"flat": (2280.0, 653.8), "independent": (1583.6, 449.1), "joint": (1485.8, 496.4)},
}
WINS = {"sim1": [("independent", "joint"), ("independent", "flat")], "sim2": sim2.WINS}
PLACES = {"sim1": "Simulation 1, S1 Fig A", "sim2": "Simulation 2, S1 Fig B"}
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
    found = [claim for name in STORED for claim in _claims(name, results[name])]
    found.append(
        claims.untestable(
            "transitions.text",
            "S1 Text",
            "The methods and any further results in S1 Text.",
            printed="not seen",
            reason="We did not have S1 Text. The agents are rebuilt from the authors' program.",
        )
    )
    one = results["sim1"]
    used = {"runs": one.runs["run"].nunique(), "alpha": alpha, "size": one.task.size[0]}
    return claims.Claims(found).under(used, PAPER)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    results = {}
    for name in STORED:
        full = study(f"{name}_full")
        results[name] = simulate(full.task, full.agents, runs=RUNS, seed=seed, record_steps=False)
    return compare(results, alpha=1)


def _claims(name: str, results: Results) -> list[claims.Claim]:
    totals, stored, wins = [curves.total_steps(results)], STORED[name], WINS[name]
    prefix, where = f"transitions.{name}", PLACES[name]
    source = "The value is from the authors' stored notebook; the article does not print it."
    found = mean_claims(prefix, where, stored, totals, note=source)
    for claim, pair in zip(faster_claims(prefix, where, wins, totals), wins, strict=True):
        theirs = printed_gap(stored, *pair)
        note = (
            "The paper claims only the order. The means and SDs in the authors' notebook give "
            f"{theirs.value:.0f} steps, {stats.p_text(theirs.p)}."
        )
        in_order = gap(totals[0], *pair).value > 0
        found.append(replace(claim, note=note).excused(Verdict.WEAKER, when=in_order))
    setting = f"with full transitions in Simulation {name[-1]}."
    return [replace(claim, statement=f"{claim.statement[:-1]}, {setting}") for claim in found]
