"""Fetching Python for the page, with small files from stand-ins for npm and pip."""

import json
import sys
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from book._tools.live import cells as live
from book._tools.live import runtime
from book._tools.project import Book, BuildError

STABLE = {"file_name": "numpy-1-any.whl", "sha256": "abc"}


@pytest.fixture
def book(tmp_path, monkeypatch):
    (tmp_path / "book").symlink_to(Path(__file__).parents[2] / "book")
    monkeypatch.delenv("CTSL_REQUIRE_LIVE", raising=False)
    return Book(tmp_path)


@pytest.fixture
def on_offer(monkeypatch):
    """The wheels that pip can fetch, by its last argument."""
    wheels = {"--requirement=numpy.txt": "numpy-2rc1-any.whl"}
    lock = {"version": "9", "info": {"python": "3"}, "packages": {"numpy": STABLE}}

    def run(folder, what, program, *arguments):
        if arguments[0] == "ci":
            (package := folder / "node_modules/pyodide").mkdir(parents=True)
            for name in [*runtime.RUNTIME.split(), "package.json", "console.html"]:
                (package / name).write_text(json.dumps(lock))
        elif program != "npm":
            if arguments[-1] not in wheels:
                raise BuildError(f"{what} could not be fetched")
            (folder / "_live" / wheels[arguments[-1]]).touch()
        return b"the editor"

    monkeypatch.setattr(runtime, "_run", run)
    return wheels


def test_the_site_gets_python_and_the_checks_and_nothing_else(book, on_offer):
    runtime.supply(book, runtime.fetch(book), folder := book.root / "site")
    contents = json.loads((folder / "contents.json").read_text())
    assert {file.name for file in (folder / contents["pyodide"]).iterdir()} == {
        *runtime.RUNTIME.replace(".mjs", ".js").split()
    }
    assert (folder / contents["numpy"]).exists()
    with zipfile.ZipFile(folder / "book.zip") as archive:
        names = {Path(name).name for name in archive.namelist()}
    game = {"judging.py", "hunt.py", "people.py"}
    runner = {"__init__.py", "run.py", "errors.py", "names.py"}
    assert names == {"checks.py", "exercises.py", "race.py", *runner, *game}


def test_files_are_fetched_once(book, on_offer):
    first = runtime.fetch(book)
    on_offer.clear()
    assert runtime.fetch(book) == first is not None


def test_once_the_release_candidate_is_gone_pyodides_own_numpy_is_used(book, on_offer):
    on_offer.clear()
    assert runtime.fetch(book) is None
    on_offer[runtime.CDN.format(release="9", **STABLE)] = STABLE["file_name"]
    assert runtime.about(runtime.fetch(book))["versions"] == "Python 3 and NumPy 1"


def test_every_download_is_pinned_by_hash_and_names_no_registry():
    packages = json.loads((runtime.BROWSER / "package-lock.json").read_text())["packages"]
    del packages[""]
    assert "node_modules/pyodide" in packages
    assert all("integrity" in p and "resolved" not in p for p in packages.values())
    assert "--hash=sha256:" in (runtime.BROWSER / "numpy.txt").read_text()


@pytest.mark.parametrize(("npm", "said"), [(None, "not installed"), (sys.executable, "not be")])
def test_a_failure_is_one_line_unless_live_cells_are_required(book, monkeypatch, capsys, npm, said):
    monkeypatch.setattr(runtime.shutil, "which", lambda _: npm)
    assert runtime.fetch(book) is None
    [line] = capsys.readouterr().out.splitlines()
    assert said in line and not [*book.build.glob("downloads/*")]
    monkeypatch.setenv("CTSL_REQUIRE_LIVE", "1")
    with pytest.raises(BuildError, match=said):
        runtime.fetch(book)


def test_a_live_cell_gets_the_imports_above_it_that_work_in_the_page():
    sources = {
        "import math\nimport pandas as pd\nfrom ctsl_book.exercises import check": [],
        "%time 1": [],
        "import secrets": ["solution"],
        "first": ["answer", "live"],
        "import random": [],
    }
    cells = [new_code_cell(source, metadata={"tags": tags}) for source, tags in sources.items()]
    [answer] = live.described(cells)
    assert answer["imports"] == "import math; from ctsl_book.exercises import check"
    assert answer["replaced"] == ["check", "math", "pd"]
