"""Compositional clustering in task structure learning: a companion to Franklin & Frank (2018)."""

from ctsl import paper
from ctsl.engine.agents import Agent, MetaAgent, Settings
from ctsl.engine.schedule import Block
from ctsl.engine.task import Context, Task
from ctsl.running.beliefs import Beliefs, beliefs
from ctsl.running.page import page
from ctsl.running.replaying import replay
from ctsl.running.rerunning import rerun
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl.running.sweeps import sweep
from ctsl.tables.design import task_from_table

__version__ = "0.4.0"
__all__ = [
    "Agent",
    "Beliefs",
    "Block",
    "Context",
    "MetaAgent",
    "Results",
    "Settings",
    "Task",
    "beliefs",
    "page",
    "paper",
    "replay",
    "rerun",
    "simulate",
    "sweep",
    "task_from_table",
]
