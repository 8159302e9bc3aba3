"""The page of verdicts says what the records say, and the committed tables agree."""

import csv
import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from ctsl.analysis.stats import Estimate
from ctsl_book.audit import claims, headlines, stability
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.verdicts import replication, spreadsheet, tables
from ctsl_book.verdicts.figures import printed_against_ours
from tests.claims.test_claims import toy

FOLDER = Path(__file__).parents[2] / "book/replication"
WINS, LOSES = Estimate(9, 1), Estimate(-9, 1)
FIRST = replication.CONCLUSION[0]
COUNT = r"(\d+) (?:is|are) (not \w+|reproduced(?: with a caveat)?)"
EXCUSES = {"meta.closer.sim1": {"excuse": "CORRECTED", "when": "yes", "facts": {"yes": True}}}
COLUMNS_OF_0_1 = (
    "chapter,criterion,departure,id,kind,note,ours,ours_high,ours_holds,ours_low,ours_value,"
    "printed,printed_value,statement,text,text_high,text_holds,text_low,text_value,verdict,where"
)


def records(changed=None, *, runs=150):
    """Every check of a main claim, holding unless ``changed``, and three details."""
    found = [
        toy(ours, text, id, **EXCUSES.get(id, {}))
        for id in headlines.NUMBERS
        for ours, text in [(changed or {}).get(id, (WINS, WINS))]
    ]
    found += [
        toy(0.5, 0.25, "noise.a", kind="number", printed="0.50", statement="=α ≤ 1"),
        toy(-20, id="noise.b", kind="number", printed="-2"),
        toy(None, id="noise.c", kind="untestable"),
    ]
    rows = claims.Claims(found).under({"runs": runs}, {"runs": 150}).records()
    return [{"chapter": (name := r["id"].split(".")[0]), "title": name.title(), **r} for r in rows]


def test_the_committed_tables_agree_with_each_other():
    committed, measured = stability.read(FOLDER / "verdicts.csv"), stability.measured()
    assert {id: row["verdict"] for id, row in committed.items()} == {
        id: row["seed_0"] for id, row in measured.items()
    }
    assert set(headlines.NUMBERS) <= set(committed)
    assert min(int(row["seeds"]) for row in measured.values()) >= 10


@pytest.mark.parametrize(
    ("found", "outcome", "first"),
    [
        (records(), "**holds**", Verdict.REPRODUCED),
        (records({FIRST: (WINS, LOSES)}), "holds only with", Verdict.AUTHORS_ONLY),
        (records({FIRST: (LOSES, WINS)}), "holds with their text's", Verdict.TEXT_ONLY),
        (records({FIRST: (LOSES, LOSES)}), "is not reproduced", Verdict.NOT_REPRODUCED),
        (records(runs=20), "no verdict", Verdict.NOT_APPLICABLE),
        (records()[1:], "no verdict", Verdict.NOT_APPLICABLE),
    ],
)
def test_a_main_claim_follows_this_builds_checks(found, outcome, first):
    assert outcome in replication.summary(found)[0]
    assert replication.main_claims(found)[0].verdict == first


def test_a_borderline_check_that_flips_leaves_the_usual_verdict():
    id = "meta.closer.sim1"  # a coin toss's mean is on the better side now and then
    lucky, usual = (replication.main_claims(records({id: (x, WINS)})) for x in (WINS, LOSES))
    at = headlines.NUMBERS[id] - 1
    assert lucky[at].verdict == usual[at].verdict == Verdict.CORRECTED


def test_identities_are_counted_apart_and_repeats_not_at_all():
    *main, a, b, c = records()
    *_, details, identities = replication.summary(
        [*main, a, b | {"role": "repeat"}, c | {"role": "identity"}]
    )
    assert "Of 1 further" in details
    assert "Of 1 **identities" in identities


def test_too_few_runs_neither_confirm_nor_refute():
    text = " ".join(replication.summary(records({FIRST: (LOSES, WINS)}, runs=20)))
    assert "14 are not tested" in text
    assert "reproduced" not in text


def test_the_spreadsheet_keeps_its_columns_and_holds_no_formula():
    text = spreadsheet.claims(records())
    rows = list(csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"))))
    assert text.encode().startswith(b"\xef\xbb\xbfchapter,id,where,statement,verdict,")
    assert (
        set(COLUMNS_OF_0_1.split(","))
        <= set(rows[0])
        == {*records()[0], "evidence", "reason", "found"}
    )
    assert (rows[-3]["statement"], rows[-2]["ours"], rows[-2]["ours_value"]) == (
        "'=α ≤ 1",
        "−20.0",
        "-20",
    )
    assert rows[-1]["evidence"] == "../evidence/noise.html#claim-noise-c"


def test_the_spreadsheet_counts_as_the_page_does_and_its_links_work_anywhere():
    found = records({"meta.closer.sim1": (WINS, WINS), FIRST: (WINS, LOSES)})
    text = spreadsheet.claims(found, "https://example.org/ctsl/book/replication/claims.csv")
    table = pd.read_csv(io.StringIO(text)).set_index("id")
    _, main, details = replication.summary(found)
    for role, sentence in {"main claim": main, "detail": details}.items():
        counts = {name: int(n) for n, name in re.findall(COUNT, sentence)}
        assert counts == table["verdict"][table["role"] == role].value_counts().to_dict()
    lucky = table.loc["meta.closer.sim1"]
    assert (lucky["found"], lucky["verdict"]) == ("reproduced", "reproduced with a caveat")
    assert table["evidence"][["main.1", "noise.c"]].tolist() == [
        "https://example.org/ctsl/book/replication/verdicts.html#main-claim-1",
        "https://example.org/ctsl/book/evidence/noise.html#claim-noise-c",
    ]


def test_the_claims_that_turn_on_the_forecast_are_graded_alike_and_say_so():
    _, *lines = replication.usual_summary().split("\n- Claim ")
    exceptions = {int(line.partition(",")[0]): line for line in lines}
    assert list(exceptions) == [11, 12, 13, 14]
    assert all("**reproduced with a caveat**" in line for line in lines)
    assert [n for n, line in exceptions.items() if "forecast" in line] == [11, 13, 14]


def test_a_main_claim_that_held_at_every_seed_is_not_put_in_doubt():
    items = tables.main_list(records()).split("<li ")[1:]
    firm = [item for item in items if "at 10 of 10 seeds" in item]
    assert any(row["borderline"] for row in records() if row["main"] == 4)
    assert items[3] in firm
    assert not any("dashed" in item or "borderline" in item for item in firm)


def test_the_figure_shows_percentages_and_keeps_outliers_in_view():
    (ax,) = printed_against_ours(records()).axes
    points = {(line.get_marker(), line.get_xdata()[0]) for line in ax.lines}
    assert {("o", 100), ("s", 50), (">", 200)} <= points


@pytest.mark.parametrize("found", [[], records(), records(runs=20)], ids=["none", "full", "quick"])
def test_the_page_runs_and_links_every_claim_to_its_evidence(found, monkeypatch):
    shown = []
    monkeypatch.setattr("ctsl.notebook.say", shown.append)
    monkeypatch.setattr("ctsl.notebook.show", lambda figure, caption, alt: shown.append(caption))
    names = {"records": found}
    for cell in json.loads((FOLDER / "verdicts.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code" and "claims" not in cell["metadata"].get("tags", []):
            exec("".join(cell["source"]), names)
    linked = set(re.findall(r'href="\.\./evidence/(\w+)\.html#claim-([\w-]+)"', "".join(shown)))
    assert linked == {(r["chapter"], re.sub("[._]", "-", r["id"])) for r in found}
    assert all(text.strip() for text in shown)
