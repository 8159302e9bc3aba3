"""Each model names what a step counts as, and estimates and scores a Counter of those."""

from collections import Counter, defaultdict
from math import log

from tests.slow.rules import MOVES, cells, moved


def polya(counts, pseudocount, total):
    """A marginal likelihood by the chain rule: predict each (row, outcome), then count it."""
    score, seen = 0.0, Counter()
    for (row, outcome), n in counts.items():
        for earlier in range(n):
            score += log((earlier + pseudocount(outcome)) / (seen[row] + total))
            seen[row] += 1
    return score


def row_totals(counts):
    totals = Counter()
    for (row, _), n in counts.items():
        totals[row] += n
    return totals


class Model:
    def __init__(self, task, c):
        self.task, self.c = task, c


class CellRewards(Model):
    def event(self, step):
        return step.next_cell, step.reward

    def chance(self, counts, cell):
        return (counts[cell, 1] + self.c) / (counts[cell, 0] + counts[cell, 1] + self.c)

    def estimate(self, counts):
        return {cell: self.chance(counts, cell) for cell in cells(self.task)}

    def plug_in(self, counts):
        return sum(
            n * log(self.chance(counts, cell) if paid else 1 - self.chance(counts, cell))
            for (cell, paid), n in counts.items()
        )

    def marginal(self, counts):
        p = 1 / (self.task.size[0] * self.task.size[1])
        return polya(counts, lambda paid: self.c * (p if paid else 1 - p), self.c)

    def forecast(self, counts, step, unvisited):
        cell = step.next_cell
        return self.chance(counts, cell) if counts[cell, 0] + counts[cell, 1] else unvisited


class OneGoal(CellRewards):
    def estimate(self, counts):
        tried, found = {cell for cell, _ in counts}, any(paid for _, paid in counts)
        estimates = super().estimate(counts).items()
        return {cell: 0 if found and cell not in tried else p for cell, p in estimates}


class DoorRewards(Model):
    def event(self, step):
        return None if step.door is None else (step.door, step.reward)

    def estimate(self, counts):
        labels = self.task.labels
        credit = dict.fromkeys(labels, self.c)
        for (door, paid), n in counts.items():
            for label in labels:
                credit[label] += n * (
                    label == door if paid else (label != door) / (len(labels) - 1)
                )
        return {label: credit[label] / sum(credit.values()) for label in labels}

    def plug_in(self, counts):
        p = self.estimate(counts)
        return sum(n * log(p[door] if paid else 1 - p[door]) for (door, paid), n in counts.items())

    def marginal(self, counts):
        error, chance = self.c / (1 + 2 * self.c), 0
        for truth in self.task.labels:
            given = 1
            for (door, paid), n in counts.items():
                given *= (1 - error if paid == (door == truth) else error) ** n
            chance += given / len(self.task.labels)
        return log(chance)

    def forecast(self, counts, step, unvisited):
        return self.estimate(counts)[step.door]


class Mapping(Model):
    def event(self, step):
        return step.key, step.move

    def estimate(self, counts):
        """Pr(key | move), by (move, key)."""
        keys = range(self.task.keys)
        totals = {move: sum(counts[key, move] + self.c for key in keys) for move in MOVES}
        return {(m, key): (counts[key, m] + self.c) / totals[m] for m in MOVES for key in keys}

    def plug_in(self, counts):
        presses = row_totals(counts)
        return sum(
            n * log((n + self.c) / (presses[key] + 4 * self.c))
            for (key, move), n in counts.items()
            if move != "."
        )

    def marginal(self, counts):
        return polya(counts, lambda _: self.c, 5 * self.c)


class UsualMapping(Mapping):
    def estimate(self, counts):
        def is_usual(key, move):
            return all(counts[key, move] >= counts[key, other] for other in MOVES)

        return super().estimate(Counter({at: n for at, n in counts.items() if is_usual(*at)}))


class PrintedMapping(Mapping):
    def estimate(self, counts):
        """Pr(move | key), by (move, key)."""
        presses = row_totals(counts)
        return {
            (move, key): (counts[key, move] + self.c) / (presses[key] + 4 * self.c)
            for move in MOVES
            for key in range(self.task.keys)
        }


class Transitions(Model):
    def event(self, step):
        """Where the key would have led without barriers."""
        return (step.cell, step.key), moved(self.task, step.cell, step.move)

    def estimate(self, counts):
        """Pr(next cell | cell, key), by ((cell, key), next cell)."""
        tries, chances = row_totals(counts), defaultdict(float)
        for cell in cells(self.task):
            for key in range(self.task.keys):
                chances[(cell, key), cell] = self.c / (tries[cell, key] + self.c)
        for (row, next_cell), n in counts.items():
            chances[row, next_cell] += n / (tries[row] + self.c)
        return chances

    def plug_in(self, counts):
        tries = row_totals(counts)
        return sum(
            n * log((n + self.c * (next_cell == cell)) / (tries[cell, key] + self.c))
            for ((cell, key), next_cell), n in counts.items()
        )

    def marginal(self, counts):
        return polya(counts, lambda _: self.c, 5 * self.c)
