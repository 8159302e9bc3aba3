"""Sliders for alpha, m and noise. Each position of a slider is a *frame*, computed in advance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ctsl.analysis.prediction import sequence_loss, symbol_losses
from ctsl.engine import checks, crp
from ctsl.engine.arrays import Floats
from ctsl.interactive import charts
from ctsl.interactive.charts import categories, panel, scale, series
from ctsl.interactive.widget import Data, publish
from ctsl.paper import dependence, sequences
from ctsl.plots import noise as noise_plots
from ctsl.plots import style

ALPHAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 20, 50, 100)
NOISES = np.linspace(0, 1, 21)
LEVEL = 0.005  # bits: a gap that would print as 0.00
PLAIN, NEW = style.Look("", style.GREY), style.Look("", style.GREEN)
PREDICTORS = ("independent", "joint")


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
            f"{new:.2f}. On average {contexts} contexts form {chances @ counts:.1f} clusters."
        )
        joins = [series("bars", range(len(old)), old, PLAIN), series("bars", len(old), new, NEW)]
        frames.append(_frame(f"{value:g}", text, joins, [series("bars", counts, chances, PLAIN)]))
    chance = scale("Probability", [0, 1])
    choices = categories("Contexts already in the cluster", [*map(str, sizes), "0 (new)"])
    clusters = scale("Number of clusters", counts, whole=True, margin=0.6)
    panels = [
        panel("Where the next context goes", choices, chance),
        panel(f"What {contexts} contexts form", clusters, chance),
    ]
    _slider("Concentration, α", panels, frames, values.index(alpha))


def cluster_counts(contexts: int, alpha: float) -> Floats:
    """The chance of 1, 2, ... clusters. Each arrival joins the crowd or adds one (Eq 5)."""
    chances = np.ones(1)
    for seen in range(1, contexts):
        chances = np.convolve(chances, crp.predictive([seen], alpha))
    return chances


def m_slider(*, n: int = 5, alpha: float = 1.0, kinds: int = sequences.KINDS) -> None:
    """The sequences of Fig 5 left as m varies: each context's loss, and the gap that results."""
    table = dependence.sweep(n, alpha=checks.number("alpha", alpha, 0, ends="()"), kinds=kinds)
    goals, mappings = dependence.family(n)
    arrivals = np.arange(len(goals)) + 1
    alone = symbol_losses(goals, kinds=kinds, alpha=alpha)
    given = symbol_losses(goals, given=mappings, kinds=kinds, alpha=alpha)
    frames = []
    for m, (bits, gap) in enumerate(zip(table.information, table.gap, strict=True)):
        text = f"At m = {m} the mutual information is {bits:.2f} bits, and {_outcome(gap)}."
        losses = series("line", arrivals, given[m], style.look("joint"))
        frame = _frame(str(m), text, [losses], [series("ring", bits, gap, NEW)])
        frames.append(frame | {"rows": {"Goals": goals, "Mappings": "".join(mappings[m])}})
    curve = [series(kind, table.information, table.gap, NEW) for kind in ("line", "dots")]
    panels = [
        panel(
            "The loss on each context",
            scale("Context", arrivals, whole=True, margin=0.5),
            scale("Loss (bits)", [0, *alone, *given.flat]),
            [series("line", arrivals, alone, style.look("independent"))],
        ),
        _gap_panel("Mutual information (bits)", table.gap, curve),
    ]
    _slider("Dependence, m", panels, frames, 0)


def noise_slider(*, n: int = 20, alpha: float = 1.0) -> None:
    """The tasks of Fig 5 right as noise varies, by the text's procedure."""
    alpha, goals = checks.number("alpha", alpha, 0, ends="()"), sequences.skewed(n)
    alone = sequence_loss(goals, kinds=sequences.KINDS, alpha=alpha)
    gaps = {
        "aligned": sequences.loss_gap(*sequences.aligned(n), alpha=alpha, noise=NOISES),
        "shifted": sequences.loss_gap(*sequences.shifted(n), alpha=alpha, noise=NOISES),
    }
    looks, frames = noise_plots.LOOKS, []
    for i, noise in enumerate(NOISES):
        now = {name: gap[i] for name, gap in gaps.items()}
        text = (
            f"With {noise:.0%} of the mappings misread, {_outcome(now['aligned'])} in the aligned "
            f"task. In the shifted task {_outcome(now['shifted'])}."
        )
        bars = [series("bars", x, alone + now[name], looks[name]) for x, name in enumerate(now)]
        rings = [series("ring", noise, gap, looks[name]) for name, gap in now.items()]
        frames.append(_frame(f"{noise:.2f}", text, bars, rings))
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
        _gap_panel("Noise, σ", all_gaps, curves),
    ]
    _slider("Noise, σ", panels, frames, 0)


def _gap_panel(across: str, gaps: ArrayLike, curves: list[Data]) -> Data:
    """Joint's loss minus independent's, over 0 to 1, with the winner named on each side of zero."""
    low, high = min(np.min(gaps), 0), max(np.max(gaps), 0)
    room = 0.2 * max(high - low, 0.1)
    sides = [
        series("text", 0.5, y, PLAIN._replace(label=f"{style.look(name).label} wins"))
        for name, y in zip(PREDICTORS, (high + room / 2, low - room / 2), strict=True)
    ]
    zero = series("line", [0, 1], [0, 0], PLAIN._replace(linestyle=":"))
    y = scale("Joint − independent (bits)", [low, high], margin=room)
    return panel("The gap in mean loss", scale(across, [0, 1]), y, [zero, *sides, *curves])


def _outcome(gap: float) -> str:
    if abs(gap) < LEVEL:
        return "the two predictors are level"
    return f"the {PREDICTORS[int(gap < 0)]} predictor wins by {abs(gap):.2f} bits a context"


def _frame(value: str, text: str, *layers: list[Data]) -> Data:
    return {"value": value, "text": text, "layers": layers}


def _slider(name: str, panels: list[Data], frames: list[Data], start: int) -> None:
    text = frames[start]["text"]
    publish(
        "slider",
        name,
        {"label": name, "panels": panels, "frames": frames, "start": start},
        charts.draw(panels, frames[start]["layers"]),
        caption=f"**{name}.** {text} {frames[-1]['text'] if start < len(frames) - 1 else ''}",
        alt=f"Two panels. {panels[0]['title']}. {panels[1]['title']}. {text}",
    )
