"""Codes, the gathering of a class's games, and their scoring."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest

from book._tools import cli
from book._tools.project import Book, BuildError
from ctsl import Agent
from ctsl.analysis.scoring import compare, log_likelihood
from ctsl_book.classroom import scoring
from ctsl_book.classroom.gathering import gather
from ctsl_book.play import hunt, judging, people, widget
from tests.live import CHAPTERS

GAMES = [people.play("reuses parts", 1 + i % 2, i)._replace(simulated=False) for i in range(3)]
A, B, C = map(hunt.encode, GAMES)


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


def test_the_evidence_is_the_librarys_average_over_the_habits():
    grid = {"alpha": judging.READINESS, "beta": judging.BETAS, "epsilon": judging.LAPSES}
    grid |= {"one_goal": [False, True], "key_rule": ["program", "printed"]}
    game = people.play("reuses packages", 1, 0, visits=1)
    models = {kind: Agent(kind) for kind in scoring.KINDS}
    scores = log_likelihood(widget.task(1, visits=1), models, scoring.steps([game]), grid)
    expected = compare(scores, chance=True)["log_evidence"]
    np.testing.assert_allclose(scoring.evidence([game]).iloc[0], expected)


def test_the_readers_agents_give_the_same_evidence(monkeypatch):
    names, given = {}, {}
    monkeypatch.setattr(judging, "report", lambda game, table: given.update(table))
    for cell in CHAPTERS["agent"]:
        if cell.source.startswith("judge("):
            break
        if {"live", "parameters"} & {*cell.metadata.get("tags", [])} and cell.source[:5] != "race(":
            with contextlib.redirect_stdout(io.StringIO()):
                exec(cell.source, names)
    game = people.play("reuses parts", 2, 0, visits=1)
    names["judge"](game, {kind: names[kind.capitalize()] for kind in scoring.KINDS})
    ours = [judging.evidence(np.array(table))[-1] for table in given.values()]
    np.testing.assert_allclose(ours, scoring.evidence([game]).iloc[0, :3], rtol=1e-6)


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
