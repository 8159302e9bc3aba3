"""The names that a cell's code sets and reads."""

import symtable
from contextlib import suppress


def bound(source: str) -> list[str]:
    """The names that a cell sets at its top level."""
    return [s.get_name() for table in _tables(source)[:1] for s in table if s.is_local()]


def in_use(parameters: str, below: list[str]) -> str:
    """Which of the parameters the live cells below read, in words."""
    symbols = (symbol for source in below for table in _tables(source) for symbol in table)
    read = {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    used = ", ".join(name for name in bound(parameters) if name in read)
    idle = ", ".join(name for name in bound(parameters) if name not in read)
    text = f"Live cells below use {used}. " * bool(used)
    text += f"No live cell uses {idle}: to change that, download the notebook. " * bool(idle)
    return text + "The figures stay as they were built."


def _tables(source: str) -> list[list[symtable.Symbol]]:
    """The symbols of the cell, and then those of each scope in it. None, if it does not parse."""
    tables = []
    with suppress(SyntaxError, ValueError):
        tables.append(symtable.symtable(source, "<cell>", "exec"))
    for table in tables:
        tables.extend(table.get_children())
    return [table.get_symbols() for table in tables]
