"""The paper's main claims, in our words and in the paper's order, and the checks behind each.

They are the findings that the abstract and the summing-up of each section rest on.
"""

from typing import NamedTuple


class Headline(NamedTuple):
    """A main claim. It gets the worst verdict of its checks."""

    sentence: str
    checks: str  #: their ids, with spaces between
    aside: str = ""  #: what a reader should know if it is not simply reproduced


MAIN_CLAIMS = (
    Headline(
        "Where goals and keys are unrelated, the independent agent takes fewer steps than the "
        "joint agent, or than the flat agent, which reuses nothing.",
        "sim1.faster.independent_joint sim1.faster.independent_flat",
    ),
    Headline(
        "Where the keys give away the goal, the joint agent wins, and both clustering agents beat "
        "the flat one.",
        "sim2.faster.joint_independent sim2.faster.joint_flat sim2.faster.independent_flat",
    ),
    Headline(
        "In both tasks the winner is the agent that learns sooner where the reward is.",
        "sim1.kl_reward.joint sim1.kl_reward.flat sim2.kl_reward.overall sim2.kl_reward.better",
    ),
    Headline(
        "The same agents win when they must also learn the layout of the grid.",
        "transitions.sim1.faster.independent_joint transitions.sim1.faster.independent_flat "
        "transitions.sim2.faster.joint_independent transitions.sim2.faster.joint_flat "
        "transitions.sim2.faster.independent_flat",
    ),
    Headline(
        "In the diabolical rooms, where mistakes compound, the flat agent's cost is about 1.9 "
        "times the joint agent's and 4.5 times the independent agent's.",
        "rooms.ratio.independent rooms.ratio.joint rooms.faster.independent_joint "
        "rooms.faster.independent_flat rooms.faster.joint_flat",
    ),
    Headline(
        "The joint agent's cost in the rooms grows faster than the independent agent's: "
        "exponentially with their area, and linearly with their number.",
        "rooms.area.faster rooms.area.exponential.joint rooms.rooms.faster "
        "rooms.rooms.linear.joint",
    ),
    Headline(
        "Betting on what has been popular helps where the world is predictable, and can be worse "
        "than guessing where it is not.",
        "entropy.worse_than_chance entropy.trend.gain",
    ),
    Headline(
        "Joint clustering predicts better in the long run, but with little experience the simpler, "
        "independent model can lead.",
        "information.tradeoff information.asymptote information.variance",
    ),
    Headline(
        "The less the keys say about the goal, the better independent clustering does. It wins "
        "even when they say a little.",
        "information.trend information.weak information.crossover",
    ),
    Headline(
        "Misreading the keys hands the win to independent clustering, and sooner where they say "
        "less about the goal.",
        "noise.high noise.low noise.rising noise.earlier",
    ),
    Headline(
        "A meta-agent learns which strategy suits a task, and beats the worse one in both tasks.",
        "meta.learns.sim1 meta.learns.sim2 meta.beats_worse.sim1.meta meta.beats_worse.sim2.meta "
        "meta.minimax",
    ),
    Headline(
        "In Simulation 1 the meta-agent comes closer to the better strategy than to the worse.",
        "meta.closer.sim1",
        "That program's meta-agent tossed a coin between the two, which the authors corrected in "
        "2020.",
    ),
    Headline(
        "A simple reinforcement-learning rule chooses between the strategies as well as Bayes' "
        "rule does.",
        "meta.rules_alike.sim1 meta.rules_alike.sim2 meta.rl_similar",
        "In that program neither rule had any say in who acted.",
    ),
    Headline(
        "The meta-agent trusts joint clustering more when the mutual information that it has seen "
        "is higher.",
        "meta.slope_positive.sim2 meta.slope_positive.sim1",
    ),
)

#: For the id of each check, the number of its main claim, from 1.
NUMBERS = {id: n for n, claim in enumerate(MAIN_CLAIMS, 1) for id in claim.checks.split()}
