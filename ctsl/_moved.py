"""Keep the imports in earlier releases' notebooks working.

Their helpers now live in `ctsl_book`, where `_moved.toml` says. Nothing is loaded until asked for.
"""

import tomllib
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

MOVED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Forwarder(MetaPathFinder, Loader):
    """Answers an import of a moved module with one that looks each name up in its new homes."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, rest = name.partition(".")
        return ModuleSpec(name, self) if package == "ctsl" and rest in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        vars(module)["__getattr__"] = finder(name, MOVED[name.removeprefix("ctsl.")])


def finder(module: str, homes: str) -> Callable[[str], Any]:
    """A module's ``__getattr__``, for the names that have gone to these modules of `ctsl_book`."""

    def look_up(name: str) -> Any:
        for home in () if name.startswith("_") else homes.split():
            if hasattr(found := import_module(f"ctsl_book.{home}"), name):
                return getattr(found, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return look_up
