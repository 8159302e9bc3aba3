"""What stands below a chapter's title: its buttons, and a notice if it is not at the defaults."""

import base64
import html
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from ..handouts.address import Address
from ..live import cells as live
from ..project import root_from
from ..running import claims, parameters
from ..running.execute import Job


def buttons(job: Job, page: PurePosixPath, download: bytes, where: Address | None) -> str:
    """The download is in the page too, for download.js to put the reader's edits into."""
    root = root_from(page)
    lesson = job.book.chapters[job.name]
    links = [
        f'<a href="{root}_sources/{page}" download="{page.name}" '
        f'data-notebook="{base64.b64encode(download).decode()}">Download notebook</a>'
    ]
    for service, url in (where.launchers(page) if where else {}).items():
        if (service, job.name) != ("Binder", claims.PAGE):  # Binder has no claims to gather
            links.append(f'<a href="{html.escape(url)}">Open in {service}</a>')
    if page != lesson:
        links.append(f'<a href="{root}{lesson.with_suffix(".html")}">Back to the chapter</a>')
    if seed := parameters.declared(job.source).get("seed"):
        links.append(f"<span>Seed {job.values.get('seed', seed.default)}</span>")
    cells = live.script(f"{root}{lesson.with_suffix('.html')}", job.prepared().cells)
    return f'<div class="launch">{" ".join(links)}{cells}</div>'


def label(job: Job, jobs: dict[str, Job], quick: bool, overturned: Sequence[Any] = ()) -> str:
    """A notice on every page that may not show the results at the default parameters."""
    values = ", ".join(f"<code>{html.escape(f'{k} = {v!r}')}</code>" for k, v in job.values.items())
    altered = [name for name in claims.sources(job.book) if jobs[name].values]
    if not job.done:
        text = "<b>Not run yet.</b> This page has its text and code, but no results."
    elif job.custom:
        text = f"<b>Your parameters.</b> This page was run with {values}."
    elif job.values:
        text = f"<b>Quick profile.</b> This is a rough run, with {values}."
    elif quick:
        text = "<b>Quick profile.</b> Other chapters of this build ran at reduced sizes."
    elif job.name == claims.PAGE and altered:
        text = f"<b>Other parameters.</b> These chapters changed theirs: {', '.join(altered)}."
    else:
        return ""
    remedy = "A plain <code>make book</code> gives the results at the defaults."
    items = "".join(f"<li>{html.escape(each['conclusion'])}</li>" for each in overturned)
    listing = items and f" With yours, these conclusions no longer hold:<ul>{items}</ul>"
    return f'<div class="build-label" role="note">{text} {remedy}{listing}</div>'
