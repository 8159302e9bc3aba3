"""Each kind of claim can hold and can fail, and its verdict and display follow."""

import json

import numpy as np
import pytest
from scipy.special import ndtr

from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims, display, stability
from ctsl_book.audit.verdicts import Claims, Verdict

X = np.random.default_rng(0).normal(100, 10, 150)
MEAN = {"kind": "mean", "printed": "100.0", "sd": 10}
CASES = [  # a row of data, a result that agrees and one that does not
    (MEAN, X, X + 5),
    (MEAN, X, X - 5),
    ({"kind": "sd", "printed": "10.0"}, X, X * 1.5),
    ({"kind": "sd", "printed": "10.0"}, X, X / 1.5),
    ({"kind": "ordering"}, Estimate(3, 1), Estimate(1, 1)),
    ({"kind": "ordering"}, Estimate(3, 1), Estimate(-3, 1)),
    ({"kind": "not above"}, Estimate(-9, 1), Estimate(2, 1)),
    ({"kind": "no difference"}, Estimate(1.9, 1), Estimate(2, 1)),
    ({"kind": "no difference"}, Estimate(-1.9, 1), Estimate(-2, 1)),
    ({"kind": "p-value", "printed": "p < 0.003"}, Estimate(3, 1), Estimate(1.5, 1)),
    ({"kind": "p-value", "printed": "p < 0.003"}, Estimate(9, 1), Estimate(-9, 1)),
    ({"kind": "number", "printed": "0.70"}, 0.704, 0.706),
    ({"kind": "estimate", "printed": "4.5"}, (Estimate(6, 0.3), 267), (Estimate(6.1, 0.3), 267)),
    ({"kind": "condition", "criterion": "it rises"}, (np.True_, "up"), (False, "no")),
]


def toy(ours, text=None, id="toy.claim", facts=(), **row):
    usual = {"where": "Here", "statement": "A statement.", "kind": "ordering", "printed": "1"}
    return claims.claim(id, ours, text, dict(facts), **usual | row)


@pytest.mark.parametrize(("row", "good", "bad"), CASES)
def test_verdicts(row, good, bad):
    assert toy(good, **row).verdict == toy(good, good, **row).verdict == Verdict.REPRODUCED
    assert toy(good, bad, **row).verdict == Verdict.AUTHORS_ONLY
    assert toy(bad, **row).verdict == toy(bad, bad, **row).verdict == Verdict.NOT_REPRODUCED


@pytest.mark.parametrize(("row", "good", "bad"), CASES)
def test_the_text_can_earn_a_caveat_but_not_for_a_number_from_the_programs_runs(row, good, bad):
    by_chance = row["kind"] in ("mean", "sd", "estimate", "p-value")
    expected = Verdict.NOT_REPRODUCED if by_chance else Verdict.TEXT_ONLY
    assert toy(bad, good, **row).verdict == expected


def test_an_excuse_comes_before_the_text():
    assert toy(Estimate(1, 1), Estimate(9, 1), excuse="WEAKER").verdict == Verdict.WEAKER
    assert toy(Estimate(-1, 1), Estimate(9, 1), excuse="WEAKER").verdict == Verdict.TEXT_ONLY


def test_an_excuse_needs_its_fact_or_the_right_sign():
    for fact, verdict in {True: Verdict.MISPRINT, False: Verdict.NOT_REPRODUCED}.items():
        assert (
            toy(Estimate(-9, 1), facts={"f": fact}, excuse="MISPRINT", when="f").verdict == verdict
        )
    assert toy(Estimate(1, 1), excuse="WEAKER").verdict == Verdict.WEAKER
    assert toy(Estimate(-1, 1), excuse="WEAKER").verdict == Verdict.NOT_REPRODUCED


def test_a_bound_on_p_means_what_it_says():
    def judged(t):
        return toy(Estimate(t, 1, 298), kind="p-value", printed="p < 1e-77")

    assert judged(23.87).ours.shown == "p = 4e-71"
    assert judged(23.87).verdict == Verdict.WEAKER
    assert (judged(25.7).verdict, judged(25.8).verdict) == (Verdict.WEAKER, Verdict.REPRODUCED)
    assert Estimate(25.8, 1, 298).p < 1e-77 < Estimate(25.7, 1, 298).p


def test_a_distance_foretells_how_often_a_verdict_flips():
    """A sample mean has a closed form: it fails Φ(−distance) of the time."""
    samples = np.random.default_rng(1).normal(102.3, 10, (400, 150))
    found = [toy(sample, **MEAN) for sample in samples]
    exact = (3 * np.sqrt(2) * 10 / np.sqrt(150) - 2.3) / (10 / np.sqrt(150))
    assert stability.distance([c.ours.margins for c in found]) == pytest.approx(exact, abs=0.2)
    assert np.mean([not c.ours.holds for c in found]) == pytest.approx(ndtr(-exact), abs=0.04)


@pytest.mark.parametrize(
    ("ours", "text", "held", "borderline"),
    [
        ([6, 6, 6], [6, 6, 6], 3, ""),
        ([4, 4, 4], [6, 6, 6], 3, "ours"),  # near, though it never flipped
        ([0, 0, 0], [6, 6, 6], 3, "ours"),  # near, on the failing side
        ([3, 9, 15], [6, 6, 6], 3, "ours"),  # the seeds scatter by more than the standard error
        ([6, 6, 6], [1, 3, 3], 2, "text"),
        ([-6, -6, -6], [1, 3, 3], 2, "text alone"),
        ([-6, -6, -6], [9, 9, 9], 3, ""),
    ],
)
def test_what_is_borderline(ours, text, held, borderline):
    found = [toy(Estimate(a, 1), Estimate(b, 1)) for a, b in zip(ours, text, strict=True)]
    margins = [c.ours.margins for c in found], [c.text.margins for c in found]
    row = stability.summarise([c.verdict for c in found], *margins)
    assert (row["held"], row["borderline"]) == (held, borderline)


def test_a_near_text_excuses_only_the_changes_that_it_can_cause():
    allowed = {verdict for verdict in Verdict if stability.by_chance("text alone", verdict)}
    assert allowed == {Verdict.TEXT_ONLY, Verdict.NOT_REPRODUCED}
    assert not stability.by_chance("text", Verdict.TEXT_ONLY)


def card(text, held):
    seeds = {"usual": Verdict.AUTHORS_ONLY, "borderline": "text", "held": held, "seeds": 10}
    return display.entry(toy(Estimate(9, 1), Estimate(text, 1)).record() | seeds)


def test_a_cards_sentence_agrees_with_its_marks():
    assert "✗" in card(0, 6)
    assert "but not with those" in card(0, 6)
    assert "✗" not in card(9, 6)
    assert "but not with those" not in card(9, 6)
    assert "In this build it is reproduced, but" in card(9, 6)


def test_only_a_verdict_that_did_change_is_marked():
    assert ">at 6 of 10 seeds<" in card(0, 6)
    assert "dashed" not in card(0, 10)


@pytest.mark.parametrize(
    ("changed", "applies"),
    [
        ({}, True),
        ({"seed": 7, "runs": 1000, "alpha": 1.0, "sizes": (3, 6)}, True),
        ({"runs": 20}, False),
        ({"alpha": 2}, False),
        ({"sizes": [3]}, False),
    ],
)
def test_a_verdict_needs_the_papers_parameters(changed, applies):
    paper = {"alpha": 1, "runs": 150, "sizes": [3, 6]}
    found = Claims(
        [
            toy(2, kind="number"),
            toy(None, id="toy.other", kind="untestable"),
            toy(1, id="toy.sure", kind="number", always=True),
        ]
    ).under(paper | changed, paper)
    expected = Verdict.NOT_REPRODUCED if applies else Verdict.NOT_APPLICABLE
    assert [claim.verdict for claim in found] == [expected, Verdict.UNTESTABLE, Verdict.REPRODUCED]
    html = found._repr_mimebundle_()[0]["text/html"]
    assert ("✗" in html, "where the comparison needs" in html) == (applies, not applies)


def test_the_display_escapes_text_and_carries_plain_records():
    claim = toy(np.nan, np.float32(1), "a", kind="number", where="<i>", statement="<script>")
    data, metadata = Claims([claim])._repr_mimebundle_()
    assert "<script>" not in data["text/html"]
    assert "&lt;script&gt;" in data["text/html"]
    assert "a: reproduced only as the text has it" in data["text/plain"]
    (record,) = json.loads(json.dumps(metadata, allow_nan=False))["ctsl"]["claims"]
    assert (record["printed_value"], record["ours_value"], record["text_value"]) == (1, None, 1)


def test_ids_are_unique():
    with pytest.raises(ValueError, match="id must be unique"):
        Claims([toy(1, kind="number")] * 2)


def test_a_card_can_be_linked_to_and_leads_to_its_main_claim_and_its_lesson():
    card = Claims([toy(Estimate(9, 1), id="meta.closer.sim1")])._repr_mimebundle_()[0]["text/html"]
    assert 'id="claim-meta-closer-sim1"' in card
    assert 'verdicts.html#main-claim-12">main claim 12<' in card
    assert 'href="../paper/meta.html"' in card


def test_every_difference_says_what_it_measures():
    chapters = {id.partition(".")[0] for id in stability.measured()}
    rows = [row for chapter in chapters for row in claims.rows(chapter).values()]
    assert len(rows) == len(stability.measured())
    assert [r["statement"] for r in rows if r["kind"] in claims.TESTS and "measure" not in r] == []
