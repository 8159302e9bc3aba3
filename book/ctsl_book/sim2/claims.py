"""The paper's numbers and claims for Simulation 2 (Fig 3)."""

from collections.abc import Mapping
from itertools import combinations

from ctsl.engine.task import Task
from ctsl.running.results import Results
from ctsl_book.audit import claims, margins, simulations
from ctsl_book.audit.comparisons import gap, race
from ctsl_book.shared import curves
from ctsl_book.shared.borrowing import borrowing
from ctsl_book.shared.words import p_text
from ctsl_book.sim1 import eq11

PRINTED = claims.printed("sim2")
WINS = [("independent", "flat"), ("joint", "flat"), ("joint", "independent")]
HIGHLY = 0.001  # our number for the paper's "highly significant"


def compare(
    published: Results, text: Results, printed: Results, settings: Mapping[str, float]
) -> claims.Claims:
    """The section's claims, given both readings' results and their alpha, beta and gamma.

    ``printed`` is the `eq11.rerun` of ``published``, on which our own finding rests.
    """
    task = published.task
    goals, shared = {context.goal for context in task.contexts}, shared_keys(task)
    overlaps = [keys for keys in shared.values() if keys]
    sharing = f"{len(overlaps)} of {len(shared)} pairs share {max(overlaps, default=0)} keys"
    of_the_task = {
        "design": simulations.design("sim2", task),
        "orthogonal.rewards": (len(goals) == 4, f"{len(goals)} different cells"),
        "orthogonal.mappings": (not overlaps, sharing),
    }
    own = {"printed_eq11": eq11.finding(published, printed, "joint")}
    found = claims.judge(
        "sim2",
        _measure(published) | of_the_task | own,
        _measure(text),
        both_beat_flat=simulations.both_beat_flat(published),
        mappings_differ=len({context.mapping for context in task.contexts}) == 4,
    )
    return simulations.judged(found, published, settings)


def at_seed(seed: int) -> claims.Claims:
    """The claims at the paper's settings and any seed."""
    published, text = simulations.both_readings("sim2", seed)
    return compare(published, text, eq11.rerun(published), simulations.PAPER)


def shared_keys(task: Task) -> dict[tuple[str, str], int]:
    """For each pair of mappings, how many keys make the same move in both."""
    mappings = dict.fromkeys(context.mapping for context in task.contexts)
    return {
        (a, b): sum(x == y != "." for x, y in zip(a, b, strict=True))
        for a, b in combinations(mappings, 2)
    }


def _measure(results: Results) -> claims.Measured:
    steps, rewards = curves.total_steps(results), curves.kl_reward(results)
    visits, right = curves.steps_by_visit(results), borrowing(results)["right"]
    later, first = visits.drop(index=1, level=0).groupby("run").sum(), curves.at(rewards, 1)
    gaps = [gap(steps, *pair) for pair in WINS]
    weakest = f"at worst {p_text(max(found.p for found in gaps))}"
    return race(steps) | {
        "significant": margins.finding((margins.above(found, HIGHLY) for found in gaps), weakest),
        "first_visit": gap(curves.at(visits, 1) - later, "joint", "independent"),
        "kl_mapping": simulations.similar_mappings(results),
        "kl_reward.overall": gap(curves.overall(rewards), "joint", "independent"),
        "kl_reward.deficit": gap(first, "flat", "independent"),
        "kl_reward.no_deficit": gap(first, "flat", "joint"),
        "kl_reward.better": gap(first, "joint", "independent"),
        "asymmetry": gap(curves.at(right, 1) - curves.at(right, 0), "independent", "joint"),
    }
