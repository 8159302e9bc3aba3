"""Course notebooks, downloads, and the address in their links and install cell."""

import subprocess

import nbformat
import pytest

from book._tools.commands import teaching
from book._tools.handouts import address, editions
from book._tools.running.execute import Job

GITHUB = address.Address("github.com", "Owner/ctsl")


def text_of(notebook):
    nbformat.validate(notebook)
    return "\n".join(cell.source for cell in notebook.cells)


def test_only_the_instructor_gets_the_solutions(toy):
    teaching.course(toy.book, profile="quick")
    student, instructor = (
        text_of(nbformat.reads(toy.read(f"course/{edition}/paper/sim.ipynb"), 4))
        for edition in ("student", "instructor")
    )
    for text in (student, instructor):
        assert all(part in text for part in ("Use a plus.", "answer = ...", "runs = 5"))
        assert "[the start](../index.md)" in text
    assert (toy.root / "course/student/index.md").exists()
    assert "secret" not in student and "40 + 2" not in student
    assert "secret" in instructor and "40 + 2" in instructor
    assert "forensics" not in student and "forensics" in instructor
    assert "too few" not in student and "too few" in instructor
    wheel = toy.read("course/student/requirements.txt").split("[notebooks]")[0]
    assert (toy.root / "course/student" / wheel).exists() and "git+" not in student


@pytest.mark.parametrize("edition", ["student", "instructor", "download"])
def test_editing_the_parameters_cell_of_a_quick_notebook_takes_effect(toy, edition):
    cells = editions.plain(Job.plan(toy.book, "sim", quick=True), edition, None).cells
    code = [
        cell.source for cell in cells if cell.cell_type == "code" and "import" not in cell.source
    ]
    code[0], names = code[0].replace("runs = 5", "runs = 7"), {}
    exec("\n".join(code), names)
    assert names["runs"] == 7


def test_a_link_to_the_evidence_leads_to_the_site_and_its_download_has_the_lesson_too(toy):
    toy.write(
        "book/paper/sim.ipynb",
        toy.read("book/paper/sim.ipynb").replace("../index.md", "../evidence/sim.ipynb#a"),
    )
    job = Job.plan(toy.book, "sim")
    lesson = text_of(editions.plain(job, "download", GITHUB))
    assert "(https://owner.github.io/ctsl/book/evidence/sim.html#a)" in lesson
    whole = text_of(editions.plain(job, "download", GITHUB, evidence=True))
    assert whole.startswith(lesson) and "forensics" in whole and "forensics" not in lesson


def test_the_course_has_no_directive_and_no_link_to_a_page_that_it_lacks(toy):
    toy.write("book/index.md", "# Start\n\n```{note}\nOnly for the site.\n```\n")
    teaching.course(toy.book)
    assert not (toy.root / "course/student/index.md").exists()
    assert "See the start or `runs[0](x)`." in toy.read("course/student/paper/sim.ipynb")


def test_a_download_installs_from_the_address_and_links_to_the_site(toy):
    job = Job.plan(toy.book, "sim")
    text = text_of(editions.plain(job, "download", GITHUB))
    assert '"ctsl[notebooks] @ git+https://github.com/Owner/ctsl.git"' in text
    assert "[the start](https://owner.github.io/ctsl/book/index.html)" in text
    assert "<summary><b>Solution</b></summary>\n\nThe secret." in text
    assert "%pip" not in text_of(editions.plain(job, "download", None))


@pytest.mark.parametrize(
    "remote",
    [
        "https://github.com/Owner/ctsl",
        "https://github.com/Owner/ctsl.git/\n",
        "https://name:pass@word@GitHub.com/Owner/ctsl.git",
        "git@github.com:Owner/ctsl.git",
        "ssh://git@github.com:22/Owner/ctsl.git",
    ],
)
def test_every_form_of_a_remote_gives_one_address_without_credentials(remote):
    assert address.parse(remote) == GITHUB


@pytest.mark.parametrize(
    "remote", ["", "/srv/a/ctsl", "../ctsl", "file:///a/ctsl", "C:/a/b", 'https://a.org/b/c";d']
)
def test_a_folder_or_an_odd_remote_is_no_address(remote):
    assert address.parse(remote) is None


def test_the_address_comes_from_ci_or_else_from_the_remote(toy, monkeypatch):
    assert address.find(toy.root) is None
    for command in ("init -q", "remote add origin git@example.org:group/sub/ctsl.git"):
        subprocess.run(["git", *command.split()], cwd=toy.root, check=True)
    found, page = address.find(toy.root), toy.book.chapters["sim"]
    assert found.url == "https://example.org/group/sub/ctsl"
    assert list(found.launchers(page)) == ["Binder"]
    monkeypatch.setenv("GITHUB_REPOSITORY", "Owner/ctsl")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.com")
    colab = address.find(toy.root).launchers(page)["Colab"]
    assert colab.endswith("/github/Owner/ctsl/blob/notebooks/book/paper/sim.ipynb")
