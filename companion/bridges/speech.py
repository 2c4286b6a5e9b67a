"""`serve --speak`: the computer's own voice, for a table with no screen."""

import contextlib
import shutil
import subprocess

from companion.tracker.news import News
from drivers.refusal import Refusal

_WINDOWS = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; "
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each reads standard input, so that a player's name is never part of a command line.
_VOICES = (["say"], ["espeak-ng", "--stdin"], ["espeak", "--stdin"], ["powershell", "-NoProfile", "-Command", _WINDOWS])
_MAX_LETTERS = 1000


class Speaker:
    def __init__(self, table: str) -> None:
        command = next((voice for voice in _VOICES if shutil.which(voice[0])), None)
        if command is None:
            raise Refusal("--speak found no voice on this computer. Install one: sudo apt install espeak-ng")
        self._table, self._command = table, command
        self._speaking: subprocess.Popen[bytes] | None = None

    def hear(self, news: News) -> None:
        """A new call interrupts a stale one."""
        lines = [*news.announcements, *news.asides]
        if news.table != self._table or not lines:
            return
        self.hush()
        text = " ".join(f"{line.said.text} {line.said.then or ''}" for line in lines)[:_MAX_LETTERS]
        quiet = subprocess.DEVNULL
        self._speaking = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        assert self._speaking.stdin is not None
        with contextlib.suppress(OSError), self._speaking.stdin as mouth:
            # `say` and espeak read [[…]] as commands.
            mouth.write(text.replace("[", "(").replace("]", ")").encode())

    def hush(self) -> None:
        if self._speaking:
            self._speaking.kill()
            self._speaking.wait()
