"""Fetch what the live cells need, once: Pyodide, NumPy for it, and the editor. All are pinned."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .project import BuildError, contents, digest


class Download(NamedTuple):
    """A pinned file, and the command that puts it in the current folder."""

    file: str
    sha256: str
    tool: str
    command: Sequence[str]


PYODIDE = Download(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
    ["npm", "pack", "pyodide@314.0.8", "--ignore-scripts", "--fetch-retries=0"],
)
NUMPY = Download(
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    "pip",
    [
        *(sys.executable, "-m", "pip", "download", "numpy==2.6.0rc1", "--no-deps", "--retries=1"),
        *("--only-binary=:all:", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"),
    ],
)
CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"  # where Pyodide's loader finds packages
RETRIEVE = "import sys, urllib.request as r; r.urlretrieve(*sys.argv[1:])"
BROWSER = Path(__file__).with_name("browser")


def fetch(download: Download, folder: Path) -> Path:
    """The file in ``folder``, fetched unless it is there already with the right hash."""
    if _intact(file := folder / download.file, download):
        return file
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _run(download.command, scratch, download.tool, file.name)
        if not _intact(fetched := Path(scratch, file.name), download):
            raise BuildError(f"{file.name} from {download.tool} does not have the pinned hash")
        return fetched.replace(file)


def locked(pyodide: Path) -> dict:
    """Pyodide's lock file, which names its Python and its packages."""
    with tarfile.open(pyodide) as archive:
        return json.load(archive.extractfile("package/pyodide-lock.json"))  # type: ignore[arg-type]


def numpy(pyodide: Path, folder: Path) -> Path:
    """`NUMPY` or, once that release candidate is deleted, the wheel that Pyodide itself names."""
    package = locked(pyodide)["packages"]["numpy"]
    name = package["file_name"]
    stable = Download(
        name, package["sha256"], CDN, [sys.executable, "-c", RETRIEVE, CDN + name, name]
    )
    try:
        return fetch(stable if _intact(folder / name, stable) else NUMPY, folder)
    except BuildError as error:
        print(f"{error}, so the page will run NumPy {package['version']}.", flush=True)
        return fetch(stable, folder)


def editor(folder: Path) -> Path:
    """CodeMirror as one script, named by its sources, which opens with its licences."""
    sources = [BROWSER / name for name in ("package.json", "package-lock.json", "editor.js")]
    if (file := folder / f"editor-{digest(contents(BROWSER, sources))[:12]}.js").exists():
        return file
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for source in sources:
            shutil.copy(source, scratch)
        _run(["npm", "ci", "--ignore-scripts", "--fetch-retries=0"], scratch, "npm", "CodeMirror")
        bundle = ["esbuild", "editor.js", "--bundle", "--minify", "--outfile=bundle.js"]
        _run(["npm", "exec", "--no", "--", *bundle], scratch, "npm", "CodeMirror")
        found = sorted(Path(scratch, "node_modules").rglob("LICENSE"))
        licences = "\n".join(dict.fromkeys(each.read_text("utf-8") for each in found))
        made = Path(scratch, "bundle.js")
        made.write_text(f"/*\n{licences}*/\n{made.read_text('utf-8')}", "utf-8")
        return made.replace(file)


def _run(command: Sequence[str], folder: str, tool: str, what: str) -> None:
    if not (program := shutil.which(command[0])):
        raise BuildError(f"{tool} is not installed, and is needed to fetch {what}")
    # The build's own constraints pin another NumPy.
    environment = {name: value for name, value in os.environ.items() if name != "PIP_CONSTRAINT"}
    try:
        subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            capture_output=True,
            timeout=300,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise BuildError(f"{tool} could not fetch {what}") from None


def _intact(file: Path, download: Download) -> bool:
    return file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() == download.sha256
