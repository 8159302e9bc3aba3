"""The slider for noise."""

import numpy as np

from ctsl.analysis.prediction import sequence_loss
from ctsl.engine import checks
from ctsl.plots import style
from ctsl_book.noise import figures as noise_plots
from ctsl_book.noise.claims import PAIRS
from ctsl_book.shared.charts import categories, panel, scale, series
from ctsl_book.shared.sequences import KINDS, loss_gap, skewed
from ctsl_book.shared.sliders import frame, gap_panel, outcome, slider

NOISES = np.linspace(0, 1, 21)


def noise_slider(*, n: int = 20, alpha: float = 1.0) -> None:
    """The tasks of Fig 5 right as noise varies, by the text's procedure."""
    alpha, goals = checks.number("alpha", alpha, 0, ends="()"), skewed(n)
    alone = sequence_loss(goals, kinds=KINDS, alpha=alpha)
    gaps = {name: loss_gap(*make(n), alpha=alpha, noise=NOISES) for name, make in PAIRS.items()}
    looks, frames = noise_plots.LOOKS, []
    for i, noise in enumerate(NOISES):
        now = {name: gap[i] for name, gap in gaps.items()}
        text = (
            f"With {noise:.0%} of the mappings misread, {outcome(now['aligned'])} in the aligned "
            f"task. In the shifted task {outcome(now['shifted'])}."
        )
        bars = [series("bars", x, alone + now[name], looks[name]) for x, name in enumerate(now)]
        rings = [series("ring", noise, gap, looks[name]) for name, gap in now.items()]
        frames.append(frame(f"{noise:.2f}", text, bars, rings))
    tasks, all_gaps = categories("Task", [looks[name].label for name in gaps]), [*gaps.values()]
    to_beat = style.look("independent")._replace(label="Independent's loss")
    curves = [series("line", NOISES, gap, looks[name]) for name, gap in gaps.items()]
    panels = [
        panel(
            "Joint's loss",
            tasks,
            scale("Mean loss (bits)", [0, alone, alone + np.max(all_gaps)]),
            [series("line", tasks["limits"], [alone, alone], to_beat)],
        ),
        gap_panel("Noise, σ", all_gaps, curves),
    ]
    slider("Noise, σ", panels, frames, 0)
