"""Renew a folder that people work in, without losing any of their work."""

import itertools
import json
from pathlib import Path

from .project import contents, write

MANIFEST = ".written.json"  # the digest of each file as the build wrote it


def renew(folder: Path, fresh: Path) -> list[Path]:
    """Move the files of ``fresh`` into ``folder``, and remove the untouched ones of last time.

    A file that was added stays. One that was edited and is in the way is renamed, and returned.
    """
    manifest = folder / MANIFEST
    before = json.loads(manifest.read_text("utf-8")) if manifest.exists() else {}
    new = dict(contents(fresh, sorted(fresh.rglob("*"))))
    kept = []
    for name, now in contents(folder, (folder / name for name in before | new)):
        if now in (before.get(name), new.get(name)):
            (folder / name).unlink()
        elif name in new:
            kept.append(_set_aside(folder / name))
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).replace(folder / name)
    write(manifest, json.dumps(new, indent=1))
    return kept


def _set_aside(file: Path) -> Path:
    names = (file.with_stem(f"{file.stem}-yours-{n}") for n in itertools.count(1))
    return file.rename(next(name for name in names if not name.exists()))
