"""Webhooks, against receivers on loopback. Discord itself is never called."""

import asyncio
import json
import logging
import re

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.bridges.webhooks import FILE, MAX_WEBHOOKS, Webhooks, discord, posting, sender
from companion.bridges.webhooks.hook import Hook
from companion.tracker.events import EVENT_TYPES, Finished, TurnBegan
from companion.tracker.news import News
from drivers.refusal import Refusal
from tests.rigs.receiver import HANG, TOKEN, Receiver
from tests.support import Listener, Server, doubledice, eventually, free_port


@pytest.fixture
async def webhooks(evening, monkeypatch, caplog):
    monkeypatch.setattr(sender, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(sender, "DISCORD_GAP_SECONDS", 0.0)
    caplog.set_level(logging.DEBUG)
    async with Webhooks(evening.tracker, evening.data) as webhooks:
        yield webhooks
        assert TOKEN not in caplog.text + json.dumps(webhooks.states())


async def until(webhooks, **wanted):
    await asyncio.to_thread(eventually, lambda: wanted.items() <= webhooks.states()[0].items(), 20)
    return webhooks.states()[0]


def turns(evening, *players):
    evening.tracker.tell(News("main", events=[TurnBegan(table="main", player=player) for player in players]))


async def test_each_receiver_gets_its_own_choice_of_events_in_its_own_form(evening, webhooks):
    with Receiver() as chat, Receiver() as program:
        webhooks.add(f" {chat.url}?thread_id=7\n", "discord", EVENT_TYPES, None)
        webhooks.add(program.url, None, ["Score", "roll"], "main")
        evening.start("pig", ["Ann", "Bo"]).throw("4")
        evening.answer("pass").throw("1")
        evening.throw("3/4", table="den")
        await until(webhooks, waiting=0)
        await asyncio.to_thread(eventually, lambda: webhooks.states()[1]["sent"] == 3)
    assert [body["type"] for body in program.bodies] == ["roll", "score", "roll"]
    assert chat.lines == [
        "Pig begins: Ann and Bo.",
        "It is Ann's turn.",
        "Ann rolls 4.",
        "Ann has 4 (+4).",
        "It is Bo's turn.",
        "Bo rolls 1.",
        r"A one! Bo loses the pot\.",
        "It is Ann's turn.",
        "Table den: Rolled 3/4 (total 7).",
    ]
    assert chat.paths[0].endswith("?thread_id=7&wait=true") and chat.bodies[0]["allowed_mentions"] == {"parse": []}


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"\\*_~`|<>[]()#:@-.\n a1", "everyone", "http://x.y", "<@&1>"])).map("".join))
def test_a_name_is_never_markup_or_a_mention(name):
    shown = discord.plain(name)
    unescaped = re.sub(r"\\\W|\\_", "", shown)
    assert not re.search(r"[\\*_~`|<>\[\]()#:.\n-]|@(?!\u200b)", unescaped)
    assert re.sub(r"\\(.)", r"\1", shown).replace("\u200b", "") == " ".join(name.split())


async def test_a_burst_is_packed_into_messages_that_discord_takes(evening, webhooks):
    with Receiver() as chat:
        webhooks.add(chat.url, "discord", EVENT_TYPES, None)
        names = [f"{'🎲' * 15}{number}" for number in range(200)]
        turns(evening, *names)
        crowd = Finished(table="main", title="Big", players=names, scores=[1] * 200, winners=names)
        evening.tracker.tell(News("main", events=[crowd]))
        await until(webhooks, sent=201)
    assert chat.lines[:200] == [f"It is {name}'s turn." for name in names]
    assert len(chat.bodies) < 8 and all(len(body["content"].encode("utf-16-le")) <= 4000 for body in chat.bodies)


@pytest.mark.parametrize(
    "answer",
    [
        (429, {}, {"retry_after": 0.2}),
        (429, {"Retry-After": "0.2"}, None),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.2"}, {}),
    ],
)
async def test_it_waits_as_long_as_it_is_asked_to(evening, webhooks, answer):
    with Receiver(answer) as program:
        webhooks.add(program.url, None, ["turn"], None)
        turns(evening, "Ann", "Bo")
        await until(webhooks, sent=2, status="working")
    assert program.times[1] - program.times[0] >= 0.2
    assert [body["player"] for body in program.bodies] == ["Ann"] * (2 if answer[0] == 429 else 1) + ["Bo"]


@pytest.mark.parametrize(
    ("answers", "got"),
    [([500], "AAB"), ([500] * 4, "AAAAB"), ([400], "AB"), ([404], "AB"), ([HANG], "AB"), ([301], "AB")],
)
async def test_one_bad_answer_does_not_hold_up_the_rest(evening, webhooks, monkeypatch, answers, got):
    monkeypatch.setattr(posting, "ANSWER_SECONDS", 1.0)
    with Receiver(*answers) as program:
        webhooks.add(program.url, None, ["turn"], None)
        turns(evening, "A", "B")
        state = await until(webhooks, waiting=0, status="working")
    assert "".join(body["player"] for body in program.bodies) == got and state["dropped"] == (got != "AAB")


async def test_a_webhook_that_discord_has_deleted_is_left_alone_until_it_is_tested(evening, webhooks):
    with Receiver(404) as chat:
        webhooks.add(chat.url, "discord", ["turn"], None)
        turns(evening, "Ann")
        state = await until(webhooks, status="stopped")
        turns(evening, "Bo")
        webhooks.test(state["id"])
        await until(webhooks, status="working", sent=1, dropped=2)
    assert chat.lines == ["It is Ann's turn.", "This is a test from doubledice."] and "404" in state["trouble"]


async def test_a_dead_receiver_costs_a_bounded_queue_and_gets_the_latest_when_it_is_back(
    evening, webhooks, monkeypatch
):
    monkeypatch.setattr(sender, "MAX_WAITING", 3)
    port = free_port()
    webhooks.add(f"http://127.0.0.1:{port}/{TOKEN}", None, ["turn"], None)
    turns(evening, *"ABCDEFGH")
    assert "cannot be reached" in (await until(webhooks, status="failing", waiting=3, dropped=5))["trouble"]
    with Receiver(port=port) as program:
        await until(webhooks, status="working", waiting=0)
        monkeypatch.setattr(sender, "STALE_SECONDS", -1)
        turns(evening, "I")
        await until(webhooks, waiting=0, dropped=6)
    assert [body["player"] for body in program.bodies] == [*"FGH"]


@pytest.mark.parametrize(
    ("url", "types", "cause"),
    [
        (f"127.0.0.1/{TOKEN}", ["roll"], "whole address"),
        (f"ftp://127.0.0.1/{TOKEN}", ["roll"], "whole address"),
        (f"http://127.0.0.1:{TOKEN}/", ["roll"], "whole address"),
        (f"http://127.0.0.1/{TOKEN} x", ["roll"], "no spaces"),
        (f"http://127.0.0.1/{TOKEN * 200}", ["roll"], "at most"),
        (f"http://127.0.0.1/{TOKEN}", ["win"], "no event 'win'. Choose from: roll,"),
        (f"http://127.0.0.1/{TOKEN}", [], "No event is chosen"),
    ],
)
def test_a_refusal_names_the_cause_and_not_the_address(url, types, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        Hook.checked(url, None, types)
    assert TOKEN not in str(refusal.value)


def test_the_form_follows_from_the_address():
    hosts = ["discord.com", "PTB.Discord.com", "discordapp.com", "notdiscord.com"]
    assert [Hook.checked(f"https://{host}/x", None, ["roll"]).form for host in hosts] == [*["discord"] * 3, "json"]


async def test_settings_outlast_a_restart_and_a_damaged_file_is_left_as_it_is(evening, webhooks):
    with Receiver() as program:
        for number in range(MAX_WEBHOOKS):
            webhooks.add(f"{program.url}{number}", None, ["roll"], None)
        for url, cause in [(f"{program.url}0", "already"), (program.url, "at most")]:
            with pytest.raises(Refusal, match=cause):
                webhooks.add(url, None, ["roll"], None)
    await webhooks.remove(webhooks.states()[0]["id"])
    webhooks.choose(webhooks.states()[0]["id"], ["finish"])
    assert Webhooks(evening.tracker, evening.data).states() == webhooks.states()
    assert webhooks.states()[0]["types"] == ("finish",) and len(webhooks.states()) == MAX_WEBHOOKS - 1

    (evening.data / FILE).write_text(cut := (evening.data / FILE).read_text()[:-9])
    with pytest.raises(Refusal, match="cannot be read"):
        Webhooks(evening.tracker, evening.data).add(program.url, None, ["roll"], None)
    assert (evening.data / FILE).read_text() == cut


def test_serve_tells_the_topic_and_the_webhooks_the_same_and_keeps_addresses_to_itself(tmp_path):
    with Receiver() as program, Receiver(HANG) as stalled, httpx.Client(trust_env=False) as client:
        flags = "--webhook", program.url, "--discord", stalled.url, "--webhook-events", "roll, Turn", "--lan"
        with Server(tmp_path, *flags, "--game", "pig", "--players", "Ann,Bo") as server:
            keys = json.loads((tmp_path / "keys.json").read_text())

            def call(key, path, body=None):
                client.cookies.clear()  # or the host's key would come along with the phone's
                method, headers = "GET" if body is None else "POST", {"authorization": f"Bearer {keys[key]}"}
                return client.request(method, server.url + path, json=body, headers=headers)

            with Listener(server.mqtt_port, "doubledice/main/event", ("dice", keys["join"])) as phone:
                phone.publish("4")
                eventually(lambda: phone.heard("event"))
                call("host", "/api/do", {"id": "a", "do": "roll", "text": "5"})
                eventually(lambda: len(phone.heard("event")) == 2 and len(program.bodies) == 3)
            assert [(event["total"], event["source"]) for event in phone.heard("event")][1] == (5, "keypad")
            assert program.bodies[1:] == phone.heard("event") and not any(m.retain for m in phone.messages)

            assert call("host", "/api/webhooks", {"url": f"{program.url}2"}).is_success
            seen = call("host", "/api/webhooks")
            flagged = seen.json()["webhooks"][0]["id"]
            assert [hook["waiting"] for hook in seen.json()["webhooks"]][1] == 3
            assert "by a flag" in call("host", f"/api/webhooks/{flagged}/remove", {}).json()["error"]
            tries = [("", None), ("", {"url": f"{program.url}3"}), (f"/{flagged}/test", {})]
            assert {call("join", f"/api/webhooks{path}", body).status_code for path, body in tries} == {403}
            assert doubledice("backup", tmp_path / "copy.db", "--data", tmp_path).returncode == 0
    assert TOKEN not in seen.text + server.output.read_text()
    assert TOKEN.encode() not in (tmp_path / "copy.db").read_bytes()
