import pytest

from companion.engine import Refused
from companion.shelf import find_game, new_setup


def test_recommended_house_rules_are_preselected():
    assert new_setup(find_game("Lowly_Tale"), "ABC").options["cthulhu_stops"] is True


@pytest.mark.parametrize(
    ("names", "choices", "cause"),
    [
        (["Ann", "ann ", "Cy"], {}, "Two players"),
        (["Ann", " ", "Cy"], {}, "1 to 40"),
        (["Ann", "B" * 41, "Cy"], {}, "1 to 40"),
        (["Ann", "\x1b[2J", "Cy"], {}, "printable"),
        ("ABC", {"options": {"cthulhu_stops": 1}}, "cannot be 1"),
        ("ABC", {"options": {"flying": True}}, "no house rule"),
        ("ABC", {"stand_ins": ["d20"]}, "cannot stand in"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(names, choices, cause):
    with pytest.raises(Refused, match=cause):
        new_setup(find_game("lowly-tale"), names, **choices)
