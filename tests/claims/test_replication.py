"""The page of verdicts says what the records say, whatever they are."""

from pathlib import Path

import pandas as pd
import pytest

from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims
from ctsl_book.verdicts.figures import printed_against_ours
from ctsl_book.verdicts.replication import MAIN, summary

WINS, LOSES = Estimate(9, 1), Estimate(-9, 1)


def records(ours=WINS, text=WINS, runs=150):
    found = claims.Claims(
        [
            claims.ordering(MAIN[0], "Results", "One wins.", ours=ours, text=text),
            claims.ordering(MAIN[1], "Results", "The other wins.", ours=WINS, text=WINS),
            claims.digits("noise.a", "Results", "A number.", printed="0.50", ours=0.5, text=0.25),
            claims.digits("noise.b", "Results", "Another.", printed="2", ours=20),
            claims.untestable("noise.c", "Results", "More.", printed="x", reason="No data."),
        ]
    ).under({"runs": runs}, {"runs": 150})
    return [{"chapter": record["id"].split(".")[0], **record} for record in found.records()]


def test_the_five_sentences():
    _, verdicts, numbers, authors_only, failures = summary(records())
    assert "5 claims" in verdicts
    assert "none from The diabolical rooms" in verdicts
    assert "2 are reproduced, 1 is reproduced only with" in verdicts
    assert "1 of the 2 numbers" in numbers
    assert "we match 0 of those" in numbers
    assert "[Noise](../paper/noise.ipynb) (1)" in authors_only
    assert "[Noise](../paper/noise.ipynb) (1)" in failures
    assert "make book" in summary([])[0]


def test_the_chapters_make_the_claims_of_the_main_conclusion():
    committed = pd.read_csv(Path(__file__).parents[2] / "book/replication/verdicts.csv")
    assert set(MAIN) <= set(committed["id"])


@pytest.mark.parametrize(
    ("found", "outcome"),
    [
        (records(), "**holds**"),
        (records(text=LOSES), "holds only with"),
        (records(ours=LOSES), "is not reproduced"),
        (records(runs=20), "no verdict"),
        (records()[1:], "no verdict"),
    ],
)
def test_the_main_conclusion_follows_its_two_claims(found, outcome):
    assert outcome in summary(found)[0]


def test_too_few_runs_neither_confirm_nor_refute():
    text = " ".join(summary(records(ours=LOSES, runs=20)))
    assert "4 are left open" in text
    assert "is reproduced" not in text
    assert "is not reproduced" not in text
    assert "are reproduced" not in text


def test_the_figure_shows_percentages_and_keeps_outliers_in_view():
    (ax,) = printed_against_ours(records()).axes
    points = {(line.get_marker(), line.get_xdata()[0]) for line in ax.lines}
    assert {("o", 100), ("s", 50), (">", 200)} <= points
