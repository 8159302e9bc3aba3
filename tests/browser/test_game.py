"""The treasure hunt, played as a reader would play it."""

import re

import pytest
from playwright.sync_api import expect

from ctsl_book.classroom.gathering import gather
from ctsl_book.play import people
from ctsl_book.play.hunt import decode, encode
from tests.browser import live
from tests.browser.playing import GO_ON, NEW, STORED, click, download, listed, press, restore
from tests.browser.widgets import GAME, hunt, route, rush, widget


@pytest.mark.thorough
def test_the_game_can_be_played_to_its_end_by_touch(visit, violations):
    """The test in Firefox plays it by keyboard."""
    tab = visit(GAME, "phone", color_scheme="dark")
    game, data, agents = hunt(tab)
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
    for number, (context, start, *_) in enumerate(data["games"][0], 1):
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
    for agent in agents:
        beaten = sum(total > steps for total in agent["totals"])
        row = game.get_by_role("row", name=agent["name"]).first
        expect(row).to_contain_text(f"{beaten} of {len(agent['totals'])}")
    assert not re.search("(?i)flat|joint|independent", game.inner_html())  # the class has a vote
    assert tab.locator("details.spoiler[open]").count() == 0
    audit()
    score = game.inner_text()
    tab.reload()
    listed(tab)
    audit()
    click(game, GO_ON)
    assert game.inner_text() == score
    click(game, "Play again", "Start another game")
    expect(game.locator(".tally")).to_have_text(re.compile(r"Round 1 of \d+ · 0 steps"))


def test_the_number_keys_work_wherever_the_reader_has_clicked(visit):
    tab = visit(GAME)
    game, _ = widget(tab, "game")
    game.get_by_role("button", name="Start").dblclick()
    game.locator(".keys button").first.dispatch_event("click", {"detail": 2})  # if it fell on a key
    expect(game.locator(".tally")).to_contain_text("0 steps")
    assert tab.evaluate("String(getSelection())") == ""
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
    game, data, _ = hunt(tab)
    game.get_by_role("button", name="Start").click()
    context, start, *_ = data["games"][0][0]
    keys = "".join(str(key + 1) for key in route(data, data["islands"][context], start))
    tab.keyboard.type(keys[:-1])
    before = game.inner_html()
    tab.reload()
    click(game, GO_ON)
    assert game.inner_html() == before
    tab.keyboard.type(keys[-1])
    tab.reload()  # during the cheer
    click(game, GO_ON)
    expect(game.locator(".tally")).to_have_text(re.compile(f"Round 2 .* {len(keys)} steps"))
    click(game, "Start again", "Back to my game", "Start again", "Start another game")
    expect(game.locator(".tally")).to_have_text(re.compile("Round 1 .* 0 steps"))
    assert game.locator(".star").count() == 0
    tab.reload()
    click(game, GO_ON)
    expect(game.locator(".tally")).to_have_text(re.compile(f"Round 2 .* {len(keys)} steps"))


def best_keys(data, number):
    rounds = data["games"][number]
    return [key for i, start, *_ in rounds for key in route(data, data["islands"][i], start)]


@pytest.mark.thorough
def test_a_game_becomes_a_code_and_a_file_and_is_scored_in_the_classroom_chapter(
    visit, site, tmp_path
):
    tab = visit(f"{GAME}?world=2")
    game, data, _ = hunt(tab, "2")
    game.get_by_role("button", name="Start").click()
    rush(tab, keys := best_keys(data, 0))
    assert "You had seen" not in game.inner_text()
    code = game.get_by_role("textbox").input_value()
    played = decode(code)
    assert (played.world, played.seen, [p.key for p in played.presses]) == (2, False, keys)
    download(tab).save_as(tmp_path / "presses.csv")
    assert gather(tmp_path).games == [played]
    assert (
        tab.locator("span.world-1").first.evaluate("(e) => getComputedStyle(e).display") == "none"
    )

    click(game, "Play again", "Start another game")
    rush(tab, best_keys(data, 1))
    assert "You had seen" in game.inner_text()
    assert decode(game.get_by_role("textbox").input_value()).seen

    live.require_python(site)
    game.get_by_role("link", name="Which agent are you?").click()
    expect(tab.locator("#which-agent-are-you h2")).to_be_in_viewport()
    assert "beyond/classroom.html" in tab.url
    cell = live.cells(tab).filter(has_text="judging.my_game")
    output = live.run(cell)
    expect(output).to_contain_text("Your game.")
    steps = re.findall(r"(?:new|old) +\d+ +(\d+)", output.inner_text())
    assert steps == [str(len(presses)) for presses in played.arrivals]  # of the first game

    other = people.play("reuses packages", 1, 0)
    live.write(cell, live.code(cell).replace('my_game("")', f'my_game("{encode(other)}")'))
    tab.reload()  # the pasted code is kept, and comes before this browser's game
    output = live.run(live.cells(tab).filter(has_text="judging.my_game"))
    expect(output).to_contain_text("the joint one is clearly")


def code_of(game):
    return game.get_by_role("textbox", name="Your game's code").input_value()


def for_scoring(tab):
    """The code that "Which agent are you?" would be given."""
    return tab.evaluate("ctsl.memory('game', 'localStorage').load()")


def test_a_first_game_outlasts_other_games_worlds_and_players(visit):
    tab = visit(f"{GAME}?world=2")
    game, second_world, _ = hunt(tab, "2")
    first_world = hunt(tab)[1]
    click(game, "Start the hunt")
    rush(tab, best_keys(second_world, 0))
    code = code_of(game)
    tab.goto(GAME)  # as by the sidebar
    click(game, GO_ON)
    assert code_of(game) == code and tab.locator("html").get_attribute("data-world") == "2"

    tab.goto(f"{GAME}?world=1")
    click(game, GO_ON)
    expect(game).to_contain_text("will not count in a class")
    click(game, "Start another game")
    rush(tab, best_keys(first_world, 1))
    expect(game).to_contain_text("This code will not count")
    assert decode(code_of(game)).seen and for_scoring(tab) == code
    click(game, "Play again", "Start another game")
    press(tab, [0])
    click(game, "Start again", "Start another game")
    click(listed(tab, "Your other games").last, "Open")
    assert code_of(game) == code

    tab.reload()
    click(game, NEW)
    assert for_scoring(tab) is None
    click(game, "Start the hunt")
    rush(tab, best_keys(first_world, 0))
    assert not decode(code_of(game)).seen and for_scoring(tab) == code_of(game)
    assert game.locator(".kept").count() == 0
    tab.reload()
    click(listed(tab).first, "Throw away", "Yes")
    assert for_scoring(tab) is None
    click(listed(tab).last, "Open")
    assert for_scoring(tab) == code


def test_trying_the_keys_and_starting_again_is_a_repeat(visit):
    tab = visit(GAME)
    game, data, _ = hunt(tab)
    click(game, "Start the hunt")
    tab.keyboard.down("Shift")
    tab.dispatch_event(".field", "keydown", {"key": "/", "code": "Digit7"})  # a German keyboard
    tab.keyboard.press("Digit1")
    tab.keyboard.up("Shift")
    expect(game.locator(".tally")).to_contain_text("2 steps")
    click(game, "Start again", "Start another game")
    rush(tab, best_keys(data, 1))
    assert decode(code_of(game)).seen


def test_the_games_that_release_0_3_stored_open_in_both_worlds(visit):
    tab = visit(GAME)
    restore(tab, STORED["book"]["storage"])
    game, _ = widget(tab, "game")
    games = listed(tab)
    expect(games).to_contain_text(["world 1", "world 2", "world 2"])
    click(games.last, "Open")
    assert code_of(game) == for_scoring(tab) == STORED["book"]["code"]
    assert download(tab).path().read_bytes().decode() == STORED["book"]["table"]
    tab.reload()
    click(game, GO_ON)
    expect(game.locator(".tally")).to_contain_text("3 steps")


def test_a_game_of_which_release_0_3_kept_only_the_code_comes_back(visit):
    tab = visit(GAME)
    restore(tab, STORED["lost"]["storage"])
    game, _ = widget(tab, "game")
    click(game, NEW)
    tab.reload()
    click(listed(tab).last, "Open")
    assert code_of(game) == STORED["lost"]["code"]
    assert gather(download(tab).path()).games == [decode(STORED["lost"]["code"])]


def test_a_link_to_no_world_says_so(visit):
    expect(widget(visit(f"{GAME}?world=<b>3"), "game")[0]).to_contain_text("no world “<b>3”")


@pytest.mark.parametrize(("width", "height"), [(375, 553), (390, 720), (740, 340)])
def test_starting_puts_the_board_and_the_keys_on_a_small_screen(visit, width, height):
    tab = visit(GAME, "phone")
    tab.set_viewport_size({"width": width, "height": height})
    game, _ = widget(tab, "game")
    try:
        for names in (["Start the hunt"], ["Key 1", "Start again", "Start another game"]):
            for name in names:
                game.get_by_role("button", name=name).tap()
            for part in (".play > .board", ".keys"):
                box = game.locator(part).bounding_box()
                assert 48 <= box["y"] < box["y"] + box["height"] <= height  # below the top bar
    finally:
        tab.set_viewport_size({"width": 390, "height": 800})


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
