"""Gather a class's games from pasted codes, or from a folder of saved files."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ctsl_book.play import hunt

#: A code, or a long enough piece of one whose start is lost.
CODE = re.compile(r"ctsl1[0-9a-z]*|[0-9a-z]{20,}end\b", re.IGNORECASE)

Entry = tuple[str, Callable[[], hunt.Game]]  # where a game was found, and how to read it


class Gathered(NamedTuple):
    games: list[hunt.Game]
    left_out: list[str]  #: a sentence for each entry that is not among them

    def __repr__(self) -> str:
        worlds = Counter(game.world for game in self.games)
        counts = " and ".join(f"{n} in world {world}" for world, n in sorted(worlds.items()))
        return "\n".join([f"Games: {counts}.", *(f"Left out: {why}" for why in self.left_out)])


def gather(source: str | Path) -> Gathered:
    """The games in some text, in a file of text, or in a folder's CSV files."""
    if "\n" in str(source).strip() or CODE.search(str(source)):
        entries = codes(str(source))
    elif (path := Path(str(source).strip()).expanduser()).is_dir():
        files = sorted(file for file in path.rglob("*") if file.suffix.lower() == ".csv")
        entries = ((file.name, partial(saved_game, file)) for file in files)
    else:
        entries = codes(path.read_text("utf-8", errors="replace"))
    found: dict[hunt.Game, str] = {}
    left_out = []
    for where, read in entries:
        try:
            if (game := read()) in found:
                raise ValueError(f"it is the same game as {found[game]}")
            if game.seen:
                raise ValueError("its player had seen the islands in an earlier game")
            found[game] = where
        except ValueError as cause:
            left_out.append(f"{where}: {cause}.")
    if not found:
        raise ValueError("\n".join(["There is no whole game to score.", *left_out]))
    ((usual, _),) = Counter(len(game.rounds) for game in found).most_common(1)
    odd = [game for game in found if len(game.rounds) != usual]
    left_out += [
        f"{found.pop(game)}: the others have {usual} rounds, and it has not." for game in odd
    ]
    return Gathered([*found], left_out)


def codes(text: str) -> Iterator[Entry]:
    """Each is named by its line, and by the words around it or else those on the line above."""
    words = ""
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub("(?i)(?=ctsl1)", " ", line)  # as when one is pasted twice
        words = " ".join(CODE.sub("", line).split()) or words
        for code in CODE.findall(line):
            yield f"line {number}" + f" ({words[:40]})" * bool(words), partial(hunt.decode, code)
            words = words * (len(CODE.findall(line)) > 1)


def saved_game(file: Path) -> hunt.Game:
    """The game in a file that the page saved. Every row must be what its keys lead to."""
    try:
        rows = pd.read_csv(file).dropna(how="all")
        digits: list[int] = []
        for _, own in rows.groupby("trial"):
            island, x, y = own[["context", "x", "y"]].iloc[0]
            digits += [hunt.ISLANDS.index(island), int(x), int(y), *map(int, own["key"])]
        world, seen, rounds = map(int, rows[["world", "seen_before", "rounds"]].iloc[0])
        game = hunt.played(world, bool(seen), rounds, digits)
        ends = [*zip(rows["press"], rows["next_x"], rows["next_y"], strict=True)]
    except (LookupError, ValueError):
        raise ValueError("it is not a whole game as the page saves it") from None
    if ends != [(i, *press.next_cell) for i, press in enumerate(game.presses)]:
        raise ValueError("a row is missing, or is not what its key does")
    return game
