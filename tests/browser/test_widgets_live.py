"""The game, the stepper and the sliders, used as a reader would, and their still figures."""

import json
import re

import pytest
from playwright.sync_api import expect

GAME, STEPPER = "book/play.html", "book/foundations/clustering.html"
SLIDERS = ["book/foundations/crp.html", "book/paper/information.html", "book/paper/noise.html"]


def widget(tab, kind):
    """The live widget, and the data that the build gave it."""
    whole = tab.locator(f".widget[data-widget={kind}]").first
    expect(whole.locator(".widget-still")).to_be_hidden()
    return whole.locator(".widget-live"), json.loads(whole.locator("script").text_content())


def route(data, island, start):
    """The fewest keys from ``start`` to the treasure, by breadth-first search."""
    routes, queue = {start: []}, [start]
    for cell in queue:
        for key, move in enumerate(island["moves"]):
            if (onward := data["successors"][move][cell]) not in routes:
                routes[onward] = [*routes[cell], key]
                queue.append(onward)
    return routes[island["goal"]]


@pytest.mark.parametrize(("screen", "theme"), [("desktop", "light"), ("phone", "dark")])
def test_the_game_can_be_played_to_its_end_by_keyboard_and_by_touch(
    visit, violations, screen, theme
):
    tab = visit(GAME, screen, color_scheme=theme)
    game, data = widget(tab, "game")
    tab.clock.install()
    game.get_by_role("button", name="Start").click()
    assert game.locator(".star").count() == 0
    assert game.get_by_role("button", name="not tried").count() == 8
    boxes = [key.bounding_box() for key in game.locator(".keys button").all()]

    def press(key):
        if screen == "phone":
            tab.touchscreen.tap(boxes[key]["x"] + 20, boxes[key]["y"] + 20)
        else:
            tab.keyboard.press(str(key + 1))

    steps = 0
    for number, (context, start) in enumerate(data["games"][0], 1):
        island = data["islands"][context]
        expect(game.locator(".heading")).to_contain_text(f"{island['name']} IslandRound {number} ")
        if number == len(data["games"][0]):
            assert violations(tab) == []
            assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        keys = [island["moves"].index(data["moves"].index("none")), *route(data, island, start)]
        for key in keys:
            press(key)
        steps += len(keys)
        tab.clock.fast_forward(2000)

    expect(game).to_contain_text(f"You took {steps} steps")
    for agent in data["agents"]:
        beaten = sum(total > steps for total in agent["totals"])
        row = game.get_by_role("row", name=agent["name"]).first
        expect(row).to_contain_text(f"{beaten} of {len(agent['totals'])}")
    expect(tab.locator("details.spoiler")).to_have_attribute("open", "")
    assert violations(tab) == []
    game.get_by_role("button", name="Play again").click()
    expect(game.locator(".tally")).to_have_text(re.compile(r"Round 1 of \d+ · 0 steps"))


def test_the_stepper_opens_where_joint_is_misled_and_steps_through_the_run(visit):
    tab = visit(STEPPER)
    stepper, data = widget(tab, "stepper")
    trial, step = data["opening"]
    joint, taken = stepper.locator(".side").first, stepper.get_by_role("slider")
    expect(stepper.locator(".side .title")).to_have_text(["Joint", "Independent"])
    expect(stepper.locator("option:checked")).to_contain_text("new")
    expect(joint).to_contain_text("it is misled")
    assert [joint.locator(part).count() for part in (".tile", "tbody tr", "li")] == [36, 8, 3]

    def path():
        return len(joint.locator(".path").get_attribute("points").split()) - 1

    stepper.get_by_role("button", name="Step").click()
    assert path() == step + 1
    stepper.get_by_role("button", name="Back").click()
    assert path() == step
    stepper.get_by_role("button", name="Play").click()
    expect(taken).not_to_have_value(str(step))
    stepper.get_by_role("button", name="Pause").click()
    assert path() > step
    for shown in (trial, 0, len(data["trials"]) - 1):
        stepper.get_by_role("combobox").select_option(str(shown))
        taken.press("End")
        for side, agent in zip(stepper.locator(".side").all(), data["agents"], strict=True):
            expect(side).to_contain_text(f"reached the goal in {len(agent['trials'][shown])} step")


@pytest.mark.parametrize("page", SLIDERS)
def test_a_slider_shows_each_of_its_frames(visit, page):
    slider, data = widget(visit(page), "slider")
    drawings = []
    slider.locator("input").press("Home")
    for frame in data["frames"]:
        expect(slider.locator("[role=status]")).to_have_text(frame["text"])
        drawings.append("".join(re.findall("<(?:rect|circle|polyline).*?>", slider.inner_html())))
        slider.page.keyboard.press("ArrowRight")
    assert len(set(drawings)) == len(drawings)
    assert "NaN" not in "".join(drawings)


@pytest.mark.parametrize("page", [GAME, STEPPER, *SLIDERS])
def test_without_javascript_a_widget_is_a_captioned_figure(visit, page):
    still = visit(page, java_script_enabled=False).locator(".widget-still").first
    expect(still.locator("img")).to_be_visible()
    expect(still.locator("figcaption")).to_be_visible()
