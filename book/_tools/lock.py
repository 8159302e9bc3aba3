"""One command at a time in a checkout. This is used before anything is installed."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the file ``path``, waiting for it if need be.

    SQLite's is the one lock in the standard library that works on every system. It is freed when
    its holder ends, however that happens.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(path, timeout=0.5)) as database:
        if not _take(database):
            print("Another build is running in this checkout. Waiting for it.", flush=True)
            while not _take(database):  # in short waits, so that Ctrl-C is heard
                pass
        yield


def _take(database: sqlite3.Connection) -> bool:
    try:
        database.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    return database.in_transaction
