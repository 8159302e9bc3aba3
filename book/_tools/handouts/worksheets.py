"""A class's pencil exercises as one HTML file to print, with room to work or with the answers."""

import html
from collections.abc import Sequence

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .plans import Slide

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<style>
@page {{ margin: 18mm }}
body {{ font: 11pt/1.45 Georgia, serif; max-width: 175mm; margin: auto }}
h1 {{ font-size: 16pt }}
h2 {{ font-size: 12pt; margin-bottom: 0 }}
section {{ break-inside: avoid }}
a {{ color: inherit; text-decoration: none }}
math[display=block] {{ margin: 8pt 0 }}
table {{ border-collapse: collapse }}
td, th {{ border: 1px solid #888; padding: 2pt 8pt }}
.room {{ padding-bottom: 40mm; border-bottom: 1px solid #888 }}
.room td {{ height: 9mm; width: 36mm; text-align: center }}
.answer {{ border-left: 3px solid #888; padding-left: 4mm }}
</style>
<h1>{title}</h1>
{body}
</html>
"""
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(
        dollarmath_plugin,
        renderer=lambda tex, how: convert(
            tex.replace("'", "′"), display="block" if how["display_mode"] else "inline"
        ),
    )
)


def sheet(deck: Sequence[Slide], *, key: bool) -> str:
    """The exercises that the slides link to, in order, each with its slide's table to fill in."""
    found = {exercise: slide.table for slide in deck for exercise in slide.exercises}
    body = [] if key else ["<p>Name: " + "_" * 40 + "</p>"]
    for number, (exercise, table) in enumerate(found.items(), 1):
        question = MARKDOWN.render(f"## {number}. {exercise.title}\n\n{exercise.question}")
        hint = f"*If they are stuck:* {exercise.hint}\n\n" if exercise.hint else ""
        answer = f'<div class="answer">{MARKDOWN.render(hint + exercise.solution)}</div>'
        room = f'<div class="room">{MARKDOWN.render(table)}</div>'
        body.append(f"<section>{question}{answer if key else room}</section>")
    title = f"{'Key' if key else 'Worksheet'} for {deck[0].title}"
    return PAGE.format(title=html.escape(title), body="\n".join(body))
