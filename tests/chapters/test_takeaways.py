"""The chapters' conclusions are checked in a way that stops no notebook, and marks their prose."""

import ast
import json
import re
from pathlib import Path

import pytest

from ctsl_book import takeaways
from ctsl_book.takeaways import holds, provided

BOOK = Path(__file__).parents[2] / "book"
NOTEBOOKS = sorted([*BOOK.glob("*.ipynb"), *BOOK.glob("[a-z]*/*.ipynb")])
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    """The source and tags of each cell of one kind."""
    return [
        ("".join(cell["source"]), cell["metadata"].get("tags", []))
        for cell in json.loads(path.read_text("utf-8"))["cells"]
        if cell["cell_type"] == kind
    ]


def code(path):
    """The syntax tree and tags of each code cell, without IPython's magics."""
    return [(ast.parse(re.sub(r"(?m)^[%!].*", "", s)), tags) for s, tags in cells(path, "code")]


def is_holds(node):
    return isinstance(node, ast.With) and ast.unparse(node.items[0]).startswith("holds(")


def walk(node, skip):
    """Every node under this one, but none that ``skip`` picks, nor any under those."""
    for child in ast.iter_child_nodes(node):
        if not skip(child):
            yield child
            yield from walk(child, skip)


def bound(tree):
    """The names that a cell assigns or defines in the notebook's own namespace."""
    nodes = walk(tree, lambda node: isinstance(node, (*COMPREHENSIONS, ast.FunctionDef)))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.name for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)}


@every_notebook
def test_each_quotation_is_in_one_line_of_its_chapter_and_nowhere_else(path):
    prose = "\n".join(source for source, _ in cells(path, "markdown"))
    for tree, _ in code(path):
        for block in filter(is_holds, ast.walk(tree)):
            conclusion, *quotations = map(ast.literal_eval, block.items[0].context_expr.args)
            assert conclusion.endswith(".")
            for quotation in quotations:
                assert prose.count(quotation) == 1, quotation
                assert "\n" not in quotation


@every_notebook
def test_a_cell_of_takeaways_does_nothing_outside_holds(path):
    for tree, tags in code(path):
        if "takeaways" in tags:
            blocks = [node for node in tree.body if not isinstance(node, ast.ImportFrom)]
            assert blocks and all(map(is_holds, blocks))


@every_notebook
def test_no_other_cell_asserts_a_result_outside_holds(path):
    """A function may still refuse a bad argument with an assertion."""
    for tree, _ in code(path):
        for node in walk(tree, lambda node: is_holds(node) or isinstance(node, ast.FunctionDef)):
            assert not isinstance(node, ast.Assert), ast.unparse(node)
            assert not getattr(node, "attr", "").startswith("assert_"), ast.unparse(node)


@every_notebook
def test_takeaways_rebind_no_name_of_the_chapter(path):
    own = [bound(tree) for tree, tags in code(path) if "takeaways" in tags]
    others = [bound(tree) for tree, tags in code(path) if "takeaways" not in tags]
    assert not set().union(*own) & set().union(*others)
    assert "holds" not in set().union(*others)


@pytest.fixture
def shown(monkeypatch):
    """What `holds` displays, as pairs of Markdown and the record for the build."""
    outputs = []

    def display(bundle, *, metadata, raw):
        outputs.append((bundle["text/markdown"], metadata["ctsl"]["takeaway"]))

    monkeypatch.setattr(takeaways, "display", display)
    monkeypatch.setattr(takeaways, "broken", [])
    return outputs


def test_a_true_conclusion_shows_nothing(shown):
    with holds("Joint wins.", "it wins"):
        assert 2 > 1
    assert shown == takeaways.broken == []


@pytest.mark.parametrize(
    ("error", "verdict"), [(AssertionError, "no longer holds"), (KeyError, "cannot be checked")]
)
def test_a_failed_conclusion_is_reported_with_its_quotations(shown, error, verdict):
    with holds("Joint wins.", "it wins", "by far"):
        raise error
    [(text, record)] = shown
    assert text == f"**At these values, this {verdict}:** Joint wins."
    assert record["quotations"] == ("it wins", "by far")
    assert takeaways.broken == [record["conclusion"]] == ["Joint wins."]


def test_a_reader_can_still_interrupt_a_check(shown):
    with pytest.raises(KeyboardInterrupt), holds("Joint wins."):
        raise KeyboardInterrupt
    assert shown == []


def test_a_computed_paragraph_is_marked_only_if_the_results_go_against_it():
    assert provided(2 > 1, "Joint wins.") == "Joint wins."
    assert re.fullmatch(r"\*\*At these values.*\*\* Joint wins\.", provided(1 > 2, "Joint wins."))
