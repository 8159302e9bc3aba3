"""Cut the built pages into passages, for book/_static/search.js.

Sphinx's own search ranks whole pages, and quotes whatever is in them: TeX, hints and solutions.
A passage is a section, a figure, a claim, a name of the API or an entry of the glossary.
"""

import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import lxml.html
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from lxml.html import HtmlElement

SECRET = {"hint", "solution", "spoiler", "tag_answer"}
NOT_PROSE = {"headerlink", "launch", "build-label", "toctree-wrapper", "dataframe", "no-search"}
NOT_PROSE |= {"downloads"}
SIGNPOSTS = {  # pages whose entries each name a thing, and link to the place that explains it
    "book/reference/glossary.html": ".//p[a[1]/span/strong]",
    "book/replication/figures.html": ".//tbody/tr",
}
PASSAGES = ".//*[@id][self::section or self::figure or @class='ctsl-claim'] | .//dl[dt[@id]]"
LOWERED = str.maketrans("0123456789aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ")


def write(pages: dict[str, HtmlElement], site: Path) -> None:
    found = [each for name, page in pages.items() for each in passages(name, page)]
    (site / "passages.js").write_text(f"ctsl.passages = {json.dumps(found)};")
    (site / "searchindex.js").write_text("")  # Sphinx's index, which the theme loads on every page


def passages(page: str, document: HtmlElement) -> Iterator[dict[str, Any]]:
    """Each has a title, an address, paragraphs to quote, and names in code that are not quoted."""
    article = _readable(document.find(".//article"))
    chapter = _text(article.find(".//h1"))
    for entry in article.xpath(SIGNPOSTS[page]) if page in SIGNPOSTS else []:
        yield {"page": chapter} | _signpost(page, entry)
        entry.drop_tree()
    for part in reversed(article.xpath(PASSAGES)):  # inner ones first, and then cut out
        anchor = part.get("id") or part[0].get("id")
        yield _passage(part) | {"url": f"{page}#{anchor}", "page": chapter}
        part.drop_tree()


def _readable(article: HtmlElement) -> HtmlElement:
    """The article without its secrets and furniture, and with its TeX as plain text."""
    for anchor in article.xpath(".//div[@class='anchor']"):  # a widget is named from outside
        for figure in anchor.xpath("following-sibling::*[1]//figure"):
            figure.set("id", anchor.get("id"))
    for verdict in article.xpath(".//div[@class='ctsl-claim']/div[1]/span[1]"):
        verdict.text = f"Verdict: {verdict.text}"  # or it runs on from a claim that ends in "not"
    for part in list(article.iter("*")):
        classes = set(part.get("class", "").split())
        if (
            classes & (SECRET | NOT_PROSE)
            or part.tag in ("script", "style", "button", "textarea", "summary")
            or part.get("data-widget") == "game"
            or (part.tag == "div" and "math" in classes)
        ):
            part.drop_tree()
        elif "math" in classes:
            part.text = plain(part.text_content()[2:-2])
    return article


@functools.cache
def plain(tex: str) -> str:
    """Inline TeX in Unicode."""
    try:
        formula = lxml.html.fromstring(re.sub(r"\n\s*", "", tex2mathml(tex)))
    except MathError:  # MathJax knows more of TeX than Docutils does
        return "…"
    for part in reversed(formula.xpath(".//msub/*[2] | .//msup/*[2] | .//mfrac/*[2]")):
        text, kind = part.text_content(), part.getparent().tag
        part.clear()
        part.text = {"msub": text.translate(LOWERED), "msup": f"^{text}", "mfrac": f"/{text}"}[kind]
    return re.sub("([=<>≤≥≈∣+])", r" \1 ", formula.text_content()).replace(",", ", ")


def _passage(part: HtmlElement) -> dict[str, Any]:
    name = part.find(".//figcaption//strong") if part.tag == "figure" else part.find("*")
    title = _text([*part.xpath("h1 | h2 | h3 | h4 | h5"), part if name is None else name][0])
    code = {word for block in part.iter("pre") for word in re.findall(r"\w\w\w+", _text(block))}
    blocks = part.xpath("self::div/div[last()] | .//tr[td] | .//p[not(ancestor::tr)]")
    return {
        "kind": "chapter" if part.find("h1") is not None else part.tag,
        "title": part[0].get("id") if part.tag == "dl" else title.rstrip("."),
        "text": [text.removeprefix(f"{title} ") for text in map(_text, blocks) if text],
        "code": " ".join(sorted(code)),
    }


def _signpost(page: str, entry: HtmlElement) -> dict[str, Any]:
    if entry.tag == "tr":
        title, text, chapter = map(_text, entry)
        link, more = entry[-1].find(".//a"), {"page": chapter}
    else:
        title, _, text = _text(entry).partition(". ")
        link, more = entry.find("a"), {}
    url = urljoin(page, link.get("href"))
    return {"kind": "signpost", "title": title, "text": [text], "code": "", "url": url} | more


def _text(part: HtmlElement) -> str:
    if part.tag == "tr":
        return " · ".join(filter(None, map(_text, part.xpath("td | th"))))
    return " ".join(part.text_content().split())
