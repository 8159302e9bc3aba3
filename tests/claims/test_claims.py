"""Each kind of claim can hold and can fail, and its verdict and display follow."""

import json

import numpy as np
import pytest

from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims
from ctsl_book.audit.verdicts import Claims, Verdict

ABOUT = ("toy.claim", "Results", "A statement.")
X = np.random.default_rng(0).normal(100, 10, 150)
CASES = [  # a constructor, what is printed, a result that agrees and one that does not
    (claims.mean, {"printed": (100, 10, 150)}, X, X + 5),
    (claims.sd, {"printed": (10, 150)}, X, X * 1.5),
    (claims.ordering, {}, (X, X + 5), (X + 5, X)),
    (claims.ordering, {}, Estimate(3, 1), Estimate(1, 1)),
    (claims.no_difference, {}, (X, X + 1), (X, X + 5)),
    (claims.p_below, {"printed": 1e-77}, (X, X + 26), (X, X + 15)),
    (claims.p_below, {"printed": 0.003}, Estimate(9, 1), Estimate(1.5, 1)),
    (claims.p_below, {"printed": 0.003}, Estimate(2.5, 1), Estimate(-9, 1)),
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


def test_a_long_table_folds_away_nothing_that_falls_short():
    found = Claims(
        claims.digits(f"toy.{i}", "Results", f"Claim {i}.", printed="1", ours=1 + (i == 5))
        for i in range(7)
    )
    shown, folded = found._repr_mimebundle_()[0]["text/html"].split("<details>")
    assert [i for i in range(7) if f"Claim {i}." in shown] == [0, 1, 2, 5]
    assert [i for i in range(7) if f"Claim {i}." in folded] == [3, 4, 6]
