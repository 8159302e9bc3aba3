"""Keep simulated runs and trials on disk, if the environment variable CTSL_CACHE names a folder.

A set of runs depends only on its task, its agent, its runs' numbers, the seed and the code. So any
later call with the same set can use its tables, whatever else that call asks for.
"""

import hashlib
import os
import pickle
import uuid
from contextlib import suppress
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
import scipy

from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.models import MOVEMENT_MODELS, Mapping, Transitions
from ctsl.engine.task import Task
from ctsl.running.batch import SimulationJob
from ctsl.running.diagnostics import Columns
from ctsl.tables.frames import warn


def code() -> str:
    """A fingerprint of the package as it is on disk now."""
    sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
    return f"{hashlib.sha256(sources).hexdigest()} {np.__version__} {scipy.__version__}"


IMPORTED = code()


def folder() -> Path | None:
    """The cache, unless ctsl was edited after its import: then either version might be running."""
    name = os.environ.get("CTSL_CACHE")
    return Path(os.path.expanduser(name)) if name and code() == IMPORTED else None


def file_for(runs: SimulationJob, seed: int, folder: Path | None) -> Path | None:
    """Where the tables of some runs are kept. Runs of a reader's own code have no such place."""
    task, agent, numbers, max_steps = runs
    if not folder or type(task) is not Task or type(agent) not in (Agent, MetaAgent):
        return None
    settings = {field.name: getattr(agent, field.name) for field in fields(agent)}
    own_model = MOVEMENT_MODELS[settings["learns"]] not in (Mapping, Transitions)
    if own_model or callable(settings.get("clustering")):
        return None
    for name in settings.keys() & MetaAgent.PER_RUN:
        settings[name] = np.broadcast_to(settings[name], len(numbers)).tolist()
    described = repr((IMPORTED, astuple(task), settings, numbers.tolist(), max_steps, seed))
    return folder / f"{hashlib.sha256(described.encode()).hexdigest()}.pickle"


def load(file: Path) -> dict[str, Columns] | None:
    """The tables, or None if the file has gone or is damaged."""
    with suppress(Exception):  # a damaged pickle can raise anything
        return pickle.loads(file.read_bytes())
    return None


def save(entries: dict[Path, dict[str, Columns]]) -> None:
    """Keep a batch's tables, each in its file."""
    if entries and folder():  # a worker may have imported an edit that was made during the call
        for file, tables in entries.items():
            _write(file, tables)


def _write(file: Path, tables: dict[str, Columns]) -> None:
    """Other processes see the whole file, or none. Failing to write it costs only a warning."""
    unfinished = file.with_suffix(f".{uuid.uuid4().hex}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(pickle.dumps({kind: tables[kind] for kind in ("runs", "trials")}))
        unfinished.replace(file)
    except OSError as error:
        warn(f"results were not kept in CTSL_CACHE, {file.parent}: {error.strerror}")
        with suppress(OSError):
            unfinished.unlink()
