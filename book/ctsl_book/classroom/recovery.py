"""Simulated players of known kinds: a class to show, and a test of the scoring."""

import pandas as pd

from ctsl.engine.agents import Agent
from ctsl_book.classroom import scoring
from ctsl_book.play import hunt, judging, people

HUMAN_HABITS = {"one_goal": True, "key_rule": "printed", "epsilon": 0.05}


def chat(seed: int) -> str:
    """Thirty codes as a chat would give them, with one pasted twice and one cut short."""
    habits = 3 * ["reuses parts"] + ["reuses packages", "reuses nothing"]
    games = [people.play(habits[i % 5], 1 + i % 2, 30 * seed + i) for i in range(30)]
    lines = [f"10:{10 + i} Player {i + 1}: {hunt.encode(game)}" for i, game in enumerate(games)]
    return "\n".join([*lines[:-1], lines[3], lines[-1][:70]])


def recovery(players: int, seed: int) -> pd.DataFrame:
    """What so many simulated players of each kind, in each world, are called: a row for each.

    Players with the same ``number`` may share their luck, so they are not independent samples.
    """
    agents = {
        f"{kind.capitalize()}, {label}": Agent(kind, **habits)  # type: ignore[arg-type]
        for kind in scoring.KINDS
        for label, habits in {"the paper's": {}, "with habits": HUMAN_HABITS}.items()
    }
    games = []
    rows: list[tuple[object, ...]] = []
    for world in hunt.WORLDS:
        for name, own in scoring.games_of(agents, world, players, seed).items():
            games += own
            rows += [(name, agents[name].clustering, True, world, i) for i in range(players)]
        for habit, kind in people.HABITS.items():
            if kind != "chance":  # whose games are ten times as long
                games += [people.play(habit, world, players * seed + i) for i in range(players)]
                rows += [(habit.capitalize(), kind, False, world, i) for i in range(players)]
    table = pd.DataFrame(rows, columns=["player", "nearest", "is_agent", "world", "number"])
    called = scoring.names(scoring.evidence(games))
    unclear = called == judging.UNCLEAR
    return table.assign(called=called, unclear=unclear, right=called == table["nearest"])
