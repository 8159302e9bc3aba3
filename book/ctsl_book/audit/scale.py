"""The verdicts that a claim can get, and what each means."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum

from ctsl_book.shared.words import listed


class Verdict(StrEnum):
    """What became of a claim, from the best news to the least."""

    REPRODUCED = "reproduced"
    AUTHORS_ONLY = "reproduced only with the authors' settings"
    MEASURE_ONLY = "reproduced only with the authors' measure"
    WEAKER = "right in direction but less significant"
    MISPRINT = "misprinted"
    UNDEFINED = "undefined in the paper"
    OUR_TERMS = "unmet by our own definition"
    NOT_REPRODUCED = "not reproduced"
    UNTESTABLE = "not testable here"
    NOT_APPLICABLE = "comparison does not apply"


#: The verdicts of a claim that is true of the authors' program.
MET = (Verdict.REPRODUCED, Verdict.AUTHORS_ONLY, Verdict.MEASURE_ONLY)
#: Those of a claim that fails with it, for a reason that is no failure to replicate.
QUIBBLES = (Verdict.WEAKER, Verdict.MISPRINT, Verdict.UNDEFINED, Verdict.OUR_TERMS)

MEANINGS = {
    Verdict.REPRODUCED: "It meets its criterion in every way that we tested it.",
    Verdict.AUTHORS_ONLY: "It is true of the agents as the authors' program sets them up, but not "
    "with the settings that the text states.",
    Verdict.MEASURE_ONLY: "It is true of the quantity that the program computes, but the text "
    "describes another quantity, of which it is not.",
    Verdict.WEAKER: "The effect points the stated way, but its p-value is above the printed bound "
    "or, where the paper claims only an order, above our 0.05.",
    Verdict.MISPRINT: "It is false as printed, and true as the words around it show it was meant.",
    Verdict.UNDEFINED: "The paper does not say how it computed this number, and the natural ways "
    "fall on either side of it.",
    Verdict.OUR_TERMS: "The paper uses a loose word, such as “similar”. The claim fails the exact "
    "meaning that we gave the word, but what the argument needs of it holds.",
    Verdict.NOT_REPRODUCED: "It fails with the authors' program, for none of the reasons above.",
    Verdict.UNTESTABLE: "It needs something that we do not have. Its note says what.",
    Verdict.NOT_APPLICABLE: "The chapter ran with other parameters than the paper's, or with fewer "
    "runs. Another seed, or more runs, is still a fair test.",
}


def worst(verdicts: Iterable[str]) -> Verdict:
    """The verdict on a statement that needs several claims to hold."""
    return max(map(Verdict, verdicts), key=list(Verdict).index)


def counted(verdicts: Iterable[str], names: Mapping[Verdict, str] | None = None) -> str:
    """How many have each verdict, in words: "3 are reproduced and 1 is misprinted".

    Verdicts to which ``names`` gives the same words are counted together.
    """
    words = {Verdict.NOT_APPLICABLE: "left open", **(names or {})}
    in_order = sorted(map(Verdict, verdicts), key=list(Verdict).index)
    counts = Counter(words.get(verdict, verdict.value) for verdict in in_order)
    return listed(f"{n} {'is' if n == 1 else 'are'} {name}" for name, n in counts.items())
