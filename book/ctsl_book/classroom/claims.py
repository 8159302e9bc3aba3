"""Our own finding that the class's comparison usually recognises simulated players."""

import pandas as pd

from ctsl.analysis import stats
from ctsl_book.audit import claims, margins
from ctsl_book.audit.verdicts import Finding
from ctsl_book.classroom.recovery import recovery

PLAYERS = 10  # of each kind, in each world


def recognised(tried: pd.DataFrame) -> Finding:
    """Whether more than half of some players are named rightly.

    Those with the same number share their luck, so together they are one sample.
    """
    shares = tried.groupby("number")["right"].mean()
    share = float(shares.mean())
    wrong = ~tried["right"] & ~tried["unclear"]
    shown = f"{tried['right'].sum()} of {len(tried)} right ({share:.0%}), and {wrong.sum()} wrong"
    if len(shares) < 2:
        return Finding(False, shown, share)
    margin = margins.above(stats.mean(shares - 0.5))
    return Finding(margin.value > 0, shown, share, margins=[margin])


def compare(tried: pd.DataFrame) -> claims.Claims:
    """The findings, given a table of `recovery`."""
    has_hunch = tried["player"].str.contains("corners")
    found = {
        "recognised.agents": recognised(tried[tried["is_agent"]]),
        "recognised.rules": recognised(tried[~tried["is_agent"] & ~has_hunch]),
        "recognised.corners": recognised(tried[has_hunch]),
    }
    size = "each kind's number of runs"
    return claims.judge("classroom", found).under(
        {size: tried["number"].nunique()}, {size: PLAYERS}
    )


def at_seed(seed: int) -> claims.Claims:
    """The findings at the chapter's size and any seed."""
    return compare(recovery(PLAYERS, seed))
