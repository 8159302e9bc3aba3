"""Make .venv ready. This runs before anything is installed, and it never deletes anything."""

import os
import subprocess
import sys
from pathlib import Path

NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))"
# Two commands that start together must not both run pip.
LOCKED = """
import filelock, subprocess, sys
with filelock.FileLock(sys.argv[1]):
    sys.exit(subprocess.call(sys.argv[2:]))
"""


def ready(root: Path, command: str) -> Path:
    """The Python of .venv, once that has what ``command`` needs.

    A .venv of the reader's own is used, and keeps its other packages.
    """
    venv = root / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    files = ["pyproject.toml", *os.environ.get("PIP_CONSTRAINT", "").split()]
    settings = [(root / name).read_text("utf-8") for name in files if (root / name).is_file()]
    wanted = needs(root, command)
    # A line is installed for one checkout, under one pyproject.toml and one set of constraints.
    state = "\n".join([str(root), *settings])
    stamp = venv / "installed.txt"
    before = stamp.read_text("utf-8") if python.exists() and stamp.exists() else ""
    lines, _, then = before.partition("\n\n")
    have = lines.splitlines() if then.startswith(state) else []
    if not {*wanted} <= {*have}:
        _prepare(venv, python)
        _install(root, python, [*dict.fromkeys(have + wanted)])
        stamp.write_text("\n".join([*dict.fromkeys(have + wanted), "", state]), "utf-8")
    return python


def needs(root: Path, command: str) -> list[str]:
    """The lines of requirements.txt, but for those below a heading "# For …" of other commands."""
    found = []
    is_needed = True
    for line in (root / "requirements.txt").read_text("utf-8").splitlines():
        if line.startswith("# For "):
            is_needed = command in line.replace(",", " ").split()
        elif is_needed and (requirement := line.partition("#")[0].strip()):
            found.append(requirement)
    return found


def _prepare(venv: Path, python: Path) -> None:
    if not python.exists():
        if venv.exists() and (venv.is_file() or any(venv.iterdir())):
            sys.exit(f"Error: {venv} has no Python that works. Rename or delete it, and try again.")
        if not _succeeds(sys.executable, "-c", NEW_ENOUGH):
            sys.exit("Error: this needs Python 3.11 or newer. Try `make book PYTHON=python3.11`.")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    elif not _succeeds(python, "-c", NEW_ENOUGH):
        sys.exit(f"Error: {venv} needs Python 3.11 or newer. Rename or delete it, and try again.")


def _install(root: Path, python: Path, requirements: list[str]) -> None:
    print("Installing what this command needs into .venv, which may take a few minutes", flush=True)
    if not _succeeds(python, "-c", "import pip"):
        subprocess.run([python, "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "filelock"], cwd=root, check=True)
    words = [word for line in requirements for word in line.split()]
    subprocess.run([python, "-c", LOCKED, ".venv/pip.lock", *pip, *words], cwd=root, check=True)


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False
