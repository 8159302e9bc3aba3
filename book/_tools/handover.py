"""Renew a folder that people work in, without losing any of their work."""

import itertools
import json
from pathlib import Path

from .project import contents, write

MANIFEST = ".written.json"  # the digest of each file as the build wrote it
YOURS = "yours"


def renew(folder: Path, fresh: Path) -> list[Path]:
    """Move the files of ``fresh`` into ``folder``, and remove the untouched ones of last time.

    A file that was added stays. One that was edited and is in the way is moved to `YOURS`, where
    it is neither handed out nor marked, and returned.
    """
    manifest = folder / MANIFEST
    before = json.loads(manifest.read_text("utf-8")) if manifest.exists() else {}
    new = dict(contents(fresh, sorted(fresh.rglob("*"))))
    beside = [f for f in folder.rglob("*-yours-*") if f.relative_to(folder).parts[0] != YOURS]
    kept = [_set_aside(folder, file) for file in beside]  # where release 0.2 left them
    for name, now in contents(folder, (folder / name for name in before | new)):
        if now in (before.get(name), new.get(name)):
            (folder / name).unlink()
        elif name in new:
            kept.append(_set_aside(folder, folder / name))
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).replace(folder / name)
    write(manifest, json.dumps(new, indent=1))
    return kept


def _set_aside(folder: Path, file: Path) -> Path:
    place = folder / YOURS / file.relative_to(folder)
    place.parent.mkdir(parents=True, exist_ok=True)
    later = (place.with_stem(f"{file.stem}-{n}") for n in itertools.count(2))
    return file.rename(next(name for name in itertools.chain([place], later) if not name.exists()))
