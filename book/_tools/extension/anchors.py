"""Give ids to equations, votes and tables, and let Markdown link to any id on a page.

MyST knows only headings, so without this it would refuse a link such as `sim1.ipynb#fig-2b`.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

from ..markdown import slug


class PlaceAnchors(SphinxTransform):
    default_priority = 878  # just before MyST resolves the links within a page

    def apply(self, **_: Any) -> None:
        markup = " ".join(node.astext() for node in self.document.findall(nodes.raw))
        ids = {id for node in self.document.findall(nodes.Element) for id in node["ids"]}
        ids |= {*re.findall(r'<[^<>]*\sid="([^"]+)"', markup)}
        for equation in self.document.findall(nodes.math_block):  # \tag{11} is #equation-11
            for tag in re.findall(r"\\tag\{(.+?)\}", equation.astext()):
                if (id := nodes.make_id(f"equation {tag}")) not in ids:
                    ids.add(id)
                    equation["ids"].append(id)
        for paragraph in [*self.document.findall(nodes.paragraph)]:
            if name := _name(paragraph):
                paragraph.insert(0, nodes.inline(ids=[slug(name, ids)]))
        slugs = {id: (None, id, id) for id in ids} | getattr(self.document, "myst_slugs", {})
        self.document.myst_slugs = slugs
        self.env.metadata[self.env.docname]["myst_slugs"] = slugs


def _name(paragraph: nodes.paragraph) -> str:
    """What a vote is called, or the bold words that open the caption above a table or an output."""
    bold = next((part for part in paragraph if part.astext()), None)
    if not isinstance(bold, nodes.strong):
        return ""
    if bold.astext().startswith("Predict before you run"):
        return "vote"
    below = paragraph.next_node(nodes.Element, descend=False, siblings=True)
    parts = below.findall(nodes.container) if below else []
    has_output = any("cell_output" in part["classes"] for part in parts)
    return bold.astext() if isinstance(below, nodes.table) or has_output else ""
