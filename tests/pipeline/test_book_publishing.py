"""What Pages, Colab and Binder are given, held to what their documentation asks for."""

import importlib.metadata
import subprocess
import tomllib
import zipfile
from importlib.metadata import distributions
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nbformat
import pytest
import yaml
from IPython.core.inputtransformer2 import TransformerManager
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from book._tools.extension.publishing import UNPINNED
from book._tools.handouts import address, binder, editions, installing
from book._tools.project import Book
from book._tools.running.execute import Job

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PINS = (ROOT / "book/versions.txt").read_text("utf-8").splitlines()
GITHUB = address.Address("github.com", "Owner/ctsl", "abc123")


@pytest.mark.parametrize("installed", [[], ["0.1.0"], ["0.2.0"], ["0.10"]])
@pytest.mark.parametrize("edition", ["download", "student"])
def test_a_notebook_installs_the_builds_commit_or_says_that_it_meets_another_version(
    toy, monkeypatch, capsys, installed, edition
):
    found = [SimpleNamespace(version=version) for version in installed]
    monkeypatch.setattr(importlib.metadata, "distributions", lambda name: found)
    monkeypatch.syspath_prepend(toy.root)  # which has a folder named ctsl
    notebook, shell = editions.plain(Job.plan(toy.book, "sim"), edition, GITHUB), mock.Mock()
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    exec(TransformerManager().transform_cell(cell.source), {"get_ipython": lambda: shell})
    line = 'install --quiet "ctsl[notebooks] @ git+https://github.com/Owner/ctsl.git@abc123"'
    installs = edition == "download" and not installed
    assert shell.run_line_magic.call_args_list == [mock.call("pip", line)] * installs
    said = capsys.readouterr().out
    for other in {*installed} - {"0.2.0"}:
        assert f"needs ctsl 0.2.0, and may not work with your {other}" in said
    assert (said == "") == (installs or installed == ["0.2.0"])


def test_installing_leaves_colab_its_own_ipython():
    wanted = map(Requirement, PROJECT["project"]["optional-dependencies"]["notebooks"])
    assert "7.34.0" in next(r for r in wanted if r.name == "ipython").specifier


@pytest.mark.parametrize("where", [GITHUB, None])
def test_a_download_names_the_book_its_python_and_jupyter(toy, where):
    note = editions.plain(Job.plan(toy.book, "sim"), "download", where).cells[1].source
    assert all(s in note for s in (toy.book.config["title"], "Python 3.11", "install jupyterlab"))


def test_the_commit_is_the_last_one_that_readers_can_fetch(toy, monkeypatch):
    def git(words):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *words.split()]
        return subprocess.check_output(command, cwd=toy.root, text=True).strip()

    git("init -q")
    git("remote add origin https://github.com/Owner/ctsl")
    git("commit -q --allow-empty -m pushed")
    assert address.find(toy.root).requirement.endswith("ctsl.git")
    git("update-ref refs/remotes/origin/main HEAD")
    git("commit -q --allow-empty -m unpushed")
    assert address.find(toy.root).commit == git("rev-parse HEAD~")
    for name, value in {"REPOSITORY": "Owner/ctsl", "SHA": "abc123"}.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    assert address.find(toy.root).commit == "abc123"


def test_binder_opens_notebooks_with_their_solutions_folded(toy):
    assert "python -m book._tools.handouts.binder" in (ROOT / ".binder/postBuild").read_text()
    binder.prepare(toy.book)
    for page in (toy.book.chapters["sim"], toy.book.evidence["sim"]):
        url, _, opened = GITHUB.launchers(page)["Binder"].partition("?urlpath=lab/tree/")
        assert url == "https://mybinder.org/v2/gh/Owner/ctsl/abc123"
        (cell,) = (c for c in nbformat.reads(toy.read(opened), 4).cells if "40 + 2" in c.source)
        assert cell.source.startswith("<details>")


def test_the_workflow_deploys_an_artifact_and_pushes_what_colab_opens(toy):
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())["jobs"]
    build, deploy, notebooks = (
        {step.get("uses", "").split("@")[0] or step["run"]: step.get("with") for step in j["steps"]}
        for j in (jobs["build"], jobs["deploy"], jobs["notebooks"])
    )
    [pinned] = [step for step in jobs["build"]["steps"] if "PIP_CONSTRAINT" in step.get("env", {})]
    assert pinned["run"].startswith("make book") and "env" not in jobs["build"]
    assert pinned["env"]["PIP_CONSTRAINT"] == "${{ github.workspace }}/book/versions.txt"
    assert PINS[0].startswith(f"# Python {build['actions/setup-python']['python-version']}.")
    assert build["actions/upload-pages-artifact"]["path"] == "_build/html"
    assert "actions/deploy-pages" in deploy and jobs["deploy"]["needs"] == "build"
    assert jobs["deploy"]["permissions"] == {"pages": "write", "id-token": "write"}
    assert jobs["deploy"]["environment"]["name"] == "github-pages"

    assert pinned["env"]["SOLUTIONS"] == "${{ vars.SOLUTIONS }}"
    toy.pages()
    colab = GITHUB.launchers(toy.book.chapters["sim"])["Colab"]
    branch, opened = colab.split("/Owner/ctsl/blob/")[1].split("/", 1)
    assert any(f"--branch {branch} " in step for step in notebooks)
    pushed = Path(build["actions/upload-artifact"]["path"]).relative_to("_build/html")
    assert (toy.root / "site" / pushed / opened).exists()


def test_the_known_good_versions_install_on_debian_12s_python():
    pins = dict(line.split("==") for line in PINS[1:])
    found = [
        each for each in distributions() if pins.get(canonicalize_name(each.name)) == each.version
    ]
    needs = {each.name: SpecifierSet(each.metadata.get("Requires-Python", "")) for each in found}
    assert needs and [name for name, versions in needs.items() if "3.11.2" not in versions] == []


def test_the_known_good_versions_meet_every_requirement_and_pin_no_build_tool():
    pins = dict(line.split("==") for line in PINS[1:])
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    wanted = [line.split("#")[0] for line in lines if line[:1].isalpha()]
    wanted += PROJECT["project"]["dependencies"]
    wanted += [r for extra in PROJECT["project"]["optional-dependencies"].values() for r in extra]
    tools = {Requirement(tool).name for tool in PROJECT["build-system"]["requires"]}
    for requirement in map(Requirement, wanted):
        name = canonicalize_name(requirement.name)
        assert name not in pins if name in tools else pins[name] in requirement.specifier
    assert tools <= {*UNPINNED}


def test_the_wheel_holds_both_packages_whole_and_no_chapter(tmp_path, monkeypatch):
    monkeypatch.setattr(Book, "build", tmp_path)
    with zipfile.ZipFile(installing.wheel(Book(ROOT))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {
        file.relative_to(package.parent).as_posix()
        for package in (ROOT / "ctsl", ROOT / "book/ctsl_book")
        for file in package.rglob("[!.]*.*")
        if file.suffix != ".pyc"
    }
