"""Put a finished site in place, with the files that its pages use and no others."""

import platform
import posixpath
import re
import shutil
import sysconfig
from collections.abc import Collection, Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

import lxml.html
from lxml.html import HtmlElement

from ..handouts import installing
from ..live import runtime
from ..project import COMPUTING, BuildError, write
from . import search
from .site import Site

# pip would hold the tools that build `ctsl` to these versions too, which may be too old for it.
UNPINNED = ("ctsl", "pip", "setuptools", "wheel")


def publish(site: Site, made: Path, images: Collection[str], served: Path) -> None:
    """Complete a copy of what Sphinx has ``made``, and exchange it for the site that is served."""
    new = made.with_name("new")
    old = made.with_name("old")
    for folder in (new, old):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(made, new)
    shutil.copytree(made.with_name("decks"), new / "book/course", dirs_exist_ok=True)
    for image in new.glob("_images/*"):
        if image.name not in images:
            image.unlink()
    if site.python:
        runtime.supply(site.book, site.python, new / "_live")
    if not site.solutions:
        installing.supply(site.book, new / "_sources")
    write(new / "versions.txt", _versions())

    names = sorted(page.with_suffix(".html").as_posix() for page in site.pages)
    pages = {name: lxml.html.fromstring((new / name).read_text("utf-8")) for name in names}
    dead = "\n  ".join(follow_links(pages, site.book.root, new))
    if dead and site.complete:
        raise BuildError(f"These links lead nowhere:\n  {dead}")
    search.write(pages, new)

    served.mkdir(exist_ok=True)
    served.rename(old)
    new.rename(served)
    shutil.rmtree(old)
    if site.solutions:
        print("This is the full copy, with the solutions. SOLUTIONS=no builds a class's copy.")
    else:
        print("This is the class's copy, without solutions. SOLUTIONS=yes brings them back.")
    first = site.book.chapters[site.only].with_suffix(".html") if site.only else "index.html"
    print(f"Read it with `make serve`, or at {(served / first).as_uri()}")


def follow_links(pages: dict[str, HtmlElement], root: Path, site: Path) -> Iterator[str]:
    """Copy in the data files that pages link to, and list the links that lead nowhere.

    Sphinx checks no link in raw HTML, nor in a page that has not changed.
    """
    ids = {name: {"", *page.xpath("//@id")} for name, page in pages.items()}
    for name, page in pages.items():
        for link in map(urlsplit, dict.fromkeys(page.xpath("//article//a/@href"))):
            if link.scheme or link.netloc:
                continue
            path = unquote(link.path) or posixpath.basename(name)
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            is_data = target.startswith("book/") and not target.endswith((".ipynb", ".md"))
            if is_data and (root / target).is_file() and not (site / target).exists():
                (site / target).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(root / target, site / target)
            anchor = unquote(link.fragment)
            if not (site / target).exists() or anchor not in ids.get(target, [anchor]):
                yield f"{name}: {link.geturl()}"


def named_versions() -> str:
    named = (f"{name} {metadata.version(name)}" for name in COMPUTING[:4])
    return ", ".join([f"Python {platform.python_version()}", *named])


def _versions() -> str:
    """The installed packages, as a pip constraints file."""
    found = metadata.distributions(path=[sysconfig.get_path("purelib")])
    versions = {re.sub("[_.]", "-", package.name.lower()): package.version for package in found}
    lines = [f"{name}=={v}\n" for name, v in sorted(versions.items()) if name not in UNPINNED]
    return f"# Python {platform.python_version()} on {platform.system()}\n" + "".join(lines)
