import os

import pytest

from companion.bridges.speech import Speaker
from companion.engine.table import Said
from companion.store.lines import Line
from companion.tracker.news import News
from drivers.refusal import Refusal
from tests.support import eventually


def call(text, table="main"):
    return News(table, announcements=[Line(1, Said(text, then="Roll."))])


@pytest.mark.skipif(os.name != "posix", reason="the stand-in voice is a shell script")
def test_a_name_reaches_the_voice_as_text_and_a_new_call_interrupts_the_last(tmp_path, monkeypatch):
    heard, voice = tmp_path / "heard", tmp_path / "espeak-ng"
    voice.write_text(f'#!/bin/sh\nread -r line\necho "$* $line" >> {heard}\nexec /bin/sleep 600\n')
    voice.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    speaker = Speaker("main")
    speaker.hear(call("--help $(Ann)'s turn."))
    eventually(lambda: heard.exists() and heard.read_text())
    stale = speaker._speaking
    speaker.hear(call("Not here.", table="other"))
    speaker.hear(call("Hurricane!"))
    eventually(lambda: "Hurricane" in heard.read_text())
    speaker.hush()
    assert stale.returncode is not None
    assert heard.read_text().splitlines() == ["--stdin --help $(Ann)'s turn. Roll.", "--stdin Hurricane! Roll."]


def test_with_no_voice_it_says_which_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match="espeak-ng"):
        Speaker("main")
