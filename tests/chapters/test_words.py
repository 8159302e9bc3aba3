import pytest

from ctsl_book.shared.words import chance


@pytest.mark.parametrize(
    ("probability", "text"),
    [(0.14, "0.14"), (0.004, "<0.01"), (0.005, "0.01"), (0.994, "0.99"), (0.996, ">0.99")],
)
def test_a_chance_is_never_rounded_to_a_certainty(probability, text):
    assert chance(probability) == text


def test_a_chance_can_have_more_digits():
    assert [chance(p, 3) for p in (0.004, 1e-9)] == ["0.004", "<0.001"]
