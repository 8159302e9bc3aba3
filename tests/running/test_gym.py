import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from ctsl import Agent, Context, Task, paper, simulate
from ctsl.engine.grid import MOVES
from ctsl.gym import TaskEnv

TASKS = {
    "hidden": paper.study("sim1").task,
    "labelled": Task([Context("x", "A", "UDLR"), Context("y", "B", "RLDU")], labels=["A", "B"]),
    "rooms": paper.study("rooms", rooms=3, size=3).task,
    "barriers": Task([Context(0, (0, 0), "UDLR")], size=(3, 4), barriers=["1,1-1,2 0,1-1,1", ""]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TASKS)
def test_gymnasium_accepts_it(name):
    check_env(TaskEnv(TASKS[name]), skip_render_check=True)


@pytest.mark.parametrize("name", TASKS)
def test_its_episodes_are_the_runs_of_simulate(name):
    task = TASKS[name]
    env = TaskEnv(task)
    for run, steps in simulate(task, Agent("joint"), runs=2, seed=7).steps.groupby("run"):
        seen, _ = env.reset(seed=None if run else 7)
        for row, later in zip(steps.itertuples(), steps.duplicated("trial"), strict=True):
            assert (task.names[seen["context"]], *seen["cell"]) == (row.context, row.x, row.y)
            assert seen["starting"] != later
            if name == "labelled":
                assert [*seen["doors"]] == [row.goal_A_x, row.goal_A_y, row.goal_B_x, row.goal_B_y]
            if name == "barriers":
                stopped = [(0, 1, 3), (1, 1, 0), (1, 1, 2), (1, 2, 1)] if row.barriers else []
                assert [*zip(*seen["barriers"].nonzero(), strict=True)] == stopped
            seen, reward, finished, truncated, info = env.step(row.key)
            assert (MOVES[seen["move"]], reward) == (row.move, row.reward)
            assert info["next_cell"] == (row.next_x, row.next_y)
            assert (finished, truncated) == (row.Index == steps.index[-1], False)


def test_it_is_truncated_at_the_step_limit_and_refuses_bad_steps():
    env = TaskEnv(TASKS["hidden"], max_steps=2)
    env.reset()
    with pytest.raises(ValueError, match="action must be a whole number from 0 to 7, not -1"):
        env.step(-1)
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_an_assigned_generator_decides_the_episodes():
    def starts(seed):
        env = TaskEnv(TASKS["labelled"], render_mode=None)
        env.np_random = np.random.default_rng(seed)
        return [env.reset()[0]["doors"].tolist() for _ in range(3)]

    assert starts(1) == starts(1) != starts(2)
    assert starts(1)[0] != starts(1)[1]


def test_it_cannot_be_rendered():
    with pytest.raises(ValueError, match="render_mode must be None"):
        TaskEnv(TASKS["hidden"], render_mode="human")
