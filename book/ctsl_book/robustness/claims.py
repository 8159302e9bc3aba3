"""Our findings on where the model breaks."""

import pandas as pd

from ctsl.analysis.stats import Estimate
from ctsl.paper.studies import study
from ctsl_book.audit import claims, margins
from ctsl_book.audit.claims import Claims
from ctsl_book.robustness import breaking
from ctsl_book.shared import contrasts

RUNS = 50
SLIP = 0.1


def compare(by_slip: pd.DataFrame, by_alpha: pd.DataFrame, packages: pd.DataFrame) -> Claims:
    """From `breaking.over_slips`, a sweep of alpha and `breaking.in_packages`."""
    plain = by_slip.query("task == 'Simulation 1' and likelihood == 'marginal' and slip == 0")
    kept = breaking.lead_kept(by_alpha, 2.0)
    sides = [Estimate(1 / 3 - share, 0) for share in kept.T["plug-in"]]
    sides += [Estimate(share - 2 / 3, 0) for share in kept.T["marginal"]]
    shown = "; ".join(f"{name}: {a:z.0%} and {b:z.0%}" for name, a, b in kept.itertuples())
    found = {
        "slip.reverses": margins.opposite(breaking.joints_lead(by_slip, "plug-in", SLIP)),
        "slip.packages": margins.opposite(contrasts.advantage(packages, ["likelihood"])["plug-in"]),
        "slip.marginal": breaking.joints_lead(by_slip, "marginal", SLIP),
        "no_cure": contrasts.percent_more(contrasts.by_run(plain, []), "joint", "flat"),
        "edge": margins.finding(sides, shown),  # only seeds give an error
    }
    return claims.judge("robustness", found)


def at_seed(seed: int) -> Claims:
    """The findings at the chapter's size and any seed."""
    tasks = {f"Simulation {n}": study(f"sim{n}").task for n in (1, 2)}
    return compare(
        breaking.over_slips(tasks, [0.0, SLIP], runs=RUNS, seed=seed),
        breaking.both_ways(tasks, {"alpha": [1.0, 2.0]}, runs=RUNS, seed=seed),
        breaking.in_packages(RUNS, seed),
    )
