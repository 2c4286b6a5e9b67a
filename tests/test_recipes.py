"""Each recipe is run as docs/recipes.md writes it."""

import os
import re
import shlex
import subprocess

import pytest

from tests.rigs.receiver import Receiver
from tests.support import ROOT, Server, eventually, program

_, SCORES, BUTTON, CHAT = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
COMMANDS = "/api/v1/tables/main/commands"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Receiver() as chat:
        name, command, *flags = shlex.split(CHAT.replace("$CHAT", chat.url))
        assert name == "doubledice"
        with Server(tmp_path_factory.mktemp("recipes"), *flags, command=command) as server:
            server.chat = chat
            yield server


@pytest.fixture(autouse=True)
def game(server):
    server.post(COMMANDS, {"do": "start", "game": "free-play", "players": ["Ann", 'Bo "B"']})


def shell(server, recipe, typed=""):
    program("curl"), program("jq")
    settings = os.environ | {"TABLE": f"{server.url}/api/v1/tables/main", "KEY": "", "no_proxy": "*"}
    run = subprocess.run([program("sh"), "-c", recipe], input=typed, env=settings, capture_output=True, text=True)
    assert not run.stderr
    return run.stdout.splitlines()


def test_a_script_reads_the_scores(server):
    server.post(COMMANDS, {"do": "points", "player": "Ann", "points": 12})
    assert shell(server, SCORES) == ["Ann: 12", 'Bo "B": 0']


def test_a_button_passes_the_turn_or_says_why_not(server):
    assert shell(server, BUTTON, "\n\n") == ['Bo "B"', "Ann"]
    server.post(COMMANDS, {"do": "shelve"})
    assert shell(server, BUTTON, "\n") == ['do "next": There is no game at this table.']


def test_rolls_and_nothing_else_reach_the_chat(server):
    server.post(COMMANDS, {"do": "roll", "dice": "5"})
    assert eventually(lambda: server.chat.lines) == ["Ann rolls 5."]
