"""Claims as HTML. Styles are inline, so that they look the same in the book and in any notebook."""

import re
from html import escape
from typing import Any

from ctsl_book.audit.scale import CAVEATS, COLOURS, MET, UNMET, counted, kind
from ctsl_book.audit.stability import settled

Record = dict[str, Any]  # from `Claim.record`; the build adds its "chapter" and that one's "title"

ROLES = {
    "main": "Checks of the main claims",
    "detail": "Printed details",
    "identity": "Identities, which test our code and not the paper",
    "repeat": "Repeats, which are counted only once",
    "finding": "Findings of our own, which the paper does not claim",
}

PILL = "border-radius:.3em;padding:0 .45em;font-size:.85em;font-weight:400;display:inline-block;"
_BOX = "border-top:1px solid #8888;padding:.6em 0;line-height:1.4;overflow-wrap:anywhere"
_P_VALUE = re.compile(r"\bp = [\d.e-]+")  # kept on one line


def table(records: list[Record], *, folded: bool = False) -> str:
    """Claims in full, grouped by role. A ``folded`` table shows only its tally until opened."""
    departures = dict.fromkeys(r["departure"] for r in records if r["departure"])
    parts = [f"<p>Here {escape(departure)}.</p>" for departure in departures]
    for role, heading in ROLES.items():
        if own := [record for record in records if record["role"] == role]:
            tally = counted(map(settled, own))
            parts.append(f'<p style="margin:1.2em 0 .4em"><b>{heading}:</b> {tally}.</p>')
            parts += map(entry, own)
    body = f'<div class="ctsl-claims">{"".join(parts)}</div>'
    tally = counted(map(settled, records))
    return f"<details><summary>{tally}</summary>{body}</details>" if folded else body


def entry(record: Record) -> str:
    """One claim: its statement and verdict, the values side by side, and the small print.

    On its own page it carries an id. On any other, it links to that.
    """
    safe = {name: escape(str(value)) for name, value in record.items()}
    gathered, verdict = "chapter" in record, settled(record)
    id = "" if gathered else f' id="{anchor(record["id"])}"'
    values = "".join(_value(record, name) for name in ("printed", "ours", "text") if record[name])
    small = [
        escape(reason(record), quote=False),
        f"<i>{safe['where']}.</i>",
        f"Criterion: {safe['criterion']}." if record["criterion"] else "",
        safe["note"],
        f"It repeats {safe['repeats']}." if record["repeats"] else "",
        "" if record["departure"] else seeds(record),
        link(record) + "." if gathered else f'<span style="opacity:.85">({safe["id"]})</span>',
        "" if record["role"] == "finding" else signposts(record),
    ]
    is_usual = verdict == record["usual"]
    marks = badges(verdict, (record["held"], record["seeds"]) if is_usual else None)
    return (
        f'<div class="ctsl-claim"{id} style="{_BOX};font-size:.9em;scroll-margin-top:5em">'
        f'<div style="font-weight:600">{safe["statement"]} {marks}</div>'
        f'<div style="display:flex;flex-wrap:wrap;gap:.2em 1em;margin:.3em 0">{values}</div>'
        f'<div style="font-size:.9em">{" ".join(filter(None, small))}</div></div>'
    )


def reason(record: Record) -> str:
    """The sentence under a claim's marks. They are this build's, so it must agree with them."""
    if settled(record) == record["verdict"]:
        return CAVEATS.get(record["verdict"], "")
    return (
        f"In this build it is {record['verdict']}, but that turns on the seed, so we count its "
        f"usual verdict: {record['usual']}."
    )


def signposts(record: Record) -> str:
    """Links to a claim's main claim and its lesson. Only the site's style sheet shows them."""
    number, lesson = record["main"], record["id"].partition(".")[0]
    main = f'<a href="../replication/verdicts.html#main-claim-{number}">main claim {number}</a>'
    links = f"It checks {main}. " * bool(number) + f'<a href="../paper/{lesson}.html">Lesson</a>.'
    return f'<span class="ctsl-on-site" style="display:none">{links}</span>'


def badges(verdict: str, held: tuple[int, int] | None = None) -> str:
    """A verdict in its colour. ``held``, its seeds and all seeds, is shown if they differ."""
    name = kind(verdict)
    colour = COLOURS[name]
    badge = f'<span style="{PILL}background:{colour};color:#fff">{name}</span>'
    if held is None or held[0] == held[1]:
        return badge
    return f'{badge} <span style="{PILL}border:1px dashed">at {held[0]} of {held[1]} seeds</span>'


def seeds(record: Record) -> str:
    """What other seeds gave, as a sentence. There is none for a claim that involves no chance."""
    if (nearest := distance(record)) is None:
        return ""
    return (
        f"It had its usual verdict at {record['held']} of {record['seeds']} seeds, at a distance "
        f"of {nearest} from its threshold."
    )


def distance(record: Record) -> str | None:
    """The distance of the finding that is nearest to changing the verdict."""
    found = [abs(d) for name in deciding(record) if (d := record[f"{name}_distance"]) is not None]
    return None if not found else f"{min(found):.1f}" if min(found) < 10 else "10 or more"


def deciding(record: Record) -> tuple[str, ...]:
    """The findings on which the usual verdict rests. With an excuse, the text's has no say."""
    return ("ours", "text") if record["usual"] in (*MET, *UNMET) else ("ours",)


def anchor(id: str) -> str:
    """A claim's HTML id, as in "claim-sim1-mean-flat"."""
    return "claim-" + re.sub(r"[^a-zA-Z0-9]", "-", id)


def address(record: Record) -> str:
    """Where a claim's evidence is, from a page in a neighbouring folder of the site."""
    return f"../evidence/{record['chapter']}.html#{anchor(record['id'])}"


def link(record: Record, words: str = "") -> str:
    """A link to a claim's evidence. Unless given other words, it names the chapter."""
    words = words or f"Evidence: {record.get('title', record['chapter'])}"
    return f'<a href="{escape(address(record))}">{escape(words)}</a>'


def _value(record: Record, name: str) -> str:
    ours = "Measured" if record["role"] == "finding" else "Ours"
    label = "In the paper" if name == "printed" else ours
    if name != "printed" and record["text"]:
        label += f", {escape(record[f'{name}_basis'])}"
    judged = name != "printed" and not record["departure"]
    mark = ("✓&nbsp;" if record[f"{name}_holds"] else "✗&nbsp;") if judged else ""
    shown = _P_VALUE.sub(r'<span style="display:inline-block">\g<0></span>', escape(record[name]))
    return (
        f'<div style="flex:1 1 13em"><div style="font-size:.85em;opacity:.85">{label}</div>'
        f"{mark}{shown}</div>"
    )
