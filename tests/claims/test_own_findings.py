"""Our own findings are measured on the worlds that the chapters show, and each can fail."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ctsl import Agent, Context, Task, simulate
from ctsl_book.audit import claims
from ctsl_book.crp import prior as crp
from ctsl_book.hierarchy import claims as hierarchy
from ctsl_book.hierarchy import priors, tournament
from ctsl_book.robustness import breaking
from ctsl_book.robustness import claims as robustness
from ctsl_book.worth import claims as worth
from ctsl_book.worth import worlds
from tests.live import CHAPTERS

THREE = ("flat", "independent", "joint")


def written_in(chapter, *openings, **names):
    """What the chapter's cells define, given some text from each."""
    for cell in CHAPTERS[chapter]:
        if cell.cell_type == "code" and any(text in cell.source for text in openings):
            exec(cell.source, names)
    return names


def made_up(columns, means, agents=THREE):
    """A table of 60 runs from {condition: each agent's mean steps}."""
    rng = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame({"run": range(60), "agent": agent, "steps": rng.normal(mean, 5, 60)}).assign(
            **dict(zip(columns, condition, strict=True))
        )
        for condition, each in means.items()
        for agent, mean in zip(agents, each, strict=True)
    )


def assert_each_can_go_either_way(chapter, true, false):
    ids = {f"{chapter}.{name}" for name in claims.rows(chapter)}
    assert {claim.id: claim.verdict for claim in true} == dict.fromkeys(ids, "upheld")
    assert {claim.id: claim.verdict for claim in false} == dict.fromkeys(ids, "not upheld")
    assert {claim.role for claim in true} == {"finding"}


def test_the_worlds_are_those_that_the_chapter_draws():
    draw_world = written_in("worth", "def draw_world", seed=0)["draw_world"]
    rng = np.random.default_rng(5)
    for (kind, _), task in worlds.draw(4, seed=5).items():
        assert [(c.goal, c.mapping) for c in task.contexts] == draw_world(kind, rng)


def test_the_seating_follows_the_crp_and_each_kind_is_what_it_says():
    rng = np.random.default_rng(0)
    drawn = Counter(tuple(worlds.seating(rng, 4)) for _ in range(3000))
    expected = [3000 * crp.prior(partition, 1) for partition in drawn]
    assert len(drawn) == 15 and stats.chisquare([*drawn.values()], expected).pvalue > 0.001
    alike = {
        kind: np.mean([all(g == m for g, m in worlds.clusters(kind, rng, 8)) for _ in range(50)])
        for kind in worlds.KINDS
    }
    assert alike["packages"] == alike["novel"] == 1 and alike["parts"] < 0.2
    assert len({context.goal for context in worlds.world("novel", rng).contexts}) == 8


def test_the_hierarchical_prior_is_the_one_that_the_chapter_writes():
    theirs = written_in("hierarchy", "def crp", "def hierarchical", strength=1.0)["hierarchical"]
    for goals, mappings in product(crp.partitions(3), repeat=2):
        history = tuple(goals), tuple(mappings), "new"
        np.testing.assert_allclose(priors.hierarchical(*history), theirs(*history))


@pytest.mark.thorough
def test_a_smaller_tournament_is_the_start_of_a_larger_one_and_no_two_worlds_share_luck():
    def play(count):
        size = {"runs": count, "worlds": count, "sizes": [8], "map_runs": count, "seed": 3}
        table = tournament.play(lambda **settings: {"flat": Agent("flat", **settings)}, **size)
        return table.set_index(["league", "contest", "run"])["steps"]

    small, large = play(1), play(2)
    assert large.index.is_unique and len(small) == 16
    assert small.equals(large[small.index])


def test_worth():
    def found(packages, parts, novel, stopped_lead):
        kinds = {"packages": packages, "parts": parts, "novel": novel}
        table = {(stops, kind): kinds[kind] for stops in (False, True) for kind in kinds}
        leads = {False: 60, True: stopped_lead}
        totals = {(stops, task): (300, 300 - leads[stops], 0) for stops in leads for task in "12"}
        return worth.compare(
            made_up(["one_goal", "kind"], table), made_up(["one_goal", "task"], totals)
        )

    true = found((500, 280, 270), (500, 280, 330), (500, 560, 500), 10)
    false = found((500, 450, 400), (500, 280, 290), (500, 500, 500), 40)
    assert_each_can_go_either_way("worth", true, false)


def test_hierarchy():
    def found(parts, matched):
        means = {("Stopping", "Random: parts"): parts, ("The rooms", "Matched"): matched}
        table = made_up(["league", "contest"], means, [*tournament.FIXED, "meta", "hierarchical"])
        return hierarchy.compare(tournament.regrets(table))

    true = found((200, 260, 210, 210), (400, 200, 250, 300))
    false = found((200, 260, 230, 205), (400, 200, 250, 205))
    assert_each_can_go_either_way("hierarchy", true, false)


def test_robustness():
    def found(plug_in, marginal, slow, kept):
        noisy = {"plug-in": plug_in, "marginal": marginal}
        by_slip = {("Simulation 2", name, 0.1): means for name, means in noisy.items()}
        by_slip["Simulation 1", "marginal", 0.0] = (260, 200, slow)
        by_alpha = {
            (task, name, alpha): (300, *[300 - 100 * (kept[name] if alpha == 2 else 1)] * 2)
            for task, name, alpha in product(breaking.WINNERS, kept, (1.0, 2.0))
        }
        return robustness.compare(
            made_up(["task", "likelihood", "slip"], by_slip),
            made_up(["task", "likelihood", "alpha"], by_alpha),
            made_up(["likelihood"], {(name,): means for name, means in noisy.items()}),
        )

    loses, wins = (580, 510, 560), (580, 470, 420)
    true = found(loses, wins, 390, {"plug-in": 0, "marginal": 0.9})
    false = found(wins, loses, 250, {"plug-in": 0, "marginal": 0.5})
    assert_each_can_go_either_way("robustness", true, false)


@pytest.mark.parametrize(("kind", "clusters"), [("flat", 3), ("independent", 1)])
def test_the_clusters_in_use_are_counted(kind, clusters):
    task = Task([Context(i, (0, 0), "UDLR") for i in range(3)], size=(3, 3), schedule=[0, 1, 2] * 2)
    results = simulate(task, Agent(kind, alpha=0.5), runs=3)
    assert breaking.clusters_used(results, "reward_cluster").item() == pytest.approx(clusters)
