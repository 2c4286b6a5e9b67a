from dataclasses import replace

import pytest

from companion.engine import Chance
from companion.engine.play import roll_awaited
from companion.tracker.aloud import MOST_ROLLS, aloud
from drivers.dice import parse_dice
from drivers.event import RollEvent, new_id
from tests.companion.tracker.evening import Evening
from vision.reading import UNREAD


@pytest.fixture
async def evening(tmp_path):
    evening = Evening(tmp_path)
    evening.heard = []
    evening.tracker.listeners.append(lambda news: evening.heard.extend(aloud(news)))
    yield evening
    evening.tracker.close()


def heard(evening, dice, **fields):
    evening.heard.clear()
    evening.throw(dice, **fields)
    return [utterance.text for utterance in evening.heard]


def unsure(text, **fields):
    return tuple(replace(die, sure=False, **fields) for die in parse_dice(text))


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ("5/2", "Rolled 5 over 2. Total 7."),
        ("d20:17", "Rolled 17."),
        ("3 4 6", "Rolled 3, 4, 6. Total 13."),
        ("5/1,2,3", "Rolled 5 over 1, 2, 3. Total 11."),
        ("DOT/3@N,5@SE,2@W", "Rolled 3 north, 5 south-east, 2 west. Total 10."),
        ("SEARCH/4", "Rolled search over 4."),
        ("2 " * 30, "Rolled 30 dice, total 60."),
        (unsure("5/2"), "That roll is hard to read. It may be 5 over 2. Check it on the screen."),
        (unsure("1", doubt=UNREAD), "That roll is hard to read. Check it on the screen."),
    ],
)
async def test_with_no_game_every_roll_is_told(evening, dice, words):
    assert heard(evening, dice) == [words]


async def test_a_roll_comes_before_its_call_and_one_that_is_not_used_says_so(evening):
    evening.start(dice_only=True).answer("pass", 1)
    assert heard(evening, "5/2") == ["Bo rolls 5 over 2.", "Look at 5, keep up to 2."]
    assert heard(evening, "6/2", late=True) == ["A late roll, not used: 6 over 2."]
    assert heard(evening, "d20:17") == ["A stray roll, not used: 17."]
    assert heard(evening, "5/2 6/1")[0].startswith("That is more dice than the game waits for: 5 over 2, 6 over 1.")

    heard(evening, unsure("5/2"), roll_id="doubtful")
    evening.tap("use", roll="doubtful", dice="6/2")
    assert [utterance.text for utterance in evening.heard[1:]] == ["Bo rolls 6 over 2.", "Look at 6, keep up to 2."]
    evening.tap("void", roll="doubtful")
    assert evening.heard[-1].text == "Roll voided."


async def test_a_roll_that_the_game_itself_calls_is_told_once(evening):
    evening.start("free-play", dice_only=True)
    assert heard(evening, "5/2")[0] == "Ann rolls 5 over 2: total 7."
    assert not any(utterance.kind == "roll" for utterance in evening.heard)


async def test_of_a_burst_only_the_last_few_are_told(evening):
    with evening.tracker.changing():
        for face in range(1, 21):
            evening.tracker.table("main").take(RollEvent(parse_dice(f"d20:{face}"), "tray", new_id()))
    assert [utterance.text for utterance in evening.heard] == [f"Rolled {n}." for n in range(21 - MOST_ROLLS, 21)]


async def test_no_throw_in_a_secret_round_is_told_before_the_reveal(evening):
    evening.start("secret-society")
    while not (evening.match.play.together and roll_awaited(evening.prompt)):
        evening.move(Chance(evening.match.play.position))
    assert heard(evening, "SEARCH/4") == ["Ann has rolled in secret."]
    for dice in (unsure("TRADE/5"), "5/2", "BOAT/1 GUESS/2"):
        assert heard(evening, dice) == ["A secret roll must be checked on the screen."]
    assert heard(evening, "BOAT/3", late=True) == ["A secret roll must be checked on the screen."]
    assert heard(evening, "BOAT/3") == ["Bo has rolled in secret."]
