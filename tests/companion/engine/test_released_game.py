"""A game package written for release 0.1.0 plays as it did then. Only released commands and routes are used.

Nothing in released/ is ever changed. Release 0.1.0 itself wrote plays.json, where each tap has what came of it, and
saved.sqlite3.gz, where each of those plays stands unfinished at a table of its own.
"""

import gzip
import json
import urllib.request
import uuid
from pathlib import Path

import pytest
from websockets.sync.client import connect

from tests.packages import installed
from tests.support import Server, doubledice

RELEASED = Path(__file__).parent / "released"
PLAYS = json.loads((RELEASED / "plays.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module", autouse=True)
def lighthouse(tmp_path_factory):
    with installed(RELEASED, tmp_path_factory.mktemp("lighthouse")):
        yield


@pytest.fixture(scope="module")
def server(lighthouse, tmp_path_factory):
    data = tmp_path_factory.mktemp("saved")
    (data / "doubledice.sqlite3").write_bytes(gzip.decompress((RELEASED / "saved.sqlite3.gz").read_bytes()))
    with Server(data) as running:
        yield running


def screen(server, table, seat=None):
    with connect(f"ws://127.0.0.1:{server.port}/api/live?table={table}", proxy=None) as socket:
        shown = json.loads(socket.recv(30))
        if seat is not None:
            socket.send(json.dumps({"type": "look", "seat": seat}))
        while shown["seat"] != seat:
            shown = json.loads(socket.recv(30))
    assert shown["trouble"] is None
    return shown


def outcomes(server, table, taps):
    """Make each tap, and yield what was then said, what is asked, and the scores."""
    shown = screen(server, table)
    for tap in taps:
        before = {line["id"] for line in shown["history"]}
        if tap["do"] in ("answer", "roll"):
            asked = shown["play"]["prompts"][0]
            asked = screen(server, table, asked["seat"])["play"]["prompts"][0] if asked["secret"] else asked
            tap = tap | {"ask": asked["ask"]}
        elif tap["do"] == "agree":
            tap = tap | {"version": shown["version"]}
        server.post(f"/api/do?table={table}", {"id": uuid.uuid4().hex, **tap})
        shown = screen(server, table)
        play = shown["play"]
        yield {
            "said": [line["text"] for line in shown["history"] if line["id"] not in before],
            "asked": [prompt.get("text", "a secret") for prompt in play["prompts"]],
            "stage": play["stage"] and play["stage"]["id"],
            "headline": play["view"]["headline"],
            "scores": [player["score"]["total"] for player in play["players"]],
            "winners": play["result"] and play["result"]["winners"],
        }


@pytest.mark.parametrize("name", PLAYS)
@pytest.mark.parametrize("begun", ["new", "saved"])
def test_it_plays_as_it_did(server, name, begun):
    steps = PLAYS[name]["steps"][PLAYS[name]["saved_after"] if begun == "saved" else 0 :]
    for step, outcome in zip(steps, outcomes(server, f"{begun}-{name}", [step["tap"] for step in steps]), strict=True):
        assert {"tap": step["tap"], **outcome} == step
    assert outcome["winners"]


def test_it_is_on_the_shelf_with_its_guide_art_and_kit(server):
    (card,) = (card for card in server.get("/api/games") if card["id"] == "lighthouse")
    assert [rule["preselected"] for rule in card["house_rules"]] == [False, 1]
    assert card["minigames"]["gale"]["sound"] == "storm"
    assert server.get("/api/games/lighthouse/guide")["rulings"] == ["A tie is a shared win."]
    coast, omens = server.get("/api/games/lighthouse/sheets")
    assert (len(coast["board"]["spaces"]), len(omens["cards"])) == (7, 4)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        f"{server.url}/api/games/lighthouse/art.svg"
    ) as art:
        assert b'<symbol id="lamp"' in art.read()


def test_its_bots_finish():
    tally = json.loads(
        doubledice("simulate", "lighthouse", "--players", 3, "--games", 30, "--seed", 1, "--json").stdout
    )
    assert tally["finished"] == 30 and all(tally["minigames"].values())


def test_its_referee_answers_and_refuses():
    shakes = [{"player": 0, "dice": ["3/2"]}, {"player": 1, "dice": ["3/5"]}]
    cases = [{"setup": {}, "inputs": shakes}, {"setup": {"players": 9}, "inputs": shakes}]
    answers = doubledice("referee", "lighthouse", "gale", "--json", stdin="\n".join(map(json.dumps, cases)))
    answered, refused = map(json.loads, answers.stdout.splitlines())
    assert answered == {"result": {"holder": 1}} and "players" in refused["error"]
