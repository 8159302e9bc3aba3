"""The repository's public address, and the links and the install command made from it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# A user name and password are matched only to be dropped. What is kept goes into pages and into
# a pip command, so it is limited to characters that mean nothing in either.
_NAME = r"(?P<path>[\w.-]+(?:/[\w.-]+)+)/?"
REMOTES = (
    rf"https?://(?:[^/]*@)?(?P<host>[\w.-]+(?::\d+)?)/{_NAME}",
    rf"(?:ssh|git)://(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+)?/{_NAME}",
    rf"(?:[^/]*@)?(?P<host>[\w-]+\.[\w.-]+):{_NAME}",
)


@dataclass(frozen=True)
class Address:
    host: str
    path: str

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.path}"

    @property
    def requirement(self) -> str:
        """What pip installs. Never the bare name, which on PyPI would be someone else's."""
        return f"ctsl[notebooks] @ git+{self.url}.git"

    @property
    def site(self) -> str | None:
        """Where GitHub Pages serves the book."""
        if self.host != "github.com":
            return None
        owner, repository = self.path.split("/", 1)
        domain = f"{owner}.github.io".lower()
        return f"https://{domain}" + ("" if repository.lower() == domain else f"/{repository}")

    def launchers(self, page: PurePosixPath) -> dict[str, str]:
        """Links that open a chapter. Colab gets the published copy, which has the install cell."""
        if self.host != "github.com":
            remote = f"{self.url}.git".replace(":", "%3A").replace("/", "%2F")
            return {"Binder": f"https://mybinder.org/v2/git/{remote}/HEAD?urlpath=lab/tree/{page}"}
        return {
            "Colab": f"https://colab.research.google.com/github/{self.path}/blob/gh-pages/_sources/{page}",
            "Binder": f"https://mybinder.org/v2/gh/{self.path}/HEAD?urlpath=lab/tree/{page}",
        }


def parse(remote: str) -> Address | None:
    """The address of a git remote. A folder on this computer is no address for a reader."""
    for pattern in REMOTES:
        if found := re.fullmatch(pattern, remote.strip(), re.ASCII):
            return Address(found["host"].lower(), found["path"].removesuffix(".git"))
    return None


def find(root: Path) -> Address | None:
    """The address that GitHub Actions gives, or else that of the remote named origin."""
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        return parse(f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}")
    if not (shutil.which("git") and (root / ".git").exists()):
        return None
    command = ["git", "config", "--get", "remote.origin.url"]
    return parse(subprocess.run(command, cwd=root, capture_output=True, text=True).stdout)
