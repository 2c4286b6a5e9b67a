"""From the bytes of a serial port to throws, past boot messages, garbage and broken lines."""

import re

from drivers.dice import MAX_TEXT, WORDS, DiceError, Die, parse_dice

FIRMWARE_MARK = '"die"'

_LINE_END = re.compile(rb"[\r\n]")
_GARBAGE = "".join(map(chr, range(33))) + "\x7f\ufeff\ufffd"
_WORDS = "|".join(word.replace("-", ".?") for word in (*WORDS, "DOT"))
_LOOKS_LIKE_DICE = re.compile(rf"(?:[-+]?\d|(?:double_|triple_)?d\d+\s*:|(?:{_WORDS})\s*/)", re.IGNORECASE)
_PROSE = re.compile(r"\s[a-z]{3,}(?:\s|$)|\d:\d\d:|\d\.\d+\.|\d[a-z]{2}\b|0x", re.IGNORECASE)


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


def plain_throw(
    line: str, kind: str | None = None, *, may_be_a_tail: bool = False
) -> tuple[str, tuple[Die, ...]] | None:
    """The text and the dice of a line such as "3/4", or None for a board's other chatter.

    Raises DiceError for a line that is meant as dice but cannot be. With `kind`, all dice must be of that kind.
    """
    text = line.strip(_GARBAGE)
    # The "4" at the end of "3/4" would pass for a die of its own.
    is_suspect = may_be_a_tail or line.strip("\ufeff \t") != text
    if is_suspect and not re.match(r"[\w-]+\s*[/:]", text):
        return None
    if not _LOOKS_LIKE_DICE.match(text) or "\ufffd" in text:
        return None
    try:
        dice = parse_dice(text, kind)
    except DiceError:
        if _PROSE.search(text):
            return None
        raise
    for die in dice:
        if kind and die.kind != kind:
            raise DiceError(f"{die} is a {die.kind}, and this board rolls a {kind}.")
    return text, dice
