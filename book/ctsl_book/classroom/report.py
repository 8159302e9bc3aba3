"""A class's games as three figures, each the shape of a slide, with a panel for each world."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.analysis.evidence import compare_group
from ctsl.plots import style
from ctsl_book.classroom import scoring
from ctsl_book.play import hunt, judging, widget
from ctsl_book.shared.panels import finish
from ctsl_book.shared.words import chance

TITLES = {1: "World 1: goals and keys unrelated", 2: "World 2: the keys give away the goal"}


class Report:
    """What some games, all of the same length, say about their players."""

    def __init__(self, games: Sequence[hunt.Game], *, simulated: bool = False) -> None:
        self.games, self.who = games, "Simulated class" if simulated else "The class"
        self.world = pd.Series([game.world for game in games])

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return scoring.evidence(self.games)

    @cached_property
    def steps(self) -> pd.DataFrame:
        """For the class and the robots: each game's total, and its steps on each new island."""
        rows = [
            (self.who, game.world, len(game.presses), *map(len, game.arrivals))
            for game in self.games
        ]
        for world in self.world.unique():
            trials = widget.robots(world, visits=len(self.games[0].rounds) // 4).trials
            for (agent, _), run in trials.groupby(["agent", "run"]):
                rows.append(
                    (str(agent), world, run["steps"].sum(), *run["steps"][run["visit"] == 1])
                )
        return pd.DataFrame(rows, columns=["agent", "world", "total", "1st", "2nd", "3rd", "4th"])

    def group(self, world: int) -> pd.DataFrame:
        """`compare_group` for one world's games."""
        own = self.evidence[self.world == world].rename_axis(index="run", columns="agent")
        return compare_group(own.stack().rename("log_likelihood").reset_index()).set_index("agent")  # type: ignore[call-overload]

    def finding(self) -> str:
        """The comparison of models, in words."""
        sentences = []
        for world in sorted(self.world.unique()):
            names = scoring.names(self.evidence[self.world == world])
            protected = self.group(world)["protected"]
            top, sure = protected.idxmax(), protected.max()
            sentences.append(
                f"In world {world}, {(names == top).sum()} of {len(names)} games are clearly most "
                f"like “{top}”. The probability that this is the commonest kind is {chance(sure)}"
                + (", so these games do not settle it." if sure < 0.95 else ".")
            )
        return " ".join(sentences)

    def scores(self) -> Figure:
        """Each player's total steps, among the robots'."""
        figure, panels = self._figure(sharex=True)
        for ax, _, own in panels:
            order = [*own["agent"].unique()]
            place = own["agent"].map(order.index) + 0.5 * (np.arange(len(own)) * 0.618 % 1 - 0.5)
            colours = style.agent_colors(own) | {"legend": False, "linewidth": 0, "s": 16}
            sns.scatterplot(own, x="total", y=place, ax=ax, **colours)
            ax.set_yticks(range(len(order)), [style.look(agent).label for agent in order])
            ax.set(xlabel="Steps in a game", ylabel=None, ylim=(len(order) - 0.5, -0.5))
            ax.locator_params("x", nbins=5)
        return figure

    def arrivals(self) -> Figure:
        """Mean steps in the first round on each island."""
        figure, panels = self._figure()
        for ax, _, own in panels:
            long = own.drop(columns=["world", "total"]).melt("agent", var_name="island")
            sns.lineplot(long, x="island", y="value", ax=ax, **style.agent_lines(long))
            for band in ax.collections[1:]:  # the robots', which would hide the class's
                band.remove()
            ax.set(xlabel="New island", ylabel="Steps to the treasure")
        figure.axes[0].set_ylim(0, None)
        return finish(figure)

    def models(self) -> Figure:
        """Each kind's share of the population, with the number of games that are clearly it."""
        figure, panels = self._figure(sharex=True)
        for ax, world, _ in panels:
            names, group = scoring.names(self.evidence[self.world == world]), self.group(world)
            for y, (kind, row) in enumerate(group.iterrows()):
                colour = style.AGENTS[kind].color if kind in style.AGENTS else "0.8"
                ax.barh(y, row["frequency"], color=colour)
                ax.plot([row["low"], row["high"]], [y, y], color=style.INK)
                clear = f"{(names == kind).sum()} clear"
                ax.text(1.4, y, clear, ha="right", va="center")
            unclear = f"unclear: {(names == judging.UNCLEAR).sum()} of {len(names)} games"
            ax.set_yticks(range(len(group)), [*group.index[:3].str.capitalize(), "Random keys"])
            ax.set(xlabel=f"Share of players\n({unclear})", xticks=[0, 0.5, 1], xlim=(0, 1.4))
            ax.set_ylim(len(group) - 0.5, -0.5)
        figure.suptitle(self.who)
        return figure

    def _figure(self, **options: Any) -> tuple[Figure, Iterator[tuple[Axes, int, pd.DataFrame]]]:
        worlds = sorted(self.world.unique())
        figure, axes = style.figure(
            1, len(worlds), height=3.6, sharey=True, squeeze=False, **options
        )
        for ax, world in zip(axes[0], worlds, strict=True):
            ax.set_title(TITLES[world], fontsize=10)
        parts = (self.steps[self.steps["world"] == world] for world in worlds)
        return figure, zip(axes[0], worlds, parts, strict=True)
