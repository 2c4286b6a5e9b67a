"""`serve --speak`: the computer's own voice, for a table with no screen."""

import asyncio
import contextlib
import html
import shutil
import subprocess
import time

from companion.engine.game import ENGLISH
from companion.tracker.aloud import Utterance, aloud
from companion.tracker.news import News
from drivers.refusal import Refusal

TRIGGER_HOLDS_SECONDS = 2.5
"""A trigger's call is not cut off sooner than this. Only the newest call waits behind it."""

_WINDOWS = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; "
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
_MARKUP = "-m"
"""espeak then reads SSML, and so changes its voice with the language."""
# Each reads standard input, so that a player's name is never part of a command line.
_VOICES = (
    ["say"],
    ["espeak-ng", _MARKUP, "--stdin"],
    ["espeak", _MARKUP, "--stdin"],
    ["powershell", "-NoProfile", "-Command", _WINDOWS],
)
_MOST_UTTERANCES = 8
_MAX_LETTERS = 400
"""Of each, so that all of them fit in a pipe, and writing never waits for the voice."""


class Speaker:
    def __init__(self, table: str) -> None:
        command = next((voice for voice in _VOICES if shutil.which(voice[0])), None)
        if command is None:
            raise Refusal("--speak found no voice on this computer. Install one: sudo apt install espeak-ng")
        self._table, self._command = table, command
        self._speaking: subprocess.Popen[bytes] | None = None
        self._waiting: asyncio.TimerHandle | None = None
        self._held_until = 0.0

    def hear(self, news: News) -> None:
        """A new call interrupts a stale one."""
        if news.table != self._table or not (speech := aloud(news)[-_MOST_UTTERANCES:]):
            return
        if self._waiting:
            self._waiting.cancel()
        wait = self._held_until - time.monotonic()
        if any(utterance.kind == "trigger" for utterance in speech):
            wait, self._held_until = 0, time.monotonic() + TRIGGER_HOLDS_SECONDS
        # Even with no wait, so that a burst of rolls starts one voice and not one for each.
        self._waiting = asyncio.get_running_loop().call_later(max(0, wait), self._speak, speech)

    def _speak(self, speech: list[Utterance]) -> None:
        self.hush()
        quiet = subprocess.DEVNULL
        self._speaking = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        assert self._speaking.stdin is not None
        with contextlib.suppress(OSError), self._speaking.stdin as mouth:
            mouth.write(" ".join(map(self._written, speech)).encode())

    def _written(self, utterance: Utterance) -> str:
        # `say` and espeak read [[…]] as commands.
        text = utterance.text[:_MAX_LETTERS].replace("[", "(").replace("]", ")")
        if _MARKUP not in self._command:
            return text
        # espeak-ng finds its way back from another language only when it is given a region.
        language = "en-GB" if utterance.language == ENGLISH else utterance.language
        return f'<voice xml:lang="{language}">{html.escape(text, quote=False)}</voice>'

    def hush(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        if self._speaking:
            self._speaking.kill()
            self._speaking.wait()
