"""Compare an estimate from a simulation with another, or with an exact value."""

from ctsl_book.audit.margins import agreeing


def agree(a, b, *, rounding=0.0):
    """Whether two estimates are within 3 combined standard errors, plus any printed rounding."""
    return all(margin.value >= 0 for margin in agreeing(a, b, rounding))
