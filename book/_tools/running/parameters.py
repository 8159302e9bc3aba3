"""Read a chapter's parameters, and check new values before anything runs.

The cell tagged ``parameters`` gives each name and its default, whose type is the accepted type.
The notebook's metadata gives the bounds and the quick profile's value.
"""

import ast
import contextlib
import operator
import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from ..cells import tags
from ..project import BuildError

BOUNDS = {
    "min": ("at least", operator.ge),
    "above": ("above", operator.gt),
    "max": ("at most", operator.le),
    "below": ("below", operator.lt),
}
KINDS = {bool: "True or False", int: "a whole number", float: "a finite number", str: "text"}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    rules: dict[str, Any]

    @property
    def is_list(self) -> bool:
        return isinstance(self.default, list | tuple)

    @property
    def kind(self) -> type:
        """The type of the value or, for a list, of its items."""
        kinds = {type(item) for item in (self.default if self.is_list else [self.default])}
        return float if float in kinds else next(iter(kinds), float)

    @property
    def accepted(self) -> str:
        if "choices" in self.rules:
            item = "one of " + ", ".join(map(str, self.rules["choices"]))
        else:
            limits = [f"{BOUNDS[k][0]} {self.rules[k]:.12g}" for k in BOUNDS if k in self.rules]
            item = ", ".join([KINDS[self.kind], *limits])
        return f"a list such as [a,b], each item {item}" if self.is_list else item

    def clean(self, value: Any) -> Any:
        """``value`` in the default's type, if it is accepted."""
        items = list(value) if self.is_list and isinstance(value, list | tuple) else [value]
        if not items or not all(map(self._allows, items)):
            raise BuildError(f"{self.name} must be {self.accepted}; not {value!r}")
        items = [self.kind(item) for item in items]
        return items if self.is_list else items[0]

    def _allows(self, item: Any) -> bool:
        if self.kind in (int, float):
            if type(item) not in (int, float) or not abs(item) < 1e308:
                return False
            if self.kind is int and item != int(item):
                return False
        elif type(item) is not self.kind:
            return False
        bounded = all(BOUNDS[key][1](item, self.rules[key]) for key in BOUNDS if key in self.rules)
        return bounded and item in self.rules.get("choices", [item])


def declared(notebook: NotebookNode) -> dict[str, Parameter]:
    """The parameters of a notebook, by name."""
    source = "\n".join(cell.source for cell in notebook.cells if "parameters" in tags(cell))
    rules = notebook.metadata.get("ctsl", {}).get("parameters", {})
    try:
        defaults = dict(map(_assignment, ast.parse(source).body))
    except (SyntaxError, ValueError) as error:
        raise BuildError("the parameters cell must hold only `name = literal` lines") from error
    if odd := defaults.keys() ^ rules.keys():
        raise BuildError(f"the parameters cell and the metadata differ on {', '.join(sorted(odd))}")
    parameters = {name: Parameter(name, value, rules[name]) for name, value in defaults.items()}
    for name, parameter in parameters.items():
        if unknown := parameter.rules.keys() - {*BOUNDS, "choices", "quick"}:
            raise BuildError(f"the metadata of {name} has unknown keys: {', '.join(unknown)}")
        if parameter.kind not in KINDS:
            raise BuildError(f"{name} must be a number, text, True, False, or a list of these")
        if parameter.kind is str and "choices" not in parameter.rules:
            raise BuildError(f"{name} is text, so its metadata must list its choices")
        parameter.clean(parameter.default)
    return parameters


def overrides(notebook: NotebookNode, *, quick: bool = False, text: str = "") -> dict[str, Any]:
    """The values that differ from the defaults: the profile's, then those typed in ``text``."""
    parameters = declared(notebook)
    values = {
        name: p.rules["quick"] for name, p in parameters.items() if quick and "quick" in p.rules
    }
    typed = _pairs(text)
    if unknown := [name for name in typed if name not in parameters]:
        listing = "".join(
            f"\n  {name} = {p.default!r}: {p.accepted}" for name, p in parameters.items()
        )
        raise BuildError(f"no parameter is named {unknown[0]!r}. Accepted:{listing or ' none'}")
    values |= {name: _read(value, parameters[name]) for name, value in typed.items()}
    cleaned = {name: p.clean(values[name]) for name, p in parameters.items() if name in values}
    return {
        name: value
        for name, value in cleaned.items()
        if value != parameters[name].clean(parameters[name].default)
    }


def assign(source: str, values: dict[str, Any]) -> str:
    """A parameters cell for people, who expect an edit to it to take effect, with ``values``."""
    shown, replaced = source, []
    for line in ast.parse(source).body:
        name, default = _assignment(line)
        if name in values:
            old = re.escape(ast.get_source_segment(source, line) or "")
            shown = f"{name} = {values[name]!r}".join(re.split(rf"\b{old}", shown, maxsplit=1))
            replaced.append(f"{name} = {default!r}")
    return f"{shown}\n# Changed from the defaults: {', '.join(replaced)}" if replaced else shown


def _assignment(line: ast.stmt) -> tuple[str, Any]:
    match line:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, ast.literal_eval(value)
    raise ValueError(ast.unparse(line))


def _pairs(text: str) -> dict[str, str]:
    """Split ``"runs=10 sizes=[3, 4]"`` before each ``name=``."""
    before, *rest = re.split(r"(?:^|\s)([^\s=]+)\s*=", text)
    if before.strip():
        raise BuildError(f'PARAMS must look like "runs=1000 alpha=2"; not {text!r}')
    names = rest[::2]
    if twice := [name for name in names if names.count(name) > 1]:
        raise BuildError(f"PARAMS gives {twice[0]} twice")
    return dict(zip(names, rest[1::2], strict=True))


def _read(text: str, parameter: Parameter) -> Any:
    """Typed text as data. Nothing is evaluated: what is not a number or a flag stays text."""
    if not parameter.is_list:
        return _scalar(text)
    return [_scalar(item) for item in text.strip().strip("[]()").split(",") if item.strip()]


def _scalar(text: str) -> Any:
    text = text.strip().strip("'\"")
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)
