"""Which agent does a game look like? It is scored under many habits, since people have their own.

This file also runs in the browser, so it imports only NumPy until a notebook asks for the figure.
"""

import builtins
import os
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctsl_book.agent import race
from ctsl_book.play import hunt, people

Floats = NDArray[np.float64]

READINESS = (0.3, 1.0)  # values of alpha; a much larger one would be the flat agent over again
BETAS, LAPSES, PSEUDO = (2, 5, 15, 50), (0.02, 0.1, 0.3), 0.01
ODDS = 20  # by which the best agent must beat every rival, to be named
UNCLEAR = "cannot tell"


def my_game(code: str = "") -> hunt.Game:
    """The game of a code, or else the one played in this browser, or else a simulated one."""
    code = code.strip() or os.environ.get("CTSL_GAME", "")
    return hunt.decode(code) if code else people.play("reuses parts", world=1, seed=0)


def habits(q: Floats, counts: ArrayLike) -> Floats:
    """The chance of each key, for each beta, form of Eq 11 and lapse rate: [habit, ..., key].

    ``q`` has the four moves' values, and ``counts`` the presses by [key, move].
    """
    counts = np.asarray(counts)
    moves, found = counts[..., :4] + PSEUDO, []
    key_given_move = moves / moves.sum(axis=-2, keepdims=True)
    move_given_key = moves / (counts.sum(axis=-1, keepdims=True) + 4 * PSEUDO)  # shuns dead keys
    for beta, rule in product(BETAS, (key_given_move, move_given_key)):
        wanted = np.exp(beta * (q - q.max(axis=-1, keepdims=True)))
        keys = (rule * wanted[..., None, :]).sum(axis=-1)
        found += [(1 - e) * keys / keys.sum(axis=-1, keepdims=True) + e / 8 for e in LAPSES]
    return np.array(found)


def evidence(chances: Floats) -> Floats:
    """The log evidence after each press, from its chance under each setting: [setting, press]."""
    so_far = np.log(chances).cumsum(axis=1)
    return np.asarray(np.logaddexp.reduce(so_far) - np.log(len(so_far)))


def named(totals: Mapping[Any, float]) -> str:
    """The agent with the most log evidence, if it leads by the `ODDS`."""
    best, second, *_ = sorted(totals, key=totals.__getitem__, reverse=True)
    return str(best) if totals[best] - totals[second] > np.log(ODDS) else UNCLEAR


def arrivals(game: hunt.Game) -> str:
    """What the player did on each new island, as a table that needs no model."""
    rows = [f"{'Island':8}{'Keys':6}{'Goal':6}{'Dead':6}{'Steps':7}First corner"]
    goals, mappings, corners = set(), set(), set(product((0, 5), (0, 5)))
    for presses in game.arrivals:
        goal, mapping = hunt.WORLDS[game.world][presses[0].context]
        first = next(press.next_cell for press in presses if press.next_cell in corners)
        keys, place = ("old" if old else "new" for old in (mapping in mappings, goal in goals))
        dead = sum(press.move == "none" for press in presses)
        corner = "an old goal" if first in goals else "another"
        rows.append(
            f"{hunt.ISLANDS[presses[0].context]:8}{keys:6}{place:6}{dead:<6}{len(presses):<7}{corner}"
        )
        goals.add(goal)
        mappings.add(mapping)
    return "\n".join(rows)


def report(game: hunt.Game, chances: Mapping[str, ArrayLike]) -> None:
    """Display the verdict, given each agent's chance of each press under each of its settings."""
    curves = {name: evidence(np.asarray(each)) for name, each in chances.items()}
    totals = {name: curve[-1] for name, curve in curves.items()}
    totals["chance"] = -len(game.presses) * np.log(8)
    first, second, *_ = sorted(totals, key=totals.__getitem__, reverse=True)
    finding = {
        UNCLEAR: f"This game cannot tell {first} from {second}: the odds are below {ODDS} to 1.",
        "chance": "None of the agents explains this game better than pressing keys at random does.",
    }.get(named(totals), f"Of these agents, the {first} one is clearly the most like this game.")
    if game.seen:
        finding = "The player had seen these islands before, so this game cannot tell."
    ends, baseline = np.cumsum([*map(len, game.rounds)]) - 1, next(iter(curves))
    leads = {name: np.append(0, (c - curves[baseline])[ends]) for name, c in curves.items()}
    title = "A simulated player, as you have not played" if game.simulated else "Your game"
    print(arrivals(game))
    panel = _panel(leads, baseline, [presses[0].trial + 1 for presses in game.arrivals])
    alt = f"Each agent's evidence against the {baseline} agent's, round by round."
    vars(builtins)["display"](race.Picture(title, [panel], finding, alt))


def _panel(leads: Mapping[str, Floats], baseline: str, arrivals: list[int]) -> race.Data:
    rounds, values = np.arange(len(leads[baseline])), np.concatenate([*leads.values()])
    y = race.axis(f"Evidence over {baseline} (nats)", values.min(), values.max())
    series = [race.series("line", [n, n], y["limits"], ("#BBBBBB", ":")) for n in arrivals] + [
        race.series("line", rounds, lead, race.LOOKS.get(name, race.SPARE[0]), name)
        for name, lead in leads.items()
    ]
    x = race.axis("Rounds played", 0, rounds[-1])
    return {
        "title": "Upright lines end each island's first round",
        "x": x,
        "y": y,
        "series": series,
    }
