"""Drive live cells."""

from playwright.sync_api import expect

from tests.browser.conftest import unavailable

PATIENCE = 180_000


def require_python(site):
    if not (site / "_live").exists():
        unavailable("the site was built without live cells.")


def cells(page, kind=""):
    page.locator(".live-help").first.wait_for(state="attached")  # the editor's script has come
    return page.locator(f".cell{kind}:has(.live-editor)")


def button(cell, name):
    return cell.locator("button", has_text=name)


def status(cell):
    return cell.locator(".live-controls [role=status]")


def output(cell):
    return cell.locator(".live-output")


def finish(cell):
    """Wait for a cell's run to end, and return its output."""
    expect(output(cell)).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
    return output(cell)


def code(cell):
    return cell.evaluate("(cell) => cell.editor.source")


def write(cell, source):
    cell.evaluate("(cell, source) => { cell.editor.source = source; }", source)


def type_in(cell, source):
    """Replace a cell's code, as by pasting."""
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("Control+a")
    cell.page.keyboard.insert_text(source)


def run(cell, source=None):
    if source is not None:
        write(cell, source)
    button(cell, "Run").click()
    return finish(cell)
