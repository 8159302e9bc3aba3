"""The sentences that compare the chapter's agents with the library's, and with each other."""

from ctsl import Results


def agreement(ours: Results, theirs: Results) -> str:
    """Whether the two pressed the same keys. A reader who edits the agent is told where not."""
    mine, others = (
        results.steps.groupby(["agent", "run"], observed=True).key.apply(tuple)
        for results in (ours, theirs)
    )
    if differing := int((mine != others).sum()):
        return (
            f"The keys differ in {differing} of the {len(mine)} runs, so the agents above are "
            "no longer the library's."
        )
    presses = len(ours.steps)
    return f"They do. Over {len(mine)} runs and {presses:,} presses, **not one key differs**."


def totals(results: Results) -> str:
    """Each agent's mean steps in a run, fewest first."""
    means = results.runs.groupby("agent", observed=True).steps.mean().sort_values()
    ranked = ", ".join(f"{name} {mean:.0f}" for name, mean in means.items())
    return f"Mean steps in a run, over {results.runs.run.nunique()} runs: {ranked}."
