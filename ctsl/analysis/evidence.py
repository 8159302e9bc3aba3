"""Which agent explains each participant, and which is the commonest in the group.

A participant's *evidence* for agent k is L[k], their likelihood averaged over its settings. In the
random-effects model of a group, the population holds the K agents with the frequencies r, all sets
of frequencies being equally likely beforehand, and each participant is a draw from it:

    Pr(r | data)  is proportional to  the product over participants of  sum over k of r[k] L[k]

Agent k's *exceedance* probability is the chance that r[k] is the largest. Some agent has to come
top even if none is really commoner, so that hypothesis, r[k] = 1 / K, gets half of the prior. With
its posterior probability p, the *protected* exceedance probability is (1 - p) exceedance + p / K.

Pressing keys at random is no rival theory. It only takes up people who were not trying, and
usually there are none. So in that hypothesis chance keeps a share of its own, and the agents split
the rest equally.
"""

import numpy as np
import pandas as pd
from scipy.special import entr, softmax

from ctsl.analysis.fits import CHANCE, TIE, WHO, checked_scores, shortfall
from ctsl.engine import checks
from ctsl.engine.arrays import Bools, Floats
from ctsl.tables.frames import warn

DRAWS = 50_000  # from the posterior, which gives probabilities to about 0.005


def compare(scores: pd.DataFrame, *, chance: bool = False) -> pd.DataFrame:
    """Which agent explains each run, by Bayes' rule, from a :func:`log_likelihood` table.

    An agent's evidence is its likelihood averaged over the grid, which thus serves as the prior.
    That charges an agent for its freedom, and unlike BIC it needs no smooth peak.

    Args:
        scores: The table from :func:`log_likelihood`, or several that are concatenated. A plain
            table of ``run``, ``agent`` and ``log_likelihood`` will do, but says nothing of chance.
        chance: Whether pressing keys at random is listed as one more agent, "chance". It is
            listed in any case if it explains some run better than every agent does.

    Returns:
        A row for each run and agent, with ``log_evidence``, the agent's posterior ``probability``
        (all being equally likely beforehand), ``wins`` (1 for the run's best agent, shared
        equally in a tie), ``capped`` and ``over_chance`` (how many nats its evidence is above
        that of random keys). A run that lacks an agent has no probabilities or wins, but NaN.
    """
    scores = checked_scores(scores)
    relative = np.exp(-shortfall(scores, WHO, "log_likelihood"))
    each = scores.assign(relative=relative).groupby(WHO, sort=False)
    evidence = each["log_likelihood"].max() + np.log(each["relative"].mean())
    table = pd.DataFrame({"log_evidence": evidence, "capped": each["capped"].any()}).reset_index()
    # Some tables do not say what chance is, so it is NaN for them.
    floor = scores.reindex(columns=["run", CHANCE]).groupby("run", sort=False)[CHANCE].max()
    beaten = (evidence.groupby("run", sort=False).max() < floor - TIE).any()
    if (checks.flag("chance", chance) or beaten) and "chance" not in table["agent"].tolist():
        if floor.notna().all():
            rows = floor.rename("log_evidence").reset_index().assign(agent="chance", capped=False)
            table = pd.concat([table, rows], ignore_index=True)
        elif "presses" in scores or floor.notna().any():
            warn(f"scores lacks {CHANCE}, so chance is left out; run log_likelihood again")
    behind = shortfall(table, ["run"], "log_evidence")
    whole = table["run"].isin(complete_runs(scores))
    for name, weight in {"probability": np.exp(-behind), "wins": behind <= TIE}.items():
        table[name] = (weight / weight.groupby(table["run"]).transform("sum")).where(whole)
    table["over_chance"] = table["log_evidence"] - table["run"].map(floor)
    return table[[*WHO, "log_evidence", "probability", "wins", "capped", "over_chance"]]


def complete_runs(scores: pd.DataFrame) -> pd.Index:
    """The runs that have every agent. Warn of one with fewer rows than the others."""
    rows = scores.groupby(WHO, sort=False).size().unstack(fill_value=0)
    for i, k in np.argwhere(rows < rows.max())[:1]:
        warn(
            f"scores has {rows.iloc[i, k]} rows for run {rows.index.tolist()[i]!r} under agent "
            f"{rows.columns[k]!r}, where another run has {rows.iloc[:, k].max()}; score every run "
            "under the same agents and grid, for one that lacks an agent cannot be compared"
        )
    return rows.index[rows.all(axis=1)]


def compare_group(scores: pd.DataFrame, *, chance: bool = True, seed: int = 0) -> pd.DataFrame:
    """Which agent is the commonest among the participants, who need not all be of one kind.

    This is random-effects comparison, on the evidence from :func:`compare`. Unlike a sum of log
    evidence, it cannot be decided by one extreme participant. The posterior is sampled, because
    the usual variational shortcut is overconfident about agents that behave alike. Probabilities
    are good to about 0.01.

    Args:
        scores: As for :func:`compare`. Runs that lack an agent are left out.
        chance: As for :func:`compare`.
        seed: A whole number that fixes the sample.

    Returns:
        A row for each agent, with ``wins`` (how many runs it explains best), its ``frequency`` in
        the population (the posterior mean, with ``low`` and ``high`` for the 95% interval), the
        ``exceedance`` probability that it is the commonest, and the same ``protected`` against
        the possibility that all the agents are equally common, whatever the share of chance. The
        probability of that, also called the Bayesian omnibus risk, is ``p_equal``. An agent that
        nobody follows lowers it too, so to ask whether two agents differ, compare those two alone.
        ``capped`` counts the runs in which ``max_partitions`` made the agent drop partitions.
    """
    table = compare(scores, chance=chance).dropna(subset="probability")
    if table.empty:
        raise ValueError("scores must have a run with rows for every agent")
    wins = table.groupby("agent", sort=False)["wins"].sum()
    each = table.pivot(index="run", columns="agent", values="probability")[wins.index].to_numpy()
    rng = np.random.default_rng(checks.whole("seed", seed))
    r, log_evidence = sample_frequencies(each, rng)
    log_equal, top_if_equal = if_equally_common(each, wins.index.to_numpy() != "chance", rng)
    p_equal = softmax([log_equal, log_evidence])[0]
    exceedance = np.bincount(r.argmax(axis=1), minlength=len(wins)) / len(r)
    low, high = np.quantile(r, [0.025, 0.975], axis=0)
    group = wins.reset_index().assign(frequency=r.mean(axis=0), low=low, high=high)
    protected = (1 - p_equal) * exceedance + p_equal * top_if_equal
    capped = table.groupby("agent", sort=False)["capped"].sum().to_numpy()
    return group.assign(exceedance=exceedance, protected=protected, p_equal=p_equal, capped=capped)


def if_equally_common(
    evidence: Floats, is_agent: Bools, rng: np.random.Generator
) -> tuple[float, Floats]:
    """That hypothesis's log evidence, and under it each row's chance of being the commonest."""
    if is_agent.all() or not is_agent.any():
        return np.log(evidence.mean(axis=1)).sum(), np.full(len(is_agent), 1 / len(is_agent))
    agents = is_agent.sum()
    pooled = np.column_stack([evidence[:, is_agent].mean(axis=1), evidence[:, ~is_agent]])
    r, log_evidence = sample_frequencies(pooled, rng, prior=np.array([agents, 1]))
    chance_on_top = np.mean(r[:, 1] > r[:, 0] / agents)
    return log_evidence, np.where(is_agent, (1 - chance_on_top) / agents, chance_on_top)


def sample_frequencies(
    evidence: Floats, rng: np.random.Generator, prior: Floats | float = 1.0
) -> tuple[Floats, float]:
    """Draws of r from its posterior, and the model's log evidence, from L (participants, agents).

    Given how many participants so far are of each kind, the next is of kind k with a probability
    in proportion to ``prior`` + that count, and r has the Dirichlet distribution with those
    weights. So we carry a sample of the counts through the participants, the most clear-cut first.
    """
    agents = evidence.shape[1]
    counts, log_evidence = np.ones((DRAWS, agents)) * prior, 0.0
    for likelihood in evidence[entr(evidence).sum(axis=1).argsort(kind="stable")]:
        total = np.cumsum(counts * likelihood)
        log_evidence += np.log(total[-1] / DRAWS / counts[0].sum())
        chosen = total.searchsorted((np.arange(DRAWS) + rng.random(DRAWS)) / DRAWS * total[-1])
        counts = counts[chosen // agents] + np.eye(agents)[chosen % agents]
    r = rng.gamma(counts)
    return r / r.sum(axis=1, keepdims=True), log_evidence
