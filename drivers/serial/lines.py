"""From the bytes of a serial port to throws, past boot messages, garbage and broken lines."""

import re
from collections.abc import Callable

from drivers.dice import MAX_DICE, MAX_TEXT, WORDS, DiceError, Die, parse_dice
from drivers.text import shown

Throw = tuple[str, tuple[Die, ...]]
"""As text, and as dice."""

FIRMWARE_MARK = '"die"'

_LINE_END = re.compile(rb"[\r\n]")
_GARBAGE = "".join(map(chr, range(33))) + "\x7f\ufeff\ufffd"
_WORDS = "|".join(word.replace("-", ".?") for word in (*WORDS, "DOT"))
_LOOKS_LIKE_DICE = re.compile(rf"(?:[-+]?\d|(?:double_|triple_)?d(?:\d+|%)\s*:|(?:{_WORDS})\s*/)", re.IGNORECASE)
_PROSE = re.compile(r"\s[a-z]{3,}(?:\s|$)|\d:\d\d:|\d\.\d+\.|\d[a-z]{2}\b|0x", re.IGNORECASE)
_LABELLED = re.compile(r"\b(outer|inner|dic?e)(?: die)?[ _#]*(\d\d?|[a-z]\b)?(?: value)? ?[:=] ?(\d+(?:/\d+)?)", re.I)
_BESIDE_LABELS = re.compile(r"[ ,;|]*(?:(?:total|sum) ?[:=] ?\d+)?", re.IGNORECASE)
# "Roll: 17" may count the rolls, so that word needs a double die after it.
_INTRODUCTION = re.compile(r"(?:(?:you )?rolled:?|dic?e ?[:=]|(?:roll|throw|result) ?[:=](?= ?\w+/)) ?", re.IGNORECASE)
_MAY_BE_A_THROW = re.compile(r"(?<![\w:.])\d\d?\W{0,2}$")


class LineSplitter:
    """Lines may end in CR, LF or both. One that is too long is dropped whole, without being stored."""

    def __init__(self) -> None:
        self._partial = b""
        self._is_too_long = False
        self.dropped = 0

    def feed(self, data: bytes) -> list[str]:
        *ended, rest = _LINE_END.split(data)
        lines = []
        for piece in ended:
            self._extend(piece)
            if self._partial:
                lines.append(self._partial.decode(errors="replace"))
            self._partial, self._is_too_long = b"", False
        self._extend(rest)
        return lines

    def _extend(self, piece: bytes) -> None:
        if self._is_too_long:
            return
        self._partial += piece
        if len(self._partial) > MAX_TEXT:
            self._partial, self._is_too_long = b"", True
            self.dropped += 1


def plain_throw(line: str, kind: str | None = None, *, may_be_a_tail: bool = False) -> Throw | None:
    """The text and the dice of a line such as "3/4", or None for a board's other chatter.

    Raises DiceError for a line that is meant as dice but cannot be. With `kind`, all dice must be of that kind.
    """
    text = line.strip(_GARBAGE)
    # The "4" at the end of "3/4" would pass for a die of its own.
    is_suspect = may_be_a_tail or line.strip("\ufeff \t") != text
    if is_suspect and not re.match(r"[\w%-]+\s*[/:]", text):
        return None
    if not _LOOKS_LIKE_DICE.match(text) or "\ufffd" in text:
        return None
    try:
        return _read(text, kind)
    except DiceError:
        if _PROSE.search(text):
            return None
        raise


def _read(text: str, kind: str | None) -> Throw:
    dice = parse_dice(text, kind)
    for die in dice:
        if kind and die.kind != kind:
            raise DiceError(f"{die} is a {die.kind}, and this board rolls a {kind}.")
    return text, dice


class ThrowReader:
    """Reads a board's lines, from the opening of its port. Dice with labels, as in "Dice 1: 3", may take several."""

    def __init__(self, kind: str | None, on_throw: Callable[[Throw], None], on_doubt: Callable[[str], None]) -> None:
        self._kind, self._on_throw, self._on_doubt = kind, on_throw, on_doubt
        self._faces: dict[str, str] = {}
        self._uses_labels = self._has_thrown = False

    def feed(self, line: str, *, may_be_a_tail: bool = False) -> None:
        text = " ".join(line.strip(_GARBAGE).split())
        if (labelled := _LABELLED.findall(text)) and _BESIDE_LABELS.fullmatch(_LABELLED.sub("", text)):
            for word, number, face in labelled:
                self._gather((number or word).lower(), face)
            return
        self.finish()
        if introduction := _INTRODUCTION.match(text):
            line, may_be_a_tail = text[introduction.end() :], False
        elif self._uses_labels and "/" not in text:
            return  # Such a board's bare numbers are its totals and tallies.
        is_dice = self._take(text, lambda: plain_throw(line, self._kind, may_be_a_tail=may_be_a_tail))
        if not (is_dice or self._has_thrown or may_be_a_tail) and _MAY_BE_A_THROW.search(text) and "\ufffd" not in line:
            self._on_doubt(f"The board's line {shown(text)} is not read as a throw. Print 3/4, or Dice 1: 3.")

    def _gather(self, label: str, face: str) -> None:
        if label in self._faces or len(self._faces) >= MAX_DICE:
            self.finish()
        # The port may have opened in the middle of a throw.
        self._uses_labels = self._uses_labels or label in ("0", "1", "a", "die", "dice", "outer", "inner")
        if self._uses_labels:
            self._faces[label] = face

    def finish(self) -> None:
        """The labelled dice so far are one throw: another line has come, or the board has fallen quiet."""
        faces, self._faces = self._faces, {}
        if faces:
            self._take(" ".join(faces.values()), lambda: _read(self._joined(faces), self._kind))

    def _joined(self, faces: dict[str, str]) -> str:
        if faces.keys() == {"outer", "inner"}:
            return f"{faces['outer']}/{faces['inner']}"
        if faces.keys() & {"outer", "inner"}:
            raise DiceError("A double die is one outer and one inner face.")
        text = " ".join(faces.values())
        is_one_double = len(faces) == 2 and "/" not in text and (self._kind or "").startswith("double_")
        return text.replace(" ", "/") if is_one_double else text

    def _take(self, text: str, read: Callable[[], Throw | None]) -> bool:
        """Whether it was meant as dice."""
        try:
            throw = read()
        except DiceError as error:
            self._on_doubt(f"The board's line {shown(text)} was refused. {error}")
            return True
        if throw:
            self._has_thrown = True
            self._on_throw(throw)
        return throw is not None
