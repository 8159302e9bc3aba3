"""The guessers, and the findings about people that rest on them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctsl import Results, simulate
from ctsl.engine.events import DICE
from ctsl.engine.loop import new_learner, play
from ctsl.engine.world import Course, SimulatedWorld
from ctsl.running.log import Log
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.experiment import claims, experiments, guessing, people
from ctsl_book.experiment.guessing import Guesser

TASK = experiments.task("3")


def means(**settings):
    return guessing.play(Guesser(**settings), seed=0).mean()


def test_a_guesser_without_noise_misses_as_the_lesson_counts():
    scores = means()
    assert scores["T1"] > 0.95  # C can tie with A only if both T3 and T4 are known by then
    assert scores["test"] == pytest.approx(1 - 4.5 / 30, abs=0.02)  # 1.5 in T2, T3 and T4, or so
    assert means(joint=True)["T3"] == 0  # with mapping a, C is never ahead of A


@pytest.mark.parametrize("noise", [{"lapse": 1}, {"neglect": 1}, {"tiring": 1000}])
def test_a_guesser_that_always_lapses_or_never_learns_is_at_chance(noise):
    assert means(**noise)[people.PHASES].tolist() == pytest.approx([1 / 3] * 2, abs=0.015)


def test_a_sampler_with_a_huge_alpha_carries_nothing_over():
    first = means(samples=True, alpha_scale=1e9)[people.FIRST]
    assert first.tolist() == pytest.approx([1 / 3] * 4, abs=0.06)


def test_matching_finds_the_peoples_scores():
    tried = [Guesser(samples=True, neglect=share) for share in (0, 0.5, 0.9)]
    best = guessing.match_both(tried, seed=0)
    assert best.neglect == 0.5
    assert guessing.play(best, seed=0)["training"].mean() == pytest.approx(0.832, abs=0.003)
    assert guessing.match_training(tried[-1], seed=0).lapse == 0  # it is below the people already


def test_scores_keep_the_phases_and_each_first_test_trial_apart():
    rows = [("training", "C1", 1, 0), ("training", "C1", 2, 1), ("test", "T1", 1, 0)]
    rows += [("test", "T1", 2, 1), ("test", "T2", 1, 1), ("test", "T2", 2, 1)]
    trials = pd.DataFrame(rows, columns=["phase", "context", "visit", "reward"])
    trials = trials.assign(agent="flat", run=0)
    scores = people.scores(Results(TASK, trials, trials, None))
    assert scores.iloc[0].to_dict() == {"training": 0.5, "test": 0.75, "T1": 0, "T2": 1}
    table = people.beside({"1 repeat": scores, "1 switch": scores * 0, "3": scores})
    assert table.loc[1, "test"].to_dict() == {"Chance": 0.5, "People": 0.808, "Flat": 0.375}


class NoisyWorld:
    """Gives a full agent a guesser's noise: one draw a trial, and lapses to a random goal."""

    def __init__(self, world, guesser):
        self.world = world
        self.guesser = guesser
        self.luck = np.random.default_rng(0).random((3, *world.contexts.shape))

    def situation(self):
        now = self.world.situation()
        draw, lapsing, stray = self.luck[:, now.runs, self.world.stage[now.runs]]
        now.dice[:, DICE.index("reward cluster")] = draw
        turns = np.where(lapsing < self.guesser.lapse, 3 * stray, 0).astype(int)
        mistaken = (np.arange(3) + turns[:, None]) % 3
        return now._replace(doors=np.take_along_axis(now.doors, mistaken, axis=1))

    def respond(self, now, p_keys):
        doors = self.world.doors[now.runs, self.world.stage[now.runs]]
        return self.world.respond(now._replace(doors=doors), p_keys)


@pytest.mark.thorough
@pytest.mark.parametrize("guesser", [Guesser(lapse=0.2), Guesser(samples=True, lapse=0.2)])
def test_a_full_agent_with_a_guessers_noise_scores_much_the_same(guesser):
    runs = np.arange(150)
    inference = "sample" if guesser.samples else "best"
    agent = experiments.agents(len(runs), inference=inference)["independent"]
    world = SimulatedWorld([Course(TASK, runs, 20_000)], seed=0)
    log = Log(world, new_learner(TASK, [(agent, runs.tolist())]))
    for step in play(NoisyWorld(world, guesser), log.learner):
        log.note_trials(step)
    trials = pd.DataFrame(next(log.tables())["trials"]).assign(agent="independent")
    full = people.scores(Results(TASK, trials, trials, None)).mean()
    gaps = (full - guessing.play(guesser, seed=0).mean()).abs()
    assert gaps[people.PHASES].max() < 0.03
    assert gaps[people.FIRST].mean() < 0.1


@pytest.mark.thorough
def test_barriers_hardly_change_the_scores():
    spans = [(at, range(start, start + 3)) for at in range(1, 4) for start in range(4)]
    layouts = [[((x, y), (x, y + 1)) for x in span] for y, span in spans]
    layouts += [[((x, y), (x + 1, y)) for y in span] for x, span in spans]
    agent = experiments.agents(60)["independent"]
    open_grid, walled = (
        people.scores(simulate(task, agent, runs=60, record_steps=False)).mean()
        for task in (TASK, replace(TASK, barriers=layouts))
    )
    assert (open_grid - walled)[people.PHASES].abs().max() < 0.03


def test_each_finding_fails_where_it_is_false():
    def verdicts(agent, lapsers, training=1.0):
        runs = pd.concat({"flat": guessing.play(agent, seed=0)}, names=["agent"])
        return {claim.id: claim.verdict for claim in claims.compare(runs, lapsers, training)}

    real = claims.steady_lapsers(0)
    assert set(verdicts(Guesser(), real).values()) == {Verdict.UPHELD}
    assert verdicts(Guesser(), real, training=0.5)["experiment.ahead"] == Verdict.NOT_APPLICABLE
    slow = guessing.play(Guesser(neglect=0.5, lapse=0.13), seed=0)
    false = verdicts(Guesser(lapse=0.2), dict.fromkeys(real, slow))
    assert false == {f"experiment.{n}": Verdict.NOT_UPHELD for n in ("ahead", "sampling", "lapses")}
