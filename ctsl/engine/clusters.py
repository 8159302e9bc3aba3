"""The clusters that a belief's partitions are made of, and their counts.

Partitions share clusters: the 4,140 partitions of eight contexts use only 255. So the counts are
kept once per cluster. Cluster 0 is always the empty one, which a new context joins to be alone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ctsl.engine.arrays import Floats, Ints, spread, true
from ctsl.engine.lists import Listing, Lists
from ctsl.engine.models import CountModel


class Clusters(Lists):
    """Each belief's clusters.

    A cluster has its "members" among the task's contexts, their "number", and the column of its
    "founder" in a partition. For each model it has a table of counts, and the terms that the
    table's rows add to its log likelihood.
    """

    def __init__(self, models: Sequence[CountModel], beliefs: int, marginal: bool) -> None:
        self.scores = [model.marginal if marginal else model.plug_in for model in models]
        empty: dict[str, Any] = {"members": np.zeros(len(models[0].task.contexts), dtype=bool)}
        for i, model in enumerate(models):
            empty[f"counts {i}"] = np.zeros(model.shape, dtype=np.int32)
            empty[f"terms {i}"] = self.scores[i](np.zeros(model.shape, dtype=int))
        super().__init__(beliefs, number=0, founder=0, **empty)

    def read(self, field: str, which: Ints, cluster: Ints) -> Any:
        """A field of one cluster of each belief."""
        return self[field].take(self.start.take(which) + cluster, axis=0)

    def observe(self, model: int, at: Ints, row: Ints, outcome: Ints) -> Floats:
        """Add 1 to an entry of each cluster's table, and return the gains in log likelihood."""
        counts, terms = self[f"counts {model}"], self[f"terms {model}"].ravel()
        _, rows, outcomes = counts.shape
        at = at * rows + row
        counts.ravel()[at * outcomes + outcome] += 1
        before, seen = terms.take(at), counts.reshape(-1, outcomes).take(at, axis=0)
        after = terms[at] = self.scores[model](seen.astype(int, order="F"))  # quicker by column
        return np.asarray(after - before)

    def renumber(
        self, which: Ints, found: Listing, kept: Ints, joined: Ints, context: Ints, column: Ints
    ) -> Ints:
        """Keep some of the ``found`` clusters, and copy some with a new ``context`` added.

        The survivors close ranks, and the copies follow them. A copy has its original's counts,
        as the newcomer has no data yet. Say that c arrives, and that the only partition left has
        a and b together. Then clusters 0 and 3 are ``kept``, and both are ``joined``::

            cluster       0    1    2    3            0    1      2    3
            members       {}   {a}  {b}  {a b}   ->   {}   {a b}  {c}  {a b c}
            kept as       0    -    -    1
            copied as     2    -    -    3

        Returns the last two lines, shape (2, found).
        """
        needed = np.zeros((2, len(found.at)), dtype=bool)
        needed[0, kept] = needed[1, joined] = True
        copied, old = needed.nonzero()
        order = (owner := found.owner[old]).argsort(kind="stable")
        copied, old, owner = copied[order], old[order], owner[order]
        copies = true(copied > 0)
        new = self.rearrange(which, owner, old - found.starts[owner])
        np.copyto(new["founder"], column[owner], where=new["number"] == 0)
        new["members"][copies, context[owner[copies]]] = True
        new["number"] += copied
        numbers = np.zeros(needed.shape, dtype=np.int32)
        numbers[copied, old] = spread(self.length[which])[1]
        return numbers
