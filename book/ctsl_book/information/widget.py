"""The slider for the dependence between goals and mappings."""

import numpy as np

from ctsl.analysis.prediction import symbol_losses
from ctsl.engine import checks
from ctsl.plots import style
from ctsl_book.information import dependence
from ctsl_book.shared import sequences
from ctsl_book.shared.charts import panel, scale, series
from ctsl_book.shared.sliders import NEW, frame, gap_panel, outcome, slider


def m_slider(*, n: int = 5, alpha: float = 1.0, kinds: int = sequences.KINDS) -> None:
    """The sequences of Fig 5 left as m varies: each context's loss, and the gap that results."""
    table = dependence.sweep(n, alpha=checks.number("alpha", alpha, 0, ends="()"), kinds=kinds)
    goals, mappings = dependence.family(n)
    arrivals = np.arange(len(goals)) + 1
    alone = symbol_losses(goals, kinds=kinds, alpha=alpha)
    given = symbol_losses(goals, given=mappings, kinds=kinds, alpha=alpha)
    frames = []
    for m, (bits, gap) in enumerate(zip(table.information, table.gap, strict=True)):
        text = f"At m = {m} the mutual information is {bits:.2f} bits, and {outcome(gap)}."
        losses = series("line", arrivals, given[m], style.look("joint"))
        one = frame(str(m), text, [losses], [series("ring", bits, gap, NEW)])
        frames.append(one | {"rows": {"Goals": goals, "Mappings": "".join(mappings[m])}})
    curve = [series(kind, table.information, table.gap, NEW) for kind in ("line", "dots")]
    panels = [
        panel(
            "The loss on each context",
            scale("Context", arrivals, whole=True, margin=0.5),
            scale("Loss (bits)", [0, *alone, *given.flat]),
            [series("line", arrivals, alone, style.look("independent"))],
        ),
        gap_panel("Mutual information (bits)", table.gap, curve),
    ]
    slider("Dependence, m", panels, frames, 0)
