import pandas as pd

from ctsl import Context, Results, Task
from ctsl_book.shared import borrowing
from ctsl_book.sim1 import accounts

TASK = Task([Context(0, (0, 0), "LR."), Context(1, (2, 0), "LR.")], size=(3, 1), starts=[(1, 0)])
COLUMNS = ["trial", "context", "key", "move", "next_x", "reward", "reward_cluster"]
ROWS = [
    (0, 0, 0, "left", 0, 1, "0"),
    (1, 1, 2, "none", 1, 0, "0+1"),
    (1, 1, 0, "left", 0, 0, "0+1"),
    (1, 1, 1, "right", 1, 0, "1"),
    (1, 1, 1, "right", 2, 1, "1"),
    (2, 0, 2, "none", 1, 0, "0+1"),
    (2, 0, 0, "left", 0, 1, "0"),
]
ONE = pd.DataFrame(ROWS, columns=COLUMNS).assign(run=0, next_y=0)
STEPS = pd.concat([ONE.assign(agent=name) for name in borrowing.CLUSTERING], ignore_index=True)
TRIALS = STEPS[["agent", "run", "trial", "context"]].drop_duplicates().assign(visit=[1, 1, 2] * 2)
RESULTS = Results(TASK, TRIALS, TRIALS, STEPS)


def test_the_last_contexts_first_visit_is_counted():
    assert accounts.last_context(RESULTS)["joint"].tolist() == [100, 1, 4]
    assert accounts.alone(RESULTS, "joint") == 0.5


def test_a_simplified_model_gets_the_clues_from_before_each_step():
    def model(met, presses, empty, *, joint):
        assert met == (((0, 0), "LR."),)
        return [(0, 0)] if not (empty if joint else presses) else []

    assert borrowing.agreement(RESULTS, model).iloc[0].tolist() == [0.75, 1]
