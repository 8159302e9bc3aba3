"""A class's slides as a PowerPoint file, in which all text can be edited."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.util import Inches, Pt
from pylatexenc.latex2text import LatexNodes2Text

from .plans import Picture, Slide, Vote

WIDTH, HEIGHT, MARGIN, TOP = 13.333, 7.5, 0.7, 1.35  # inches
LINE = 0.5  # inches for a line of text below a picture
ACCENT = "1F3A5F"
SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z])")
TEX = LatexNodes2Text(strict_latex_spaces="based-on-source")
TITLE_SLIDE, TITLE_AND_TEXT, TITLE_ONLY = 0, 1, 5  # python-pptx's own layouts


def write(deck: Sequence[Slide], book: str, path: Path) -> None:
    """The first slide of ``deck`` is its title."""
    show: Any = Presentation()
    _widen(show)
    show.core_properties.title, show.core_properties.author = deck[0].title, ""
    show.core_properties.last_modified_by = show.core_properties.comments = ""
    opening = _add(show, TITLE_SLIDE, deck[0])
    opening.placeholders[1].text = f"{book}\nafter Franklin & Frank (2018)"
    for slide in deck[1:]:
        pictures = [part for part in slide.parts if isinstance(part, Picture)]
        votes = [part.question for part in slide.parts if isinstance(part, Vote)]
        lines = [line for vote in votes for line in SENTENCE_END.split(vote)] + slide.points
        page = _add(show, TITLE_AND_TEXT if lines else TITLE_ONLY, slide)
        _place(page.shapes.title, 0.3, TOP - 0.4)
        _fill(page.shapes.title, [f"**{slide.title}**"], 32)
        bottom = HEIGHT - 0.4 - LINE * len(lines) if pictures else TOP + 0.2
        for picture in pictures:
            _insert(page, picture, bottom - TOP - 0.1)
        if lines:
            _place(page.placeholders[1], bottom, HEIGHT - 0.3 - bottom)
            _fill(page.placeholders[1], lines, 22 if pictures else 30, gap=0 if pictures else 14)
    path.parent.mkdir(parents=True, exist_ok=True)
    show.save(path)


def plain(markdown: str) -> str:
    """A paragraph as one line of plain text, with its mathematics in Unicode."""
    return "".join(token.content for token in _tokens(markdown))


def _tokens(markdown: str) -> list[Token]:
    text = re.sub(r"\$+([^$]+)\$+", lambda tex: TEX.latex_to_text(tex[1]), markdown)
    return MarkdownIt().parseInline(" ".join(text.split()))[0].children or []


def _widen(show: Any) -> None:
    """The template is 4:3."""
    stretch = Inches(WIDTH) / show.slide_width
    show.slide_width = Inches(WIDTH)
    layouts = [*show.slide_layouts, show.slide_master]  # the master last, as the others inherit
    for shape in (shape for layout in layouts for shape in layout.placeholders):
        left, top, width, height = shape.left, shape.top, shape.width, shape.height
        shape.left, shape.width = int(left * stretch), int(width * stretch)
        shape.top, shape.height = top, height


def _add(show: Any, layout: int, slide: Slide) -> Any:
    page = show.slides.add_slide(show.slide_layouts[layout])
    page.shapes.title.text = plain(slide.title)
    captions = [f"Caption: {part.caption}" for part in slide.parts if isinstance(part, Picture)]
    paragraphs = [slide.stretch, *slide.notes.split("\n\n"), *captions]
    page.notes_slide.notes_text_frame.text = "\n".join(plain(p) for p in paragraphs if p.strip())
    return page


def _place(shape: Any, top: float, height: float) -> None:
    shape.left, shape.width = Inches(MARGIN), Inches(WIDTH - 2 * MARGIN)
    shape.top, shape.height = Inches(top), Inches(height)


def _fill(shape: Any, lines: Sequence[str], size: int, gap: int = 0) -> None:
    """A paragraph for each line of Markdown, with its bold words in colour."""
    shape.text, bold = "\n" * (len(lines) - 1), False
    for paragraph, line in zip(shape.text_frame.paragraphs, lines, strict=True):
        paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(gap)
        for token in _tokens(line):
            bold ^= token.tag == "strong"
            if token.content:
                run = paragraph.add_run()
                run.text, run.font.size, run.font.bold = token.content, Pt(size), bold
                run.font.color.rgb = RGBColor.from_string(ACCENT if bold else "000000")


def _insert(page: Any, picture: Picture, height: float) -> None:
    """As large as fits, and centred."""
    shape = page.shapes.add_picture(io.BytesIO(picture.png), 0, Inches(TOP))
    scale = min(Inches(height) / shape.height, Inches(WIDTH - 2 * MARGIN) / shape.width)
    shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    shape.left = (Inches(WIDTH) - shape.width) // 2
    shape.top += (Inches(height) - shape.height) // 2
    shape.element.nvPicPr.cNvPr.set("descr", picture.alt)
