"""`make pdf`, on a few of the site's pages."""

import ntpath
import posixpath
import re

import pypdf
import pytest

from book._tools import cli
from book._tools.handouts import pdf
from book._tools.project import Book, BuildError
from tests.browser.conftest import PAGES

FEW = (
    "book/index.html",
    "book/play.html",
    "book/paper/entropy.html",
    "book/reference/glossary.html",
)
MANUAL = "book/reference/package.html"


@pytest.fixture(scope="module")
def printed(site, program, tmp_path_factory):
    """The entries of a few lessons, their PDF, and the text of each of its pages."""
    entries = [entry for entry in pdf.contents(site) if entry.page in (*FEW, MANUAL)]
    folder = tmp_path_factory.mktemp("pdf")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdf, "contents", lambda _: entries)
        pdf.write(site, folder / "book.pdf", program, lessons=True)
    assert [file.name for file in folder.iterdir()] == ["book.pdf"]
    book = pypdf.PdfReader(folder / "book.pdf")
    texts = [" ".join(page.extract_text().split()) for page in book.pages]
    return [entry for entry in entries if entry.page in FEW], book, texts


def test_the_contents_have_every_page_of_the_site(site):
    pages = [entry.page for entry in pdf.contents(site)]
    assert pages[0] == pdf.HOME
    assert sorted(pages) == PAGES


@pytest.mark.thorough
def test_the_contents_bookmarks_and_links_lead_to_their_pages(printed):
    entries, book, texts = printed
    assert "\\alpha" not in "".join(texts)

    def flattened(marks):
        for mark in marks:
            yield from flattened(mark) if isinstance(mark, list) else [mark]

    marks = [*flattened(book.outline)][::-1]  # the answers repeat their chapters' titles
    starts = {mark.title: book.get_destination_page_number(mark) for mark in marks}
    for _, title, _ in entries:
        assert title in texts[starts[title]]
        assert f"{title} {starts[title] + 1}" in texts[1]
    assert "What to take away" in texts[starts["What to take away"]]
    assert "A map of the package" not in starts

    links = [note.get_object() for page in book.pages for note in page.annotations or []]
    inner = [link["/Dest"] for link in links if "/Dest" in link]
    assert len(inner) > len(entries) and set(inner) <= set(book.named_destinations)
    assert all(link["/A"]["/URI"].startswith("https://") for link in links if "/A" in link)


def test_solutions_and_the_games_secret_are_at_the_back_with_page_numbers_both_ways(printed):
    *_, texts = printed
    back = int(re.search(r"Solutions and answers (\d+)", texts[1])[1])
    assert "two hiding places" not in "".join(texts[: back - 1])
    assert "two hiding places" in "".join(texts[back - 1 :])

    def pointers(word):
        pattern = rf"{word} page (\d+)"
        return [(on, int(to)) for on, t in enumerate(texts, 1) for to in re.findall(pattern, t)]

    assert pointers("See") == [(to, on) for on, to in pointers("From")]
    assert len(pointers("See")) >= 5 and all(on < back <= to for on, to in pointers("See"))
    assert "Exercise 1" in "".join(texts[back - 1 :])


@pytest.mark.parametrize("place", pdf.PLACES)
def test_chrome_is_found_where_macos_and_windows_put_it(place, monkeypatch):
    monkeypatch.delenv("CTSL_BROWSER", raising=False)
    monkeypatch.setenv("PROGRAMFILES", r"C:\Program Files")
    monkeypatch.setenv("LOCALAPPDATA", r"C:\Users\me\AppData\Local")
    paths = ntpath if place.endswith(".exe") else posixpath
    installed = paths.expandvars(place)
    monkeypatch.setattr(pdf.shutil, "which", {installed: installed}.get)
    assert pdf.chromium() == installed and paths.isabs(installed)


def test_a_wrong_choice_of_parts_is_refused(tmp_path):
    with pytest.raises(BuildError, match="PARTS must be all or lessons; not 'lesson'"):
        cli.dispatch(Book(tmp_path), "pdf", "PARTS=lesson")


def test_without_a_browser_it_says_so_before_it_builds_anything(tmp_path, monkeypatch):
    monkeypatch.setenv("CTSL_BROWSER", "no-such-browser")
    with pytest.raises(BuildError, match=r"needs Chromium or Chrome.*no-such-browser"):
        cli.dispatch(Book(tmp_path), "pdf")
