"""Make .venv ready. This runs before anything is installed, and it never deletes anything."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from .lock import locked

NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))"
# The first lines of a script that pip wrote. It uses the longer form for a path with a space.
LAUNCHER = re.compile(rb"\A#!(?:/bin/sh\n'''exec' .*\n' '''|.*python[\d.]*)\n")


def ready(root: Path) -> Path:
    """The Python of .venv, once that is there, at home in ``root``, and has the requirements.

    A .venv of the reader's own is used, and keeps its other packages.
    """
    venv = root / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = venv / "installed.txt"
    files = [root / name for name in ("requirements.txt", "pyproject.toml")]
    files += [root / name for name in os.environ.get("PIP_CONSTRAINT", "").split()]
    wanted = [str(root), *(file.read_text("utf-8") for file in files if file.is_file())]

    def installed() -> str:
        return stamp.read_text("utf-8") if python.exists() and stamp.exists() else ""

    if not installed().startswith("\n".join(wanted)):
        with locked(root / "_build/install.lock"):
            if not installed().startswith("\n".join(wanted)):
                _prepare(venv, python, moved=installed().partition("\n")[0] not in ("", str(root)))
                _install(root, python)
                stamp.write_text("\n".join(wanted), "utf-8")
    return python


def _prepare(venv: Path, python: Path, *, moved: bool) -> None:
    if not python.exists():
        if venv.exists() and (venv.is_file() or any(venv.iterdir())):
            sys.exit(f"Error: {venv} has no Python that works. Rename or delete it, and try again.")
        if not _succeeds(sys.executable, "-c", NEW_ENOUGH):
            sys.exit("Error: this needs Python 3.11 or newer. Try `make book PYTHON=python3.11`.")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    elif not _succeeds(python, "-c", NEW_ENOUGH):
        sys.exit(f"Error: {venv} needs Python 3.11 or newer. Rename or delete it, and try again.")
    if moved:
        rehome(venv, python)
    if not _succeeds(python, "-c", "import pip"):
        command = [str(python), "-m", "ensurepip", "--default-pip"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def rehome(venv: Path, python: Path) -> None:
    """Point `activate` and the scripts, such as `pytest`, at the place where .venv is now."""
    settings = (venv / "pyvenv.cfg").read_text("utf-8") if (venv / "pyvenv.cfg").exists() else ""
    options = ["--system-site-packages"] * ("include-system-site-packages = true" in settings)
    subprocess.run([python, "-m", "venv", "--without-pip", *options, venv], check=True)
    launcher = f"#!/bin/sh\n'''exec' {shlex.quote(str(python))} \"$0\" \"$@\"\n' '''\n"
    for script in python.parent.iterdir():
        if script.is_file() and not script.is_symlink():
            content = script.read_bytes()
            if found := LAUNCHER.match(content):
                script.write_bytes(os.fsencode(launcher) + content[found.end() :])


def _install(root: Path, python: Path) -> None:
    print("Installing the requirements into .venv, which may take a few minutes", flush=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([str(python), *pip, "-r", "requirements.txt"], cwd=root, check=True)


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False
