"""Commands (without make, write `python -m book._tools` in place of `make`):

  make book                  execute the chapters that changed, and build _build/html
  make book PROFILE=quick    the same at small sizes, for a class
  make chapter NAME=sim1 PARAMS="runs=1000 alpha=2"
                             execute one chapter with other values
  make serve [PORT=8000]     serve the book to this computer only
  make course [PROFILE=quick]
                             write student and instructor notebooks to _build/course
  make verify [ACCEPT=yes]   fail if a verdict differs from the committed one, or accept it
  make test                  run pytest, and nbval on the notebooks
  make lint                  run ruff and mypy
  make bench                 time every study beside the slow implementation
  make help                  show this list

The first command creates .venv from requirements.txt. It needs Python 3.11 or newer.
"""

# This file runs before anything is installed, so it imports only the standard library.
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OLDEST = (3, 11)


def environment(root: Path) -> Path:
    """The Python of .venv, installed first if it is missing, unfinished, moved or out of date."""
    venv = root / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = venv / "installed.txt"
    files = [(root / name).read_text("utf-8") for name in ("requirements.txt", "pyproject.toml")]
    wanted = "\n".join([str(root), *files])
    if python.exists() and stamp.exists() and stamp.read_text("utf-8") == wanted:
        return python
    if not (python.exists() and stamp.exists()):
        if sys.version_info < OLDEST:
            sys.exit("Error: this needs Python 3.11 or newer. Try `make book PYTHON=python3.11`.")
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
    print("Installing the requirements into .venv, which takes a few minutes", flush=True)
    stamp.unlink(missing_ok=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([str(python), *pip, "-r", "requirements.txt"], cwd=root, check=True)
    stamp.write_text(wanted, "utf-8")
    return python


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("help", "--help", "-h"):
        print(__doc__)
        return 0
    try:
        python = environment(ROOT)
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        sys.exit("Error: the installation did not finish. The next command starts it again.")
    command = subprocess.Popen([python, "-m", "book._tools.cli", *arguments], cwd=ROOT)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command too: it answers
    signal.signal(signal.SIGTERM, lambda *_: command.terminate())
    return command.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
