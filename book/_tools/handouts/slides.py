"""A class's slides as a PowerPoint file, in which all but figures and equations can be edited.

Fonts and colours are in template.pptx. A slide takes the layout there that is named by the first
word of its title (Vote, Worksheet or Answer), or else the one for a lesson.

Text is measured in DejaVu Sans. That is as wide as the template's Verdana, and is what stands in
for it on Linux. Other stand-ins are narrower, so nothing grows over its neighbour.
"""

import copy
import functools
import io
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from matplotlib import get_data_path
from matplotlib.figure import Figure
from PIL import ImageFont
from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt
from pylatexenc.latex2text import LatexNodes2Text

from ..project import BuildError
from .plans import Slide

LEFT, TOP, WIDTH, HEIGHT = Inches(0.7), Inches(1.25), Inches(11.93), Inches(5.7)  # below the title
GAP = Inches(0.1)  # which is also the margin at each side of a box of text
LINE = 1.25  # the height of a line, in ems
SPARE = 1.04  # on every width, for the small differences between fonts and between programs
MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable("smartquotes")
TEX = LatexNodes2Text(strict_latex_spaces="based-on-source")


def write(deck: Sequence[Slide], book: str, path: Path) -> None:
    """The first slide of ``deck`` is its title."""
    show: Any = Presentation(str(Path(__file__).with_name("template.pptx")))
    show.core_properties.title = deck[0].title
    opening = _add(show, show.slide_layouts[0], deck[0])
    opening.placeholders[1].text = f"{book}\nafter Franklin & Frank (2018)"
    for slide in deck[1:]:
        layout = show.slide_layouts.get_by_name(re.split(r"\W", slide.title)[0])
        page = _add(show, layout or show.slide_layouts[1], slide)
        try:
            _arrange(page, slide)
        except ValueError as error:
            raise BuildError(f"{path.stem}: the slide “{slide.title}”: {error}") from None
        *_, footer, number = page.slide_layout.placeholders  # which python-pptx leaves out
        for shape in (footer, number):
            page.shapes.element.append(element := copy.deepcopy(shape.element))
            element.nvSpPr.cNvPr.id = len(page.shapes) + 1
        page.shapes[-2].text = plain(slide.stretch.split(": ", 1)[-1])
    path.parent.mkdir(parents=True, exist_ok=True)
    show.save(path)


def plain(markdown: str) -> str:
    """A paragraph as one line of plain text, with its mathematics in Unicode."""
    return "".join(token.content for token in _tokens(markdown))


@functools.cache
def _tokens(markdown: str) -> list[Token]:
    text = re.sub(r"\$+([^$]+)\$+", lambda tex: TEX.latex_to_text(tex[1]), markdown)
    return MARKDOWN.parseInline(" ".join(text.split()))[0].children or []


def _add(show: Any, layout: Any, slide: Slide) -> Any:
    page = show.slides.add_slide(layout)
    page.shapes.title.text = plain(slide.title)
    captions = [f"Caption: {picture.caption}" for picture in slide.pictures]
    paragraphs = [slide.stretch, *slide.notes, *captions]
    page.notes_slide.notes_text_frame.text = "\n".join(plain(p) for p in paragraphs if p.strip())
    return page


def _fill(shape: Any, lines: Sequence[str], size: float) -> None:
    """A paragraph for each line of Markdown."""
    shape.text, bold, italic = "\n" * (len(lines) - 1), False, False
    for paragraph, line in zip(shape.text_frame.paragraphs, lines, strict=False):
        paragraph.font.size = Pt(size)  # for whatever is typed into an empty one
        for token in _tokens(line):
            bold, italic = bold ^ (token.tag == "strong"), italic ^ (token.tag == "em")
            if token.content:
                run = paragraph.add_run()
                run.text, run.font.bold, run.font.italic = token.content, bold or None, italic
                run.font.size = paragraph.font.size
                if bold:
                    run.font.color.theme_color = MSO_THEME_COLOR.TEXT_2


def _picture(page: Any, png: bytes, alt: str) -> Any:
    shape = page.shapes.add_picture(io.BytesIO(png), 0, 0)
    shape.element.nvPicPr.cNvPr.set("descr", alt)
    return shape


def _equations(page: Any, slide: Slide) -> Any:
    """One picture of them all, with the paper's numbers down its left side."""
    lines = [f"${' '.join(tex.split())}$".replace("'", r"\prime ") for tex in slide.equations]
    lines = [re.sub(r"\$(.*)\\tag\{(\w+)\}", r"Eq \2:    $\1", line) for line in lines]
    figure, png = Figure(), io.BytesIO()
    figure.text(0, 0, "\n".join(lines), size=34, family="STIXGeneral", math_fontfamily="stix")
    figure.savefig(png, dpi=300, bbox_inches="tight", pad_inches=0.03)
    said = re.sub(r"\\d?frac\{(.+?)\}\{(.+?)\}", r"(\1)/(\2)", "; ".join(lines))
    return _picture(page, png.getvalue(), plain(said.replace(r"\Pr", " Pr")))


@functools.cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf", 100)


@functools.cache
def _words(markdown: str) -> list[float]:
    """The width of each word with the space after it, in ems."""
    widths = [0.0]
    bold = False
    for token in _tokens(markdown):
        bold ^= token.tag == "strong"
        for word in re.split("(?<= )", token.content):
            widths[-1] += SPARE * _font(bold).getlength(word) / 100
            widths += [0.0] * word.endswith(" ")
    return widths


def _height(markdown: str, size: int, width: int) -> int:
    """How high a paragraph is in a box of that width."""
    room = (width - 2 * GAP) / Pt(size)
    used = 0.0  # in lines
    for word in _words(markdown):
        if used % 1 + word / room > 1:
            used = math.ceil(used)
        used += word / room
    return int(max(1, math.ceil(used)) * LINE * Pt(size))


def _grid(rows: list[list[str]], size: int) -> tuple[list[int], list[int]]:
    """The widths of a table's columns, and the heights of its rows. The widest columns wrap."""
    rows = [[f"**{plain(text)}**" for text in head] for head in rows[:1]] + rows[1:]
    longest = [max(4, *map(sum, map(_words, column))) for column in zip(*rows, strict=True)]
    widths = [int(ems * Pt(size)) + 4 * GAP for ems in longest]
    while sum(widths) > WIDTH:
        widths[widths.index(max(widths))] -= GAP
    return widths, [max(map(_height, row, [size] * len(row), widths)) + 2 * GAP for row in rows]


def _table(page: Any, rows: list[list[str]], size: int) -> Any:
    shape = page.shapes.add_table(len(rows), len(rows[0]), 0, 0, WIDTH, HEIGHT)
    widths, heights = _grid(rows, size)
    for y, row in enumerate(shape.table.rows):
        row.height = heights[y]
        for x, cell in enumerate(row.cells):
            shape.table.columns[x].width = widths[x]
            _fill(cell, [rows[y][x]], size)
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    return shape


def _listing(code: str, size: int) -> tuple[int, int]:
    """The width and height of some code, which is set a little smaller than the text."""
    lines = code.splitlines()
    em = Pt(size - 2)
    width = SPARE * 0.6 * em * max(map(len, lines), default=0)
    return int(width) + 2 * GAP, int(LINE * em * len(lines)) + GAP


def _code(page: Any, code: str, size: int) -> Any:
    shape = page.shapes.add_textbox(0, 0, *_listing(code, size))
    shape.fill.solid()
    shape.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
    shape.text_frame.word_wrap = True  # or some programs centre it
    shape.text = code
    for paragraph in shape.text_frame.paragraphs:
        for font in [paragraph.font, *(run.font for run in paragraph.runs)]:
            font.name = "Courier New"
            font.size = Pt(size - 2)
    return shape


def _arrange(page: Any, slide: Slide) -> None:
    """Figures, equations, code, table and text, in that order, or text beside a squarish figure."""
    pictures = [_picture(page, picture.png, picture.alt) for picture in slide.pictures]
    fixed = [_equations(page, slide)] if slide.equations else []
    rows = slide.rows
    if not (pictures or fixed or slide.code or rows or slide.points):
        raise ValueError("it has no list, nor anything else to show")
    is_crowded = bool(fixed or slide.code or rows)
    aspect = sum(shape.width / shape.height for shape in pictures)  # of the figures in a row
    beside = 0 < aspect < 1.7 and bool(slide.points) and not is_crowded
    wide = int(0.62 * WIDTH) if beside else WIDTH
    text_width = WIDTH - wide if beside else WIDTH
    is_sparse = beside or not (pictures or is_crowded)
    after = 2 * GAP if is_sparse else GAP  # each point
    for size in range(20 if pictures or is_crowded else 24, 13, -1):  # the largest that fits
        text_height = GAP + sum(_height(point, size, text_width) + after for point in slide.points)
        sizes: list[tuple[int, ...]] = [(shape.width, shape.height) for shape in fixed]
        sizes += [_listing(slide.code, size)] if slide.code else []
        sizes += [tuple(map(sum, _grid(rows, size)))] if rows else []
        room = HEIGHT - sum(height + 2 * GAP for _, height in sizes) - text_height * (not beside)
        least = Inches(size / 7) * bool(pictures)  # so that figures and text shrink together
        if room >= least and text_height <= HEIGHT and all(width <= WIDTH for width, _ in sizes):
            break
    else:
        raise ValueError("it has more than will fit")

    fixed += [_code(page, slide.code, size)] if slide.code else []
    fixed += [_table(page, rows, size)] if rows else []
    text = page.placeholders[1]
    text.width = text_width
    text.height = text_height
    _fill(text, slide.points, size)
    for paragraph in text.text_frame.paragraphs:
        paragraph.space_after = after
    height = int(min(room - GAP, wide / aspect)) if pictures else 0
    is_problem = slide.title.startswith(("Worksheet", "Worked"))  # its text comes first
    top = TOP + (room - height) // 3
    left = LEFT + int(wide - aspect * height) // 2
    for shape in pictures:
        shape.width = shape.width * height // shape.height
        shape.height = height
        shape.left = left
        left += shape.width
    stack = [pictures, *([shape] for shape in fixed)]
    for row in filter(None, [[text], *stack] if is_problem else [*stack, [text]]):
        for shape in row:
            shape.left = shape.left if row is pictures else LEFT + (wide - shape.width) // 2
            shape.top = top
        top += shape.height + (2 * GAP if shape in fixed else GAP)
    if beside:
        text.left = LEFT + wide + GAP
        text.top = TOP + (HEIGHT - text.height) // 3
    if not slide.points:
        text.element.getparent().remove(text.element)
