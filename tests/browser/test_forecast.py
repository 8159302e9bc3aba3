"""The picture of "The paper in fifteen minutes", used as a reader would, against the library."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ctsl import paper, simulate
from ctsl.analysis.prediction import symbol_losses
from ctsl_book.fifteen import forecast

PAGE = "book/fifteen.html"
STEPS = ["guess", "race", "length", "hedge"]
MODEL = """(counts) => {
    const model = ctsl.forecastModel(counts, 1);
    return JSON.stringify({ ...model, curves: model.curves(), guesses: model.guesses(1) });
}"""
OUTSIDE = """(live) => [...live.querySelectorAll("*")].filter((part) => {
    const [inner, outer] = [part, live].map((each) => each.getBoundingClientRect());
    return inner.width && (inner.left < outer.left || inner.right > outer.right);
}).length"""


def picture(tab, step):
    return tab.locator(f".widget-live[data-step={step}]")


def button(live, name):
    return live.get_by_role("button", name=name)


def table(live):
    """The contexts in each cell, as a screen reader is told them."""
    labels = live.locator("td button").evaluate_all("(all) => all.map((cell) => cell.ariaLabel)")
    return np.reshape([int(re.search(r": (\d+)", label)[1]) for label in labels], (4, 4))


def numbers(live, panel):
    return live.locator(f".{panel} .number").all_text_contents()


def assert_it_shows_the_forecast(live):
    counts = table(live)
    expect(live.locator(".information .status b")).to_have_text(
        f"{forecast.information(counts):.2f}"
    )
    assert numbers(live, "theory") == [f"{bits:.1f}" for bits in forecast.totals(counts).values()]
    expect(live.locator(".theory .status")).to_contain_text(
        forecast.winner(counts) or "level", ignore_case=True
    )


def test_the_pages_arithmetic_is_the_librarys(visit):
    tab = visit(PAGE)
    rng = np.random.default_rng(0)
    tables = [rng.integers(1, 10, (4, 4)) * (rng.random((4, 4)) < full) for full in (0.3, 0.6, 1)]
    for counts in [*tables, 4 * tables[0], np.diag([0, 1, 0, 0])]:
        model = json.loads(tab.evaluate(MODEL, counts.tolist()))
        totals = forecast.totals(counts)
        assert model["totals"] == pytest.approx(totals)
        assert model["floors"] == pytest.approx(forecast.floors(counts))
        assert model["information"] == pytest.approx(forecast.information(counts))
        for name, curve in forecast.curves(counts).items():
            np.testing.assert_allclose(model["curves"][name], curve)

        goals, mappings = forecast.sequences(counts)
        for name, given in {"independent": None, "joint": [*mappings, 1]}.items():
            bits = [symbol_losses([*goals, goal], given=given, kinds=4)[-1] for goal in range(4)]
            np.testing.assert_allclose(model["guesses"][name], np.exp2(np.negative(bits)))

        mixture = 1 - np.logaddexp2(-totals["independent"], -totals["joint"])
        assert model["trust"] == pytest.approx(np.exp2(mixture - 1 - totals["joint"]))
        regrets = {
            n: bits - min(totals.values()) for n, bits in (totals | {"meta": mixture}).items()
        }
        assert model["regrets"] == pytest.approx(regrets, abs=1e-9)
        assert 0 <= model["regrets"]["meta"] <= 1


def test_the_guesses_follow_the_world_and_the_next_mapping(visit):
    live = picture(visit(PAGE), "guess")
    button(live, "Simulation 2").click()
    live.get_by_role("group", name="Next mapping").get_by_role("button", name="3").click()
    assert numbers(live, "guesses") == ["25%"] * 4 + ["8%", "8%", "75%", "8%"]
    expect(live.locator(".marked button").first).to_have_accessible_name(re.compile("mapping 3"))


@pytest.mark.parametrize("n", [1, 2])
def test_a_preset_shows_its_race_only_while_the_table_is_the_one_raced(visit, shared, n):
    live = picture(visit(PAGE), "race")
    button(live, f"Simulation {n}").click()
    assert_it_shows_the_forecast(live)
    runs = int(re.search(r"(\d+) runs", live.locator(".agents .note").inner_text())[1])
    study = paper.study(f"sim{n}")
    means = simulate(study.task, study.agents, runs=runs, record_steps=False).summary()[
        "mean steps"
    ]
    shown = numbers(live, "agents")
    assert [*map(int, shown)] == pytest.approx([*means[["independent", "joint", "flat"]]], abs=0.5)
    cell = button(live, "Goal D, mapping 1")
    cell.click()
    assert numbers(live, "agents") == []
    expect(button(live, f"Simulation {n}")).to_have_attribute("aria-pressed", "false")
    cell.press("-")
    assert numbers(live, "agents") == shown


def test_the_slider_changes_the_winner_of_the_same_world(visit):
    tab = visit(PAGE)
    live = picture(tab, "length")
    opening = table(live)
    live.get_by_role("slider").focus()
    for times in range(1, forecast.LONGEST + 1):
        assert (table(live) == opening * times).all()
        assert_it_shows_the_forecast(live)
        tab.keyboard.press("ArrowRight")
    expect(live.locator(".winners span")).to_have_text(["Independent", "Joint"])
    expect(live.locator(".theory .status")).to_contain_text("Joint wins")
    assert numbers(live, "agents") == []


def test_the_table_is_one_tab_stop_and_is_edited_by_keys(visit):
    tab = visit(PAGE)
    live = picture(tab, "race")
    button(live, "Clear").press("Enter")
    expect(live.locator(".theory .status")).to_have_text("Put some contexts in the table.")
    assert "NaN" not in live.inner_html()
    keys = (
        "Tab ArrowLeft ArrowUp Enter Space ArrowRight Delete ArrowDown" + " +" * 11 + " - Backspace"
    )
    for key in keys.split():
        tab.keyboard.press(key)
    assert table(live).tolist() == np.diag([2, 7, 0, 0]).tolist()
    assert_it_shows_the_forecast(live)
    expect(live.get_by_text("Arrow keys move")).to_be_visible()
    tab.keyboard.press("Tab")
    expect(button(live, "add")).to_be_focused()
    tab.keyboard.press("Shift+Tab")
    expect(button(live, "Goal B, mapping 2")).to_be_focused()


def test_taps_add_and_remove_and_the_table_is_still_there_after_back(visit):
    tab = visit(PAGE, "phone")
    live = picture(tab, "race")
    button(live, "Goal C, mapping 4").tap()
    button(live, "remove").tap()
    button(live, "Goal A, mapping 2").tap()
    made = [[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    assert table(live).tolist() == made
    tab.goto("book/index.html")
    tab.go_back()
    assert table(live).tolist() == made
    assert_it_shows_the_forecast(live)


def test_each_press_draws_another_random_world(visit):
    live = picture(visit(PAGE), "hedge")
    for kind in ("packages", "parts"):
        tables = []
        for _ in range(4):
            button(live, f"Random {kind}").click()
            tables.append(table(live))
            totals = np.array([*forecast.totals(tables[-1]).values()])
            assert numbers(live, "theory")[:2] == [f"{x:.1f}" for x in totals - totals.min()]
        assert len(np.unique(tables, axis=0)) > 1
        assert ((np.array(tables) > 0).sum(axis=1) <= 1).all() == (kind == "packages")


def test_the_hedge_stays_within_a_bit_while_the_wrong_predictor_falls_behind(visit):
    live = picture(visit(PAGE), "hedge")
    button(live, "Simulation 2").click()
    expect(live.locator(".agents .bar").last).to_contain_text("Meta-agent")
    live.get_by_role("slider").press("End")
    totals = forecast.totals(table(live))
    assert numbers(live, "theory") == [
        f"{totals['independent'] - totals['joint']:.1f}",
        "0.0",
        "1.0",
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_at_320_px_it_fits_has_large_cells_and_passes_axe(visit, violations, theme):
    tab = visit(PAGE, "phone", color_scheme=theme)
    tab.set_viewport_size({"width": 320, "height": 800})
    for step in STEPS:
        live = picture(tab, step)
        cell = button(live, "Goal A, mapping 1")
        before = cell.bounding_box()
        for _ in range(9):
            cell.press("+")
        after = cell.bounding_box()
        assert (after["width"], after["height"]) == (before["width"], before["height"])
        assert min(after["width"], after["height"]) >= 44
        assert live.evaluate(OUTSIDE) == 0
    assert violations(tab) == []
    height = live.locator(".length").bounding_box()["height"]
    live.get_by_role("slider").press("End")  # a heading that wrapped would move it under the finger
    assert live.locator(".length").bounding_box()["height"] == height


def test_without_scripts_each_step_is_a_captioned_figure(visit):
    stills = visit(PAGE, java_script_enabled=False).locator(".widget-still").all()
    assert len(stills) == len(STEPS)
    for still in stills:
        expect(still.locator("img")).to_be_visible()
        expect(still.locator("figcaption")).to_be_visible()
