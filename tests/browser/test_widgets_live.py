"""The stepper and the sliders, used as a reader would, and every widget's still figure."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.widgets import GAME, SLIDERS, STEPPER, overflow, widget


def test_the_stepper_opens_where_joint_is_misled_and_steps_through_the_run(visit):
    tab = visit(STEPPER)
    stepper, data = widget(tab, "stepper")
    trial, step = data["opening"]
    joint, taken = stepper.locator(".side").first, stepper.get_by_role("slider")
    expect(stepper.locator(".side .title")).to_have_text(["Joint", "Independent"])
    expect(stepper.locator("option:checked")).to_contain_text("new")
    expect(joint.locator(".status")).to_be_hidden()  # it would answer the stepper's question
    expect(stepper.get_by_role("status")).to_contain_text("The agent is at")
    stepper.get_by_label("Explain").check()
    expect(joint.get_by_text("is misled")).to_be_visible()
    expect(stepper.get_by_role("status")).to_contain_text("is misled")
    assert [joint.locator(part).count() for part in (".tile", "tbody tr", "li")] == [36, 8, 3]

    def path():
        return len(joint.locator(".path").get_attribute("points").split()) - 1

    back, onward = (stepper.get_by_role("button", name=name) for name in ("Back", "Step"))
    onward.click()
    assert path() == step + 1
    _, key, *_ = data["agents"][0]["trials"][trial][step]  # only now that it has been pressed
    expect(joint.locator(".status")).to_have_text(re.compile(f"^Key {key} "))
    expect(joint.locator(".pressed th")).to_have_text(str(key))
    back.click()
    assert path() == step
    stepper.get_by_role("button", name="Play").click()
    expect(taken).not_to_have_value(str(step))
    stepper.get_by_role("button", name="Pause").click()
    assert path() > step
    for shown in (trial, 0, len(data["trials"]) - 1):
        stepper.get_by_role("combobox").select_option(str(shown))
        assert (back.is_enabled(), onward.is_enabled()) == (False, True)
        assert stepper.locator(".pressed").count() == 0
        taken.press("End")
        assert (back.is_enabled(), onward.is_enabled()) == (True, False)
        for side, agent in zip(stepper.locator(".side").all(), data["agents"], strict=True):
            expect(side).to_contain_text(f"reached the goal in {len(agent['trials'][shown])} step")
    expect(stepper.get_by_text(data["note"])).to_be_hidden()
    stepper.get_by_label("Explain").uncheck()
    expect(joint.locator(".status")).to_be_hidden()


@pytest.mark.thorough
def test_on_a_phone_the_steppers_buttons_share_a_screen_with_the_grids_and_the_words(visit):
    stepper, data = widget(visit(STEPPER, "phone"), "stepper")
    stepper.get_by_label("Explain").check()
    for trial in range(len(data["trials"])):
        stepper.get_by_role("combobox").select_option(str(trial))
        assert overflow(stepper, "button, input, .board, .status") <= 0, trial


@pytest.mark.parametrize("page", SLIDERS)
@pytest.mark.thorough
def test_on_a_phone_a_slider_shares_a_screen_with_its_words_and_a_chart(visit, page):
    slider, _ = widget(visit(page, "phone"), "slider")
    assert overflow(slider, "input, .status, .symbols, .chart:first-child") <= 0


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


def test_after_back_a_sliders_thumb_and_chart_are_where_they_were_left(visit):
    tab = visit(SLIDERS[-1])
    slider, data = widget(tab, "slider")
    slider.locator("input").fill("8")
    tab.goto(GAME)
    tab.go_back()
    expect(slider.locator("input")).to_have_value("8")
    expect(slider.locator("[role=status]")).to_have_text(data["frames"][8]["text"])


@pytest.mark.parametrize("page", [GAME, STEPPER, SLIDERS[0]])
def test_without_javascript_a_widget_is_a_captioned_figure(visit, page):
    still = visit(page, java_script_enabled=False).locator(".widget-still").first
    expect(still.locator("img")).to_be_visible()
    expect(still.locator("figcaption")).to_be_visible()
