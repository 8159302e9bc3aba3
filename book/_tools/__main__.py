"""Commands (without make, write `python -m book._tools` in place of `make`):

  make book                  execute the chapters that changed, and build _build/html
  make book PROFILE=quick    the same at small sizes, for a class
  make book SOLUTIONS=no     a class's copy of the site, without the solutions, until SOLUTIONS=yes
  make chapter NAME=sim1 PARAMS="runs=1000 alpha=2"
                             execute one chapter with other values
  make serve [PORT=8000]     serve the book to this computer only
  make serve HOST=0.0.0.0    serve it to a class on this computer's network
  make course [PROFILE=quick]
                             write notebooks, slides and worksheets to the folder course
  make class GAMES=codes.txt
                             draw a class's games, from a file or folder of codes and CSVs
  make pdf                   print the book to _build/ctsl.pdf; this needs Chromium or Chrome
  make pdf PARTS=lessons     the lessons alone, in _build/ctsl-lessons.pdf
  make verify [ACCEPT=yes]   fail if a verdict differs from the committed one, or accept it
  make verify SEED=n         the same at another seed, where a borderline verdict may differ
  make seeds [SEEDS=10]      measure every verdict at that many seeds, and mark the borderline
  make test                  run pytest, and nbval on the short notebooks
  make test THOROUGH=yes     the same with the slow tests, every page and every notebook
  make lint                  run ruff, mypy and ESLint
  make bench                 time every study beside the slow implementation
  make help                  show this list

Each command installs its part of requirements.txt into .venv. They need Python 3.11 or newer.
"""

# This file runs before anything is installed, so it imports only the standard library.
import signal
import subprocess
import sys
from pathlib import Path

from .commands import environment

ROOT = Path(__file__).resolve().parents[2]


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("help", "--help", "-h"):
        print(__doc__)
        return 0
    try:
        python = environment.ready(ROOT, arguments[0])
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        sys.exit("Error: the installation did not finish. The next command starts it again.")
    command = subprocess.Popen([python, "-m", "book._tools.cli", *arguments], cwd=ROOT)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command too: it answers
    signal.signal(signal.SIGTERM, lambda *_: command.terminate())
    return command.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
