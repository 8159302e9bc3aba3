"""Codes, the gathering of a class's games, and their scoring."""

import contextlib
import io
import json
import quopri
import textwrap
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from book._tools import cli
from book._tools.project import Book, BuildError
from ctsl import Agent
from ctsl.analysis.scoring import compare, log_likelihood
from ctsl_book.audit.verdicts import Verdict
from ctsl_book.classroom import claims, gathering, scoring
from ctsl_book.classroom.gathering import gather
from ctsl_book.classroom.report import Report
from ctsl_book.play import hunt, judging, people, widget
from tests.live import CHAPTERS

GAMES = [people.play("reuses parts", 1 + i % 2, i)._replace(simulated=False) for i in range(3)]
A, B, C = map(hunt.encode, GAMES)
SAVED = json.loads((Path(__file__).parents[1] / "data/games.json").read_text("utf-8"))["book"]


def test_a_code_gives_its_game_back_and_any_slip_in_it_is_noticed():
    assert hunt.decode(A) == hunt.decode(f" {A.upper()}\n") == GAMES[0]
    slips = [A[:i] + new + A[i + 1 :] for i in range(len(A)) for new in ("", "q", "0", A[i] * 2)]
    slips += [A[:i] + "end" for i in range(len(A))] + [A[:i] for i in range(len(A))]
    for code in slips:
        with contextlib.suppress(ValueError):
            assert hunt.decode(code) == GAMES[0] and A in code


@pytest.mark.parametrize(
    "text",
    [
        f"[10:31] Ann: {A}\n[10:32] the ctsl game is fun\nBo\n{B}.\r\n",
        f'Timestamp,Name,Code\n2026/01/02 10:31,Ann,"{A}"\n2026/01/02 10:32,Bo,{B.capitalize()}',
        f"Ann{A}10:31\tBo\t{B}{B}",
        f"Ann wrote:\n> {A[:70]}\n> {A[70:]}\nThe end\n" + "\r\n".join(textwrap.wrap(B, 30)),
        f"c\n{A[1:-1]}\nd {B[:40]} {B[40:80]}\u200b{B[80:]} friend",
        quopri.encodestring(f"Zoë {A}\nBo {B}".encode()).decode(),
    ],
)
def test_codes_are_found_among_names_and_times(text):
    assert gather(text).games == GAMES[:2]


def test_what_is_left_out_is_named():
    again = hunt.encode(GAMES[2]._replace(seen=True))
    short = hunt.encode(people.play("reuses parts", 1, 0, visits=1))
    text = f"Ann {A}\nBo\n{B[:50]}\nCy {B[20:]}\nDi {A}\nEd {again}\n"
    text += f"Fay {C[:9]}{C[10:]}\n{C}\nGus {short}"
    games, left_out = gather(text)
    assert games == [GAMES[0], GAMES[2]]
    causes = (
        "Bo.*cut short",
        "Cy.*cut short",
        "Di.*same.*Ann",
        "Ed.*seen",
        "Fay.*damaged",
        "Gus.*12",
    )
    assert all(
        pd.Series([why]).str.contains(c).all() for why, c in zip(left_out, causes, strict=True)
    )
    with pytest.raises(ValueError, match="no whole game"):
        gather(A[:60])


def test_a_folder_of_files_gives_the_whole_games_only(tmp_path):
    whole = scoring.steps(GAMES[:1]).assign(world=1, seen_before=0, rounds=12)
    whole["press"] = whole.index
    files = {"a": whole, "a (1)": whole, "cut": whole[:-1], "gap": whole.drop(index=3)}
    files |= {"other": whole[["run"]], "edited": whole.assign(next_x=0), "empty": whole[:0]}
    for name, table in files.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    games, left_out = gather(tmp_path)
    assert (games, len(left_out)) == (GAMES[:1], 6)


def test_a_wrapped_code_that_is_damaged_is_left_out_once():
    wrapped = "\n".join(textwrap.wrap(B[:9] + B[10:], len(B) // 3 + 1))
    assert gather(f"{A}\nBo {wrapped}").left_out == ["line 2 (Bo): the code is damaged."]


def test_the_code_of_a_very_long_game_is_read():
    first = GAMES[0].presses[0]
    dead = hunt.WORLDS[1][first.context][1].index(".")
    wasted = (hunt.press(1, 0, first.context, first.cell, dead),) * 9000
    game = GAMES[0]._replace(presses=wasted + GAMES[0].presses)
    assert gather(hunt.encode(game)).games == [game]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_people_save_it(tmp_path, encoding):
    (file := tmp_path / "ctsl1 codes.txt").write_text(f"Zoë\t{A}\r\nZoë\t{A[:50]}", encoding)
    games, (left_out,) = gather(str(file))
    assert games == GAMES[:1] and "line 2 (Zoë): the code is cut short" in left_out
    with pytest.raises(FileNotFoundError, match="ctsl1"):
        gather(str(tmp_path / "ctsl1" / "codes.txt"))


def test_a_table_of_release_0_3_is_the_same_game_as_its_code(tmp_path):
    table = pd.read_csv(io.StringIO(SAVED["table"]))
    forms = {
        "as saved": SAVED["table"],
        "semicolons": "Our class\n" + table.to_csv(sep=";", decimal=",", index=False) + ";;;\n",
        "sorted": table.sort_values("key").to_csv(sep="\t"),
        "joined to its start": table[:9].to_csv(index=False) + table.to_csv(index=False),
    }
    for name, text in forms.items():
        (tmp_path / name).write_text(text, "utf-8")
        assert gather(tmp_path / name) == ([hunt.decode(SAVED["code"])], [])


def test_a_table_pasted_into_a_chat_hides_no_code(tmp_path):
    (tmp_path / "chat.txt").write_text(f"Ann {A}\nBo: {SAVED['table']}Cy {B}", "utf-8")
    games, left_out = gather(tmp_path)
    assert (games, len(left_out)) == (GAMES[:2], 1)


def test_every_file_of_a_folder_is_counted_or_explained(tmp_path):
    two = scoring.steps(GAMES[:2]).assign(seen_before=0, rounds=12)
    two = two.assign(world=two["run"] + 1, press=two.groupby("run").cumcount())
    (tmp_path / "late").mkdir()
    files = {
        "both.csv": two.to_csv(),
        "late/chat.txt": f"Cy {C}",
        "half.csv": two.query("run == 0 and trial < 5").to_csv(),
        "notes.md": "No code here.",
        "sheet.xlsx": "",
        "study.csv": two.drop(columns="world").to_csv(),
        ".DS_Store": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    games, left_out = gather(tmp_path)
    assert games == GAMES
    causes = ["round 5 of 12", "no code", "save it as CSV", "lacks world"]
    for why, name, cause in zip(left_out, [*files][2:6], causes, strict=True):
        assert why.startswith(name) and cause in why


def test_the_chapter_reads_the_classs_folder_and_shows_no_name(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "__file__", str(tmp_path / "book/ctsl_book/classroom/x.py"))
    (tmp_path / "_toc.yml").touch()
    assert gathering.handed_in() is None
    (folder := tmp_path / "class-games").mkdir()
    (folder / "Quincy's chat.txt").write_text(f"Quincy {A}\nQuincy {A}\nQuincy {B[:50]}")
    (folder / "Quincy.csv").write_text(SAVED["table"].replace("Amber", "Quincy"), "utf-8")
    (cell,) = (cell for cell in CHAPTERS["classroom"] if "gather(" in cell.source)
    *lines, last = cell.source.splitlines()
    names = {"seed": 0}
    exec("\n".join(lines), names)
    shown = repr(eval(last, names))
    assert not names["simulated"] and shown.count("Left out 1: ") == 3
    assert "Quincy" not in shown


def test_a_few_players_or_a_very_long_game_do_not_flatten_the_figures(shared):
    games = [people.play("reuses parts", 1, seed, visits=1) for seed in range(5)]
    games += [people.play(habit, 2, 0, visits=1) for habit in ("reuses parts", "reuses nothing")]
    games += [people.play("presses at random", 2, 0, visits=1)]
    report = Report(games)
    assert report.scores().axes[0].get_xlim()[1] < len(games[-1].presses) / 2
    large, small = report.arrivals().axes
    highest = max(max(line.get_ydata(), default=0) for line in [*large.lines, *small.lines])
    assert highest < small.get_ylim()[1] < 2 * highest < 200
    assert (len(large.collections), len(small.collections)) == (1, 0)
    assert "95% interval" in large.texts[0].get_text()
    assert "Not drawn: 1 game" in small.texts[0].get_text()
    assert len(report.remarks()) == 1


def test_the_evidence_is_the_librarys_average_over_the_habits():
    grid = {"alpha": judging.READINESS, "beta": judging.BETAS, "epsilon": judging.LAPSES}
    grid |= {"one_goal": [False, True], "key_rule": ["program", "printed"]}
    game = people.play("reuses packages", 1, 0, visits=1)
    models = {kind: Agent(kind) for kind in scoring.KINDS}
    scores = log_likelihood(widget.task(1, visits=1), models, scoring.steps([game]), grid)
    expected = compare(scores, chance=True)["log_evidence"]
    np.testing.assert_allclose(scoring.evidence([game]).iloc[0], expected)


@pytest.mark.parametrize(
    ("habit", "world"), [("reuses parts", 1), ("packages and corners", 2), ("tries the corners", 1)]
)
def test_the_live_cell_gives_the_readers_game_the_librarys_evidence(monkeypatch, habit, world):
    game = people.play(habit, world, 0, visits=2)
    given = {}
    monkeypatch.setenv("CTSL_GAME", hunt.encode(game))
    monkeypatch.setattr(judging, "report", lambda game, table: given.update(table))
    (cell,) = (cell for cell in CHAPTERS["classroom"] if "my_game" in cell.source)
    exec(cell.source, {})
    ours = [judging.evidence(np.array(given[kind]))[-1] for kind in scoring.KINDS]
    np.testing.assert_allclose(ours, scoring.evidence([game]).iloc[0, :3], rtol=1e-8)


@pytest.mark.parametrize(("kind", "alpha"), [("Joint", 1), ("joint", 0), ("flat", np.nan)])
def test_an_unknown_agent_or_an_impossible_alpha_is_refused(kind, alpha):
    with pytest.raises(ValueError, match="must be"):
        judging.recalled(GAMES[0], kind, alpha)


def test_each_finding_fails_when_its_own_players_are_missed():
    players = {
        "agents": "Flat, with habits",
        "rules": "Reuses parts",
        "corners": "Tries the corners",
    }
    tried = pd.DataFrame(product(players.values(), range(10)), columns=["player", "number"])
    tried = tried.assign(is_agent=tried["player"] == players["agents"], unclear=False)
    for group, player in players.items():
        found = claims.compare(
            tried.assign(right=(tried["player"] != player) | (tried["number"] < 6))
        )
        failed = [claim.id for claim in found if claim.verdict != Verdict.UPHELD]
        assert failed == [f"classroom.recognised.{group}"]
    alone = claims.compare(tried[tried["number"] == 0].assign(right=True))
    assert {claim.verdict for claim in alone} == {Verdict.NOT_APPLICABLE}


def test_the_axis_of_shares_ends_at_everyone_and_each_world_has_its_own_counts(shared):
    report = Report(GAMES)
    for world, ax in enumerate(report.models().axes, start=1):
        clear = (scoring.names(report.evidence[report.world == world]) == "independent").sum()
        assert ax.get_xlim() == (0, 1)
        assert ax.get_yticklabels()[1].get_text() == f"Independent\n({clear} clear)"


def size(game):
    return len(game.presses)


def test_a_close_call_or_random_presses_name_no_agent():
    assert judging.named({"flat": -10, "joint": -7.1}) == judging.UNCLEAR
    assert judging.named({"flat": -10, "joint": -6.9}) == "joint"
    game = min((people.play("presses at random", 1, s, visits=1) for s in range(9)), key=size)
    assert scoring.names(scoring.evidence([game])).tolist() == ["chance"]


def test_make_class_draws_even_one_game(tmp_path, capsys, shared):
    (tmp_path / "_toc.yml").write_text("root: index")
    (tmp_path / "my codes.txt").write_bytes(b"Zo\xeb " + A.encode())
    cli.dispatch(book := Book(tmp_path), "class", f"GAMES={tmp_path / 'my codes.txt'}")
    assert len([*(tmp_path / "_build/class").glob("*.png")]) == 3
    assert "do not settle it" in capsys.readouterr().out
    with pytest.raises(BuildError, match="nowhere"):
        cli.dispatch(book, "class", "GAMES=nowhere")
