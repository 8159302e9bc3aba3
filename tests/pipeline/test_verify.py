"""What `make verify` notices, at the chapters' own seed and at another, and `make seeds`."""

import sys
from types import SimpleNamespace

import pytest

from book._tools import cli
from book._tools.commands import verifying
from book._tools.project import BuildError
from book._tools.running import claims, execute
from ctsl.analysis.stats import Estimate
from ctsl_book.audit import stability
from ctsl_book.verdicts import seeds
from tests.claims.test_claims import toy as claim


def test_verify_fails_on_a_broken_model_until_the_change_is_accepted(toy, capsys):
    verifying.verify(toy.book)
    toy.write("ctsl/__init__.py", "EFFECT = -1\n")
    with pytest.raises(BuildError, match=r"sim\.effect: reproduced -> not reproduced"):
        verifying.verify(toy.book)
    verifying.verify(toy.book, accept="yes")
    verifying.verify(toy.book)
    assert capsys.readouterr().out.count("Executing") == 2


def test_new_and_missing_claims_are_differences(toy):
    changes = claims.differences(toy.book, [{"id": "other", "verdict": "reproduced"}])
    assert "sim.effect: reproduced -> (missing)" in changes
    assert "other: (new) -> reproduced" in changes


@pytest.fixture
def effects(toy, monkeypatch):
    """Three claims measured at three seeds. Each has a pair of t values, for a test to change."""
    found = {"firm": (9, 9), "near": (3, 9), "near_text": (9, 3)}

    def at_seed(seed):
        return [claim(Estimate(a, 1), Estimate(b, 1), id) for id, (a, b) in found.items()]

    monkeypatch.setitem(sys.modules, "ctsl_book.sim.claims", SimpleNamespace(at_seed=at_seed))
    monkeypatch.setattr(execute, "WORKERS", 1)
    toy.write("book/ctsl_book/sim/claims.py", "")
    toy.write(claims.COMMITTED, "id,verdict\n" + "".join(f"{id},reproduced\n" for id in found))
    cli.dispatch(toy.book, "seeds", "SEEDS=3")
    return found


def test_seeds_marks_what_is_near_its_threshold_though_it_never_flipped(toy, effects):
    rows = stability.read(toy.root / verifying.MEASURED).values()
    assert [(r["usual"], r["held"], r["seeds"]) for r in rows] == [("reproduced", "3", "3")] * 3
    assert [row["borderline"] for row in rows] == ["", "ours", "text"]


def test_results_that_moved_since_they_were_measured_are_noticed(toy, effects):
    now = [{"id": id, "ours_value": x} for id, x in {"firm": 9, "near": 3.1, "new": 1}.items()]
    assert seeds.outdated(now, stability.read(toy.root / verifying.MEASURED)) == ["near", "new"]


def test_at_another_seed_a_borderline_verdict_may_change(toy, effects, capsys):
    effects |= {"near": (1, 9), "near_text": (9, 1)}
    cli.dispatch(toy.book, "verify", "SEED=77")
    assert "At seed 77, 1 of 3 verdicts are as committed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("id", "broken"), [("firm", (1, 9)), ("firm", (9, 1)), ("near_text", (1, 9)), ("new", (9, 9))]
)
def test_at_another_seed_any_other_change_fails(toy, effects, id, broken):
    effects[id] = broken
    with pytest.raises(BuildError, match=f"  {id}: "):
        cli.dispatch(toy.book, "verify", "SEED=77")


def test_a_borderline_claim_may_not_go_missing(toy, effects):
    del effects["near"]
    with pytest.raises(BuildError, match=r"near: reproduced -> \(missing\)"):
        cli.dispatch(toy.book, "verify", "SEED=0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("verify SEED=-1", "SEED must be a whole number"),
        ("verify SEED=1.5", "SEED must be a whole number"),
        ("verify SEED=1 ACCEPT=yes", "leave SEED out"),
        ("verify SEED=1", "run `make seeds`"),
        ("seeds SEEDS=1", "SEEDS must be a whole number from 2"),
    ],
)
def test_bad_settings_are_refused(toy, arguments, message):
    with pytest.raises(BuildError, match=message):
        cli.dispatch(toy.book, *arguments.split())
