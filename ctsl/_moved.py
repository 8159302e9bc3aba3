"""Keep the imports in release 0.1's notebooks working.

Their helpers now live in `ctsl_book`. Nothing is loaded from there until a helper is asked for.
"""

from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

#: A module of `ctsl` in release 0.1, and the modules of `ctsl_book` that now hold its names.
MOVED = {
    "analysis.claims": "audit.claims",
    "analysis.contrasts": "shared.contrasts",
    "analysis.growth": "rooms.growth",
    "analysis.landscape": "map.landscape",
    "analysis.robustness": "robustness.rankings",
    "analysis.verdicts": "audit.verdicts",
    "exercises": "exercises",
    "interactive": "play.widget information.widget noise.widget crp.widget clustering.widget",
    "paper.arbitration": "meta.arbitration",
    "paper.comparisons": "audit.comparisons",
    "paper.dependence": "information.dependence",
    "paper.diabolical": "rooms.diabolical",
    "paper.differences": "differences.tables",
    "paper.entropy": "entropy.claims",
    "paper.experiments": "experiment.experiments",
    "paper.identities": "information.identities",
    "paper.information": "information.claims",
    "paper.meta": "meta.claims",
    "paper.noise": "noise.claims",
    "paper.outcomes": "experiment.outcomes",
    "paper.replication": "verdicts.replication",
    "paper.rooms": "rooms.claims",
    "paper.sensitivity": "meta.sensitivity",
    "paper.sequences": "shared.sequences",
    "paper.sim1": "sim1.claims",
    "paper.sim2": "sim2.claims",
    "paper.simulations": "audit.simulations shared.borrowing",
    "paper.transitions": "transitions.claims",
    "plots.clustering": "clustering.figures",
    "plots.contrasts": "shared.sweep_figures",
    "plots.crp": "crp.figures",
    "plots.entropy": "entropy.figures",
    "plots.experiment": "experiment.figures",
    "plots.information": "information.figures",
    "plots.landscape": "map.figures",
    "plots.meta": "meta.figures",
    "plots.noise": "noise.figures",
    "plots.overview": "index.figures",
    "plots.planning": "planning.figures",
    "plots.replication": "verdicts.figures",
    "plots.rooms": "rooms.figures",
    "plots.simulations": "shared.borrowing",
}


class Forwarder(MetaPathFinder, Loader):
    """Answers an import of a moved module with one that looks each name up in its new homes."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, rest = name.partition(".")
        return ModuleSpec(name, self) if package == "ctsl" and rest in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        homes = MOVED[module.__name__.removeprefix("ctsl.")].split()

        def look_up(name: str) -> Any:
            for home in () if name.startswith("__") else homes:
                if hasattr(found := import_module(f"ctsl_book.{home}"), name):
                    return getattr(found, name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = look_up
