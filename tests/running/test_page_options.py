"""What `ctsl.page` decides before any browser is involved."""

import pytest

from ctsl import page, paper
from ctsl.running.page import colours


def test_a_context_has_the_colour_in_its_name_and_others_keep_away_from_it():
    named = colours(["Blue", "dark-red", "green room", "white"])
    assert named == ["#0000ff", "#8b0000", "#008000", "#cccccc"]
    assert colours(["Fred", 1]) == ["hsl(0 60% 50%)", "hsl(137.5 60% 50%)"]
    assert colours(["Fred", "red"]) == ["hsl(137.5 60% 50%)", "#ff0000"]


@pytest.mark.parametrize("option", ["instructions", "closing"])
@pytest.mark.parametrize("value", [" ", ["Two", "lines"]])
def test_words_that_are_not_text_are_refused_by_name(tmp_path, option, value):
    with pytest.raises(ValueError, match=option):
        page(paper.study("sim1").task, tmp_path / "task.html", **{option: value})
    assert not [*tmp_path.iterdir()]
