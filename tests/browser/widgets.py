"""Where the widgets are, and how to find one's data, measure it, and win the game."""

import json

from playwright.sync_api import expect

GAME, STEPPER = "book/play.html", "book/foundations/clustering.html"
SLIDERS = ["book/foundations/crp.html", "book/paper/information.html", "book/paper/noise.html"]


def widget(tab, kind):
    """The live widget, and the data that the build gave it."""
    whole = tab.locator(f".widget[data-widget={kind}]").first
    expect(whole.locator(".widget-still")).to_be_hidden()
    return whole.locator(".widget-live"), json.loads(whole.locator("script").text_content())


def overflow(live, parts):
    """By how many pixels some parts outgrow the screen below the header, at the slider's worst."""
    return live.evaluate(
        """(live, parts) => {
            const range = live.querySelector("[type=range]");
            const room = innerHeight - document.querySelector(".bd-header-article").offsetHeight;
            return Math.max(...Array.from({ length: Number(range.max) + 1 }, (_, value) => {
                range.value = value;
                range.dispatchEvent(new Event("input"));
                const boxes = [...live.querySelectorAll(parts)].map(p => p.getBoundingClientRect());
                return Math.max(...boxes.map(b => b.bottom)) - Math.min(...boxes.map(b => b.top));
            })) - room;
        }""",
        parts,
    )


def hunt(tab, world="1"):
    """The game, the tables of its task, and its robots."""
    game, data = widget(tab, "game")
    return game, data["worlds"][world]["task"], data["worlds"][world]["agents"]


def rush(tab, keys):
    """Press keys from inside the page, with no pause between rounds."""
    tab.evaluate(
        """(keys) => {
            const real = setTimeout;
            setTimeout = (call) => call();
            for (const key of keys) document.body.dispatchEvent(
                new KeyboardEvent("keydown", { code: `Digit${(key + 1) % 10}`, bubbles: true }));
            setTimeout = real;
        }""",
        [int(key) for key in keys],
    )


def route(data, island, start):
    """The fewest keys from ``start`` to the treasure, by breadth-first search."""
    routes, queue = {start: []}, [start]
    for cell in queue:
        for key, move in enumerate(island["moves"]):
            if (onward := data["successors"][move][cell]) not in routes:
                routes[onward] = [*routes[cell], key]
                queue.append(onward)
    return routes[island["goal"]]
