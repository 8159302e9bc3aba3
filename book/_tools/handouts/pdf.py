"""Join the built site's pages into one document, and let Chromium print it."""

import html
import io
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

import lxml.html
import pypdf
from lxml.html import HtmlElement
from playwright.sync_api import Error, sync_playwright

from ..project import BuildError

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
#: Where macOS and Windows install it, which is not on the path.
PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "$PROGRAMFILES/Google/Chrome/Application/chrome.exe",
    "$LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
)
HOME = "book/index.html"
TYPESET = "MathJax.startup.promise.then(() => document.body.offsetHeight && document.fonts.ready)"
NUMBER = """(pages) => document.querySelectorAll("a[href^='#']")
    .forEach((link) => (link.dataset.page = pages[`/${link.hash.slice(1)}`] ?? ""))"""
#: What the lessons do without: the audit, and all reference but the student's.
AUDIT_OR_MANUAL = r"book/(replication|evidence|course|reference(?!/(notation|glossary|biblio)))/"


class Entry(NamedTuple):
    """A page, as the site's sidebar lists it."""

    part: str
    title: str
    page: str


def chromium() -> str:
    """The browser's program. The environment variable CTSL_BROWSER may name it."""
    names = [os.environ["CTSL_BROWSER"]] if "CTSL_BROWSER" in os.environ else BROWSERS
    places = [] if "CTSL_BROWSER" in os.environ else map(os.path.expandvars, PLACES)
    if program := next(filter(None, map(shutil.which, [*names, *places])), None):
        return program
    raise BuildError(
        f"This needs Chromium or Chrome, but there is no {' or '.join(names)}. "
        "Install one, or give its path in the environment variable CTSL_BROWSER."
    )


def write(site: Path, file: Path, program: str, *, lessons: bool = False) -> None:
    """Print twice, since only the first print tells to which page each link leads."""
    entries = [e for e in contents(site) if not (lessons and re.match(AUDIT_OR_MANUAL, e.page))]
    joined = file.with_suffix(".html")
    joined.write_text(document(site, entries, "lessons" if lessons else "whole"), "utf-8")
    try:
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=program).new_page()
            tab.emulate_media(media="print")
            tab.goto(joined.resolve().as_uri(), timeout=0)
            tab.evaluate(TYPESET)
            draft = pypdf.PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
            places, page = draft.named_destinations, draft.get_destination_page_number
            tab.evaluate(NUMBER, {name: (page(at) or 0) + 1 for name, at in places.items()})
            tab.pdf(path=file, prefer_css_page_size=True, tagged=True, outline=True)
    except Error as error:
        raise BuildError(f"{program} could not print the book: {error.message}") from error
    finally:
        joined.unlink()


def contents(site: Path) -> list[Entry]:
    entries = []
    for link in _parse(site, HOME).xpath("//nav[contains(@class, 'bd-docs-nav')]//a"):
        part = link.xpath("string(ancestor::ul[last()]/preceding-sibling::p[1])")
        page = urljoin(HOME, link.get("href").rstrip("#"))
        entries.append(Entry(part, link.text_content().strip(), page))
    return entries


def document(site: Path, entries: list[Entry], edition: str) -> str:
    """A cover, the contents, every article and then the answers, with no script but MathJax."""
    home = _parse(site, HOME)
    title = html.escape(home.find_class("logo__title")[0].text_content())
    sheets = [urljoin(HOME, url) for url in home.xpath("//link[@rel='stylesheet']/@href")]
    styles = "".join(f'<link rel="stylesheet" href="{_file(site, url)}">' for url in sheets)
    footer = "\n".join(item.text_content().strip() for item in home.find_class("footer-item"))
    notes = footer.replace(" (all versions)", "")  # a link to a file
    bodies = {e: _article(site, e.page, {entry.page for entry in entries}) for e in entries}
    if answers := "".join(each for pair in bodies.items() for each in _answers(*pair)):
        back = Entry("At the back", "Solutions and answers", "answers")
        markup = f'<article class="bd-article answers"><h1>{back.title}</h1>{answers}</article>'
        bodies[back] = lxml.html.fromstring(markup)
    lines, heads, articles = [], [], []
    for i, ((part, name, page), body) in enumerate(bodies.items()):
        if i and part != entries[i - 1].part:
            lines.append(f"<b>{html.escape(part)}</b>")
        lines.append(f'<a href="#{_anchor(page)}">{html.escape(name)}</a>')
        words = "".join(f"\\{ord(letter):06x}" for letter in name)  # as CSS escapes
        heads.append(f'@page p{i} {{ @top-right {{ content: "{words}" }} }}')
        articles.append(f'<div id="{_anchor(page)}" style="page: p{i}">{_markup(body)}</div>')
    template = Path(__file__).with_name("pdf.html").read_text("utf-8")
    return template.format(
        title=title,
        edition=edition,
        styles=styles,
        heads="\n".join(heads),
        mathjax=_file(site, "_static/mathjax/tex-chtml.js"),
        notes=html.escape(notes),
        contents="".join(lines),
        articles="".join(articles),
    )


def _article(site: Path, page: str, pages: set[str]) -> HtmlElement:
    """A page's article, unfolded, with anchors and links that hold in the whole book."""
    article = _parse(site, page).find(".//article")
    for part in article.xpath(".//script | .//*[contains(@class, 'toctree-wrapper')]"):
        part.drop_tree()
    for part in article.iter("details"):
        part.set("open", "")
    for part in article.xpath(".//*[@id]"):
        part.set("id", _anchor(page, part.get("id")))
    for image in article.iter("img"):
        image.set("src", _file(site, urljoin(page, image.get("src"))))
    for link in article.xpath(".//a[@href][not(contains(@href, ':'))]"):
        target, _, fragment = urljoin(page, link.attrib.pop("href")).partition("#")
        if target in pages:  # and not a download, which the PDF does not have
            link.set("href", f"#{_anchor(target, unquote(fragment))}")
            link.classes.add("here" if target == page else "elsewhere")
    return article


def _answers(entry: Entry, article: HtmlElement) -> Iterator[str]:
    """Take out an article's solutions and spoilers. Each leaves a pointer, and has one back."""
    for n, fold in enumerate(article.xpath(".//details[@class='solution' or @class='spoiler']")):
        here, there = _anchor(entry.page, f"asked.{n}"), _anchor(entry.page, f"answered.{n}")
        heading = fold.xpath("string(ancestor::section[1]/*[starts-with(name(), 'h')])").rstrip("#")
        label = html.escape(fold.find("summary").text_content())
        pointer = f'<p class="pointer" id="{here}"><b>{label}</b> <a href="#{there}">See</a></p>'
        fold.getparent().replace(fold, lxml.html.fromstring(pointer))
        yield "" if n else f"<h2>{html.escape(entry.title)}</h2>"
        yield f'<div class="pointer" id="{there}"><h3>{html.escape(heading)}</h3>'
        yield f'<a href="#{here}">From</a></div>{_markup(fold)}'


def _anchor(page: str, fragment: str = "") -> str:
    return quote(f"{page}.{fragment}").replace("/", ".").replace("%", "")


def _parse(site: Path, page: str) -> HtmlElement:
    return lxml.html.fromstring((site / page).read_text("utf-8"))


def _file(site: Path, url: str) -> str:
    return f"{site.resolve().as_uri()}/{url}"


def _markup(element: HtmlElement) -> str:
    return lxml.html.tostring(element, encoding="unicode", with_tail=False)
