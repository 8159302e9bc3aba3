"""Links between pages: moved with their text, redirected in notebooks, and checked in the site."""

import html
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from .address import Address

# Code and maths are matched first, so that `rows[0](x)` is not taken for a link.
LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)|\$\$.*?\$\$|\$[^$\n]+\$"
    r"|(?P<image>!?)\[(?P<text>[^\[\]]*)\]\((?!\w+:)(?P<file>[^)#\s]+)(?P<anchor>#[^)\s]*)?\)",
    re.DOTALL,
)


def rebase(text: str, old: PurePosixPath, new: PurePosixPath, missing: list[PurePosixPath]) -> str:
    """Markdown that was written for the page ``old``, with links that work from ``new``.

    Of a link to a ``missing`` page, only the words are kept.
    """
    return _rewrite(text, old, lambda t: None if t in missing else posixpath.relpath(t, new.parent))


def relink(
    text: str, page: PurePosixPath, address: Address | None, beside: Collection[PurePosixPath]
) -> str:
    """Point links that would be dead to the published site or, without one, keep their words."""

    def destination(target: PurePosixPath) -> str | None:
        if target in beside:
            return posixpath.relpath(target, page.parent)
        if target.suffix in (".ipynb", ".md"):
            target = target.with_suffix(".html")
        return f"{address.site}/{target}" if address and address.site else None

    return _rewrite(text, page, destination)


def dead(site: Path) -> Iterator[str]:
    """The pages' links to a file or an id that is not there. Sphinx checks none in raw HTML."""
    texts = {page: page.read_text("utf-8") for page in site.resolve().glob("book/**/*.html")}
    ids = {page: {"", *re.findall(r'\sid="([^"]+)"', text)} for page, text in texts.items()}
    for page, text in texts.items():
        for link in dict.fromkeys(re.findall(r'<a\s[^>]*?href="(?!\w+:|//)([^"]+)"', text)):
            file, _, anchor = unquote(html.unescape(link)).partition("#")
            target = (page.parent / file.partition("?")[0]).resolve() if file else page
            if not target.exists() or anchor not in ids.get(target, [anchor]):
                yield f"{page.relative_to(site.resolve()).as_posix()}: {link}"


def _rewrite(
    text: str, page: PurePosixPath, destination: Callable[[PurePosixPath], str | None]
) -> str:
    def change(link: re.Match[str]) -> str:
        if not link["file"]:
            return link[0]
        url = destination(PurePosixPath(posixpath.normpath(page.parent / link["file"])))
        if url is None:
            return link["text"]
        return f"{link['image']}[{link['text']}]({url}{link['anchor'] or ''})"

    return LINK.sub(change, text)
