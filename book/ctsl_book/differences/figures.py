"""The figure for the page on where the paper's text and its program differ."""

import pandas as pd
from matplotlib.figure import Figure

from ctsl_book.shared.contrasts import effects
from ctsl_book.shared.sweep_figures import forest


def added_steps(table: pd.DataFrame, baseline: str) -> Figure:
    """For each task, the steps that each change adds to the ``baseline``, run by run."""
    added = effects(table, baseline)
    by_task = {task: added.xs(task, level="task") for task in table["task"].unique()}
    return forest(by_task, xlabel="Change in total steps")
