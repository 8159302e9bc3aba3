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
from ctsl.analysis.stats import Estimate, difference
from ctsl.plots import style
from ctsl_book.classroom import scoring
from ctsl_book.play import hunt, judging, widget
from ctsl_book.shared.panels import finish
from ctsl_book.shared.words import chance

TITLES = {1: "World 1: goals and keys unrelated", 2: "World 2: the keys give away the goal"}
ISLANDS = ["1st", "2nd", "3rd", "4th"]
ROOM = 1.5  # the longest game that is drawn to scale, as a multiple of the robots' longest
FEWEST_FOR_BAND = 5  # with fewer games, a 95% interval fills the panel


def counted(count: int) -> str:
    return f"{count} game" + "s" * (count != 1)


class Report:
    """What some games, all of the same length, say about their players."""

    def __init__(self, games: Sequence[hunt.Game], *, simulated: bool = False) -> None:
        self.games = games
        self.who = "Simulated class" if simulated else "The class"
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
        return pd.DataFrame(rows, columns=["agent", "world", "total", *ISLANDS])

    def lead(self, world: int) -> Estimate:
        """How many steps the independent agent saves on the last island, against the joint one."""
        last = self.steps[self.steps["world"] == world].set_index("agent")["4th"]
        return difference(last["joint"].to_numpy(), last["independent"].to_numpy(), paired=True)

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

    @cached_property
    def limit(self) -> float:
        """The most steps that the figures have room for. More would flatten all the other games."""
        return ROOM * float(self.steps.loc[self.steps["agent"] != self.who, "total"].max())

    @cached_property
    def usual(self) -> pd.DataFrame:
        """The `steps` without the games that are beyond the `limit`."""
        return self.steps[self.steps["total"] <= self.limit]

    def remarks(self) -> list[str]:
        """A sentence for each world that has games beyond the `limit`."""
        beyond = self.steps[self.steps["total"] > self.limit]
        return [
            f"In world {world}, {counted(len(own))} of over {self.limit:.0f} steps would dwarf "
            "the rest, so the averages of steps are without such games. The comparison of agents "
            "counts them."
            for world, own in beyond.groupby("world")
        ]

    def scores(self) -> Figure:
        """Each player's total steps, among the robots'. Those beyond the limit are at the edge."""
        figure, panels = self._figure(sharex=True)
        looks = style.agent_colors(self.steps)
        edge = 1.1 * self.usual["total"].max()
        for ax, _, own in panels:
            order = [*own["agent"].unique()]
            spread = (own.groupby("agent").cumcount() * 0.618 + 0.5) % 1 - 0.5
            own = own.assign(place=own["agent"].map(order.index) + 0.5 * spread)
            is_beyond = own["total"] > self.limit
            dots: dict[str, Any] = {"legend": False, "linewidth": 0, "s": 16}
            sns.scatterplot(own[~is_beyond], x="total", y="place", ax=ax, **looks, **dots)
            if is_beyond.any():
                totals = own.loc[is_beyond, "total"]
                span = " to ".join(map(str, sorted({totals.min(), totals.max()})))
                label = f"{counted(len(totals))} of\n{span}\nsteps"
                ax.plot(edge, 0, ">", color=looks["palette"][self.who])
                ax.text(0.97 * edge, 0, label, ha="right", va="center", fontsize=8)
            ax.set_yticks(range(len(order)), [style.look(agent).label for agent in order])
            ax.set(xlabel="Steps in a game", ylabel=None, ylim=(len(order) - 0.5, -0.5))
            ax.set_xlim(0, 1.04 * edge)
            ax.locator_params("x", nbins=5)
        return figure

    def arrivals(self) -> Figure:
        """Mean steps in the first round on each island, without the games beyond the limit."""
        figure, panels = self._figure()
        order = [*self.steps["agent"].unique()]
        looks = style.agent_lines(self.steps)
        looks |= {"errorbar": None, "hue_order": order, "style_order": order}
        colour = looks["palette"][self.who]
        for ax, _, own in panels:
            usual = own[own["total"] <= self.limit]
            long = usual.melt("agent", ISLANDS, var_name="island")
            players = usual.loc[usual["agent"] == self.who, ISLANDS]
            sns.lineplot(long, x="island", y="value", ax=ax, **looks)
            note = counted(len(players))
            if len(players) >= FEWEST_FOR_BAND:
                low, high = np.transpose([style.interval(players[each]) for each in ISLANDS])
                ax.fill_between(ISLANDS, low, high, color=colour, alpha=0.2, linewidth=0)
                note += "; the band is their 95% interval"
            elif len(players):
                note += ", too few for an interval"
            if beyond := len(own) - len(usual):
                note += f"\nNot drawn: {counted(beyond)} of over {self.limit:.0f} steps"
            ax.text(0.5, 0.99, note, ha="center", va="top", fontsize=8, transform=ax.transAxes)
            ax.set(xlabel="New island", ylabel="Steps to the treasure")
        highest = self.usual.groupby(["world", "agent"])[ISLANDS].mean().to_numpy().max()
        figure.axes[0].set_ylim(0, 1.5 * highest)  # whatever the bands' widths
        return finish(figure)

    def models(self) -> Figure:
        """Each kind's share of the population, with the number of games that are clearly it."""
        figure, panels = self._figure(sharex=True, sharey=False)
        for ax, world, _ in panels:
            names = scoring.names(self.evidence[self.world == world])
            group = self.group(world)
            for y, (kind, row) in enumerate(group.iterrows()):
                colour = style.AGENTS[kind].color if kind in style.AGENTS else "0.8"
                ax.barh(y, row["frequency"], color=colour)
                ax.plot([row["low"], row["high"]], [y, y], color=style.INK)
            counts = [(names == kind).sum() for kind in group.index]
            kinds = [*group.index[:3].str.capitalize(), "Random keys"]
            labels = [f"{kind}\n({n} clear)" for kind, n in zip(kinds, counts, strict=True)]
            unclear = f"unclear: {(names == judging.UNCLEAR).sum()} of {counted(len(names))}"
            ax.set_yticks(range(len(group)), labels)
            ax.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
            ax.set(xlabel=f"Share of players\n({unclear})", xlim=(0, 1))
            ax.set_ylim(len(group) - 0.5, -0.5)
        figure.suptitle(self.who)
        return figure

    def _figure(self, **options: Any) -> tuple[Figure, Iterator[tuple[Axes, int, pd.DataFrame]]]:
        worlds = sorted(self.world.unique())
        options.setdefault("sharey", True)
        figure, axes = style.figure(1, len(worlds), height=3.6, squeeze=False, **options)
        for ax, world in zip(axes[0], worlds, strict=True):
            ax.set_title(TITLES[world], fontsize=10)
        parts = (self.steps[self.steps["world"] == world] for world in worlds)
        return figure, zip(axes[0], worlds, parts, strict=True)
