"""Keep each job's runs and trials on disk, if the environment variable CTSL_CACHE names a folder.

A job's results depend only on its task, its agent, its runs' numbers, the seed and the code. So
any later call with the same job can use them, whatever else that call asks for.
"""

import hashlib
import os
import pickle
import uuid
from dataclasses import asdict, astuple
from functools import cache
from pathlib import Path

import numpy as np

from ctsl.engine.agents import Agent, MetaAgent
from ctsl.engine.models import MOVEMENT_MODELS, Mapping, Transitions
from ctsl.engine.task import Task
from ctsl.running.batch import Job
from ctsl.running.diagnostics import Columns


def file_for(job: Job, seed: int) -> Path | None:
    """Where a job's tables are kept. One that runs a reader's own code has no such place."""
    folder, (task, agent, numbers, max_steps) = os.environ.get("CTSL_CACHE"), job
    if not folder or type(task) is not Task or type(agent) not in (Agent, MetaAgent):
        return None
    settings = asdict(agent)
    if MOVEMENT_MODELS[settings["learns"]] not in (Mapping, Transitions):
        return None
    for name in settings.keys() & MetaAgent.PER_RUN:
        settings[name] = np.broadcast_to(settings[name], len(numbers)).tolist()
    described = repr((code(), astuple(task), settings, numbers.tolist(), max_steps, seed))
    return Path(folder, f"{hashlib.sha256(described.encode()).hexdigest()}.pickle")


@cache
def code() -> str:
    sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
    return f"{hashlib.sha256(sources).hexdigest()} {np.__version__}"


def load(file: Path) -> dict[str, Columns]:
    return pickle.loads(file.read_bytes())


def save(file: Path, tables: dict[str, Columns]) -> None:
    """Other processes see the whole file, or none."""
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_suffix(f".{uuid.uuid4().hex}")
    unfinished.write_bytes(pickle.dumps({kind: tables[kind] for kind in ("runs", "trials")}))
    unfinished.replace(file)
