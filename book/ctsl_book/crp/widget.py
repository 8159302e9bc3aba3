"""The slider for alpha."""

from collections.abc import Sequence

import numpy as np

from ctsl.engine import checks
from ctsl.engine.arrays import Floats
from ctsl_book.crp import prior as crp
from ctsl_book.shared.charts import categories, panel, scale, series
from ctsl_book.shared.sliders import NEW, PLAIN, frame, slider
from ctsl_book.shared.words import chance

ALPHAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 20, 50, 100)


def alpha_slider(
    *, alpha: float = 1.0, sizes: Sequence[int] = (3, 2, 1), contexts: int = 10
) -> None:
    """The CRP as alpha varies, starting from ``alpha``.

    It shows where a context goes when the clusters so far have the given ``sizes`` (Eq 5), and
    how many clusters a number of ``contexts`` form.
    """
    alpha = checks.number("alpha", alpha, 0, ends="()")
    contexts = checks.whole("contexts", contexts, 1, 200)
    sizes = checks.items("sizes", sizes, "a list of one or more cluster sizes")
    values, counts = sorted({*ALPHAS, alpha}), np.arange(1, contexts + 1)
    frames = []
    for value in values:
        *old, new = crp.predictive(sizes, value)
        chances = cluster_counts(contexts, value)
        text = (
            f"With α = {value:g}, the next context starts a new cluster with probability "
            f"{chance(new)}. On average {contexts} contexts form {chances @ counts:.1f} clusters."
        )
        joins = [series("bars", range(len(old)), old, PLAIN), series("bars", len(old), new, NEW)]
        frames.append(frame(f"{value:g}", text, joins, [series("bars", counts, chances, PLAIN)]))
    probability = scale("Probability", [0, 1])
    choices = categories("Contexts already in the cluster", [*map(str, sizes), "0 (new)"])
    clusters = scale("Number of clusters", counts, whole=True, margin=0.6)
    panels = [
        panel("Where the next context goes", choices, probability),
        panel(f"What {contexts} contexts form", clusters, probability),
    ]
    slider("Concentration, α", panels, frames, values.index(alpha))


def cluster_counts(contexts: int, alpha: float) -> Floats:
    """The chance of 1, 2, ... clusters. Each arrival joins the crowd or adds one (Eq 5)."""
    chances = np.ones(1)
    for seen in range(1, contexts):
        chances = np.convolve(chances, crp.predictive([seen], alpha))
    return chances
