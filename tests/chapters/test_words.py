import pytest

from ctsl_book.shared.words import chance, direction, fewest, more_or_fewer, standings


@pytest.mark.parametrize(
    ("probability", "text"),
    [(0.14, "0.14"), (0.004, "<0.01"), (0.005, "0.01"), (0.994, "0.99"), (0.996, ">0.99")],
)
def test_a_chance_is_never_rounded_to_a_certainty(probability, text):
    assert chance(probability) == text


def test_a_chance_can_have_more_digits():
    assert [chance(p, 3) for p in (0.004, 1e-9)] == ["0.004", "<0.001"]


@pytest.mark.parametrize(
    ("difference", "spec", "text"),
    [
        (-3.24, ".1f", "3.2 fewer"),
        (0.06, ".1f", "0.1 more"),
        (-0.216, ".0%", "22% fewer"),
        (0.0, ".1f", "neither more nor fewer"),
        (-0.04, ".1f", "neither more nor fewer"),
        (0.004, ".0%", "neither more nor fewer"),
    ],
)
def test_a_difference_that_prints_as_zero_has_no_direction(difference, spec, text):
    assert more_or_fewer(difference, spec) == text
    assert direction(difference, spec) == text.lstrip("0123456789.% ")


@pytest.mark.parametrize(
    ("steps", "winner", "order"),
    [
        (
            (3, 1, 2),
            "the b agent takes",
            "the b agent comes first, the c agent second and the a agent last",
        ),
        (
            (2.2, 1, 1.9),
            "the b agent takes",
            "the b agent comes first, and the a and c agents tie behind it",
        ),
        (
            (1.2, 3, 0.9),
            "the a and c agents tie for",
            "the a and c agents tie, and the b agent comes last",
        ),
        ((5, 5, 5), "the a, b and c agents tie for", "all three agents tie"),
    ],
)
def test_agents_whose_means_round_alike_are_not_ranked(steps, winner, order):
    means = dict(zip("abc", steps, strict=True))
    assert fewest(means) == f"{winner} the fewest steps"
    assert standings(means) == order
