"""Read a table of scores, and find the settings that fit best."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ctsl.engine import checks
from ctsl.tables.frames import Table, heading
from ctsl.tables.names import gist, identity

TIE = 1e-6  # nats
WHO, OUTCOMES, CHANCE = ["run", "agent"], ["log_likelihood", "presses", "capped"], "at_chance"
#: How far a setting can go. Any other is taken to have no limits.
LIMITS = {
    **dict.fromkeys(["alpha", "beta", "meta_beta", "tolerance"], (0, np.inf)),
    **dict.fromkeys(["reward_pseudocount", "movement_pseudocount"], (0, np.inf)),
    **dict.fromkeys(["gamma", "epsilon", "prior", "rate", "unvisited"], (0, 1)),
    **dict.fromkeys(["prune_ratio", "max_partitions"], (1, np.inf)),
    "softmax_passes": (1, 10),
}
OWN_NAMES = (
    "give each person and each agent a name of their own, and read names such as 007 with "
    "dtype={'run': str}"
)


def best_fit(scores: pd.DataFrame, *, within: float = TIE) -> pd.DataFrame:
    """The settings that fit best, for each run and agent in a :func:`log_likelihood` table.

    An agent that acts on its best partition has a likelihood that is a staircase in alpha, so
    many settings often fit equally well. Report the bounds, and not only the one shown as best.

    Args:
        scores: The table from :func:`log_likelihood`.
        within: Settings this many nats from the best count as tied with it. Pass 1.92 for a 95%
            likelihood interval. A grid says nothing of the values between its points, so each
            bound is then the nearest point that is ruled out. Where none is, it is the setting's
            own limit, such as 0 or infinity. If settings trade off, the bounds stretch along the
            ridge. A coarse grid thus gives wide bounds.

    Returns:
        The best row of ``scores`` (the middle one, of equals), with ``ties`` (how many other rows
        tie with it) and bounds for each numeric setting (``alpha_low``, ``alpha_high`` and so
        on). Without ``within`` these are just the range of the exact ties, and not an interval.
        Either way, where the best value is at an end of the grid, a better one may lie beyond, so
        that side's bound is the setting's own limit. ``capped`` is True if it was for any setting
        tried.
    """
    scores, within = checked_scores(scores), checks.number("within", within, 0)
    behind = shortfall(scores, WHO, "log_likelihood")
    top = scores[behind <= min(within, TIE)].groupby(WHO, sort=False)
    best = top.obj[top.cumcount() == (top["capped"].transform("size") - 1) // 2].set_index(WHO)
    tied = scores[behind <= within].groupby(WHO, sort=False)
    best = best.assign(capped=scores.groupby(WHO, sort=False)["capped"].any(), ties=tied.size() - 1)
    numeric = scores[settings(scores)].select_dtypes("number").columns
    bounds = {name: tied[name].agg(["min", "max"]) for name in numeric}
    if within > TIE:
        box = {name: widened(bounds[name], scores, name) for name in numeric}
        # A grid is too coarse to follow a ridge where it leaves a setting only one value.
        reach = {n: box[n].where(b["min"] == b["max"], b, axis=0) for n, b in bounds.items()}
        bounds = {name: along_ridge(reach | {name: box[name]}, scores, name) for name in numeric}
    else:
        bounds = {name: open_ended(bounds[name], scores, name) for name in numeric}
    for name, ends in bounds.items():
        best[f"{name}_low"] = ends["min"]
        best[f"{name}_high"] = ends["max"]
    return best.loc[pd.MultiIndex.from_frame(scores[WHO].drop_duplicates())].reset_index()


def along_ridge(box: dict[str, pd.DataFrame], scores: pd.DataFrame, name: str) -> pd.DataFrame:
    """A setting's bounds, stretched to hold its best value wherever ``box`` allows the others.

    Two settings can trade off along a ridge that runs between the points of the grid.
    """
    others = [other for other in box if other != name]
    near = shortfall(scores, [*WHO, *others], "log_likelihood") <= TIE
    for other in others:
        ends = scores[WHO].join(box[other], on=WHO)
        near &= scores[other].between(ends["min"], ends["max"]) | scores[other].isna()
    ridge = scores[near].groupby(WHO, sort=False)[name].agg(["min", "max"])
    both = pd.concat([box[name], open_ended(ridge, scores, name)])
    return both.groupby(WHO).agg({"min": "min", "max": "max"})


def open_ended(bests: pd.DataFrame, scores: pd.DataFrame, name: str) -> pd.DataFrame:
    """A range of best values, out to the setting's limit where it reaches the end of the grid."""
    least, most = limits_of(scores[name])
    grid = scores.groupby(WHO, sort=False)[name].agg(["min", "max"]).reindex(bests.index)
    low = bests["min"].astype(float).mask(bests["min"] == grid["min"], least)
    high = bests["max"].astype(float).mask(bests["max"] == grid["max"], most)
    return pd.DataFrame({"min": low, "max": high})


def widened(bounds: pd.DataFrame, scores: pd.DataFrame, name: str) -> pd.DataFrame:
    """Each bound moved out to the grid's next value or, past its end, to the setting's limit."""
    tried, inner = scores[name], scores[WHO].join(bounds, on=WHO)
    least, most = limits_of(tried)
    below, above = tried.where(tried < inner["min"], least), tried.where(tried > inner["max"], most)
    outer = inner.assign(min=below, max=above).groupby(WHO, sort=False)
    return outer.agg({"min": "max", "max": "min"}).reindex(bounds.index).where(bounds.notna())


def limits_of(tried: pd.Series) -> tuple[float, float]:
    """How far the setting in this column can go."""
    least, most = LIMITS.get(str(tried.name).lower(), (-np.inf, np.inf))
    if tried.min() < least or tried.max() > most:  # a reader's own setting that shares the name
        return -np.inf, np.inf
    return least, most


def shortfall(table: pd.DataFrame, groups: list[str], column: str) -> pd.Series:
    """How far each row is below the highest in its group."""
    return table.groupby(groups, sort=False, dropna=False)[column].transform("max") - table[column]


def settings(scores: pd.DataFrame) -> list[str]:
    return [name for name in scores.columns if name not in (*WHO, *OUTCOMES, CHANCE)]


def checked_scores(frame: Any) -> pd.DataFrame:
    """A table like those from :func:`log_likelihood`, in plain types, however it was stored."""
    try:
        table = Table("scores", frame, [*WHO, "log_likelihood"], ["presses", "capped", CHANCE])
    except ValueError as cause:
        raise ValueError(f"scores must be a table from log_likelihood, but {cause}") from None
    known = {heading(name): name for name in (*WHO, *OUTCOMES, CHANCE)}
    names = [known.get(heading(name), str(name).strip()) for name in frame.columns]
    scores = frame.iloc[table.kept].set_axis(names, axis=1)
    scores = scores.loc[:, ~scores.columns.str.startswith("Unnamed: ")]  # an old index
    scores = scores.astype(object).where(scores.notna(), np.nan).reset_index(drop=True)
    scores = scores.map(lambda cell: cell.strip() or np.nan if isinstance(cell, str) else cell)
    for name in scores.columns.drop(WHO):
        with suppress(TypeError, ValueError):  # a setting may be text
            if pd.api.types.infer_dtype(scores[name]) != "boolean":
                scores[name] = pd.to_numeric(scores[name])
    for name in WHO:
        table.values(name)
    first: dict[str, Any] = {}
    scores["run"] = [first.setdefault(identity(run), run) for run in table.given("run").tolist()]
    scores["agent"] = respelt_agents(scores)
    scores = scores.infer_objects().assign(capped="capped" in table and table.flags("capped"))
    numbers = scores.reindex(columns=["log_likelihood", CHANCE]).apply(
        pd.to_numeric, errors="coerce"
    )
    table.refuse(
        ~np.isfinite(numbers["log_likelihood"].to_numpy()),
        lambda row: table.complaint(row, "log_likelihood", "a finite number"),
    )
    table.refuse(
        (numbers > TIE).any(axis=1).to_numpy(),
        lambda row: (
            f"{numbers.iloc[row].idxmax()} is above 0, which no log probability is; "
            "if this is a negative log likelihood, flip its sign"
        ),
    )
    if "presses" in table:
        scores["presses"] = table.whole("presses")
        usual = scores.groupby("run", sort=False)["presses"].transform("first")
        table.refuse(
            (scores["presses"] != usual).to_numpy(),
            lambda _: f"scores must count the same presses of a run under every agent; {OWN_NAMES}",
        )
    return listed_once(table, scores)


def respelt_agents(scores: pd.DataFrame) -> pd.Series:
    """The agents' names. One that only some runs have is a slip for a like one that all have."""
    runs = scores.groupby("agent", sort=False)["run"].nunique()
    everywhere = runs.index[runs == scores["run"].nunique()].tolist()
    meant = {}
    for name in runs.index:
        alike = [other for other in everywhere if gist(other) == gist(name)]
        meant[name] = alike[0] if len(alike) == 1 else name
    return scores["agent"].map(meant)


def listed_once(table: Table, scores: pd.DataFrame) -> pd.DataFrame:
    """The scores without the copies that overlapping grids leave. Refuse two that disagree."""
    point = [*WHO, *settings(scores)]
    again = scores.duplicated(point)
    if not again.any():
        return scores
    first = scores.groupby(point, sort=False, dropna=False)["log_likelihood"].transform("first")
    table.refuse(
        ((scores["log_likelihood"] - first).abs() > TIE).to_numpy(),
        lambda _: f"an earlier row has the same agent and settings, but another score; {OWN_NAMES}",
    )
    return scores[~again].reset_index(drop=True)
