"""`ctsl.page`, from the file to the saved presses and their score."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from ctsl import Agent, Block, Context, Task, page, paper, replay, simulate
from ctsl.analysis.scoring import compare, log_likelihood
from ctsl_book.experiment import experiments
from tests.browser.playing import GO_ON, click, saved
from tests.browser.widgets import rush

NAMES = ["</script><img src=x onerror=alert(1)>", '=1+"2", 3', "NA", "é $task"]
ODD = Task(
    [Context(name, (0, 2), "......UDLR", 1) for name in NAMES],
    size=(4, 3),
    walls=[(1, 1)],
    barriers=["0,1-0,2", ""],
    schedule=[Block({name: 1}, phase="@" * i + "x") for i, name in enumerate(NAMES)],
)


@pytest.fixture
def opened(browser, tmp_path):
    """Write a task's page, and start it from file://. Nothing else may be asked for."""
    context, faults = (
        browser.new_context(viewport={"width": 375, "height": 553}, has_touch=True),
        [],
    )

    def start(task, **options):
        tab, address = context.new_page(), page(task, tmp_path / "task.html", **options).as_uri()
        tab.on("pageerror", faults.append)
        tab.on("request", lambda request: request.url == address or faults.append(request.url))
        tab.goto(address)
        return tab

    yield start
    context.close()
    assert faults == []


def play_as(agent, task, tab, seed=0):
    """Press what an agent pressed in the run that the page holds. The tables must then agree."""
    steps = simulate(task, agent, runs=1, seed=seed).steps
    tab.get_by_role("button", name="Start").click()
    rush(tab, steps["key"][:7])
    tab.reload()
    click(tab, GO_ON)
    rush(tab, steps["key"][7:])
    presses = saved(tab)
    pd.testing.assert_frame_equal(replay(task, agent, presses), replay(task, agent, steps))
    assert presses["time"].is_monotonic_increasing and presses["time"].nunique() > 1
    return presses


@pytest.mark.parametrize(
    "design", ["1 switch", *(pytest.param(n, marks=pytest.mark.thorough) for n in "23")]
)
def test_the_designs_of_2020_can_be_played_saved_and_scored(opened, design):
    task = replace(experiments.task(design), barriers=["1,1-1,2 2,1-2,2", "3,3-4,3", ""])
    models = experiments.models(epsilon=0.01)
    del models["meta"]
    presses = play_as(models["joint"], task, opened(task, seed=3, notes=False), seed=3)
    assert [*presses["phase"].unique()] == ["training", "test"]
    winner = compare(log_likelihood(task, models, presses)).query("wins == 1")
    assert winner["agent"].tolist() == ["joint"]


def test_a_wrong_door_leads_back_to_the_first_room(opened):
    task = paper.study("rooms", rooms=3, size=3).task
    assert play_as(Agent("flat"), task, opened(task))["trial"].max() > 3


def test_names_stay_text_among_walls_barriers_and_ten_keys(opened):
    tab = opened(ODD)
    presses = play_as(Agent("flat"), ODD, tab)
    assert [*presses["context"].str.strip().unique()] == NAMES
    assert not any(presses[c].str.match("[=@]").any() for c in ("context", "phase"))
    click(tab, "Play again", "Start another game")
    expect(tab.locator(".heading .title")).to_have_text(f"{NAMES[0]} Island")
    assert tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_touch_and_keyboard_are_timed_and_outlive_the_tab(opened):
    tab = opened(task := paper.study("sim1").task)
    tab.clock.install(time=0)
    tab.clock.pause_at(100)
    tab.get_by_role("button", name="Start").tap()
    tab.clock.run_for(2000)
    tab.get_by_role("button", name="Key 1").tap()
    tab.clock.run_for(500)
    tab.keyboard.press("5")
    tab.close()
    tab = opened(task)
    click(tab, GO_ON)
    presses = saved(tab, "Save so far")
    assert presses[["key", "time", "reaction_time"]].to_numpy().tolist() == [
        [0, 2, 2],
        [4, 2.5, 0.5],
    ]
