"""What a reader can take away from a figure: its values, an SVG, and a PDF with real text."""

import base64
import io
import re
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pypdf
import pytest
import seaborn as sns
from matplotlib.backends.backend_pdf import PdfPages
from scipy import stats

from ctsl import Agent, notebook, paper, plots, simulate
from ctsl.plots import style, values
from ctsl_book.shared.panels import finish

pytestmark = pytest.mark.filterwarnings("error")

AGENTS = {"flat": "Flat", "independent": "Independent", "joint": "Joint"}
NUMBERS = ["y", "interval_low", "interval_high"]


@pytest.fixture(scope="module")
def race():
    return simulate(
        paper.study("sim1").task, {name: Agent(name) for name in AGENTS}, runs=8, seed=0
    )


def table(figure):
    return pd.read_csv(io.StringIO(values.spreadsheet(figure, "Fig 9", "A caption.")))


def rows(found, series, mark):
    return found[(found["series"] == series) & (found["mark"] == mark)]


def summary(sample):
    return [sample.mean(), *stats.ttest_1samp(sample, 0).confidence_interval()]


def near(expected):
    return pytest.approx(np.array(expected, float), rel=1e-5)


def downloads(figure, caption, monkeypatch):
    shown = []
    monkeypatch.setattr(notebook, "display", lambda data, **_: shown.append(data))
    notebook.show(figure, caption=caption, alt="Steps & <more>")
    links = re.findall(r'base64,([^"]+)" download="([^"]+)"', shown[0]["text/html"])
    return {name: base64.b64decode(content) for content, name in links}


def test_lines_bands_means_and_violins_are_those_of_the_results(race):
    found = table(plots.learning(race))
    assert len(found) == 3 * (4 + 1 + 100)
    visits = race.trials.groupby(["agent", "visit", "run"])["steps"].mean()
    for agent, label in AGENTS.items():
        line = rows(found, label, "line")
        assert [*line["x"]] == [*"1234"] and {*line["y_label"]} == {"Steps per trial"}
        assert line[NUMBERS].to_numpy() == near([summary(visits[agent, v]) for v in (1, 2, 3, 4)])
        totals = race.runs.set_index("agent").loc[agent, "steps"]
        assert rows(found, label, "point")[NUMBERS].to_numpy() == near([summary(totals)])
        violin = rows(found, label, "violin")
        assert [violin["y"].min(), violin["y"].max()] == [totals.min(), totals.max()]
        density = stats.gaussian_kde(totals)(violin["y"])
        assert (violin["z"] / violin["z"].max()).to_numpy() == pytest.approx(
            density / density.max(), abs=1e-3
        )


@pytest.mark.parametrize("axes", [{"x": "agent", "y": "steps"}, {"y": "agent", "x": "steps"}])
def test_bars_boxes_and_histograms_are_those_of_the_results(race, axes):
    figure, (left, middle, right) = style.figure(1, 3)
    colours = plots.agent_colors(race.runs)
    bins = np.arange(100, 500, 25)
    sns.histplot(race.runs, x="steps", bins=bins, element="step", ax=left, **colours)
    sns.barplot(race.runs, **axes, errorbar=plots.interval, ax=middle, **colours)
    sns.violinplot(race.runs, **axes, ax=right, **colours)
    found = table(finish(figure, "ABC"))
    assert {*found["series"]} == {*AGENTS.values()}
    for agent, label in AGENTS.items():
        totals = race.runs.set_index("agent").loc[agent, "steps"]
        counts = rows(found, label, "histogram bin")
        assert [*counts["y"]] == [*np.histogram(totals, bins)[0]]
        assert [*counts["x"].astype(float)] == [*bins[1:] - 12.5]
        bar = rows(found, label, "bar")
        assert bar[NUMBERS].to_numpy() == near([summary(totals)])
        assert [*bar[["panel", "y_label"]].iloc[0]] == ["row 1, column 2: B", "steps"]
        box = rows(found, label, "median and quartiles")
        assert box[NUMBERS].to_numpy() == near([totals.quantile([0.5, 0.25, 0.75])])


def test_error_bars_go_with_their_own_points_and_not_with_a_fit_or_a_line_of_reference():
    figure, ax = style.figure()
    ax.plot([1, 2], [9, 9], color="black", label="Fit")
    ax.errorbar([1, 2], [10, 20], [1, 2], fmt="o", color="red", capsize=3)
    ax.errorbar([1, 2], [11, 21], [3, 4], fmt="s", color="red")
    ax.scatter([2], [20], label="Ringed")
    ax.axhline(5)
    ax.axhspan(1, 5)
    ax.legend(ax.lines[1:5:3], ["Round", "Square"])
    ax.set_yscale("log")
    assert table(figure)[["series", "x", *NUMBERS]].fillna(0).to_numpy().tolist() == [
        *(["Fit", 1, 9, 0, 0], ["Fit", 2, 9, 0, 0]),
        *(["Round", 1, 10, 9, 11], ["Round", 2, 20, 18, 22]),
        *(["Square", 1, 11, 8, 14], ["Square", 2, 21, 17, 25]),
        ["Ringed", 2, 20, 0, 0],
    ]


def test_a_heat_map_gives_its_cells_under_their_names(race):
    means = race.trials.pivot_table("steps", "agent", "visit")
    means.iloc[0, 0] = np.nan
    figure, ax = style.figure()
    sns.heatmap(means, cbar_kws={"label": "Steps"}, ax=ax)
    found = table(figure)
    assert {*found["z_label"]} == {"Steps"} and len(found) == 11
    assert found["z"].to_numpy() == near([means.loc[row.y, row.x] for row in found.itertuples()])

    figure, ax = style.figure()
    ax.imshow([[1, 2], [3, 4]], extent=(0, 2, 10, 30))
    cells = [[0.5, 25, 1], [1.5, 25, 2], [0.5, 15, 3], [1.5, 15, 4]]
    assert table(figure)[["x", "y", "z"]].to_numpy().tolist() == cells


def test_no_text_is_a_formula_and_negative_numbers_stay_numbers():
    figure, ax = style.figure()
    ax.plot([1], [-2], "o", label=" =1+1")
    ax.set(xlabel="@x", ylabel='-log p,\n"bits"')
    row = table(figure).iloc[0]
    assert [*row[["series", "x_label", "y_label", "y"]]] == [
        "'=1+1",
        "'@x",
        """'-log p, "bits\"""",
        -2,
    ]


def test_only_a_numbered_figure_is_offered_and_a_drawing_has_no_values(race, monkeypatch):
    assert not downloads(plots.total_steps(race), "**Figures of merit.** Fig 2.", monkeypatch)
    assert [*downloads(race.task.draw(), "**Fig 2A.** The task.", monkeypatch)] == ["fig-2a.svg"]
    caption = "**S1 Fig A.** With α = 1."
    files = downloads(plots.total_steps(race), caption, monkeypatch)
    assert files == downloads(plots.total_steps(race), caption, monkeypatch)
    first = pd.read_csv(io.BytesIO(files["s1-fig-a.csv"])).iloc[0]
    assert [*first[["figure", "caption"]]] == ["S1 Fig A", "S1 Fig A. With α = 1."]
    texts = ElementTree.fromstring(files["s1-fig-a.svg"]).iterfind(".//{*}text")
    assert "Total steps in a run" in [text.text for text in texts]


def test_a_saved_pdf_has_real_text_and_no_setting_is_changed(race):
    before = dict(mpl.rcParams)
    figure = plots.learning(race)
    figure.savefig(alone := io.BytesIO(), format="pdf")
    with PdfPages(among_others := io.BytesIO()) as pages:
        pages.savefig(figure)
    fonts = pypdf.PdfReader(alone).pages[0]["/Resources"]["/Font"].values()
    assert {font.get_object()["/Subtype"] for font in fonts} == {"/Type0"}
    for file in (alone, among_others):
        assert "Independent" in pypdf.PdfReader(file).pages[0].extract_text()
    assert dict(mpl.rcParams) == before
