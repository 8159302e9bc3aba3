"""Notice recordings that are possible but seem incomplete.

An agent learns from every row, so one that is missing changes its view of all that follow. A run
that merely stops early misleads nobody, and gets no warning.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ctsl.engine.arrays import Bools, Ints
from ctsl.engine.events import Situation, Step
from ctsl.engine.task import Task
from ctsl.engine.world import ends_trial
from ctsl.tables.frames import Table, warn

KEEP_ALL = "Keep every row, and choose those that count with scored="
MISSING = f"Are trials missing, or is the run's name misspelt somewhere? {KEEP_ALL}"
UNPLANNED = f"Are earlier trials missing, or are the task's trials or phases wrong? {KEEP_ALL}"
TOO_LONG = "Give each person a run of their own, or give the task all its trials"
UNFINISHED = "Is the press that reached a goal missing? If the trial timed out, all is well"
ELSEWHERE = "Are its first presses missing? If not, list the cell in the task's starts"
FROM_ONE = ", unless trials count from 1 and the run stopped one short"
MOST_NAMED = 5


def planned(task: Task) -> list[tuple[str, int]]:
    """The phase and the context's number of each trial. Only the phases are in their order."""
    number = {name: i for i, name in enumerate(task.names)}
    counts = ((block.phase, *each) for block in task.blocks for each in block.trials.items())
    return [(phase, number[name]) for phase, name, trials in counts for _ in range(trials)]


def warn_of_gaps(
    table: Table, now: Situation, step: Step, tasks: list[Task], rows: list[Ints]
) -> None:
    """Give one warning for each kind of doubt, with its first row and the runs that it is in."""
    trial, ended = table.whole("trial"), ends_trial(step)
    # Trials from 1 that stop one short of the task's number are trials from 0 without the first.
    # Phases and rooms show such a loss by the order of the contexts, and need no such guess.
    ordered = any(t.schedule == "rooms" or len({b.phase for b in t.blocks}) > 1 for t in tasks)
    one_short = not ordered and trial.max() == max(task.trials for task in tasks) - 1
    origin = int(trial.min() > 0 and not one_short)
    found: dict[str, dict[int, tuple[int, str]]] = defaultdict(dict)
    for run, (task, own) in enumerate(zip(tasks, rows, strict=True)):
        firsts = own[now.starting[own]]
        order = [*out_of_turn(task, firsts, trial, now.context, origin)]
        order = order or [*out_of_rooms(task, own, now, step)]
        for remedy, row, doubt in [*order, *cut_short(task, own, now, ended)]:
            found[remedy].setdefault(run, (row, doubt))
    for remedy, runs in found.items():
        (row, doubt), *others = runs.values()
        names = ", ".join(repr(table.given("run").tolist()[row]) for row, _ in others[:MOST_NAMED])
        also = f" Other runs with this fault ({len(others)}) include {names}." * bool(others)
        warn(f"{table.place(row)}: trial {trial[row]} {doubt}.{also} {remedy}.")


def out_of_turn(
    task: Task, firsts: Ints, trial: Ints, context: Ints, origin: int
) -> Iterator[tuple[str, int, str]]:
    """The first of a run's trials that does not fit the schedule, if there is one."""
    plan, rooms = planned(task), task.schedule == "rooms"
    left = Counter(plan)
    if len(firsts) > len(plan) and not rooms:
        yield TOO_LONG, firsts[len(plan)], f"is one more than the task's {len(plan)} trials"
        return
    for i, row in enumerate(firsts.tolist()):
        if trial[row] != origin + i and (rooms or len(firsts) < len(plan)):
            unless = FROM_ONE if (origin + i, trial[row]) == (0, 1) else ""
            yield MISSING, row, f"comes where trial {origin + i} is due{unless}"
            return
        if not rooms:
            left[due := (plan[i][0], context[row])] -= 1
            if left[due] < 0:
                name = task.names[context[row]]
                yield UNPLANNED, row, f"is one too many in {name!r} for the phase {due[0]!r}"
                return


def out_of_rooms(
    task: Task, rows: Ints, now: Situation, step: Step
) -> Iterator[tuple[str, int, str]]:
    """The first trial in another room than the run's earlier trials lead to, if there is one."""
    due = 0
    for row in rows.tolist() if task.schedule == "rooms" else []:
        if due == len(task.contexts):
            yield TOO_LONG, row, "comes after the last room has paid"
            return
        if now.starting[row] and now.context[row] != due:
            yield UNPLANNED, row, f"is not in the room that is due, {task.names[due]!r}"
            return
        if step.reward[row] or step.door[row] >= 0:
            due = (due + 1) * step.reward[row]


def cut_short(
    task: Task, rows: Ints, now: Situation, ended: Bools
) -> Iterator[tuple[str, int, str]]:
    """A run's trials that lack their end or their beginning."""
    for row in rows[:-1][now.starting[rows[1:]] & ~ended[rows[:-1]]]:
        yield UNFINISHED, row, "ends before it reaches a goal"
    firsts = rows[now.starting[rows]]
    starts = {i: set(task.start_cells(i).tolist()) for i in set(now.context[firsts].tolist())}
    for row in firsts:
        if now.cell[row] not in starts[now.context[row]]:
            cell = tuple(task.grid.xy[now.cell[row]].tolist())
            yield ELSEWHERE, row, f"begins at {cell}, which is not a start"
