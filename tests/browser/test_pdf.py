"""`make pdf`, on a few of the site's pages."""

import pypdf
import pytest

from book._tools import cli, pdf
from book._tools.project import Book, BuildError

FEW = ("book/index.html", "book/play.html", "book/reference/notation.html")


def test_the_contents_have_every_page_of_the_site(site):
    pages = [entry.page for entry in pdf.contents(site)]
    assert pages[0] == pdf.HOME
    assert sorted(site / page for page in pages) == sorted(site.glob("book/**/*.html"))


def test_the_contents_bookmarks_and_links_lead_to_their_pages(site, program, tmp_path, monkeypatch):
    entries = [entry for entry in pdf.contents(site) if entry.page in FEW]
    monkeypatch.setattr(pdf, "contents", lambda _: entries)
    pdf.write(site, tmp_path / "book.pdf", program)
    book = pypdf.PdfReader(tmp_path / "book.pdf")
    texts = [" ".join(page.extract_text().split()) for page in book.pages]
    assert "\\alpha" not in "".join(texts) and "two hiding places" in "".join(texts)

    def flattened(marks):
        for mark in marks:
            yield from flattened(mark) if isinstance(mark, list) else [mark]

    starts = {
        mark.title: book.get_destination_page_number(mark) for mark in flattened(book.outline)
    }
    for _, title, _ in entries:
        assert title in texts[starts[title]]
        assert f"{title} {starts[title] + 1}" in texts[1]
    assert "The meta-agents" in texts[starts["The meta-agents"]]

    links = [note.get_object() for page in book.pages for note in page.annotations or []]
    inner = [link["/Dest"] for link in links if "/Dest" in link]
    assert len(inner) > len(entries) and set(inner) <= set(book.named_destinations)
    assert all(link["/A"]["/URI"].startswith("https://") for link in links if "/A" in link)
    assert [file.name for file in tmp_path.iterdir()] == ["book.pdf"]


def test_without_a_browser_it_says_so_before_it_builds_anything(tmp_path, monkeypatch):
    monkeypatch.setenv("CTSL_BROWSER", "no-such-browser")
    with pytest.raises(BuildError, match=r"needs Chromium or Chrome.*no-such-browser"):
        cli.dispatch(Book(tmp_path), "pdf")
