"""Our own finding about Eq 11 as the paper prints it, for Simulations 1 and 2."""

from dataclasses import replace

from ctsl.analysis import stats
from ctsl.running.results import Results
from ctsl.running.simulation import simulate
from ctsl_book.audit import margins
from ctsl_book.audit.comparisons import gap
from ctsl_book.audit.verdicts import Finding
from ctsl_book.shared import curves
from ctsl_book.shared.words import listed


def rerun(race: Results) -> Results:
    """The same runs, with the printed Eq 11 as the only change to each agent."""
    assert race.agents and race.seed is not None, "the results must come from simulate"
    agents = {name: replace(agent, key_rule="printed") for name, agent in race.agents.items()}
    runs = race.runs["run"].nunique()
    return simulate(race.task, agents, runs=runs, seed=race.seed, record_steps=False)


def finding(race: Results, printed: Results, winner: str) -> Finding:
    """Whether every agent is quicker in the ``printed`` race, and ``winner`` still wins it."""
    before = curves.total_steps(race)
    after = curves.total_steps(printed)
    saved = {name: stats.difference(before[name], after[name], paired=True) for name in before}
    leads = [gap(after, winner, rival) for rival in after.columns.drop(winner)]
    each = listed(f"{steps:.0f} ({name})" for name, steps in saved.items())
    narrowest = min(leads, key=lambda lead: lead.value)
    shown = f"steps saved: {each}; the {winner} agent then leads by {narrowest:.0f}"
    return margins.finding(map(margins.above, [*saved.values(), *leads]), shown)
