"""The repository's public address, and the links and the install command made from it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

# A user name and password are matched only to be dropped. What is kept goes into pages and into
# a pip command, so it is limited to characters that mean nothing in either.
_NAME = r"(?P<path>[\w.-]+(?:/[\w.-]+)+)/?"
REMOTES = (
    rf"https?://(?:[^/]*@)?(?P<host>[\w.-]+(?::\d+)?)/{_NAME}",
    rf"(?:ssh|git)://(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+)?/{_NAME}",
    rf"(?:[^/]*@)?(?P<host>[\w-]+\.[\w.-]+):{_NAME}",
)
COLAB_BRANCH = "notebooks"  # Colab opens nothing on a site: the workflow pushes the downloads here
BINDER_FOLDER = "_build/binder"  # .binder/postBuild writes the downloads here


@dataclass(frozen=True)
class Address:
    host: str
    path: str
    commit: str = "HEAD"

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.path}"

    @property
    def requirement(self) -> str:
        """What pip installs. Never the bare name, which on PyPI would be someone else's."""
        pin = "" if self.commit == "HEAD" else f"@{self.commit}"
        return f"ctsl[notebooks] @ git+{self.url}.git{pin}"

    @property
    def site(self) -> str | None:
        """Where GitHub Pages serves the book."""
        if self.host != "github.com":
            return None
        owner, repository = self.path.split("/", 1)
        domain = f"{owner}.github.io".lower()
        return f"https://{domain}" + ("" if repository.lower() == domain else f"/{repository}")

    def launchers(self, page: PurePosixPath) -> dict[str, str]:
        """Links that open a page's download."""
        binder = f"{self.commit}?urlpath=lab/tree/{BINDER_FOLDER}/{page}"
        if self.host != "github.com":
            remote = f"{self.url}.git".replace(":", "%3A").replace("/", "%2F")
            return {"Binder": f"https://mybinder.org/v2/git/{remote}/{binder}"}
        return {
            "Colab": f"https://colab.research.google.com/github/{self.path}/blob/{COLAB_BRANCH}/{page}",
            "Binder": f"https://mybinder.org/v2/gh/{self.path}/{binder}",
        }


def parse(remote: str) -> Address | None:
    """The address of a git remote. A folder on this computer is no address for a reader."""
    for pattern in REMOTES:
        if found := re.fullmatch(pattern, remote.strip(), re.ASCII):
            return Address(found["host"].lower(), found["path"].removesuffix(".git"))
    return None


def find(root: Path) -> Address | None:
    """The address and commit that GitHub Actions gives, or else those of the remote named origin.

    The commit is the last that both this checkout and the remote have: readers can get no later.
    """
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        remote = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}"
        commit = os.environ.get("GITHUB_SHA", "")
    elif shutil.which("git") and (root / ".git").exists():
        remote = _git(root, "config", "--get", "remote.origin.url")
        published = _git(root, "rev-parse", "--remotes=origin").split()
        commit = _git(root, "merge-base", "HEAD", *published)
    else:
        return None
    address = parse(remote)
    return address and replace(address, commit=commit if commit.isalnum() else "HEAD")


def _git(root: Path, *words: str) -> str:
    return subprocess.run(["git", *words], cwd=root, capture_output=True, text=True).stdout.strip()
