"""How the reader of a notebook gets `ctsl`: from the repository, or from a wheel beside it."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..project import Book, BuildError, contents, digest, write
from .address import Address

PACKAGED = ("pyproject.toml", "README.md", "LICENSE", "ctsl/**/*", "book/ctsl_book/**/*")
# A folder named ctsl would pass for the package in an import, so this asks what is installed.
VERSION = """\
from importlib.metadata import distributions

installed = [package.version for package in distributions(name="ctsl")]
if not installed:
    {install}
elif "{version}" not in installed:
    print(f"This notebook needs ctsl {version}, and may not work with your {{installed[0]}}.")
    print("The note above says how to install the right one. Then restart the kernel.")\
"""


def preamble(
    book: Book, page: PurePosixPath, address: Address | None, *, supplied: bool
) -> list[NotebookNode]:
    """The cells that say where a notebook is from and what it needs, and install that if they can.

    ``supplied`` says that its reader has been given the files of `supply`.
    """
    title = f"“{book.config['title']}”"
    if address and address.site:
        title = f"[{title}]({address.site}/{page.with_suffix('.html')})"
    if supplied:
        how = "`pip install -r requirements.txt` beside the wheel that came with the course"
    elif address:
        how = f'`pip install jupyterlab "{address.requirement}"`'
    else:
        how = '`pip install jupyterlab ".[notebooks]"` in a copy of the repository'
    note = (
        f"*From the book {title}, a companion to Franklin & Frank (2018). This notebook needs "
        f"Python 3.11 or newer and ctsl {version(book)}. To install that with Jupyter, run {how}.*"
    )
    install = 'print("ctsl is not installed. The note above says how to install it.")'
    if address and not supplied:
        install = f'%pip install --quiet "{address.requirement}"'
    code = VERSION.format(version=version(book), install=install)
    return [new_markdown_cell(note, id="origin"), new_code_cell(code, id="installation")]


def version(book: Book) -> str:
    source = (book.root / "ctsl/__init__.py").read_text("utf-8")
    return re.findall(r'__version__ = "(.+)"', source)[0]


def supply(book: Book, folder: Path) -> list[Path]:
    """Put into ``folder`` the wheel, which holds no chapter, and a file that installs it."""
    built = wheel(book)
    write(folder / "requirements.txt", f"./{built.name}[notebooks]\njupyterlab\n")
    return [Path(shutil.copy(built, folder)), folder / "requirements.txt"]


def wheel(book: Book) -> Path:
    """The wheel of `ctsl` and `ctsl_book`, made from a copy so that nothing stale gets in."""
    found = (file for pattern in PACKAGED for file in sorted(book.root.glob(pattern)))
    files = contents(book.root, (file for file in found if "__pycache__" not in file.parts))
    folder = book.build / "wheel" / digest(files)
    if not any(folder.glob("*.whl")):
        shutil.rmtree(folder.parent, ignore_errors=True)
        with tempfile.TemporaryDirectory() as copy:
            for name, _ in files:
                Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(book.root / name, Path(copy, name))
            script = "import sys, setuptools.build_meta as b; b.build_wheel(sys.argv[1])"
            command = [sys.executable, "-c", script, str(folder)]
            done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"The wheel could not be built:\n{done.stderr}")
    return next(folder.glob("*.whl"))
