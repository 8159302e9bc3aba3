"""Each kind of claim can hold and can fail, and its verdict and display follow."""

import json

import numpy as np
import pytest
from scipy.special import ndtr

from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims, stability
from ctsl_book.audit.verdicts import Claims, Verdict

ABOUT = ("toy.claim", "Results", "A statement.")
X = np.random.default_rng(0).normal(100, 10, 150)
CASES = [  # a constructor, what is printed, a result that agrees and one that does not
    (claims.mean, {"printed": (100, 10, 150)}, X, X + 5),
    (claims.mean, {"printed": (100, 10, 150)}, X, X - 5),
    (claims.sd, {"printed": (10, 150)}, X, X * 1.5),
    (claims.sd, {"printed": (10, 150)}, X, X / 1.5),
    (claims.ordering, {}, (X, X + 5), (X + 5, X)),
    (claims.ordering, {}, Estimate(3, 1), Estimate(1, 1)),
    (claims.no_difference, {}, (X, X + 1), (X, X + 3)),
    (claims.no_difference, {}, Estimate(-1.9, 1), Estimate(-2, 1)),
    (claims.p_below, {"printed": 0.003}, Estimate(3, 1), Estimate(1.5, 1)),
    (claims.p_below, {"printed": 0.003}, Estimate(9, 1), Estimate(-9, 1)),
    (claims.digits, {"printed": "0.70"}, 0.704, 0.706),
    (claims.estimate, {"printed": "4.5", "printed_se": 0.4}, Estimate(6, 0.3), Estimate(6.1, 0.3)),
    (claims.condition, {"printed": "up", "criterion": "it rises"}, (np.True_, "up"), (False, "no")),
]


@pytest.mark.parametrize(("make", "printed", "good", "bad"), CASES)
def test_verdicts(make, printed, good, bad):
    def verdict(**results):
        return make(*ABOUT, **printed, **results).verdict

    assert verdict(ours=good) == verdict(ours=good, text=good) == Verdict.REPRODUCED
    assert verdict(ours=good, text=bad) == Verdict.AUTHORS_ONLY
    assert verdict(ours=bad) == verdict(ours=bad, text=good) == Verdict.NOT_REPRODUCED


def test_a_bound_on_p_means_what_it_says():
    def judged(t):
        return claims.p_below(*ABOUT, printed=1e-77, ours=Estimate(t, 1, 298))

    assert "p = 4e-71" in judged(23.87).ours.shown
    assert judged(23.87).verdict == Verdict.WEAKER
    assert (judged(25.7).verdict, judged(25.8).verdict) == (Verdict.WEAKER, Verdict.REPRODUCED)
    assert Estimate(25.8, 1, 298).p < 1e-77 < Estimate(25.7, 1, 298).p


def test_a_distance_foretells_how_often_a_verdict_flips():
    """A sample mean has a closed form: it fails Φ(−distance) of the time."""
    samples = np.random.default_rng(1).normal(102.3, 10, (400, 150))
    found = [claims.mean(*ABOUT, printed=(100, 10, 150), ours=sample) for sample in samples]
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
        ([-6, -6, -6], [1, 3, 3], 3, ""),  # the text's finding cannot change this verdict
    ],
)
def test_what_is_borderline(ours, text, held, borderline):
    found = [
        claims.ordering(*ABOUT, ours=Estimate(a, 1), text=Estimate(b, 1))
        for a, b in zip(ours, text, strict=True)
    ]
    margins = [c.ours.margins for c in found], [c.text.margins for c in found]
    row = stability.summarise([c.verdict for c in found], *margins)
    assert (row["held"], row["borderline"]) == (held, borderline)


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
            claims.digits(*ABOUT, printed="1", ours=2),
            claims.untestable("toy.other", "Results", "More.", printed="x", reason="No data."),
        ]
    ).under(paper | changed, paper)
    expected = Verdict.NOT_REPRODUCED if applies else Verdict.NOT_APPLICABLE
    assert [claim.verdict for claim in found] == [expected, Verdict.UNTESTABLE]
    html = found._repr_mimebundle_()[0]["text/html"]
    assert ("✗" in html, "where the comparison needs" in html) == (applies, not applies)


def test_the_display_escapes_text_and_carries_plain_records():
    claim = claims.digits("a", "<i>", "<script>", printed="1", ours=np.nan, text=np.float32(1))
    data, metadata = Claims([claim])._repr_mimebundle_()
    assert "<script>" not in data["text/html"]
    assert "&lt;script&gt;" in data["text/html"]
    assert "a: not reproduced" in data["text/plain"]
    (record,) = json.loads(json.dumps(metadata, allow_nan=False))["ctsl"]["claims"]
    assert (record["printed_value"], record["ours_value"], record["text_value"]) == (1, None, 1)


def test_ids_are_unique():
    found = Claims([claims.digits(*ABOUT, printed="1", ours=1)])
    with pytest.raises(ValueError, match="id must be unique"):
        found + found


def test_each_claim_can_be_linked_to():
    found = Claims([claims.digits("toy.rl_meta", "Results", "One.", printed="1", ours=1)])
    assert 'id="claim-toy-rl-meta"' in found._repr_mimebundle_()[0]["text/html"]
