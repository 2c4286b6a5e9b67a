"""Commands as a program sends them, without a broker or a page."""

import json

import pytest

from companion.bridges import home_assistant, link
from companion.engine import Chance
from companion.tracker import door
from tests.companion.tracker.evening import TABLE, phone

FREE_PLAY = {"do": "start", "game": "free-play", "players": ["Ann", "Bo", "Cy"], "options": {"turns": "until passed"}}
TALE = {"do": "start", "game": "lowly-tale", "players": ["Ann", "Bo", "Cy"], "dice_only": True}


async def send(evening, command, by=TABLE, table="main"):
    payload = command if isinstance(command, bytes) else json.dumps(command).encode()
    return json.loads(json.dumps(await door.obey(evening.tracker, table, payload, by)))


async def state_after(evening, *commands):
    for command in commands:
        reply = await send(evening, {"do": command} if isinstance(command, str) else command)
        assert "error" not in reply, reply
    return reply["state"]


def everything(evening):
    return list(evening.tracker.db.iterdump()), list(evening.tracker.tables), evening.state


async def test_next_passes_the_turn_and_points_are_undone_as_one(evening):
    assert (await state_after(evening, FREE_PLAY, "next"))["turn"] == "Bo"
    before = evening.state["awaiting"]["text"]
    state = await state_after(evening, {"do": "points", "player": " cY", "points": -5})
    assert (state["scores"], state["turn"]) == ([0, 0, -5], "Bo")
    evening = evening.restarted()
    state = await state_after(evening, "undo")
    assert (state["scores"], state["turn"], state["awaiting"]["text"]) == ([0, 0, 0], "Bo", before)
    assert (await state_after(evening, "undo"))["turn"] == "Ann"
    state = await state_after(evening, "redo", "redo")
    assert (state["scores"], state["turn"]) == ([0, 0, -5], "Bo")
    assert (await state_after(evening, "undo", "next"))["scores"] == [0, 0, 0]
    assert (await send(evening, '{"do":"shelve"}\r\n'.encode("utf-8-sig")))["state"]["game"] is None


async def test_next_begins_with_the_first_player_where_nobody_has_had_a_turn(evening):
    assert (await state_after(evening, TALE))["turn"] is None
    assert [(await state_after(evening, "next"))["turn"] for _ in range(4)] == ["Ann", "Bo", "Cy", "Ann"]
    state = await state_after(evening, *["undo"] * 4)
    assert state["turn"] is None and state["awaiting"]["options"][0]["value"] == "pass"
    assert (await state_after(evening, {"do": "answer", "choice": "pass"}, "next"))["turn"] == "Ann"


async def test_a_dice_only_table_passes_its_kind_of_turn_or_says_that_it_has_none(evening):
    await state_after(evening, TALE | {"game": "mors-atlantis"})
    turn = evening.match.play.table.turn_number
    await state_after(evening, "next")
    assert evening.match.play.table.turn_number == turn + 1
    await state_after(evening, TALE | {"game": "antiquarium"})
    assert "has no turn to pass" in (await send(evening, {"do": "next"}))["error"]
    assert "with `answer`" in (await send(evening, {"do": "points", "player": "Bo", "points": 1}))["error"]


@pytest.mark.parametrize("game", ["lowly-tale", "evolution", "how-much-wood"])
async def test_next_ends_a_full_games_turn(evening, game):
    evening.start(game).play_on(lambda: any(option.ends_turn for option in getattr(evening.prompt, "options", ())))
    turn, position = evening.state["turn"], evening.match.play.position
    await state_after(evening, "next")
    assert evening.match.play.since_snapshot == [] and evening.match.play.position == position + 1
    await state_after(evening, "undo")
    assert any(option.ends_turn for option in evening.prompt.options) and evening.state["turn"] == turn


async def test_next_holds_in_pig_but_never_chooses_a_box(evening):
    state = await state_after(
        evening, {"do": "start", "game": "pig", "players": ["Ann", "Bo"]}, {"do": "roll", "dice": "5"}, "next"
    )
    assert (state["scores"], state["turn"]) == ([5, 0], "Bo")
    await state_after(
        evening, {"do": "start", "game": "yatzy", "players": ["Ann", "Bo"]}, {"do": "roll", "dice": "5 5 5 1 2"}
    )
    assert "cannot be passed" in (await send(evening, {"do": "next"}))["error"]
    state = await state_after(
        evening, {"do": "roll", "dice": "5 5", "kept": "5 5 5"}, {"do": "answer", "choice": "fives"}
    )
    assert (state["scores"], state["turn"]) == ([25, 0], "Bo")


async def test_a_repeated_id_changes_nothing_at_that_table_even_after_a_restart(evening):
    await state_after(evening, FREE_PLAY | {"id": "go"}, {"do": "next", "id": 7}, {"do": "next"})
    evening = evening.restarted()
    before = everything(evening)
    for command in ({"do": "next", "id": 7}, FREE_PLAY | {"id": "go"}, {"do": "undo", "id": "go"}):
        assert await send(evening, command) == {"id": command["id"], "state": {"tracker": "", **evening.state}}
    assert everything(evening) == before
    assert (await send(evening, FREE_PLAY | {"id": "go"}, table="other"))["state"]["game"] == "free-play"


BAD_COMMANDS = [
    ({"do": "fly"}, "do", ['"fly"', "answer", "next"]),
    ({}, "do", ["not given"]),
    ({"do": "points", "player": "Zed", "points": 1}, "player", ['"Zed"', "Ann, Bo, Cy"]),
    ({"do": "points", "player": "Bo", "points": "many"}, "points", ['"many"', "integer"]),
    ({"do": "points", "player": "Bo", "points": True}, "points", ["true", "integer"]),
    ({"do": "points", "player": "Bo", "points": 10**30}, "points", [str(10**30), "9999"]),
    ({"do": "points", "player": "Bo"}, "points", ["not given"]),
    ({"do": "points", "plyer": "Bo", "points": 1}, "plyer", ['"Bo"', "no such field"]),
    ({"do": "roll", "dice": "3/19"}, "dice", ['"3/19"', "1 to"]),
    ({"do": "roll", "dice": "3/4", "kept": "x"}, "kept", ['"x"']),
    ({"do": "roll", "dice": "3/4", "player": "Zed"}, "player", ['"Zed"']),
    ({"do": "answer", "choice": "fold"}, "choice", ['"fold"', "pass"]),
    ({"do": "answer", "choice": "pass", "player": "Bo"}, "player", ['"Bo"', "waits for Ann"]),
    ({"do": "void", "roll": "nothing"}, "roll", ['"nothing"', "no such roll"]),
    ({"do": "correct", "roll": "tap-r"}, "dice", ["not given"]),
    ({"do": "correct", "roll": "tap-r", "dice": "0/0"}, "dice", ['"0/0"']),
    ({"do": "redo"}, "do", ['"redo"', "nothing"]),
    (FREE_PLAY | {"game": "chess"}, "game", ['"chess"', "lowly-tale"]),
    (FREE_PLAY | {"players": ["Ann", "ann"]}, "players", ['"ann"', "Two players"]),
    (FREE_PLAY | {"players": ["Ann", 5]}, "players", ['["Ann", 5]', "players.1"]),
    (FREE_PLAY | {"players": "Ann,Bo"}, "players", ['"Ann,Bo"', "array"]),
    (FREE_PLAY | {"options": {"cheat": 1}}, "options", ['"cheat"', "no house rule"]),
    ({"do": "resume", "play": 10**30}, "play", ["less than"]),
]


async def test_a_bad_command_names_the_field_its_value_and_the_cause(evening):
    await state_after(evening, FREE_PLAY, {"do": "roll", "dice": "3/4", "id": "r"})
    before = everything(evening)
    for command, field, words in BAD_COMMANDS:
        reply = await send(evening, command | {"id": "bad"})
        assert (reply["id"], reply["field"]) == ("bad", field) and reply["error"].startswith(field), reply
        assert all(word in reply["error"] for word in words), reply
        assert everything(evening) == before, command
    assert (await state_after(evening, {"do": "next", "id": "bad"}))["turn"] == "Bo"


async def test_what_is_no_command_is_refused_and_makes_no_table(evening):
    junk = b"", b"next", b"[]", b"\xff", b"[" * 100_000, b'{"do":"\\ud800"}', b'{"do":"next","id":[]}', b" " * 300_000
    for sent in (*junk, {"do": "next"}):
        reply = await send(evening, sent, table="new")
        assert reply["reason"] in ("invalid", "too_much", "not_allowed") and reply["id"] and reply["error"].encode()
    assert list(evening.tracker.tables) == ["main"]


async def test_an_answer_to_a_question_that_has_passed_is_stale(evening):
    ask = (await state_after(evening, FREE_PLAY))["awaiting"]["ask"]
    answer = {"do": "answer", "choice": "pass", "ask": ask}
    assert (await state_after(evening, answer))["turn"] == "Bo"
    for command in (answer, {"do": "next", "ask": ask}):
        assert (await send(evening, command))["reason"] == "stale"
    assert evening.state["turn"] == "Bo"


async def test_a_typed_roll_carries_its_player_and_kept_dice_and_says_what_became_of_it(evening):
    await state_after(evening, FREE_PLAY)
    roll = (await send(evening, {"do": "roll", "dice": "2 3", "kept": "5 5", "player": "ann"}))["roll"]
    logged = evening.roll(roll["id"])
    assert (roll["status"], logged.player, [die.outer for die in logged.kept]) == ("applied", "Ann", [5, 5])
    roll = (await send(evening, {"do": "roll", "dice": "6", "kept": "", "player": "Bo"}))["roll"]
    assert roll["status"] == "stray" and "waits for Ann" in roll["why"] and evening.roll(roll["id"]).kept == ()


async def test_a_change_that_would_lose_moves_lists_them_and_goes_ahead_with_force(evening):
    evening.start().play_on(lambda: evening.screen()["rolls"])
    first, position = evening.screen()["rolls"][0], evening.match.play.position
    evening.play_on(lambda: evening.match.play.position > position + 5)
    before, void = everything(evening), {"id": "v", "do": "void", "roll": first["id"]}
    reply = await send(evening, void)
    assert reply["reason"] == "would_lose" and reply["lost"] and everything(evening) == before
    await state_after(evening, void | {"force": True})
    assert evening.roll(first["id"]).status == "voided"
    assert (await send(evening, {"do": "void", "roll": first["id"]}))["reason"] == "stale"


@pytest.mark.parametrize("game", ["secret-society", "evolution"])
async def test_state_and_refusals_offer_what_is_public_and_nothing_secret(evening, game):
    evening.start(game, names=("Ann", "Bo", "Cy", "Di"))
    chance, secrets_met = Chance(2), 0
    while evening.match.play.waiting and evening.match.play.position < 40:
        awaiting, (seat, prompt) = evening.state["awaiting"], next(iter(evening.match.play.waiting.items()))
        options = getattr(prompt, "options", ())
        if prompt.secret:
            secrets_met += 1
            assert not awaiting.keys() & {"options", "parts", "type", "least", "most"}
            guess = {"do": "answer", "choice": ["my guess"] * 200, "ask": awaiting["ask"]}
            reply = await send(evening, guess | {"player": evening.match.play.table.names[seat]})
            assert reply["error"].startswith("choice: That cannot be taken.") and "my guess" not in str(reply)
            assert (await send(evening, {"do": "next"}))["error"].endswith("waits for a secret answer.")
        else:
            secrets_met += any(option.secret for option in options)
            assert awaiting["options"] == [{"value": o.value, "label": o.label} for o in options if not o.secret]
        evening.move(chance)
    assert secrets_met


async def test_a_throw_that_strays_in_among_secret_ones_reaches_no_program(evening):
    evening.start("secret-society").play_on(lambda: evening.match.play.together and evening.prompt.key == "word")
    heard = []
    evening.tracker.listeners.append(heard.append)
    stray = (await send(evening, {"do": "roll", "dice": "3/4"}))["roll"]
    assert stray["status"] == "stray" and "3/4" in evening.roll(stray["id"]).why and "3/4" not in stray["why"]
    await state_after(evening, {"do": "correct", "roll": stray["id"], "dice": "3/5"})
    assert [(len(news.rolls), len(news.settled)) for news in heard] == [(1, 0), (0, 1)]
    assert not any(news.events or home_assistant._events(news) or link._corrections(news) for news in heard)


async def test_one_ask_serves_all_who_answer_at_once_and_a_phone_keeps_its_secret_question(evening):
    evening.start("ants", names=("Ann", "Bo", "Cy", "Di")).tap("sit", phone("di"), seat=3)
    ask, names = evening.state["awaiting"]["ask"], evening.match.play.table.names
    assert "which player" in (await send(evening, {"do": "answer", "choice": 0}))["error"]
    for seat in range(4):
        choice = evening.match.play.waiting[seat].random_answer(Chance(seat))
        answer = {"do": "answer", "choice": choice, "ask": ask, "player": names[seat]}
        wrong, right = (TABLE, phone("di")) if seat == 3 else (phone("di"), TABLE)
        assert (await send(evening, answer, wrong))["reason"] == "forbidden"
        assert "state" in await send(evening, answer, right)


@pytest.mark.parametrize("game", [FREE_PLAY, TALE, FREE_PLAY | {"game": "pig", "options": {}}], ids=lambda g: g["game"])
async def test_each_undo_takes_back_one_command_and_redo_brings_it_back(evening, game):
    def standing():
        state = evening.state
        return state["turn"], state["scores"], state["awaiting"] and state["awaiting"]["text"]

    chance = Chance(3)
    await state_after(evening, game)
    steps = [standing()]
    for _ in range(25):
        roll = {"do": "roll", "dice": f"{chance.between(2, 6)}/{chance.between(1, 6)}", "ask": evening.match.open_ask}
        points = {"do": "points", "player": chance.choice(game["players"]), "points": chance.between(-9, 9)}
        if "state" in await send(evening, chance.choice([roll, points, {"do": "next"}])):
            steps.append(standing())
        assert standing() == steps[-1]
    assert len(steps) > 4
    for verb, expected in [("undo", steps[-2::-1]), ("redo", steps[1:]), ("undo", steps[-2::-1])]:
        assert [await state_after(evening, verb) and standing() for _ in expected] == expected
