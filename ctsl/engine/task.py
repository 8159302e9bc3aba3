"""Tasks: a grid, the contexts that occur on it, and their schedule."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from ctsl.engine import barriers, checks, placement
from ctsl.engine.arrays import Bools, Ints
from ctsl.engine.context import Context  # some stored pickles look for it in this module
from ctsl.engine.grid import LETTERS, NONE, Cell, Grid
from ctsl.engine.schedule import MAX_TRIALS, Block, Name, checked_name

MAX_CONTEXTS = 500


@dataclass(frozen=True)
class Task:
    """A grid-world task. Without ``labels`` the goals are hidden; with them they are in view.

    A trial ends when a step ends on the hidden goal, or on any labelled one. It pays 1 if that
    is the context's goal. A task whose goal cannot be reached from some start is refused.

    Args:
        contexts: The contexts. Their mappings all have the same number of keys.
        size: The grid's width and height. Cell (0, 0) is at the bottom left.
        walls: Cells that cannot be entered.
        barriers: A list of layouts, of which each trial draws one. A layout lists the pairs of
            neighbouring cells with a barrier between them, as in ``[((1, 1), (1, 2))]`` or
            ``"1,1-1,2"``, and may be empty. Barriers are in view, and block both ways. Goals
            that move are placed so that none can be reached only through another.
        starts: The cells that a trial may start on. By default these are the cells off the
            border or, if there are none, all cells, but never the hidden goal or a door.
        labels: The names of two or more goals that the agent can see.
        doors: The cell of each label. Without it, up to four labels are placed afresh on each
            trial, in different quadrants, and the start is three steps or more from them.
        schedule: A list of :class:`Block`, run one after another, or of context names for an
            exact order. The default is one block of all the contexts' trials. With "rooms" the
            contexts come in order, and a trial that does not pay leads back to the first.
            Each room keeps its start, doors and barriers throughout a run.
        slip: The chance that a key that has a move makes one of the four at random instead,
            possibly its own. A dead key stays dead. An agent sees which move was made, and plans
            as if keys never slipped. In one run, every agent's slips come at the same steps.
            The default plug-in likelihood takes slips for a new mapping, so agents that use it
            hardly share mappings; compare them with ``likelihood="marginal"``.
    """

    contexts: Sequence[Context]
    _: KW_ONLY
    size: tuple[int, int] = (6, 6)
    walls: Sequence[Cell] = ()
    barriers: Sequence[Sequence[tuple[Cell, Cell]] | str] = ()
    starts: Sequence[Cell] | None = None
    labels: Sequence[str] = ()
    doors: Sequence[Cell] | None = None
    schedule: Sequence[Block | Name] | Literal["rooms"] | None = None
    slip: float = 0.0

    def __post_init__(self) -> None:
        checks.settle(self, size=self.grid.size, walls=self.grid.walls)
        checks.settle(self, slip=checks.number("slip", self.slip, 0, 1))
        for name in ("starts", "doors"):
            if (given := getattr(self, name)) is not None:
                cells = checks.items(name, given, "a list of (x, y) cells")
                cells = tuple(self.grid.checked(f"each of {name}", cell) for cell in cells)
                checks.settle(self, **{name: cells})
        self._check_labels()
        self._check_barriers()
        self._check_contexts()
        self._check_schedule()
        self._check_goals_can_be_reached()

    def __repr__(self) -> str:
        goals = f"goals labelled {', '.join(self.labels)}" if self.labels else "hidden goals"
        if layouts := len(self.barriers):
            goals += f", {layouts} layout{'s' * (layouts > 1)} of barriers"
        keys = f"{self.keys} keys" + (f" with slip {self.slip:g}" if self.slip else "")
        length = "as rooms" if self.schedule == "rooms" else f"{self.trials} trials"
        return (
            f"<Task: {self.size[0]}x{self.size[1]} grid, {goals}, {keys}, "
            f"{len(self.contexts)} contexts, {length}>"
        )

    # A task's two conveniences need higher layers, so they import them only when called.

    @property
    def mutual_information(self) -> float:
        """Bits shared by a context's goal and its mapping (Eq 15). Contexts count equally."""
        from ctsl.analysis.information import mutual_information

        goals, mappings = zip(*[(c.goal, c.mapping) for c in self.contexts], strict=True)
        return float(mutual_information(goals, mappings))

    def draw(self) -> Any:
        """A Matplotlib figure of the grid, with lines from each context to its goal and mapping."""
        from ctsl.plots.task import draw_task

        return draw_task(self)

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.size, self.walls)  # type: ignore[arg-type]

    @property
    def names(self) -> list[Name]:
        return [context.name for context in self.contexts]

    @property
    def keys(self) -> int:
        return len(self.contexts[0].mapping)

    @property
    def scattered(self) -> bool:
        """Whether the goals are labelled and move from trial to trial."""
        return bool(self.labels) and self.doors is None

    @cached_property
    def moves(self) -> Ints:
        """The move that each key makes, shape (contexts, keys)."""
        return np.array([[LETTERS.index(m) for m in c.mapping] for c in self.contexts])

    @cached_property
    def goals(self) -> Ints:
        """Each context's goal: the number of its cell or, with labels, of its label."""
        if self.labels:
            return np.array([self.labels.index(c.goal) for c in self.contexts])
        return self.grid.index([c.goal for c in self.contexts])

    @cached_property
    def door_cells(self) -> Ints:
        """The cell numbers of the labelled goals that stay in place."""
        return self.grid.index(np.reshape(self.doors or (), (-1, 2)))

    @cached_property
    def layouts(self) -> Ints:
        """``barriers`` as cell numbers, (layouts, barriers, 2). With none, one empty layout."""
        return barriers.as_array(self.grid, self.barriers or [()])  # type: ignore[arg-type]

    @cached_property
    def blocked(self) -> Bools:
        """Whether a barrier stops each move from each cell, shape (4, cells, layouts)."""
        return barriers.blocked(self.grid, self.layouts)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """The schedule as blocks. For the rooms, that of a run without a mistake."""
        if self.schedule is None:
            return (Block({c.name: c.trials for c in self.contexts}),)
        entries = self.names if self.schedule == "rooms" else self.schedule
        return tuple(e if isinstance(e, Block) else Block({e: 1}) for e in entries)

    @property
    def trials(self) -> int:
        return sum(map(len, self.blocks))

    def start_cells(self, context: int) -> Ints:
        """The numbers of the cells that a trial in this context may start on."""
        if self.starts is not None:
            return self.grid.index(self.starts)
        free = self.grid.open.copy()
        free[self.door_cells if self.labels else self.goals[context]] = False
        inner = free & ((self.grid.xy > 0) & (self.grid.xy + 1 < self.size)).all(axis=1)
        return np.flatnonzero(inner if inner.any() and not self.scattered else free)

    def _check_labels(self) -> None:
        accepted = "a list of two or more different names"
        labels = checks.items("labels", self.labels, accepted, least=0)
        checks.settle(self, labels=tuple(checks.text("each of labels", a) for a in labels))
        if len(labels) == 1 or len(set(map(checks.plain, labels))) < len(labels):
            raise checks.refusal("labels", accepted, labels)
        if self.doors is not None and not len(self.doors) == len(set(self.doors)) == len(labels):
            raise checks.refusal("doors", "a different cell for each of labels", self.doors)
        if self.scattered and (self.walls or len(labels) > placement.QUADRANTS):
            raise ValueError("doors must be given for a task with walls or more than 4 labels")
        if self.scattered and not placement.has_room(self.grid, self.start_cells(0)):
            raise ValueError(
                f"size and starts must leave a start {placement.MIN_DISTANCE} steps from a goal in "
                "each quadrant; use a larger grid, or fix the goals with doors"
            )

    def _check_barriers(self) -> None:
        accepted = "a list of layouts, each a list of pairs of cells"
        given = checks.items("barriers", self.barriers, accepted, least=0)
        names = [f"the layout barriers[{i}]" for i in range(len(given))]
        layouts = map(partial(barriers.checked, self.grid), names, given)
        checks.settle(self, barriers=tuple(layouts))
        for i, name in enumerate(names if self.scattered else []):
            starts, blocked = self.start_cells(0), self.blocked[..., [i]]
            placement.check_layout(self.grid, starts, len(self.labels), name, blocked)

    def _check_contexts(self) -> None:
        contexts = checks.items("contexts", self.contexts, "a list of one or more Context")
        checks.settle(self, contexts=contexts)
        checks.whole("the number of contexts", len(contexts), 1, MAX_CONTEXTS)
        for context in contexts:
            checks.instance("each of contexts", context, Context)
            which = f"context {context.name!r}"
            if self.labels:
                checks.choice(f"the goal of {which}", context.goal, self.labels)
            else:
                self.grid.checked(f"without labels, the goal of {which}", context.goal)
            if len(context.mapping) != self.keys:
                accepted = f"{self.keys} keys long, like the first"
                raise checks.refusal(f"the mapping of {which}", accepted, context.mapping)
        name, count = Counter(map(checks.plain, self.names)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"contexts must have different names, but {count} are called {name!r}")

    def _check_schedule(self) -> None:
        if self.schedule is not None and not isinstance(self.schedule, str):
            accepted = "a list of Block or of context names"
            entries = checks.items("schedule", self.schedule, accepted)
            for entry in entries:
                for name in entry.trials if isinstance(entry, Block) else [entry]:
                    checks.choice(
                        "a context in schedule", checked_name("schedule", name), self.names
                    )
            checks.settle(self, schedule=entries)
        elif self.schedule not in (None, "rooms"):
            raise checks.refusal("schedule", "a list, 'rooms' or None", self.schedule)
        checks.whole("the total of trials", self.trials, 1, MAX_TRIALS)

    def _check_goals_can_be_reached(self) -> None:
        kinds: dict[tuple[Any, ...], int] = {}  # the first context with each goal and set of moves
        for i, context in enumerate(self.contexts):
            if kinds.setdefault((context.goal, *sorted({*context.mapping})), i) != i:
                continue
            trouble = f"the goal of context {context.name!r} is unreachable"
            starts = self.start_cells(i)
            if not starts.size:
                raise ValueError("walls and doors must leave a cell to start on")
            if self.scattered:
                if not np.isin(range(NONE), self.moves[i]).all():
                    raise ValueError(f"{trouble}: goals that move need keys for all four moves")
                continue
            goal = self.door_cells[self.goals[i]] if self.labels else self.goals[i]
            if goal in starts and self.starts is not None:
                warnings.warn(
                    f"starts has the goal of context {context.name!r}, where a key that does "
                    "nothing is paid; leave that cell out",
                    stacklevel=4,
                )
            goals, doors = np.full(len(self.layouts), goal), self.door_cells[None]
            stuck = ~self.grid.can_reach(goals, self.moves[i], doors, self.blocked)[starts]
            if stuck.any():
                which, layout = np.argwhere(stuck)[0]
                start = tuple(self.grid.xy[starts[which]].tolist())
                given = f"the mapping {context.mapping!r}"
                given += f" and barriers[{layout}]" if self.barriers else ""
                raise ValueError(f"{trouble} from {start} with {given}")
