"""The verdicts that a reader sees, and the finer reasons behind them."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from ctsl_book.shared.words import listed

GREEN, BLUE, RED, GREY = "#00664b", "#005a8f", "#a63d00", "#595959"
#: From the best news to the least, each with its colour and its meaning.
KINDS = {
    "reproduced": (GREEN, "It meets its criterion in every way that we tested it."),
    "reproduced with a caveat": (
        BLUE,
        "It holds in only one of the two ways, as the program has it or as the text has it, or "
        "else it is off in a detail that the argument does not need. A sentence says which.",
    ),
    "not reproduced": (RED, "It fails in every way that counts, and nothing excuses that."),
    "not tested": (GREY, "We lack what it needs, or the chapter ran with other parameters."),
}
#: Those for a finding of our own, which has no original to reproduce.
OWN_KINDS = {"upheld": GREEN, "not upheld": RED}
COLOURS = OWN_KINDS | {name: colour for name, (colour, _) in KINDS.items()}


class Verdict(StrEnum):
    """What exactly became of a claim, from the best news to the least. `make verify` uses these."""

    REPRODUCED = "reproduced"
    AUTHORS_ONLY = "reproduced only with the authors' settings"
    MEASURE_ONLY = "reproduced only with the authors' measure"
    TEXT_ONLY = "reproduced only as the text has it"
    CORRECTED = "reproduced once the program is corrected"
    WEAKER = "right in direction but less significant"
    MISPRINT = "misprinted"
    UNDEFINED = "undefined in the paper"
    OUR_TERMS = "unmet by our own definition"
    NOT_REPRODUCED = "not reproduced"
    UPHELD = "upheld"
    NOT_UPHELD = "not upheld"
    UNTESTABLE = "not testable here"
    NOT_APPLICABLE = "comparison does not apply"


#: The verdicts of a claim that is true of the authors' program.
MET = (Verdict.REPRODUCED, Verdict.AUTHORS_ONLY, Verdict.MEASURE_ONLY)
#: Those of a claim that is false of it and has no excuse. The text decides between them.
UNMET = (Verdict.TEXT_ONLY, Verdict.NOT_REPRODUCED)
CAVEATS: dict[str, str] = {
    Verdict.AUTHORS_ONLY: "It holds with the settings of the authors' program, but not with those "
    "of their text.",
    Verdict.MEASURE_ONLY: "It holds for the quantity that the program computes, but not for the "
    "one that the text describes.",
    Verdict.TEXT_ONLY: "It fails as the authors' program has it, but holds as their text has it.",
    Verdict.CORRECTED: "It fails in the program of 2018, but holds under the text and in the "
    "authors' corrected program.",
    Verdict.WEAKER: "The effect points the stated way, but is less significant than we asked.",
    Verdict.MISPRINT: "It is false as printed, and true as the words around it show it was meant.",
    Verdict.UNDEFINED: "The paper does not say how it computed this, and the natural ways fall on "
    "either side of it.",
    Verdict.OUR_TERMS: "It fails the exact meaning that we gave to a loose word, but what the "
    "argument needs of it holds.",
}
#: The verdicts of a claim that fails with the program, but is no failure to replicate.
QUIBBLES = tuple(verdict for verdict in CAVEATS if verdict not in MET)


def kind(verdict: str) -> str:
    """Which of the `KINDS` or `OWN_KINDS` a verdict is."""
    if verdict in CAVEATS:
        return "reproduced with a caveat"
    return str(verdict) if verdict in COLOURS else "not tested"


def worst(verdicts: Iterable[str]) -> Verdict:
    """The verdict on a statement that needs several claims to hold."""
    return max(map(Verdict, verdicts), key=list(Verdict).index)


def counted(verdicts: Iterable[str]) -> str:
    """How many are of each kind, in words: "3 are reproduced and 1 is not reproduced"."""
    counts = Counter(sorted(map(kind, verdicts), key=list(COLOURS).index))
    return listed(f"{n} {'is' if n == 1 else 'are'} {name}" for name, n in counts.items())
