"""Which agent does a game look like? It is scored under many habits, since people have their own.

This file also runs in the browser, so it imports only NumPy until a notebook asks for the figure.
The browser has no `ctsl`, so `recalled` and `values` do the work of its agents for a single game.
"""

import builtins
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctsl_book.agent import race
from ctsl_book.play import hunt, people

Floats = NDArray[np.float64]
Cluster = tuple[int, ...]
Partition = tuple[Cluster, ...]

READINESS = (0.3, 1.0)  # values of alpha; a much larger one would be the flat agent over again
BETAS = (2, 5, 15, 50)
LAPSES = (0.02, 0.1, 0.3)
PSEUDO = 0.01
GAMMA = 0.75
TIE = 1e-9  # scores that are closer than this are level
ODDS = 20  # by which the best agent must beat every rival, to be named
UNCLEAR = "cannot tell"

OUTCOMES = [*hunt.OFFSETS]  # the four moves, and then "none"
LEADS_TO = np.array(
    [[people.CELLS.index(hunt.moved(cell, move)) for cell in people.CELLS] for move in OUTCOMES[:4]]
)


def my_game(code: str = "") -> hunt.Game:
    """The game of a code, or else the one played in this browser, or else a simulated one."""
    code = code.strip() or os.environ.get("CTSL_GAME", "")
    return hunt.decode(code) if code else people.play("reuses parts", world=1, seed=0)


def recalled(game: hunt.Game, kind: str, alpha: float) -> tuple[Floats, Floats]:
    """The counts on which an agent would have acted before each press.

    They are the arrivals by [press, reward, cell], and the presses by [press, key, move].
    """
    if kind not in ("flat", "independent", "joint"):
        raise ValueError(f"the agent must be flat, independent or joint, not {kind!r}")
    if not 0 < alpha < np.inf:
        raise ValueError(f"alpha must be a number above 0, not {alpha}")
    cells, keys = _counts(game)

    @cache
    def goal_fit(cluster: Cluster) -> Floats:  # Eq 7, before each press
        unpaid, paid = cells[[*cluster]].sum(axis=0).swapaxes(0, 1)
        chance = (paid + PSEUDO) / (paid + unpaid + PSEUDO)
        return np.asarray(np.log(chance**paid * (1 - chance) ** unpaid).sum(axis=1))

    @cache
    def mapping_fit(cluster: Cluster) -> Floats:  # Eq 6
        pooled = keys[[*cluster]].sum(axis=0)
        moves = pooled[..., :4]
        chance = (moves + PSEUDO) / (pooled.sum(axis=2, keepdims=True) + 4 * PSEUDO)
        return np.asarray((moves * np.log(chance)).sum(axis=(1, 2)))

    if kind == "independent":
        where = [*_clusters(game, goal_fit, alpha)]
        how = [*_clusters(game, mapping_fit, alpha)]
    elif kind == "joint":
        where = how = [*_clusters(game, lambda own: goal_fit(own) + mapping_fit(own), alpha)]
    else:
        where = how = [(press.context,) for press in game.presses]
    return _pooled(cells, where), _pooled(keys, how)


def _counts(game: hunt.Game) -> tuple[Floats, Floats]:
    """Each island's own counts before each press, with the island and the press as first axes."""
    cells = np.zeros((len(hunt.ISLANDS), len(game.presses), 2, len(people.CELLS)))
    keys = np.zeros((len(hunt.ISLANDS), len(game.presses), 8, len(OUTCOMES)))
    for later, press in enumerate(game.presses, start=1):
        cells[press.context, later:, press.reward, people.CELLS.index(press.next_cell)] += 1
        keys[press.context, later:, press.key, OUTCOMES.index(press.move)] += 1
    return cells, keys


def _pooled(counts: Floats, clusters: list[Cluster]) -> Floats:
    return np.array([counts[[*own], time].sum(axis=0) for time, own in enumerate(clusters)])


def _clusters(game: hunt.Game, fit: Callable[[Cluster], Floats], alpha: float) -> Iterator[Cluster]:
    """Before each press, the island's cluster in the MAP partition."""
    priors: dict[Partition, float] = {(): 0.0}
    met = set()

    def leaders(time: int, margin: float) -> list[Partition]:
        scores = {p: prior + sum(fit(own)[time] for own in p) for p, prior in priors.items()}
        best = max(scores.values())
        return [partition for partition, score in scores.items() if score > best - margin]

    for time, press in enumerate(game.presses):
        island = press.context
        if island not in met:  # prune, and grow what is left
            parents = {p: priors[p] for p in leaders(time, np.log(10) - TIE)}
            priors = {}
            for parent, prior in parents.items():
                for i, cluster in enumerate([*parent, ()]):
                    child = (*parent[:i], (*cluster, island), *parent[i + 1 :])
                    priors[child] = prior + np.log(len(cluster) or alpha)
            met.add(island)
        yield next(cluster for cluster in leaders(time, TIE)[0] if island in cluster)


def values(game: hunt.Game, rewards: Floats) -> Floats:
    """The Q value of each move at each press, by value iteration on ``rewards``, [press, cell]."""
    worth = np.full(rewards.shape, 1 / (1 - GAMMA))
    for _ in range(80):  # which leaves an error below 1e-9
        q = (rewards + GAMMA * worth)[:, LEADS_TO]
        worth = q.max(axis=1)
    here = [people.CELLS.index(press.cell) for press in game.presses]
    return np.asarray(q[np.arange(len(here)), :, here])


def habits(q: Floats, counts: Floats, pressed: ArrayLike) -> Floats:
    """The chance of each ``pressed`` key, for each beta, form of Eq 11 and lapse: [habit, press].

    ``q`` has the values by [press, move], and ``counts`` the presses by [press, key, move].
    """
    moves = counts[..., :4] + PSEUDO
    key_given_move = moves / moves.sum(axis=1, keepdims=True)
    move_given_key = moves / (counts.sum(axis=2, keepdims=True) + 4 * PSEUDO)  # shuns dead keys
    wanted = np.exp(np.multiply.outer(BETAS, q - q.max(axis=1, keepdims=True)))
    found = []
    for rule in (key_given_move, move_given_key):
        own = np.einsum("bpm,pm->bp", wanted, rule[np.arange(len(q)), np.asarray(pressed)])
        chance = own / np.einsum("bpm,pm->bp", wanted, rule.sum(axis=1))
        found += [(1 - lapse) * chance + lapse / 8 for lapse in LAPSES]
    return np.vstack(found)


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
