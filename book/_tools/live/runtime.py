"""Python for the page: Pyodide, NumPy for it, the editor, and our own code. All are pinned."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from ..project import Book, BuildError, contents, digest

BROWSER = Path(__file__).with_name("browser")  # where the versions and hashes are
RUNTIME = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
CDN = "https://cdn.jsdelivr.net/pyodide/v{release}/full/{file_name}#sha256={sha256}"
PIP = (
    *(sys.executable, "-m", "pip", "download", "--no-deps", "--retries=1", "--dest=_live"),
    *("--only-binary=:all:", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"),
)
# The files of ctsl_book that go to the browser. Cells may import all but the checks.
SHIPPED = (
    "exercises.py",
    "agent/race.py",
    "play/hunt.py",
    "play/judging.py",
    "play/people.py",
    "*/checks.py",
)


def fetch(book: Book) -> Path | None:
    """The folder of all that is downloaded, which is made once; or else say why there is none."""
    version = digest(contents(BROWSER, sorted(BROWSER.iterdir())))
    folder = book.build / "downloads" / version
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            try:
                shutil.copytree(BROWSER, scratch, dirs_exist_ok=True)
                _assemble(Path(scratch), version).rename(folder)
            except BuildError as error:
                if os.environ.get("CTSL_REQUIRE_LIVE") == "1":
                    raise BuildError(f"Live cells are required, but {error}.") from None
                print(f"The book will have no live cells: {error}.", flush=True)
                return None
    return folder


def about(folder: Path | None) -> dict[str, str]:
    """What a page must know of the downloads."""
    return json.loads((folder / "contents.json").read_bytes())["page"] if folder else {}


def supply(book: Book, folder: Path, target: Path) -> None:
    """Copy the downloads, and zip our own Python with no dates, so equal sources zip equally."""
    shutil.copytree(folder, target)
    top = book.root / "book"
    found = sorted(file for pattern in SHIPPED for file in top.glob(f"ctsl_book/{pattern}"))
    files = {file.relative_to(top).as_posix(): file for file in found}
    files |= {f"runner/{file.name}": file for file in sorted(BROWSER.parent.glob("runner/*.py"))}
    with zipfile.ZipFile(target / "book.zip", "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)


def _assemble(scratch: Path, version: str) -> Path:
    _run(scratch, "Pyodide and CodeMirror", "npm", "ci", "--ignore-scripts", "--fetch-retries=0")
    pyodide = scratch / "node_modules/pyodide"
    release = json.loads((pyodide / "package.json").read_bytes())["version"]
    locked = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    folder = scratch / "_live"
    runtime = folder / f"pyodide-{release}"  # named by version, so that no cache can mix two
    runtime.mkdir(parents=True)
    for name in RUNTIME.split():
        # Many servers have no type for .mjs, and a browser runs no module without one.
        shutil.copy(pyodide / name, runtime / name.replace(".mjs", ".js"))
    shutil.copy(scratch / "worker.js", folder)

    found = sorted(scratch.glob("node_modules/**/LICENSE"))
    licences = "\n".join(dict.fromkeys(each.read_text("utf-8") for each in found))
    script = _run(scratch, "CodeMirror", "npm", "run", "--silent", "bundle")
    editor = folder / f"editor-{version}.js"
    editor.write_bytes(f"/*\n{licences}*/\n".encode() + script)

    try:
        _run(scratch, "NumPy", *PIP, "--requirement=numpy.txt")
    except BuildError:  # PyPI may delete a release candidate, and Pyodide names a stable wheel
        _run(scratch, "NumPy", *PIP, CDN.format(release=release, **locked["packages"]["numpy"]))
    [numpy] = [wheel.name for wheel in folder.glob("*.whl")]

    size = sum(f.stat().st_size for f in folder.rglob("*") if f.suffix in (".wasm", ".zip", ".whl"))
    versions = f"Python {locked['info']['python']} and NumPy {numpy.split('-')[1]}"
    page = {"editor": editor.name, "versions": versions}
    listing = {"pyodide": runtime.name, "numpy": numpy, "bytes": size, "page": page}
    (folder / "contents.json").write_text(json.dumps(listing))
    return folder


def _run(folder: Path, what: str, program: str, *arguments: str) -> bytes:
    if not (found := shutil.which(program)):
        raise BuildError(f"{program} is not installed, and is needed to fetch {what}")
    environment = os.environ | {"PIP_CONSTRAINT": ""}  # the build's own pin another NumPy
    try:
        return subprocess.check_output(
            [found, *arguments], cwd=folder, env=environment, stderr=subprocess.PIPE, timeout=300
        )
    except (OSError, subprocess.SubprocessError):
        raise BuildError(f"{what} could not be fetched with the pinned hash") from None
