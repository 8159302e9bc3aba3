"""The game, the widgets, search, Back and a live cell, in Firefox."""

import json

import pytest

from tests.browser.live import require_python
from tests.browser.widgets import GAME, SLIDERS, STEPPER, route

pytestmark = pytest.mark.thorough  # each of these has its twin in Chromium

END = "\ue010"  # WebDriver's code for that key


def data_of(firefox, kind):
    return json.loads(firefox.text(f"[data-widget={kind}] script"))


def test_the_game_can_be_played_to_its_end(firefox):
    firefox.goto(GAME)
    data, steps = data_of(firefox, "game")["worlds"]["1"]["task"], 0
    firefox.evaluate("void (setTimeout = ((real) => (call) => real(call))(setTimeout))")  # no cheer
    firefox.click(".welcome button")
    for number, (context, start, *_) in enumerate(data["games"][0], 1):
        firefox.wait_for(f"document.querySelector('.tally').innerText.includes('Round {number} ')")
        keys = route(data, data["islands"][context], start)
        firefox.type(str(key + 1) for key in keys)
        steps += len(keys)
    firefox.wait_for("document.querySelector('.score .chart circle')")
    assert f"You took {steps} steps" in firefox.text(".score")


def test_the_stepper_steps(firefox):
    firefox.goto(STEPPER)
    _, step = data_of(firefox, "stepper")["opening"]
    firefox.click(".stepper .buttons button:nth-child(2)")
    assert firefox.text(".stepper .value") == str(step + 1)
    firefox.click(".stepper [type=checkbox]")  # Explain
    firefox.click(".stepper [type=range]")
    firefox.type(END)
    assert firefox.text(".stepper .sides").count("reached the goal") == 2


def test_a_link_lands_on_a_slider_and_it_slides(firefox):
    firefox.goto(f"{SLIDERS[-1]}#noise-sigma")
    firefox.evaluate("MathJax.startup.promise")
    firefox.wait_for("Math.abs(document.querySelector(':target').getBoundingClientRect().y) < 150")
    firefox.click(".slider input")
    firefox.type(END)
    assert firefox.text(".slider .status") == data_of(firefox, "slider")["frames"][-1]["text"]


def test_back_from_the_cache_brings_the_new_theme_and_no_menu(firefox):
    """Playwright turns this cache off, and phones use it."""
    theme = "document.documentElement.dataset.theme"
    firefox.goto(GAME)
    firefox.evaluate("window.kept = document.querySelector('#pst-primary-sidebar-modal')")
    firefox.evaluate("kept.showModal()")
    before = firefox.evaluate(theme)
    firefox.goto("search.html?q=CRP")
    firefox.wait_for("document.querySelector('#search-results a[href*=crp]')")
    firefox.click(".theme-switch-button")
    chosen = firefox.evaluate(theme)
    firefox.back()
    assert firefox.evaluate(f"[kept.open, {theme}]") == [False, chosen] != [False, before]


def test_live_cell(firefox, site):
    require_python(site)
    firefox.goto("book/foundations/agent.html")
    cell = ".cell.tag_parameters"
    firefox.wait_for("document.querySelector('.live-help')")
    firefox.evaluate(f"document.querySelector('{cell}').editor.source = ''")
    firefox.click(f"{cell} .cm-content")
    firefox.type("if True:\ue006import numpy; print(numpy.arange(4).sum())")  # Return
    firefox.click(f"{cell} .live-controls button")
    firefox.wait_for(f"document.querySelector('{cell} .live-output').ariaBusy === 'false'")
    assert firefox.text(f"{cell} .live-output").strip() == "6"
