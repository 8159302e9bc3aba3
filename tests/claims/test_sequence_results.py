"""Fig 5 and S2 Fig against the reference values, and the claims made of them."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ctsl.analysis.information import mutual_information
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.entropy import claims as entropy
from ctsl_book.information import claims as information
from ctsl_book.information import dependence
from ctsl_book.noise import claims as noise
from ctsl_book.shared import sequences

TARGETS = pd.read_csv(Path(__file__).parents[1] / "data/targets.csv", dtype=str).fillna("")
ROWS = list(TARGETS[TARGETS.study.str.match("fig5|s2")].itertuples())
s2 = cache(entropy.sweep)


def left(row):
    kinds, alpha = 2 if "K=2" in row.measure else 4, "best" if row.reading == "published" else 1
    table = dependence.sweep(alpha=alpha, kinds=kinds)
    return table["gap" if row.reading else "information"][int(row.study[-1])]


def right(row):
    name = row.study.split()[-1]
    if not row.reading:
        return mutual_information(*noise.PAIRS[name]())
    gaps = noise.curves(row.reading)
    if row.measure == "crossover":
        return noise.crossovers(gaps)[name]
    return gaps[name][5 / 21 if row.measure.endswith("j=5") else 0.5]


def supplement(row):
    if row.study == "s2":
        return entropy.losing(s2()).entropy.min()
    measures = ["entropy, bits", "gain at alpha=1, bits", "gain at the best alpha, bits"]
    column = [*measures, "best alpha"].index(row.measure)
    return s2().loc[int(row.study.split("=")[1])].iloc[column]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.study} {row.reading} {row.measure}")
def test_reference_values_to_the_digits_given(row):
    ours = (left if "left" in row.study else right if "right" in row.study else supplement)(row)
    places = len(row.value.partition(".")[2]) or 4
    assert round(ours, places) == float(row.value)


def test_scoring_every_context_in_the_authors_procedure():
    assert list(noise.crossovers(noise.curves("all scored")).round(2)) == [0.33, 0.14]


def test_the_noise_map_starts_from_the_noiseless_sweep():
    for misread in ("fresh", "shared"):
        edge = noise.gap_map(misread=misread).loc[0].to_numpy()
        assert edge == pytest.approx(dependence.sweep().gap.to_numpy())


def test_overtaking_means_ahead_for_good():
    gaps = pd.DataFrame({"late": [0, -1, 1, -1, -1], "never": [0, -1, -1, -1, 1]})
    ahead = dependence.overtaking(gaps)
    assert ahead.late == 3
    assert np.isnan(ahead.never)


def test_crossover_interpolates_the_first_rise():
    assert sequences.crossover([0, 1, 2, 3], [-2, -1, 3, -1]) == 1.25
    assert sequences.crossover([0, 1], [1, 2]) == 0
    assert np.isnan(sequences.crossover([0, 1], [-1, 0]))


def test_the_claims_that_do_not_simply_reproduce():
    found = [*information.compare(), *noise.compare(), *entropy.compare()]
    assert {c.id: c.verdict for c in found if c.verdict != Verdict.REPRODUCED} == {
        "information.classifiers": Verdict.UNTESTABLE,
        "noise.crossover.aligned": Verdict.MEASURE_ONLY,
        "noise.crossover.shifted": Verdict.MEASURE_ONLY,
        "noise.ecological": Verdict.UNTESTABLE,
        "noise.own.sooner": Verdict.UPHELD,
        "noise.own.later": Verdict.UPHELD,
        "entropy.direction": Verdict.MISPRINT,
    }


def test_a_predictor_that_ignores_the_mapping_turns_verdicts(monkeypatch):
    real = dependence.sequence_loss
    monkeypatch.setattr(dependence, "sequence_loss", lambda x, given=None, **rest: real(x, **rest))
    assert information.compare()["information.low_m"].verdict == Verdict.NOT_REPRODUCED


@pytest.mark.parametrize("alpha", [1e-9, 1e9])
@pytest.mark.parametrize(("chapter", "size"), [(information, 1), (noise, 2), (entropy, 1)])
def test_extreme_parameters_run_and_refute_nothing(chapter, size, alpha):
    verdicts = {claim.verdict for claim in chapter.compare(size, alpha=alpha)}
    assert Verdict.NOT_APPLICABLE in verdicts
    assert verdicts <= {Verdict.NOT_APPLICABLE, Verdict.REPRODUCED, Verdict.UNTESTABLE}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sequences.dependent(5, 6), "m must be a whole number from 0 to 5"),
        (lambda: dependence.sweep(0), "n must be"),
        (lambda: dependence.sweep(kinds=1), "kinds must be"),
        (lambda: noise.curves("authors"), "procedure must be one of 'published'"),
        (lambda: noise.curves("text", alpha=0), "alpha must be"),
        (lambda: entropy.sweep(0), "longest must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()
