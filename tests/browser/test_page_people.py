"""A written page on a shared computer: whose game is whose, and that none is lost."""

import io
import json
from urllib.parse import quote

import pandas as pd
import pytest
from playwright.sync_api import expect

from ctsl import Agent, Context, Task, page, replay
from tests.browser.playing import (
    GO_ON,
    NEW,
    STORED,
    click,
    download,
    listed,
    press,
    restore,
    saved,
    win,
)

TASK = Task([Context("blue", (0, 0), "UDLR", 1), Context("red", (2, 2), "RLDU", 1)], size=(3, 3))
BREAK = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"
FORBID = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException(''); } })"


@pytest.fixture
def lab(browser, tmp_path):
    """One computer. Each call writes a page and opens it in a new tab."""
    context = browser.new_context()
    context.clock.install()
    faults = []

    def go(name="task.html", query="", script="", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.add_init_script(script)
        tab.goto(page(TASK, tmp_path / name, **options).as_uri() + query)
        tab.tables = json.loads(tab.locator("#task").text_content())["tables"]
        return tab

    yield go
    context.close()
    assert faults == []


def begun(tab, keys=(0, 0)):
    click(tab, "Start the hunt")
    press(tab, keys)
    return tab


def only(table, *columns):
    (row,) = table[[*columns]].drop_duplicates().to_numpy().tolist()
    return row


@pytest.mark.parametrize("finished", [False, True])
def test_the_second_person_starts_afresh_and_the_first_ones_game_can_still_be_saved(lab, finished):
    tab = begun(lab(), [] if finished else [0, 0, 0])
    if finished:
        win(tab, tab.tables)
    tab.reload()
    expect(tab.get_by_text("Who is playing?")).to_be_visible()
    assert tab.get_by_role("button", name="Save").count() == 0
    press(tab, [1])
    click(tab, NEW)
    expect(tab.locator(".welcome")).to_contain_text("Each island has a treasure")
    win(begun(tab, []), tab.tables)
    assert tab.locator(".kept").count() == 0
    second = saved(tab)
    tab.reload()
    first = saved(tab, "Save", listed(tab).filter(has_text="not saved"))
    assert len(first) == (len(second) if finished else 3)
    assert only(first, "run") != only(second, "run")
    assert only(pd.concat([first, second]), "seen_before", "page", "seed") == [0, "task.html", 0]


def test_every_attempt_is_kept_as_a_run_of_its_own_until_it_is_thrown_away(lab):
    tab = begun(lab(query="?participant=P7"), [0])
    for count in (2, 3):
        click(tab, "Start again")
        expect(tab.locator(".question")).to_contain_text("marked as a repeat")
        click(tab, "Start another game")
        press(tab, [0] * count)
    tab.reload()
    games = listed(tab)
    tables = [saved(tab, "Save", game) for game in games.all()]
    found = [[*only(table, "run", "seen_before"), len(table)] for table in tables]
    assert found == [["P7 (3)", 1, 3], ["P7 (2)", 1, 2], ["P7", 0, 1]]
    click(games.first, "Throw away")
    games.first.get_by_role("button", name="Yes").dispatch_event("click", {"detail": 2})
    click(games.first, "Keep it")
    click(games.nth(1), "Throw away", "Yes")
    tab.reload()
    expect(listed(tab).locator("b")).to_have_text(["P7 (3)", "P7"])
    click(games.nth(1), "Open")
    press(tab, [0])  # with what the later games have taught
    assert only(saved(tab, "Save so far"), "run", "seen_before") == ["P7", 1]


def test_a_participant_is_asked_about_their_own_game_only(lab):
    begun(lab(query="?participant=aB3")).close()
    for query in ("?participant=Ab3", "?participant=+", ""):
        expect(lab(query=query).locator(".welcome")).to_be_visible()
    tab = lab("moved/task.html", "?participant=aB3")
    click(tab, GO_ON)
    expect(tab.locator(".tally")).to_contain_text("2 steps")
    click(tab, "New player")
    assert only(saved(begun(tab), "Save so far"), "run", "seen_before") == ["aB3 (2)", 0]


@pytest.mark.parametrize("name", ['=1+"2",3', "<img src=x>../é\\", "NA", "__proto__", "x" * 300])
def test_an_odd_participant_stays_text(lab, name):
    tab = lab("-1.html", f"?participant=%0A{quote(name)}%00", seed=2**60 + 1)
    expect(tab.locator(".welcome")).to_contain_text(f"You are participant {name}.")
    win(begun(tab, []), tab.tables)
    file = download(tab)
    table = pd.read_csv(file.path())
    run, written, seed = only(table, "run", "page", "seed")
    assert (run.strip(), written, seed) == (name, " -1.html", 2**60 + 1)
    assert run[0] != "=" and file.suggested_filename.endswith(".csv")
    assert len(replay(TASK, Agent("flat"), table)) == len(table)


def test_files_with_the_same_trials_or_the_same_name_are_kept_apart(lab):
    begun(lab("ann/task.html")).close()
    other = lab("ann/other.html")
    expect(other.locator(".welcome")).to_be_visible()
    assert other.locator(".kept").count() == 0
    expect(lab("bo/task.html").locator(".welcome")).to_be_visible()
    expect(lab("ann/task.html", instructions="Mended.").locator(".question")).to_be_visible()
    rewritten = lab("ann/task.html", seed=1)
    expect(rewritten.locator(".welcome")).to_be_visible()
    assert only(saved(rewritten, "Save", listed(rewritten)), "seed") == [0]


def test_two_tabs_share_one_game_or_keep_two_apart(lab):
    first = lab()
    second = lab()
    begun(first)
    click(second, GO_ON)
    press(second, [0])
    expect(first.locator(".tally")).to_contain_text("3 steps")
    click(second, "New player")
    begun(second, [0])
    press(first, [0])
    press(second, [0])
    third = lab()
    assert sorted(len(saved(third, "Save", game)) for game in listed(third).all()) == [2, 4]


@pytest.mark.parametrize("script", [BREAK, FORBID])
def test_without_storage_the_player_is_told_and_games_last_as_long_as_the_page(lab, script):
    tab = lab(script=script)
    expect(tab.locator(".welcome")).to_contain_text("cannot keep your game")
    expect(begun(tab).get_by_role("alert")).to_contain_text("cannot keep your game")
    with tab.expect_event("dialog") as asked:
        tab.close(run_before_unload=True)
    asked.value.dismiss()
    click(tab, "New player")
    assert len(saved(tab, "Save", listed(tab))) == 2


def test_storage_that_fills_up_during_a_game_loses_no_press(lab):
    tab = begun(lab())
    tab.evaluate(f"window.real = Storage.prototype.setItem; void ({BREAK})")
    press(tab, [0])
    expect(tab.get_by_role("alert")).to_contain_text("cannot keep your game")
    tab.evaluate("void (Storage.prototype.setItem = real)")
    press(tab, [0])
    expect(tab.locator(".warning")).to_be_empty()
    tab.reload()
    click(tab, GO_ON)
    expect(tab.locator(".tally")).to_contain_text("4 steps")


def test_a_study_has_its_own_words_and_a_context_its_own_colour(lab):
    words = "Trouvez le <b>trésor</b>.\n\n$task </script> Touches 1 à 4."
    tab = lab(instructions=words, closing="Merci & <i>au revoir</i>")
    assert tab.locator(".welcome p").all_inner_texts() == [words]
    begun(tab, [])
    expect(tab.locator(".heading .title")).to_have_text("red Island")
    expect(tab.locator(".play .tile").first).to_have_css("fill", "rgb(255, 0, 0)")
    win(tab, tab.tables)
    assert tab.locator(".score p").all_inner_texts() == ["Merci & <i>au revoir</i>"]


def test_shift_and_a_clock_that_is_set_back_do_no_harm(lab):
    tab = begun(lab(), [0])
    tab.clock.set_system_time(1000)
    tab.keyboard.press("Shift+Digit1")
    tab.reload()
    click(tab, GO_ON)
    press(tab, [0])
    table = saved(tab, "Save so far")
    assert len(table) == 3 and table["time"].is_monotonic_increasing
    assert table["reaction_time"].min() >= 0


def test_in_a_frame_that_forbids_downloads_the_table_can_be_copied(lab, tmp_path):
    tab = lab()
    (tmp_path / "survey.html").write_text(
        '<iframe sandbox="allow-scripts" src="task.html" width="800" height="650"></iframe>'
    )
    tab.goto((tmp_path / "survey.html").as_uri())
    frame = tab.frame_locator("iframe")
    click(frame, "Start the hunt")
    press(tab, [0, 0])
    click(frame, "Save so far", "Copy the table")
    expect(frame.get_by_role("button", name="Copied")).to_be_visible()
    table = pd.read_csv(io.StringIO(frame.get_by_role("textbox").input_value()))
    assert table["key"].tolist() == [0, 0]


def test_the_games_that_release_0_3_stored_give_the_same_tables(lab):
    tab = lab()
    restore(tab, STORED["page"]["storage"])
    for game, text in zip(listed(tab).all(), STORED["page"]["tables"], strict=True):
        table = saved(tab, "Save", game).drop(columns=["page", "seed"])
        pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(text)))
    click(tab, GO_ON)
    press(tab, [0])
    expect(tab.locator(".tally")).to_contain_text("2 steps")
    click(listed(tab, "Your other games"), "Throw away", "Yes")
    tab.reload()
    expect(listed(tab)).to_contain_text(["2 steps"])
    assert tab.locator(".kept li").count() == 1
