"""The paper's main claims, which `main.toml` lists, and the checks behind each."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Headline(NamedTuple):
    """A main claim. It gets the worst verdict of its checks."""

    sentence: str
    checks: str  #: their ids, with spaces between
    aside: str = ""  #: what a reader should know beside its usual verdict
    topic: str = ""


_FILE = tomllib.loads(Path(__file__).with_name("main.toml").read_text("utf-8"))
MAIN_CLAIMS = tuple(Headline(**row) for row in _FILE["claim"])

#: For the id of each check, the number of its main claim, from 1.
NUMBERS = {id: n for n, claim in enumerate(MAIN_CLAIMS, 1) for id in claim.checks.split()}
