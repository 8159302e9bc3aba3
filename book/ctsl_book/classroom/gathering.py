"""Gather a class's games from codes and saved tables. Whatever is left out is given a cause."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

from ctsl_book.classroom.codes import codes
from ctsl_book.classroom.entries import Entry, LeftOut, Unreadable, refused
from ctsl_book.classroom.saved import saved_games
from ctsl_book.play import hunt

FOLDER = "class-games"
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # unless a file names its own; the last takes all
NOT_TEXT = [".xlsx", ".xls", ".ods", ".numbers", ".docx", ".odt", ".pages", ".pdf", ".zip"]
NOT_TEXT += [".png", ".jpg", ".jpeg"]


class Gathered(NamedTuple):
    games: list[hunt.Game]
    left_out: list[LeftOut]  #: a sentence for each entry that is not among them, which may name it

    def tally(self) -> str:
        worlds = Counter(game.world for game in self.games)
        counts = " and ".join(f"{n} in world {world}" for world, n in sorted(worlds.items()))
        return f"Games: {counts}."

    def __repr__(self) -> str:
        """Counts alone, because a notebook's output may be published."""
        causes = Counter(entry.cause for entry in self.left_out)
        return "\n".join([self.tally(), *(f"Left out {n}: {why}." for why, n in causes.items())])


def handed_in() -> Path | None:
    """The folder of the class's own games, if there is one.

    It is at the top of the checkout or, without a checkout, beside the notebook.
    """
    top = Path(__file__).resolve().parents[3]
    folder = (top if (top / "_toc.yml").exists() else Path.cwd()) / FOLDER
    return folder if folder.exists() else None


def gather(source: str | Path) -> Gathered:
    """The games in a file, in all the files of a folder, or in some text that names neither."""
    found: dict[hunt.Game, str] = {}
    left_out = []
    for where, read in entries(source):
        try:
            game = read()
            if game in found:
                raise Unreadable("it is the same game as an earlier one", found[game])
            if game.seen:
                raise Unreadable("its player had seen the islands in an earlier game")
            found[game] = where
        except Unreadable as why:
            left_out.append(LeftOut.because(where, why))
    if not found:
        raise ValueError("\n".join(["There is no whole game to score.", *left_out]))
    ((usual, _),) = Counter(len(game.rounds) for game in found).most_common(1)
    for game in [game for game in found if len(game.rounds) != usual]:
        odd = Unreadable(f"it has {len(game.rounds)} rounds, and the others have {usual}")
        left_out.append(LeftOut.because(found.pop(game), odd))
    return Gathered([*found], left_out)


def entries(source: str | Path) -> Iterator[Entry]:
    path = os.path.expanduser(str(source).strip())
    like_text = isinstance(source, str) and re.search(r"(?i)\n|ctsl1[0-9a-z]{20}", path)
    if os.path.isdir(path):
        for file in sorted(Path(path).rglob("*")):
            name = file.relative_to(path)
            is_hidden = any(part.startswith(".") for part in name.parts)
            if not is_hidden and not file.is_dir():
                yield from in_file(file, name.as_posix())
    elif os.path.exists(path):
        yield from in_file(Path(path), Path(path).name)
    elif like_text:
        yield from codes(str(source))
    else:
        raise FileNotFoundError(f"There is no file or folder called {path}")


def in_file(file: Path, name: str) -> list[Entry]:
    """A file's entries. If it has none, then the file itself is one, and says why."""
    if file.suffix.lower() in NOT_TEXT:
        return [refused(name, "it is not plain text; unpack it, or save it as CSV or text")]
    try:
        decoded = UnicodeDammit(file.read_bytes(), user_encodings=ENCODINGS)
    except OSError as error:
        return [refused(name, "it cannot be opened", str(error.strerror))]
    text = "\n".join((decoded.unicode_markup or "").splitlines())
    found = [(f"{name}, {where}", read) for where, read in [*saved_games(text), *codes(text)]]
    return found or [refused(name, "it holds no code and no table of presses")]
