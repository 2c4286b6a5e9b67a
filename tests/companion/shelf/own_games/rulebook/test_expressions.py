"""What an expression can do, and all that it cannot."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.shelf.own_games.rulebook.expressions import Evaluator, Fault, Vocabulary
from companion.shelf.own_games.rulebook.functions import FUNCTIONS

NAMES = {"dice": (2, 3, 3, 4, 6), "sum": 18, "others.score": (5, 9), "word": "free"}


def worked_out(text):
    return Evaluator().value(Vocabulary(NAMES, words={"word": ["free", "forced"]}).expression(text, ("when",)), NAMES)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sum(dice) == sum", True),
        ("7 / 2 + 7 % 4 × 2", 9),
        ("COUNT(dice, 3) ≥ 2 AND NOT false", True),
        ("count(dice, [2, 3]), count(dice), alike(dice), run(dice)", (3, 5, 2, 3)),
        ("sort(dice + 1 + [5])", (1, 2, 3, 3, 4, 5, 6)),
        ("top(dice, 2) + bottom(dice, 1) + top(dice, 0)", (4, 6, 2)),
        ("only(dice, 3) + drop(dice, [3, 4])", (3, 3, 2, 6)),
        ("without(dice, [3, 5, 6])", (2, 3, 4)),
        ("has(dice, [3, 3]) and not has(dice, [4, 4])", True),
        ("max(sets(dice, 2)), max(sets(dice, 3)), min(sum, others.score), abs(-dice[-1])", (3, 0, 5, 6)),
        ("ways(numbers(1, 4), 5)", ((1, 4), (2, 3))),
        ("ways([3, 3, 3], 6)", ((3, 3),)),
        ("1 if word in ['free'] and 4 < sum <= 18 else 0", 1),
    ],
)
def test_values(text, value):
    assert worked_out(text) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "no function"),
        ("dice.__class__", "means nothing here"),
        ("word.upper()", "cannot hold"),
        ("[x for x in dice]", "cannot hold"),
        ("lambda: 1", "cannot hold"),
        ("f'{sum}'", "cannot hold"),
        ("(x := 1)", "cannot hold"),
        ("9 ** 9 ** 9", "cannot hold"),
        ("1 << 99999", "cannot hold"),
        ("sum(*dice)", "cannot hold"),
        ("1.5", "only whole numbers"),
        ("9" * 400, "only whole numbers"),
        ("1+" * 300 + "1", "more than 500 characters"),
        ("-" * 400 + "1", "nested more than 50"),
        ("(" * 240 + "1" + ")" * 240, "cannot be read"),
        ("sum = 7", "To compare, write =="),
        ("sum == 7 or 11", r"sum in \[7, 11\]"),
        ("summ > 1", "Perhaps you meant sum"),
        ("has(dice)", r"as in has\(dice, \[4, 5, 6\]\)"),
        ("word == 'Free'", "one of 'free', 'forced'"),
    ],
    ids=lambda text: text[:20],
)
def test_refused_as_it_is_read(text, message):
    with pytest.raises(ValueError, match=message):
        worked_out(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dice == 6", r"the list \[2, 3, 3, 4, 6\] cannot be compared with 6"),
        ("[2, 3] in dice", "write has"),
        ("dice * 1000", "a number is needed"),
        ("word * 1000", "a number is needed"),
        ("999999999 * 999999999", "at most"),
        ("numbers(1, 999999999999)", "at most 100"),
        ("[dice, dice]", "a number is needed"),
        ("ways(numbers(1, 30), 200)", "at most 12"),
        ("sum / 0", "divided by 0"),
        ("dice[5]", "not that long"),
    ],
)
def test_refused_as_it_is_worked_out(text, message):
    with pytest.raises(Fault, match=message):
        worked_out(text)


def _joined(parts):
    forms = ["{} + {}", "{} * {}", "{} % {}", "{} < {}", "{} in {}", "{}[{}]", "[{}, {}]", "-{} or {}"]
    forms += [f"{name}({arguments})" for name in FUNCTIONS for arguments in ("{}", "{}, {}")]
    return st.builds(lambda form, *inner: f"({form.format(*inner)})", st.sampled_from(forms), parts, parts)


@given(st.recursive(st.sampled_from([*NAMES, "0", "5", "true", "[]", "'x'", "ways(dice, 6)"]), _joined, max_leaves=6))
def test_any_expression_gives_a_plain_value_or_a_message(text):
    try:
        assert type(worked_out(text)) in (int, bool, str, tuple)
    except Fault as fault:
        assert text[:20] in str(fault)
    except ValueError as mistake:
        assert str(mistake).startswith(("must write", "cannot", "has a number alone", "compares"))
