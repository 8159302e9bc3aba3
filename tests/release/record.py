"""Record what a release gave its users, as the archive that the tests beside this file read.

Run it in the release's own checkout: `PYTHONPATH=. python path/to/record.py path/to/0.3.zip`.
"""

import inspect
import json
import pickle
import pkgutil
import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

import numpy as np

from ctsl import Agent, Block, Context, Task, paper, rerun, simulate, sweep
from ctsl.analysis.scoring import log_likelihood


class Stubborn:
    """An agent of one's own. Its pickle calls it `__main__.Stubborn`, as a notebook's would."""

    def __init__(self, world, key):
        self.chances = [float(k == key) for k in range(world.keys)]

    def policy(self, now):
        return self.chances

    def learn(self, now, step):
        pass


def eager(goals, mappings, context, alpha=0.25):
    """A prior of one's own, with a default for alpha. Its pickle calls it `__main__.eager`."""
    return np.diag([*np.bincount(np.array(goals, dtype=int)), alpha])


def arguments(name):
    """A public callable's parameters, as (name, kind, default)."""
    found = inspect.signature(pkgutil.resolve_name(name)).parameters.values()
    return [[p.name, p.kind.name, repr(p.default)] for p in found]


def studies():
    """Tasks, agents and their results: one of each kind, at a small size."""
    names = ("sim1", "sim2", "sim1_meta", "sim1_full")
    chosen = [paper.study(name) for name in names] + [paper.study("rooms", rooms=3, size=4)]
    chosen += [paper.study("sim1_meta", reading) for reading in ("corrected", "text")]
    contexts = [Context("x", "A", "UDLR."), Context("y", "B", ".RLDU")]
    moving = Task(contexts, labels=["A", "B"], schedule=[Block({"x": 3, "y": 2}, phase="test")])
    chosen.append(replace(chosen[-1], task=moving))
    barred = replace(moving, barriers=["1,1-1,2 2,2-3,2", ""])
    chosen.append(replace(chosen[-1], task=barred, agents={"joint": Agent("joint", beta=[3, 9])}))
    options = {"runs": 2, "seed": 5, "max_steps": 300}
    return [(s.task, s.agents, options, simulate(s.task, s.agents, **options)) for s in chosen]


def chapters(notebooks):
    """Each chapter's bounds, and the cells under whose text a browser keeps a reader's edits."""
    found = {}
    for name, notebook in notebooks.items():
        kept = [
            {"source": "".join(cell["source"]), "metadata": {"tags": tags}}
            for cell in notebook["cells"]
            if {"live", "parameters"} & {*(tags := cell["metadata"].get("tags", []))}
            and "solution" not in tags
        ]
        bounds = notebook["metadata"].get("ctsl", {}).get("parameters", {})
        found[name] = {"parameters": bounds, "cells": kept}
    return found


def record(archive):
    api = re.findall(r"auto\w+:: ([\w.]+)", Path("book/reference/api.md").read_text())
    archive.writestr("api.json", json.dumps({name: arguments(name) for name in api}))
    archive.writestr("studies.pickle", pickle.dumps(saved := studies()))
    task, agents, _, results = saved[0]
    steps = results.steps.query("agent == 'joint'")
    archive.writestr("steps.csv", steps.to_csv(index=False))
    scores = log_likelihood(task, agents, steps, {"alpha": [0.5, 2]}, lapse=0.05)
    archive.writestr("scores.csv", scores.to_csv(index=False))
    barred = saved[-1][-1]
    archive.writestr("barriers.csv", barred.steps.to_csv(index=False))
    archive.writestr("beliefs.pickle", pickle.dumps(barred.beliefs("joint", 1)))
    own = simulate(task, partial(Stubborn, key=1), runs=1, max_steps=5)
    archive.writestr("own.pickle", pickle.dumps(own))
    prior = simulate(task, Agent(eager), runs=1)
    archive.writestr("prior.pickle", pickle.dumps(prior))
    archive.writestr("rerun.csv", rerun(task, agents, steps).to_csv(index=False))
    swept = sweep(task, agents, {"alpha": [0.5, 2]}, runs=2, table="trials")
    archive.writestr("sweep.csv", swept.to_csv(index=False))
    archive.write("_toc.yml")
    files = sorted(Path("book").rglob("*.ipynb"))
    notebooks = {file.stem: json.loads(file.read_text("utf-8")) for file in files}
    archive.writestr("chapters.json", json.dumps(chapters(notebooks)))


if __name__ == "__main__":
    with ZipFile(sys.argv[1], "w", ZIP_LZMA) as file:
        record(file)
