"""The folder `course`, which a teacher works in. Renewing it loses none of their work."""

import itertools
import json
import shutil
from pathlib import Path

from ..project import Book, contents, write

MANIFEST = ".written.json"  # the digest of each file as the build wrote it
YOURS = "yours"


def rescue(book: Book) -> None:
    """Move a course out of `_build`, where formats 2 and 3 kept it, and which people delete."""
    old = book.build / "course"
    folder = book.root / "course"
    if old.is_dir():
        place = _unused(folder / YOURS / old.name) if folder.exists() else folder
        print(f"Your course, with its submissions and marks, is now {shutil.move(old, place)}")


def renew(folder: Path, fresh: Path) -> list[Path]:
    """Move the files of ``fresh`` into ``folder``, and remove the untouched ones of last time.

    A file that was added stays. One that was edited and is in the way is moved to `YOURS`, where
    it is neither handed out nor marked, and returned. Each file is replaced in one step, so an
    interruption leaves either the old one or the new.
    """
    manifest = folder / MANIFEST
    before = json.loads(manifest.read_text("utf-8")) if manifest.exists() else {}
    new = dict(contents(fresh, sorted(fresh.rglob("*"))))
    places = ("student", "instructor", "grading/source")  # where format 2 left edited copies
    edited = [file for place in places for file in folder.glob(f"{place}/**/*-yours-*")]
    for name, now in contents(folder, (folder / name for name in before | new)):
        if name in new and now not in (before.get(name), new[name]):
            edited.append(folder / name)
        elif name not in new and now == before[name]:
            (folder / name).unlink()
    kept = [file.rename(_unused(folder / YOURS / file.relative_to(folder))) for file in edited]
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).replace(folder / name)
    write(manifest, json.dumps(new, indent=1))
    return kept


def _unused(place: Path) -> Path:
    """``place`` or, if that is taken, the same with a number."""
    place.parent.mkdir(parents=True, exist_ok=True)
    later = (place.with_stem(f"{place.stem}-{n}") for n in itertools.count(2))
    return next(name for name in itertools.chain([place], later) if not name.exists())
