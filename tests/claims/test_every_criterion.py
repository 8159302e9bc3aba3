"""Every claim can say no: each fails in some world in which it is false.

A chapter's test builds a few such worlds, and `refuted` requires that they fail all of its claims.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from ctsl import Agent, paper, simulate
from ctsl_book.audit import stability
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.entropy import claims as entropy
from ctsl_book.information import claims as information
from ctsl_book.information import identities
from ctsl_book.meta import claims as meta
from ctsl_book.noise import claims as noise
from ctsl_book.rooms import claims as rooms
from ctsl_book.rooms.diabolical import Growth
from ctsl_book.sim1 import claims as sim1
from ctsl_book.sim2 import claims as sim2
from ctsl_book.transitions import claims as transitions

SETTINGS = {"alpha": 1.0, "beta": 5.0, "gamma": 0.75}


def failing(*worlds):
    return {c.id for claims in worlds for c in claims if c.ours and not c.ours.holds}


def refuted(chapter, *worlds):
    testable = {
        id for id, row in stability.measured().items() if row["usual"] != Verdict.UNTESTABLE
    }
    assert failing(*worlds) == {id for id in testable if id.startswith(f"{chapter}.")}


def patched(compare, module, **fakes):
    with pytest.MonkeyPatch.context() as patch:
        for name, fake in fakes.items():
            patch.setattr(module, name, fake)
        return compare()


@cache
def run(name):
    study = paper.study(name, "text")
    return simulate(study.task, study.agents, runs=12, seed=0)


def renamed(results, **names):
    tables = {"runs": results.runs, "trials": results.trials, "_steps": results.steps}
    return replace(results, **{key: t.replace({"agent": names}) for key, t in tables.items()})


def costs(seed=0, *, spread=0.1, **means):
    """A made-up table of 150 runs for each agent, with these means."""
    draws = np.random.default_rng(seed).normal(1, spread, (len(means), 150))
    return pd.concat(
        pd.DataFrame({"agent": agent, "run": range(150), "steps": mean * x, "trials": mean * x})
        for (agent, mean), x in zip(means.items(), draws, strict=True)
    ).assign(finished=True)


@pytest.mark.parametrize(("module", "name"), [(sim1, "sim1"), (sim2, "sim2")])
def test_simulations(module, name):
    def world(results):
        return module.compare(results, results, results, SETTINGS)

    real = run(name)
    alike = [replace(c, goal=(2, 2), mapping="UUUUUUDR") for c in real.task.contexts]
    crowded = replace(real.task, contexts=alike, size=(3, 3), starts=[(2, 1)])
    worlds = [
        world(renamed(real, flat="independent", independent="joint", joint="flat")),
        world(renamed(real, flat="joint", independent="flat", joint="independent")),
        world(renamed(real, independent="joint", joint="independent")),
        world(replace(real, runs=costs(flat=900, independent=900, joint=900))),
        world(replace(real, task=crowded)),
    ]
    if module is sim1:
        clusters_anyway = {"Agent": lambda kind, alpha: Agent(kind)}
        worlds.append(patched(lambda: world(real), sim1, **clusters_anyway))
    refuted(name, *worlds)


def test_transitions():
    def world(**means):
        results = replace(run("sim1"), runs=costs(**means))
        return transitions.compare({"sim1": results, "sim2": results}, alpha=1)

    worlds = [world(flat=100, independent=200, joint=300), world(flat=1, independent=3, joint=2)]
    refuted("transitions", *worlds)
    assert worlds[0]["transitions.sim2.faster.joint_flat"].verdict == Verdict.NOT_REPRODUCED


def rooms_world(*, true):
    """The rooms as the paper describes them or, if not ``true``, with every statement reversed."""

    def growth(law, sign=1):
        rates = {"independent": 1, "joint": 2}
        shapes = {"linear": lambda x: 40 + 9 * x, "exponential": lambda x: 20 * np.exp(x / 4)}
        means = {x: {a: shapes[law](rate * (4 + sign * (x - 4))) for a, rate in rates.items()}
                 for x in (0, 4, 8)}  # fmt: skip
        return Growth(pd.concat(costs(x, **own).assign(task=x) for x, own in means.items()))

    best, worst = {"independent": 10, "joint": 23.7, "flat": 45}, {"independent": 45, "joint": 35}
    first, second = (best, worst | {"flat": 10})[:: 1 if true else -1]
    others = {"alternating": first, "matched": second, "interleaved": {"joint": 15 if true else 50}}
    race = replace(run_rooms(), runs=costs(**first))
    if true:
        growths = {"area": growth("exponential"), "rooms": growth("linear")}
    else:
        race = replace(race, trials=race.trials.assign(steps=0))
        growths = {"area": growth("linear", -1), "rooms": growth("exponential", -1)}
    others = pd.concat(costs(1, **means).assign(task=name) for name, means in others.items())
    straight = {"area": growth("linear"), "rooms": growth("linear")}
    return rooms.compare(race, others, growths), rooms.compare(race, others, straight)


@cache
def run_rooms():
    study = paper.study("rooms", size=3)
    return simulate(study.task, {"flat": study.agents["flat"]}, runs=20, record_steps=False)


def test_rooms():
    assert not failing(rooms_world(true=True)[0])
    refuted("rooms", *rooms_world(true=False))


def test_growth_in_key_presses_alone_gets_a_caveat(monkeypatch):
    real = rooms._growth

    def straight_in_door_entries(growths, cost):
        return real(growths if cost == "steps" else dict.fromkeys(growths, growths["rooms"]), cost)

    monkeypatch.setattr(rooms, "_growth", straight_in_door_entries)
    found, _ = rooms_world(true=True)
    for name in ("area.exponential.independent", "any_strategy"):
        assert found[f"rooms.{name}"].verdict == Verdict.TEXT_ONLY


def test_a_cost_that_falls_before_it_rises_follows_neither_law():
    means = {0: 15, 1: 12, 2: 11, 3: 12, 4: 45}
    runs = pd.concat(costs(x, independent=m, joint=m).assign(task=x) for x, m in means.items())
    growth = Growth(runs)
    assert growth.lead("trials", "independent", "exponential").interval[0] > 0
    found = rooms._growth({"area": growth, "rooms": growth}, "trials")
    assert not found["area.exponential.independent"].holds
    assert not found["any_strategy"].holds


@pytest.mark.parametrize(("curved", "straight"), [("steps", "trials"), ("trials", "steps")])
def test_exponential_growth_is_judged_in_each_unit_apart(curved, straight):
    parts = []
    for x in (0, 4, 8):
        runs = costs(x, independent=1, joint=1).assign(task=x)
        runs[curved] *= 20 * np.exp(x / 4)
        runs[straight] *= 40 + 9 * x
        parts.append(runs)
    growths = dict.fromkeys(rooms.LAWS, Growth(pd.concat(parts)))
    for name in ("area.exponential.independent", "any_strategy"):
        assert rooms._growth(growths, curved)[name].holds
        assert not rooms._growth(growths, straight)[name].holds


@cache
def run_meta(sim):
    study = paper.study(f"{sim}_meta", "text")
    found = simulate(study.task, study.agents["meta"], runs=80, record_steps=False)
    return replace(found, trials=pd.concat([found.trials, found.trials.assign(agent="rl_meta")]))


def meta_world(bayes, rl, *, learns=True, optimists=None):
    """Two tasks in which the better fixed agent takes 100 steps, and the worse 200.

    With a forecast of 1, both rules take ``optimists`` steps if that is given, and learn wrongly.
    """
    outcomes, priors = {}, []
    for sim, fixed in {"sim1": (100, 200), "sim2": (200, 100)}.items():
        means = {"independent": fixed[0], "joint": fixed[1], "spread": 0.01}
        runs = costs(**means, meta=bayes, rl_meta=rl)
        right = run_meta(sim)
        wrong = replace(right, trials=right.trials.eval("p_joint = 1 - p_joint"))
        for version in meta.VERSIONS:
            outcomes[sim, version] = replace(right if learns else wrong, runs=runs)
        if optimists:
            alike = costs(**means, meta=optimists, rl_meta=optimists)
            outcomes[sim, meta.OPTIMISTIC] = replace(wrong, runs=alike)
        certain = runs["agent"].map({"independent": 0, "joint": 1})
        priors.append(runs.assign(task=sim, prior=certain, steps=runs["steps"] + (not learns)))
    in_rooms = pd.DataFrame(
        [[10, 20], [20, 10], [bayes / 10] * 2], ["independent", "joint", "meta"]
    )
    return meta.compare(outcomes, pd.concat(priors), in_rooms)


def test_meta():
    others = ("meta.mean", "meta.sd", "meta.slope", "meta.own")
    assert not {id for id in failing(meta_world(120, 120)) if not id.startswith(others)}
    refuted("meta", meta_world(300, 330, learns=False), meta_world(50, 60), meta_world(120, 120))


def test_the_forecast_for_an_unvisited_cell_cuts_both_ways():
    found = meta_world(120, 150, optimists=190)
    assert found["meta.learns.sim2"].verdict == Verdict.AUTHORS_ONLY
    assert found["meta.slope_positive.sim2"].verdict == Verdict.AUTHORS_ONLY
    assert found["meta.rules_alike.sim2"].verdict == Verdict.TEXT_ONLY
    assert {claim.verdict for claim in found if claim.own} == {Verdict.UPHELD}
    assert meta_world(120, 150)["meta.rules_alike.sim2"].verdict == Verdict.NOT_REPRODUCED
    assert meta_world(140, 150)["meta.own.close"].verdict == Verdict.NOT_UPHELD


def test_information():
    sweep, experience, family = information.sweep, information.experience, information.family
    ignores_the_mapping = {
        "sweep": lambda *args, **rest: sweep(*args, **rest).assign(gap=0.0),
        "experience": lambda *args, **rest: experience(*args, **rest) * 0,
    }
    other_sequences = {
        "dependent": lambda n, m: ("AB", "12"),
        "family": lambda n: (family(n)[0], family(n)[1][::-1]),
    }
    wrong_mathematics = {
        "bias": lambda seen, alpha: 0.0,
        "conditional_entropy": lambda *_: 9.0,
        "special": pd.Series({"xlogy": lambda p, q: p * q}),  # not a proper loss
    }
    refuted(
        "information",
        patched(information.compare, information, **ignores_the_mapping | other_sequences),
        patched(information.compare, identities, **wrong_mathematics),
    )


def test_noise():
    curves, gap_map = noise.curves, noise.gap_map
    upside_down = {"curves": lambda *args, **rest: -curves(*args, **rest)}
    exchanged = {
        "PAIRS": dict(zip(noise.PAIRS, reversed(noise.PAIRS.values()), strict=True)),
        "gap_map": lambda alpha: gap_map().iloc[:, ::-1],
    }
    one_procedure = {"curves": lambda name, **rest: curves("text", **rest)}
    worlds = (upside_down, exchanged, one_procedure)
    refuted("noise", *(patched(noise.compare, noise, **fakes) for fakes in worlds))


def test_entropy():
    table = entropy.sweep()
    backwards = patched(entropy.compare, entropy, sweep=lambda *_, **__: table[::-1])
    others = {
        "sweep": lambda *_, **__: table.assign(gain=table.gain + 0.5),
        "skewed": lambda n: "AB",
        "symbol_losses": lambda order, **_: np.array([order.index("D")]),
    }
    shifted = patched(entropy.compare, entropy, **others)
    refuted("entropy", backwards, shifted)
    assert shifted["entropy.direction"].verdict == Verdict.NOT_REPRODUCED  # and no mere misprint
