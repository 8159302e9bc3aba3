"""No function meets a limit in silence."""

import pytest

from ctsl import Agent, Context, MetaAgent, Task, beliefs, plots, replay, rerun, simulate, sweep
from ctsl.analysis.scoring import compare_group, log_likelihood
from ctsl.running import limits

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TASK = Task([Context(name, (0, 0), "UDLR", 1) for name in "abc"], size=(3, 3))
STEPS = simulate(TASK, Agent("flat"), runs=2).steps
AGENTS = {
    "roomy": Agent("joint"),
    "tight": Agent("joint", max_partitions=2, prune_ratio=None),
    "meta": MetaAgent(max_partitions=2, prune_ratio=None),
}


@pytest.mark.parametrize("table", ["runs", "trials"])
def test_a_sweep_counts_the_runs_that_were_cut_short(table):
    steps = sweep(TASK, Agent("flat"), runs=9)["steps"]
    limit = int(steps.median())
    with pytest.warns(UserWarning, match=rf"^{sum(steps > limit)} of 9 runs .*\['flat'\]"):
        sweep(TASK, Agent("flat"), runs=9, max_steps=limit, table=table)
    sweep(TASK, Agent("flat"), runs=9, max_steps=steps.max(), table=table)


def test_the_default_limit_on_steps_gives_a_warning(monkeypatch):
    monkeypatch.setattr(limits, "step_limit", lambda task, max_steps: 2)
    with pytest.warns(UserWarning, match="2 of 2 runs were cut short"):
        simulate(TASK, Agent("flat"), runs=2)
    with pytest.warns(UserWarning, match="6 of 6 runs were cut short"):
        rerun(TASK, Agent("flat"), STEPS, repeats=3)


def test_every_table_says_whose_beliefs_were_capped():
    for table in (rerun(TASK, AGENTS, STEPS), sweep(TASK, AGENTS, runs=2, table="trials")):
        assert table["capped"].tolist() == (table["agent"] != "roomy").tolist()
    group = compare_group(log_likelihood(TASK, AGENTS, STEPS)).set_index("agent")
    assert group["capped"].to_dict() == {"roomy": 0, "tight": 2, "meta": 2, "chance": 0}


@pytest.mark.parametrize("name", AGENTS)
def test_beliefs_say_from_which_trial_they_were_capped(name):
    steps = STEPS.query("run == 0")
    expected = replay(TASK, AGENTS[name], steps)["capped"].groupby(steps["trial"]).last()
    assert expected.tolist() == [False, False, name != "roomy"]
    tables = beliefs(TASK, AGENTS[name], steps)
    for table in tables:
        assert table["capped"].tolist() == table["trial"].map(expected).tolist()
    titles = [ax.get_title(loc="left") for ax in plots.beliefs(tables).axes]
    assert any("capped" in title for title in titles) == (name != "roomy")


@pytest.mark.parametrize(
    "rows",
    [
        lambda: len(rerun(TASK, AGENTS, STEPS, repeats=3)),
        lambda: sum(map(len, beliefs(TASK, AGENTS["meta"], STEPS))),
        lambda: len(log_likelihood(TASK, AGENTS, STEPS, {"beta": [1, 2]})),
        lambda: len(simulate(TASK, Agent("flat", epsilon=1), runs=5).steps),
        lambda: len(sweep(TASK, AGENTS, runs=2, table="trials")),
    ],
    ids=["rerun", "beliefs", "log_likelihood", "simulate", "sweep"],
)
def test_no_result_passes_the_limit_on_rows(rows, monkeypatch):
    size = rows()
    monkeypatch.setattr(limits, "MAX_ROWS", size)
    assert rows() == size
    monkeypatch.setattr(limits, "MAX_ROWS", size - 1)
    with pytest.raises(ValueError, match=f"is too large.*the limit is {size - 1}"):
        rows()
