import asyncio
import os
import shutil
import subprocess

import pytest

from companion.bridges import speech
from companion.bridges.speech import Speaker
from companion.engine.table import Said
from companion.store.lines import Line
from companion.tracker.aloud import Utterance
from companion.tracker.news import News
from drivers.refusal import Refusal


def call(text, table="main", trigger=None):
    return News(table, announcements=[Line(1, Said(text, then="Roll.", trigger=trigger))])


@pytest.mark.skipif(os.name != "posix", reason="the stand-in voice is a shell script")
async def test_a_name_stays_text_and_only_the_newest_call_follows_a_trigger(tmp_path, monkeypatch):
    heard, voice = tmp_path / "heard", tmp_path / "espeak-ng"
    voice.write_text(f'#!/bin/sh\nread -r line\necho "$* $line" >> {heard}\nexec /bin/sleep 600\n')
    voice.chmod(0o755)
    heard.touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(speech, "TRIGGER_HOLDS_SECONDS", 0.2)

    async def until_heard(words):
        async with asyncio.timeout(30):
            while words not in heard.read_text():
                await asyncio.sleep(0.01)

    speaker = Speaker("main")
    speaker.hear(call("--help $(Ann) <b>'s turn."))
    await until_heard("Ann")
    stale = speaker._speaking
    speaker.hear(call("Not here.", table="other"))
    speaker.hear(call("Hurricane!", trigger="hurricane"))
    await until_heard("Hurricane")
    speaker.hear(call("Stale by then."))
    speaker.hear(call("Bo's turn."))
    await until_heard("Bo")
    speaker.hush()
    assert stale.returncode is not None
    assert heard.read_text().splitlines() == [
        f'-m --stdin <voice xml:lang="en-GB">{words} Roll.</voice>'
        for words in ("--help $(Ann) &lt;b&gt;'s turn.", "Hurricane!", "Bo's turn.")
    ]


@pytest.mark.skipif(not shutil.which("espeak-ng") or bool(shutil.which("say")), reason="needs espeak-ng as the voice")
def test_espeak_changes_to_a_games_language_and_back():
    speaker = Speaker("main")
    written = " ".join(map(speaker._written, [Utterance("5, 2", language="de"), Utterance("5.")]))
    sounds = subprocess.run([*speaker._command, "-q", "--ipa"], input=written.encode(), capture_output=True, check=True)
    assert sounds.stdout.decode().replace("ˈ", "").split() == ["fynf", "tsvaɪ", "faɪv"]


def test_with_no_voice_it_says_which_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match="espeak-ng"):
        Speaker("main")
