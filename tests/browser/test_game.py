"""The treasure hunt, played as a reader would play it."""

import re

from playwright.sync_api import expect

from tests.browser.widgets import GAME, route, widget


def test_the_game_can_be_played_to_its_end_by_touch(visit, violations):
    """The test in Firefox plays it by keyboard."""
    tab = visit(GAME, "phone", color_scheme="dark")
    game, data = widget(tab, "game")
    tab.clock.install()
    game.get_by_role("button", name="Start").click()
    assert game.locator(".star").count() == 0
    assert game.get_by_role("button", name="not tried").count() == 8
    boxes = [key.bounding_box() for key in game.locator(".keys button").all()]

    def audit():
        for theme in ("light", "dark"):
            tab.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
            assert violations(tab) == []

    steps = 0
    for number, (context, start) in enumerate(data["games"][0], 1):
        island = data["islands"][context]
        expect(game.locator(".heading")).to_contain_text(f"{island['name']} IslandRound {number} ")
        if number == len(data["games"][0]):
            audit()
            assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        keys = [island["moves"].index(data["moves"].index("none")), *route(data, island, start)]
        for key in keys:
            tab.touchscreen.tap(boxes[key]["x"] + 20, boxes[key]["y"] + 20)
        steps += len(keys)
        tab.clock.fast_forward(2000)

    expect(game).to_contain_text(f"You took {steps} steps")
    for agent in data["agents"]:
        beaten = sum(total > steps for total in agent["totals"])
        row = game.get_by_role("row", name=agent["name"]).first
        expect(row).to_contain_text(f"{beaten} of {len(agent['totals'])}")
    assert not re.search("(?i)flat|joint|independent", game.inner_html())  # the class has a vote
    assert tab.locator("details.spoiler[open]").count() == 0
    audit()
    score = game.inner_text()
    tab.reload()
    assert game.inner_text() == score
    game.get_by_role("button", name="Play again").click()
    expect(game.locator(".tally")).to_have_text(re.compile(r"Round 1 of \d+ · 0 steps"))


def test_the_number_keys_work_wherever_the_reader_has_clicked(visit):
    tab = visit(GAME)
    game, _ = widget(tab, "game")
    game.get_by_role("button", name="Start").dblclick()
    game.locator(".keys button").first.dispatch_event("click", {"detail": 2})  # if it fell on a key
    expect(game.locator(".tally")).to_contain_text("0 steps")
    tab.keyboard.press("1")
    tab.mouse.click(1270, 700)
    tab.keyboard.press("1")
    expect(game.locator(".tally")).to_contain_text("2 steps")
    tab.keyboard.press("Control+k")
    tab.keyboard.press("1")
    expect(tab.get_by_role("searchbox")).to_have_value("1")
    expect(game.locator(".tally")).to_contain_text("2 steps")


def test_a_game_survives_a_reload_and_can_be_started_again_at_any_time(visit):
    tab = visit(GAME)
    game, data = widget(tab, "game")
    game.get_by_role("button", name="Start").click()
    context, start = data["games"][0][0]
    keys = "".join(str(key + 1) for key in route(data, data["islands"][context], start))
    tab.keyboard.type(keys[:-1])
    before = game.inner_html()
    tab.reload()
    assert game.inner_html() == before
    game.scroll_into_view_if_needed()
    tab.keyboard.type(keys[-1])
    tab.reload()  # during the cheer
    expect(game.locator(".tally")).to_have_text(re.compile(f"Round 2 .* {len(keys)} steps"))
    game.get_by_role("button", name="Start again").click()
    expect(game.locator(".tally")).to_have_text(re.compile("Round 1 .* 0 steps"))
    assert game.locator(".star").count() == 0


def test_on_a_phone_nothing_covers_the_keys_or_the_news(visit):
    tab = visit(GAME, "phone")
    game, _ = widget(tab, "game")
    game.get_by_role("button", name="Start").tap()
    tab.evaluate("document.querySelector('#pst-back-to-top').style.display = 'block'")  # as it does
    expect(tab.locator("#pst-back-to-top")).to_be_hidden()
    on_top = """(parts) => parts.map((part) => {
        const { x, y, width, height } = part.getBoundingClientRect();
        return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    })"""
    assert game.locator(".keys button, .status").evaluate_all(on_top) == [True] * 9
