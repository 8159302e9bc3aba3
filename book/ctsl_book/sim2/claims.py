"""The paper's numbers and claims for Simulation 2 (Fig 3)."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from ctsl.analysis import curves, stats
from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl_book.audit import claims, margins
from ctsl_book.audit.comparisons import Readings, below, faster_claims, gap
from ctsl_book.audit.simulations import (
    PAPER,
    both_readings,
    design_claim,
    judged,
    not_below,
    similar_mappings,
    total_claims,
)
from ctsl_book.audit.verdicts import Finding, Verdict
from ctsl_book.shared.borrowing import borrowing

PRINTED = {"flat": (526.0, 26.4), "independent": (441.5, 33.4), "joint": (384.2, 23.6)}
TEXT, STEPS, KL = "Simulation 2", "Simulation 2, Fig 3B", "Simulation 2, Fig 3C"
WINS = [("independent", "flat"), ("joint", "flat"), ("joint", "independent")]

HIGHLY = 0.001  # our number for the paper's "highly significant"


def compare(published: Results, text: Results, settings: Mapping[str, float]) -> claims.Claims:
    """The section's claims, given both readings' results and their alpha, beta and gamma."""
    totals = [curves.total_steps(results) for results in (published, text)]
    found = [
        *total_claims("sim2", STEPS, PRINTED, totals),
        *faster_claims("sim2", STEPS, WINS, totals),
        _significance(totals),
        _first_visit_decides(published, text),
        similar_mappings("sim2.kl_mapping", KL, published, text),
        *_reward_claims(published, text),
        _keys_speak_first(published, text),
    ]
    return judged(found, published, settings) + claims.Claims(_task_claims(published.task))


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    return compare(*both_readings("sim2", seed), PAPER)


def shared_keys(task: Task) -> dict[tuple[str, str], int]:
    """For each pair of mappings, how many keys make the same move in both."""
    mappings = dict.fromkeys(context.mapping for context in task.contexts)
    return {
        (a, b): sum(x == y != "." for x, y in zip(a, b, strict=True))
        for a, b in combinations(mappings, 2)
    }


def _significance(totals: Readings) -> claims.Claim:
    def outcome(table: pd.DataFrame) -> Finding:
        gaps = [gap(table, *pair) for pair in WINS]
        shown = f"at worst {stats.p_text(max(found.p for found in gaps))}"
        return margins.finding((margins.above(found, HIGHLY) for found in gaps), shown)

    return claims.condition(
        "sim2.significant",
        TEXT,
        "All three differences are highly significant.",
        printed="highly significant",
        criterion=f"each is in the stated direction, with p < {HIGHLY}",
        ours=outcome(totals[0]),
        text=outcome(totals[1]),
    )


def _first_visit_decides(*readings: Results) -> claims.Claim:
    def first_less_later(results: Results) -> stats.Estimate:
        visits = curves.steps_by_visit(results)
        later = visits.drop(index=1, level=0).groupby("run").sum()
        return gap(curves.at(visits, 1) - later, "joint", "independent")

    ours, text = map(first_less_later, readings)
    return claims.ordering(
        "sim2.first_visit",
        STEPS,
        "The joint agent gains its lead over the independent agent largely on first visits.",
        printed="largely",
        ours=ours,
        text=text,
        note="Steps saved per context on the first visit, less those saved on all later visits.",
    )


def _reward_claims(*readings: Results) -> list[claims.Claim]:
    rewards = [curves.kl_reward(results) for results in readings]
    statements = [
        ("deficit", below, "flat", "independent", "The independent agent is behind the flat agent"),
        ("no_deficit", not_below, "flat", "joint", "The joint agent is not behind the flat agent"),
        ("better", below, "joint", "independent", "The joint agent leads the independent agent"),
    ]
    first = [
        claim(
            f"sim2.kl_reward.{name}",
            KL,
            f"{statement} in its estimate of the rewards on a first visit.",
            agents=(a, b),
            printed="a gap in KL" if claim is below else "no deficit",
            tables=[curves.at(curve, 1) for curve in rewards],
            note=f"The gap is the {b} agent's reward KL less the {a} agent's, in bits.",
        )
        for name, claim, a, b, statement in statements
    ]
    overall = below(
        "sim2.kl_reward.overall",
        KL,
        "The joint agent's lead over the independent agent comes with better learning of rewards.",
        agents=("joint", "independent"),
        printed="a lower KL",
        tables=[curves.overall(curve) for curve in rewards],
        note="The gap in reward KL, in bits, averaged over the four visits.",
    )
    return [overall, *first]


def _keys_speak_first(*readings: Results) -> claims.Claim:
    shares = (borrowing(results)["right"] for results in readings)
    return below(
        "sim2.asymmetry",
        TEXT,
        "The joint agent's early lead on rewards comes from what the keys reveal.",
        agents=("independent", "joint"),
        printed="an information asymmetry",
        tables=[curves.at(share, 1) - curves.at(share, 0) for share in shares],
        note="The first step can reach no goal. This is how much more it raises the joint agent's "
        "chance of borrowing the right goal than the independent agent's, in percentage points.",
    )


def _task_claims(task: Task) -> list[claims.Claim]:
    goals, shared = {context.goal for context in task.contexts}, shared_keys(task)
    overlaps = [keys for keys in shared.values() if keys]
    return [
        design_claim(
            "sim2.design",
            "Simulation 2, Fig 3A",
            "Each pairing occurs in two contexts, so a context's mapping gives away its goal.",
            task=task,
            kinds=4,
            repeats=2,
            trials=32,
            bits=2,
        ),
        claims.condition(
            "sim2.orthogonal.rewards",
            TEXT,
            "The four reward functions are orthogonal.",
            printed="orthogonal",
            criterion="no two pay in the same cell",
            ours=(len(goals) == 4, f"{len(goals)} different cells"),
        ),
        claims.condition(
            "sim2.orthogonal.mappings",
            TEXT,
            "The four mappings are orthogonal.",
            printed="orthogonal",
            criterion="no two give the same move to the same key",
            ours=(
                not overlaps,
                f"{len(overlaps)} of {len(shared)} pairs share {max(overlaps, default=0)} keys",
            ),
            note="The paper does not say what it means by the word, so this definition is ours. "
            "Its argument needs only that the four mappings differ.",
        ).excused(Verdict.OUR_TERMS, when=len({c.mapping for c in task.contexts}) == 4),
    ]
