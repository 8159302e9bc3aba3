"""What people do with the player: click its buttons, press its keys and save their tables."""

import json
from pathlib import Path

import pandas as pd

from tests.browser.widgets import route

#: What release 0.3 left in a browser, with the tables and codes that it gave for those games.
STORED = json.loads((Path(__file__).parents[1] / "data/games.json").read_text("utf-8"))
NEW, GO_ON = "I am a new player", "Go on with my game"


def click(where, *names):
    for name in names:
        where.get_by_role("button", name=name).click()


def press(tab, keys):
    for key in keys:
        tab.keyboard.press(f"Digit{(key + 1) % 10}")


def win(tab, tables, number=0):
    """Play a whole game with real keys. The tab needs a clock, to skip the pauses."""
    for island, start, *_ in tables["games"][number]:
        press(tab, route(tables, tables["islands"][island], start))
        tab.clock.fast_forward(2000)


def download(tab, button="Save my presses", within=None):
    with tab.expect_download() as started:
        click(within or tab, button)
    return started.value


def saved(tab, button="Save my presses", within=None):
    return pd.read_csv(download(tab, button, within).path())


def listed(tab, title="Games kept in this browser"):
    """Unfold a list of games, and return its items."""
    tab.locator(".kept summary", has_text=title).click()
    items = tab.locator(".kept li")
    items.first.wait_for()
    return items


def restore(tab, storage):
    """Load the page again, in a browser that holds these keys."""
    tab.evaluate("(storage) => void Object.assign(localStorage, storage)", storage)
    tab.reload()
