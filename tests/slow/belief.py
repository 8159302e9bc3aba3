"""The posterior over partitions, scored afresh whenever it is asked for.

A partition is a list of clusters, oldest first, and a cluster is a tuple of context names.
"""

from collections import Counter, defaultdict
from functools import cache
from math import exp, lgamma, log

TIE = 1e-9


def softmax(values, beta=1):
    weights = [exp(beta * (value - top)) for top in [max(values)] for value in values]
    return [weight / total for total in [sum(weights)] for weight in weights]


class Belief:
    def __init__(self, models, agent, merge=True):
        self.models, self.agent, self.merge = models, agent, merge
        self.partitions, self.met, self.context = [[]], set(), None
        self.data = {model: defaultdict(Counter) for model in models}

    def counts(self, model, cluster):
        return sum((self.data[model][context] for context in cluster), Counter())

    def scores(self):
        @cache
        def score(cluster):
            total = log(self.agent.alpha) + lgamma(len(cluster))
            for model in self.models:
                likelihood = model.plug_in if self.agent.likelihood == "plug-in" else model.marginal
                total += likelihood(self.counts(model, cluster))
            return total

        return [sum(map(score, partition)) for partition in self.partitions]

    def enter(self, context):
        new, ratio = context not in self.met, self.agent.prune_ratio
        if ratio is not None and (new or self.agent.prune_every_trial):
            scores = self.scores()
            floor = max(scores) - log(ratio) + TIE
            self.partitions = [p for p, s in zip(self.partitions, scores, strict=True) if s > floor]
        if new:
            self.partitions = [c for p in self.partitions for c in self.children(p, context)]
        self.met.add(context)
        self.context = context

    def children(self, partition, context):
        if self.merge:
            for joined in partition:
                yield [(*c, context) if c == joined else c for c in partition]
        yield [*partition, (context,)]

    def observe(self, step):
        for model in self.models:
            if (event := model.event(step)) is not None:
                self.data[model][self.context][event] += 1

    def holding(self, partition):
        return next(cluster for cluster in partition if self.context in cluster)

    def clusters(self):
        """The weight that the agent gives to each cluster that might hold the current context."""
        scores = self.scores()
        holding = [*map(self.holding, self.partitions)]
        if self.agent.inference == "best":
            floor = max(scores) - TIE
            return {next(c for c, s in zip(holding, scores, strict=True) if s >= floor): 1}
        weights = defaultdict(float)
        for cluster, weight in zip(holding, softmax(scores), strict=True):
            weights[cluster] += weight
        return weights


class Pairs(Belief):
    """Under a function's prior. A hypothesis is (goal clusters, mapping clusters, log prior).

    Each context's cluster is a number. What holds the context is a cluster for each model.
    """

    def __init__(self, models, agent):
        super().__init__(models, agent)
        self.partitions, self.order = [((), (), 0.0)], []

    def enter(self, context):
        super().enter(context)
        self.order += [context] * (context not in self.order)

    def members(self, numbers, k):
        return tuple(c for c, number in zip(self.order, numbers, strict=True) if number == k)

    def counts(self, model, both):
        return super().counts(model, both[self.models.index(model)])

    def scores(self):
        @cache
        def score(model, numbers):
            likelihood = model.plug_in if self.agent.likelihood == "plug-in" else model.marginal
            clusters = (self.members(numbers, k) for k in set(numbers))
            return sum(likelihood(self.counts(model, (c, c))) for c in clusters)

        return [p + sum(map(score, self.models, sides)) for *sides, p in self.partitions]

    def children(self, pair, context):
        goals, mappings, log_prior = pair
        weights = self.agent.clustering(goals, mappings, context)
        for m in range(len(set(mappings)) + 1):
            for g in range(len(set(goals)) + 1):
                if chance := weights[g][m] / sum(map(sum, weights)):
                    yield (*goals, g), (*mappings, m), log_prior + log(chance)

    def holding(self, pair):
        at = self.order.index(self.context)
        return tuple(self.members(numbers, numbers[at]) for numbers in pair[:2])
