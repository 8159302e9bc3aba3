"""The book's Markdown: its parser, its links, and the ids that words are given."""

import functools
import itertools
import posixpath
import re
import unicodedata
from collections.abc import Callable
from pathlib import PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
BLOCKS = MarkdownIt("commonmark").disable("inline")  # which is several times quicker
# How a link to a file is written. Only the parser can tell one from code such as `rows[0](x)`.
LINK = re.compile(r"(?<!!)\[(?P<words>[^\[\]]*)\]\((?!\w+:)(?P<url>[^)#\s]+(?:#[^)\s]*)?)\)")
PAGES = (".ipynb", ".md")


def tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(PARSER.parse(text))


@functools.cache
def links(text: str) -> list[str]:
    tokens = (token for block in PARSER.parse(text) for token in block.children or [])
    return [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]


@functools.cache
def headings(text: str) -> list[str]:
    pairs = itertools.pairwise(BLOCKS.parse(text))
    return [words.content for opening, words in pairs if opening.type == "heading_open"]


def relink(text: str, page: PurePosixPath, write: Callable[[str, PurePosixPath, str], str]) -> str:
    """Replace each of a page's links to a file by ``write(words, target, "#anchor")``."""
    may_be_code = LINK.search(text) and re.search(r"[`$<\\]|~~~|    ", text)

    def change(link: re.Match[str]) -> str:
        file, mark, anchor = link["url"].partition("#")
        target = PurePosixPath(posixpath.normpath(page.parent / file))
        is_link = not may_be_code or link["url"] in links(text)
        return write(link["words"], target, mark + anchor) if is_link else link[0]

    return LINK.sub(change, text)


def slug(words: str, taken: set[str] | None = None) -> str:
    """Words as an id, with Greek letters spelt out. One that is ``taken`` gets a number."""
    spelt = re.sub("[α-ω]", lambda letter: unicodedata.name(letter[0]).split()[-1], words.lower())
    plain = "-".join(re.findall("[a-z0-9]+", spelt.lower()))
    if taken is None:
        return plain
    names = [plain, *(f"{plain}-{n}" for n in range(2, len(taken) + 3))]
    taken.add(name := next(name for name in names if name not in taken))
    return name
