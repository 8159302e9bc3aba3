"""Fetching Python for the page, with small files from a stand-in for npm and pip."""

import hashlib
import json
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from book._tools import downloads, live
from book._tools.project import BuildError

COPY = """import os, shutil, sys
assert "PIP_CONSTRAINT" not in os.environ
shutil.copy(sys.argv[1], ".")"""


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A checkout whose two downloads are copied from its own folder."""
    (tmp_path / "book").symlink_to(Path(__file__).parents[2] / "book")
    wheel, package = tmp_path / "numpy-2rc1-any.whl", tmp_path / "pyodide-1.tgz"
    wheel.write_text("some bytes")
    (stable := tmp_path / "cdn/numpy-1-any.whl").parent.mkdir()
    stable.write_text("stable bytes")
    entry = {"file_name": stable.name, "sha256": sha256(stable), "version": "1"}
    lock = tmp_path / "lock.json"
    lock.write_text(json.dumps({"info": {"python": "3"}, "packages": {"numpy": entry}}))
    with tarfile.open(package, "w:gz") as archive:
        for name in [*live.RUNTIME.split(), "console.html"]:
            archive.add(lock, f"package/{name}")
    for name, file in [("PYODIDE", package), ("NUMPY", wheel)]:
        command = [sys.executable, "-c", COPY, str(file)]
        pinned = downloads.Download(file.name, sha256(file), "npm", command)
        monkeypatch.setattr(downloads, name, pinned)
    monkeypatch.setattr(downloads, "CDN", f"{stable.parent.as_uri()}/")
    monkeypatch.setattr(downloads, "editor", lambda folder: lock)
    monkeypatch.delenv("CTSL_REQUIRE_LIVE", raising=False)
    monkeypatch.setenv("PIP_CONSTRAINT", "versions.txt")
    return tmp_path


def test_the_site_gets_python_and_the_checks_and_nothing_else(root):
    assert live.stage(root, root / "site")
    folder = root / "site/_live"
    contents = json.loads((folder / "contents.json").read_text())
    assert {file.name for file in (folder / contents["pyodide"]).iterdir()} == {
        *live.RUNTIME.replace(".mjs", ".js").split()
    }
    assert (folder / contents["numpy"]).read_text() == "some bytes"
    with zipfile.ZipFile(folder / "book.zip") as archive:
        names = {Path(name).name for name in archive.namelist()}
    game = {"judging.py", "hunt.py", "people.py"}
    runner = {"__init__.py", "run.py", "errors.py", "names.py"}
    assert names == {"checks.py", "exercises.py", "race.py", *runner, *game}


def test_files_are_fetched_once_unless_they_are_damaged(root):
    live.stage(root, root / "first")
    (root / "pyodide-1.tgz").unlink()
    (root / "_build/downloads/numpy-2rc1-any.whl").write_text("damaged")
    assert live.stage(root, root / "second")
    for name in ("numpy-2rc1-any.whl", "book.zip"):
        first, second = (root / site / "_live" / name for site in ("first", "second"))
        assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("intact", [True, False])
def test_once_the_release_candidate_is_gone_pyodides_own_numpy_is_used(root, capsys, intact):
    (root / "numpy-2rc1-any.whl").unlink()
    if not intact:
        (root / "cdn/numpy-1-any.whl").write_text("other bytes")
    staged = live.stage(root, root / "site")
    assert staged.get("versions") == ("Python 3 and NumPy 1" if intact else None)
    assert (root / "site/_live/numpy-1-any.whl").exists() == intact
    assert ("pinned hash" in capsys.readouterr().out) != intact


def test_the_editor_is_pinned_by_hash_and_names_no_registry():
    packages = json.loads((downloads.BROWSER / "package-lock.json").read_text())["packages"]
    del packages[""]
    assert packages and all("integrity" in p and "resolved" not in p for p in packages.values())


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"command": ["no-such-program"]}, "npm is not installed"),
        ({"command": [sys.executable, "-c", "raise SystemExit(1)"]}, "npm could not fetch"),
        ({"sha256": "0" * 64}, "does not have the pinned hash"),
    ],
)
def test_a_failure_is_one_line_unless_live_cells_are_required(
    root, monkeypatch, capsys, fault, said
):
    monkeypatch.setattr(downloads, "PYODIDE", downloads.PYODIDE._replace(**fault))
    assert not live.stage(root, root / "site")
    [line] = capsys.readouterr().out.splitlines()
    assert said in line
    assert not [*root.glob("site/*"), *root.glob("_build/downloads/*")]
    monkeypatch.setenv("CTSL_REQUIRE_LIVE", "1")
    with pytest.raises(BuildError, match=said):
        live.stage(root, root / "site")


@pytest.mark.parametrize("ready", [True, False])
def test_a_page_says_which_exercises_need_the_notebook(ready):
    sources = {
        "import math\nimport pandas as pd\nfrom ctsl_book.exercises import check": [],
        "%time 1": [],
        "first": ["answer", "live"],
        "import secrets": ["solution"],
        "second": ["answer"],
    }
    cells = [new_code_cell(source, metadata={"tags": tags}) for source, tags in sources.items()]
    live.mark(notebook := new_notebook(cells=cells), {"editor": "it.js"} if ready else {})
    page = [cell.source for cell in notebook.cells]
    noted = [page[i + 1] for i, source in enumerate(page) if source == live.NEEDS_NOTEBOOK]
    assert noted == (["second"] if ready else ["first", "second"])
    assert ('data-editor="it.js"' in page[-1]) == ready
    [answer] = live.described(cells)
    assert answer["imports"] == "import math; from ctsl_book.exercises import check"
    assert answer["replaced"] == ["check", "math", "pd"]
