"""Find games' codes in any text, such as a chat, a form's sheet or a mail."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice

from ctsl_book.classroom.entries import Entry, Unreadable
from ctsl_book.play import hunt

#: What mail and chats put into a long word when they wrap or quote it.
GAP = r"[\s>=\u00ad\u200b-]"
START = re.compile(f"{GAP}*".join("ctsl1"), re.IGNORECASE)
LETTERS = re.compile(f"(?:[0-9a-z]|{GAP})*", re.IGNORECASE)
END = re.compile(f"{GAP}*".join("end"), re.IGNORECASE)
MOST_ENDS = 10  # to try for one code, in which "end" comes by chance once in 46,656 letters
#: What is left of a code that is not whole: its start with any wrapped lines, or its end alone.
BROKEN = re.compile(
    rf"ctsl1(?:[0-9a-z]{{20,}}(?<!end){GAP}+(?=[0-9a-z]{{20}}))*(?:(?!ctsl1)[0-9a-z])*"
    r"|(?<![0-9a-z])[0-9a-z]{20,}end\b",
    re.IGNORECASE,
)


def codes(text: str) -> Iterator[Entry]:
    """Each is named by its line, and by the words around it or else those on the line above."""
    text = "\n".join(text.splitlines())
    spans = whole_codes(text)
    spans += [found.span() for found in BROKEN.finditer(without(text, spans))]
    lines = without(text, spans).replace("\0", " ").split("\n")
    ends = [*accumulate(len(line) + 1 for line in lines)]
    used = 0  # the lines before this one have named an earlier code
    for start, end in sorted(spans):
        line = bisect_right(ends, start)
        above = (" ".join(each.split()) for each in reversed(lines[min(used, line) : line + 1]))
        words = next(filter(None, above), "")[:40]
        used = bisect_right(ends, end - 1) + 1
        where = f"line {line + 1} ({words})" if words else f"line {line + 1}"
        yield where, partial(read, text[start:end])


def whole_codes(text: str) -> list[tuple[int, int]]:
    """Where each code that passes its check begins and ends.

    A code may have gaps, and "end" may come inside it or in the next words, so each end is tried.
    """
    starts = [found.start() for found in START.finditer(text)]
    spans = []
    for start, limit in zip(starts, [*starts[1:], len(text)], strict=False):
        letters = LETTERS.match(text, start, limit)
        ends = END.finditer(text, start, letters.end() if letters else start)
        for end in islice(ends, MOST_ENDS):
            try:
                read(text[start : end.end()])
            except Unreadable:
                continue
            spans.append((start, end.end()))
            break
    return spans


def without(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with these parts blanked out, and everything else in its place."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = re.sub(".", "\0", text[start:end])
    return "".join(letters)


def read(code: str) -> hunt.Game:
    try:
        return hunt.decode(re.sub(GAP, "", code))
    except ValueError as cause:
        raise Unreadable(str(cause)) from None
