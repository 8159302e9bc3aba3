"""What may be a game, and why it was left out. Only a cause is sure to hold no one's name."""

from collections.abc import Callable
from typing import Self

from ctsl_book.play import hunt

Entry = tuple[str, Callable[[], hunt.Game]]  #: where a game was found, and how to read it


class Unreadable(ValueError):
    """An entry is no game. The ``cause`` quotes nothing from the entry, but ``detail`` may."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.detail = detail


def refused(where: str, cause: str, detail: str = "") -> Entry:
    """An entry that is already known to be no game."""

    def read() -> hunt.Game:
        raise Unreadable(cause, detail)

    return where, read


class LeftOut(str):
    """A sentence that says which entry was left out and why, with its ``cause`` alone beside it."""

    cause: str

    @classmethod
    def because(cls, where: str, why: Unreadable) -> Self:
        sentence = cls(f"{where}: {why.cause}" + (f" ({why.detail})." if why.detail else "."))
        sentence.cause = why.cause
        return sentence
