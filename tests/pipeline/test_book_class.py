"""A class's copy of the site, and how the class reaches it."""

import base64
import re
import shutil
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from book._tools.commands import serving
from book._tools.extension.settings import has_solutions
from book._tools.project import BuildError


def everything(toy, solutions):
    """The pages and their downloads, with the notebooks that pages carry decoded."""
    text = str(toy.pages(solutions=solutions))
    carried = re.findall(r'data-notebook=\\+"([^\\]+)', text)
    assert carried
    text += "".join(file.read_text("utf-8") for file in toy.root.glob("site/**/*.*"))
    return text + "".join(base64.b64decode(notebook).decode() for notebook in carried)


@pytest.mark.parametrize("solutions", [True, False])
def test_nothing_that_a_class_is_served_holds_an_answer_or_leads_to_one(
    toy, monkeypatch, solutions
):
    monkeypatch.setenv("GITHUB_REPOSITORY", "Owner/ctsl")
    toy.write("book/index.md", "# Start\n\nSee [the plan](course/class1.md#votes).\n")
    toy.write("book/index.md", toy.read("book/index.md") + "[Slides](course/class1.pptx)\n")
    toy.write("book/course/class1.md", "# Class 1\n\nJoint wins the vote.\n")
    part = "- caption: Teaching\n  chapters:\n  - file: book/course/class1\n"
    toy.write("_toc.yml", toy.read("_toc.yml") + part)
    text = everything(toy, solutions)
    for words in ("The secret.", "40 + 2", "Joint wins", "class1", "too few", "Owner/ctsl"):
        assert (words in text) == solutions
    assert "Use a plus." in text and "the plan" in text


def test_the_setting_outlasts_the_build_folder_and_is_read_from_a_site_that_has_none(toy):
    assert has_solutions(toy.book, "")
    toy.write("_build/html/_sources/ctsl.whl", "")
    assert not has_solutions(toy.book, "")
    shutil.rmtree(toy.book.build)
    assert not has_solutions(toy.book, "")
    assert has_solutions(toy.book, "yes") and has_solutions(toy.book, "")
    assert not has_solutions(toy.book, "no") and not has_solutions(toy.book, "")


def test_the_site_is_served_at_the_address_that_was_asked_for(toy):
    toy.write("_build/html/index.html", "Welcome")
    with serving.listen(toy.book, "127.0.0.1", "0") as server:
        host, port = server.server_address
        threading.Thread(target=server.handle_request).start()
        client = HTTPConnection(host, port)
        client.request("GET", "/")
        assert (host, client.getresponse().read()) == ("127.0.0.1", b"Welcome")
        client.close()
        with pytest.raises(BuildError, match="another PORT or HOST"):
            serving.listen(toy.book, host, str(port))


def test_scripts_are_served_as_such_whatever_the_systems_table_says(toy, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_: ("text/plain", None))
    toy.write("_build/html/index.html", "")
    with serving.listen(toy.book, "127.0.0.1", "0") as server:
        for name, kind in [("a.js", "text/javascript"), ("a.wasm", "application/wasm")]:
            toy.write(f"_build/html/{name}", "")
            threading.Thread(target=server.handle_request).start()
            with closing(HTTPConnection(*server.server_address)) as client:
                client.request("GET", f"/{name}")
                assert client.getresponse().headers["Content-Type"] == kind


def test_only_this_computer_is_served_unless_a_host_is_named(toy, monkeypatch):
    def listen(book, host, port):
        raise BuildError(host)

    monkeypatch.setattr(serving, "listen", listen)
    with pytest.raises(BuildError, match=r"^127\.0\.0\.1$"):
        serving.serve(toy.book)
    with pytest.raises(BuildError, match=r"^127\.0\.0\.2$"):
        serving.serve(toy.book, host="127.0.0.2")


def test_a_teacher_is_told_who_can_read_and_whether_they_get_the_solutions(toy):
    assert "Anyone" not in serving.announcement(toy.book, "127.0.0.1", 8000)
    told = serving.announcement(toy.book, "0.0.0.0", 8000)
    assert "Anyone" in told and "SOLUTIONS=no" in told and "0.0.0.0" not in told
    toy.write("_build/html/_sources/ctsl.whl", "")
    assert "SOLUTIONS=no" not in serving.announcement(toy.book, "0.0.0.0", 8000)
