"""Let Markdown link to any id on a page, as in `sim1.ipynb#fig-2b`. MyST knows only headings."""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform


class PlaceAnchors(SphinxTransform):
    default_priority = 878  # just before MyST resolves the links within a page

    def apply(self, **_: Any) -> None:
        for equation in self.document.findall(nodes.math_block):  # \tag{11} is #equation-11
            for tag in re.findall(r"\\tag\{(.+?)\}", equation.astext()):
                if (id := nodes.make_id(f"equation {tag}")) not in self.document.ids:
                    self.document.ids[id] = equation
                    equation["ids"].append(id)
        markup = " ".join(node.astext() for node in self.document.findall(nodes.raw))
        ids = [id for node in self.document.findall(nodes.Element) for id in node["ids"]]
        ids += re.findall(r'<[^<>]*\sid="([^"]+)"', markup)
        slugs = {id: (None, id, id) for id in ids} | getattr(self.document, "myst_slugs", {})
        self.document.myst_slugs = slugs
        self.env.metadata[self.env.docname]["myst_slugs"] = slugs
