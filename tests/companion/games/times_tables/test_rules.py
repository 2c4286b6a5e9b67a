import pytest

from tests.companion.games.sitting import Sitting


def answer(game, throw, *numbers):
    return game.roll(throw).choose(*({"number": number} for number in numbers))


def to_practise(game):
    return [fact.label for panel in game.play.view(None).panels for fact in panel.facts]


@pytest.mark.parametrize(
    ("question", "asked", "right"), [("product", "3 × 5", 15), ("sum", "3 + 5", 8), ("difference", "5 − 2", 3)]
)
def test_it_asks_what_was_chosen_and_marks_the_answer(question, asked, right):
    game, throw = Sitting("times-tables", 2, question=question), "2/5" if question == "difference" else "3/5"
    answer(answer(game, throw, right), throw, right + 1)
    assert f"Ann, what is {asked}?" in game.heard and f"Not {right + 1}: {asked} is {right}." in game.heard
    assert game.totals == [1, 0]


def test_ten_rounds_end_with_the_facts_that_were_missed():
    game = Sitting("times-tables", 2)
    for throw in ["6/4", "4/6", *["2/2"] * 8]:
        assert not game.result
        answer(answer(game, "1/1", 1), throw, 4)
    assert game.totals == [10, 8] and game.result.winners == (0,)
    assert game.triggers == ["streak", "streak", "full-marks"]
    assert game.play.rules.sheet(game.table, game.state)[-2].cells == ["", "4 × 6 = 24"]


def test_a_missed_fact_is_hidden_while_it_is_asked():
    game = answer(Sitting("times-tables"), "6/4", 10)
    assert to_practise(game) == ["4 × 6 = 24"]
    assert to_practise(game.roll("4/6")) == []


def test_a_second_try_scores_and_is_still_to_be_practised():
    game = answer(Sitting("times-tables", second_try=True), "6/4", 10, 24)
    assert game.totals == [1] and to_practise(game) == ["4 × 6 = 24"]


def test_other_dice_serve_and_mixed_questions_take_turns():
    game = Sitting("times-tables", question="mixed")
    answer(answer(game, "3 4", 12).roll("3"), "4", 7)
    assert answer(game, "3/4", 1).totals == [3]
    assert answer(Sitting("times-tables", die="double_d10"), "10/7", 70).totals == [1]
