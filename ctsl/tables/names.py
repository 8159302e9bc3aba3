"""Say when two names in people's tables are the same name.

A participant's name is exact: aB3 and Ab3 can be two people, and so can 007 and 7. But typing and
spreadsheets also change names in just those ways, so such names are *alike*, and one stands for
the other where nobody else could be meant. The names in a design are few and chosen by one person,
so there a difference of case or punctuation is a slip.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import Any

from ctsl.tables.frames import spelling, tidy

FRACTION_OR_POWER = re.compile(r"[+-]?(\d*\.\d+|\d+\.?(?=e))(e[+-]?\d+)?")
STRAY_MARKS = " .,;:!。"  # but not those of A', CS+ and CS-
SEPARATOR = re.compile(r"(?<=[^\W\d_])[ _-]+(?=\w)|(?<=\d)[ _-]+(?=[^\W\d_])")
SHORTEST_MISSPELT = 4  # letters; shorter words differ by one letter on purpose


def identity(run: object) -> str:
    """A run's exact name. Spaces round it do not count, nor does a number's type."""
    if isinstance(run, str):
        return unicodedata.normalize("NFC", " ".join(run.split()))
    return str(tidy(run))


def likeness(run: object) -> str:
    """What is left of a run's name after any change of case, or after being read as a number."""
    text = spelling(run)
    return spelling(float(text)) if FRACTION_OR_POWER.fullmatch(text) else text


def alike(names: Iterable[str]) -> dict[str, list[str]]:
    """Some exact names, grouped by their likeness."""
    groups = defaultdict(list)
    for name in names:
        groups[likeness(name)].append(name)
    return groups


def matched(runs: Sequence[Any], labels: Sequence[Any]) -> list[int]:
    """The place of each run among ``labels``, or -1.

    A run without a label of its own takes one that is alike, if no other run could claim it and
    there is no other to take.
    """
    names = [identity(run) for run in runs]
    places = {identity(label): place for place, label in enumerate(labels)}
    spare = alike(places.keys() - set(names))
    for key, claimants in alike(set(names) - places.keys()).items():
        if len(claimants) == len(spare.get(key, [])) == 1:
            places[claimants[0]] = places[spare[key][0]]
    return [places.get(name, -1) for name in names]


def unpunctuated(name: str) -> str:
    """A name without the stop or comma that was typed after it."""
    return name.rstrip(STRAY_MARKS) or name


def gist(name: object) -> str:
    """A name in a design as it is compared: "Test 1", "test_1" and "test1." are the same."""
    return SEPARATOR.sub("", spelling(unpunctuated(spelling(name))))


def unified(cells: Sequence[Any]) -> list[Any]:
    """A design's column, with each name in one spelling: the first that has no stray mark."""
    chosen: dict[str, Any] = {}
    for cell in sorted(cells, key=lambda cell: unpunctuated(str(cell)) != str(cell)):
        chosen.setdefault(gist(cell), cell)
    return [chosen[gist(cell)] for cell in cells]


def near_misses(names: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """The pairs of names that differ as a word does from its misspelling."""
    words = {name: re.findall(r"[^\W\d_]+|\S", spelling(name)) for name in names}
    for first, second in combinations(words, 2):
        if len(words[first]) == len(words[second]):
            pairs = [(a, b) for a, b in zip(words[first], words[second], strict=True) if a != b]
            if len(pairs) == 1 and misspelt(*pairs[0]):
                yield first, second


def misspelt(word: str, other: str) -> bool:
    """Whether one letter inside a word was lost, added, changed or moved."""
    longest = max(len(word), len(other))
    lettered = word[:-1] == other[:-1]  # as in testA and testB
    if longest < SHORTEST_MISSPELT or word[0] != other[0] or lettered:
        return False
    shared = sum(block.size for block in SequenceMatcher(a=word, b=other).get_matching_blocks())
    return shared == longest - 1
