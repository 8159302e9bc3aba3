"""Putting computed results into sentences."""

from collections.abc import Iterable, Mapping
from itertools import groupby


def listed(values: Iterable[object], last: str = "and") -> str:
    """Values as prose lists them: "0.5, 1 and 2". No values give an empty text."""
    *others, final = [f"{v:g}" if isinstance(v, float) else str(v) for v in values] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def chance(probability: float, digits: int = 2) -> str:
    """A probability that is never 0 or 1, and is not rounded to either: "0.14", "<0.01"."""
    least = 10.0**-digits
    if probability < least / 2:
        return f"<{least:.{digits}f}"
    if probability >= 1 - least / 2:
        return f">{1 - least:.{digits}f}"
    return f"{probability:.{digits}f}"


def p_text(p: float) -> str:
    """A p-value as prose prints it: ``p = 0.075`` or ``p = 5e-76``."""
    if p < 1e-300:
        return "p < 1e-300"
    return f"p = {p:.2g}" if p >= 0.001 else f"p = {p:.0e}"


def is_nothing(difference: float, spec: str = ".0f") -> bool:
    """Whether a number is zero when it is printed in the format ``spec``."""
    return format(abs(difference), spec) == format(0.0, spec)


def direction(difference: float, spec: str = ".0f") -> str:
    """Whether a difference means "more" or "fewer". One that prints as zero means neither."""
    if is_nothing(difference, spec):
        return "neither more nor fewer"
    return "more" if difference > 0 else "fewer"


def more_or_fewer(difference: float, spec: str = ".0f") -> str:
    """The `direction` with its size, if it has any: "3.2 fewer"."""
    size = "" if is_nothing(difference, spec) else f"{abs(difference):{spec}} "
    return size + direction(difference, spec)


def tiers(costs: Mapping[str, float]) -> list[list[str]]:
    """Agents from the least cost to the greatest. Those that round alike share a tier."""
    rounded = {agent: round(cost) for agent, cost in costs.items()}
    ranked = sorted(rounded, key=rounded.__getitem__)
    return [list(tier) for _, tier in groupby(ranked, rounded.__getitem__)]


def named(agents: list[str]) -> str:
    """Agents in a sentence: "the joint agent", or "the flat and joint agents"."""
    return f"the {listed(agents)} agent{'s' * (len(agents) > 1)}"


def fewest(costs: Mapping[str, float], unit: str = "steps", verb: str = "takes") -> str:
    """Who has the least cost: "the joint agent takes the fewest steps", unless there is a tie."""
    best = tiers(costs)[0]
    return f"{named(best)} {verb if len(best) == 1 else 'tie for'} the fewest {unit}"


def standings(costs: Mapping[str, float]) -> str:
    """The order in which three agents finish, with any ties."""
    match tiers(costs):
        case [first, second, last]:
            return f"{named(first)} comes first, {named(second)} second and {named(last)} last"
        case [first, last] if len(first) == 1:
            return f"{named(first)} comes first, and {named(last)} tie behind it"
        case [first, last]:
            return f"{named(first)} tie, and {named(last)} comes last"
    return "all three agents tie"


def opening(clause: str) -> str:
    """A clause with a capital letter, to open a sentence."""
    return clause[:1].upper() + clause[1:]
