"""The dice bag: the sensor dice, pairs and serial boards that are remembered from one evening to the next."""

import contextlib
import logging
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from drivers.dice import KIND_SPELLINGS
from drivers.files import write_privately
from drivers.refusal import Refusal
from drivers.text import is_storable, shown
from drivers.topics import MAX_NAME

FILE = "sensor-dice.json"
VERSION = 1
MAX_DICE = 500
MAX_BOARDS = 32
DOUBLES = {"d6": "double_d6", "d10": "double_d10"}
SHELLS = ("d6", "d10", "d00")

Via = Literal["ble", "serial", "webhook"]

log = logging.getLogger(__name__)


def shell_named(text: str) -> str:
    """The maker also calls its percentile shell a d100."""
    kind = "d00" if text.lower() == "d100" else KIND_SPELLINGS.get(text.lower())
    if kind is None or kind not in SHELLS:
        raise Refusal(f"A GoDice is read as a d6, a d10 or a d%, not as {shown(text)}.")
    return kind


class KnownDie(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    name: str
    maker: str
    via: Via
    kind: str = Field(default="d6", pattern="^d(4|6|8|10|12|20|00|100)$")
    table: str = "main"
    colour: str | None = None
    player: str | None = None
    inner: str | None = None
    """On the outer die of a pair, the id of the inner one."""


class Board(BaseModel):
    """A serial port, with what is needed to know its board again under another name."""

    model_config = ConfigDict(extra="allow")

    port: str
    usb: str | None = None
    serial_number: str | None = None
    baud: int = 115200
    kind: str | None = None
    table: str = "main"

    @property
    def name(self) -> str:
        """Of its source in `serve`, and the id of the die that a plain board is."""
        label = self.serial_number or re.split(r"[/\\]", self.port)[-1]
        return "usb-" + re.sub(r"[^\w.-]", "", label, flags=re.ASCII)[-40:]

    def is_same(self, other: "Board") -> bool:
        if self.serial_number or other.serial_number:
            return (self.usb, self.serial_number) == (other.usb, other.serial_number)
        return self.port == other.port


class _Versioned(BaseModel):
    v: int = VERSION


class _Contents(_Versioned):
    model_config = ConfigDict(extra="allow")

    dice: list[KnownDie] = []
    boards: list[Board] = []


class Bag:
    """Several programs may have one bag open: each change starts from the file as it is now."""

    def __init__(self, data: Path) -> None:
        self.path = data / FILE
        self.dice: dict[str, KnownDie] = {}
        self._contents = _Contents()
        self._stamp: tuple[int, int, int] | None = None
        self.refresh()

    @property
    def boards(self) -> list[Board]:
        return self._contents.boards

    def refresh(self) -> None:
        """Take up what another program has changed."""
        try:
            stamp = self._stamp_now()
            if stamp == self._stamp:
                return
            text = self.path.read_text(encoding="utf-8-sig")
            if _Versioned.model_validate_json(text).v > VERSION:
                raise Refusal(f"{self.path} was written by a newer doubledice. Update this one.")
            self._contents, self._stamp = _Contents.model_validate_json(text), stamp
            self.dice = {die.id: die for die in self._contents.dice}
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise Refusal(f"Cannot read {self.path}: {error.strerror}.") from None
        except (ValidationError, UnicodeError):
            aside = self.path.with_suffix(f".damaged-{int(time.time())}")
            with contextlib.suppress(OSError):
                self.path.rename(aside)
                log.warning("The list of sensor dice was damaged and is set aside as %s.", aside)

    def _stamp_now(self) -> tuple[int, int, int]:
        stat = self.path.stat()
        return stat.st_mtime_ns, stat.st_size, stat.st_ino

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        self.refresh()
        yield
        self._contents.dice = list(self.dice.values())
        try:
            write_privately(self.path, self._contents.model_dump_json(indent=2, exclude_none=True))
            self._stamp = self._stamp_now()
        except OSError as error:
            log.warning("Cannot write %s (%s). The dice work, but will not be remembered.", self.path, error.strerror)

    def meet(self, die: KnownDie) -> KnownDie:
        """Remember a die that has turned up. What a person has said about it stands."""
        facts = die.model_dump(include={"via", "table"} if die.maker == "godice" else {"via", "table", "kind"})
        known = self.dice.get(die.id)
        if known is None and len(self.dice) >= MAX_DICE:
            raise Refusal(
                f"The bag holds at most {MAX_DICE} sensor dice. Forget some on the Dice page.", reason="too_much"
            )
        if known is None or known.model_copy(update=facts) != known:
            with self._changing():
                self.dice[die.id] = self.dice.get(die.id, die).model_copy(update=facts)
        return self.dice[die.id]

    def known(self, die_id: str) -> KnownDie:
        if die_id not in self.dice:
            raise Refusal(f"No die {shown(die_id)} is remembered.")
        return self.dice[die_id]

    def find(self, words: str) -> KnownDie | None:
        """The die with this id or name, or the only one whose id or name holds these words."""
        wanted = words.strip().casefold()
        labels = [(die, (die.id.casefold(), die.name.casefold())) for die in self.dice.values()]
        found = [die for die, names in labels if wanted in names]
        found = found or [die for die, names in labels if any(wanted in name for name in names)]
        if len(found) > 1:
            raise Refusal(f"{shown(words)} fits {' and '.join(die.id for die in found[:4])}. Give more of the id.")
        return found[0] if found else None

    def rename(self, die_id: str, name: str) -> None:
        with self._changing():
            self.known(die_id).name = checked_label(name, "die")

    def give(self, die_id: str, player: str | None) -> None:
        """Make a die, and the other half of its pair, one player's. With no player it is shared."""
        owner = checked_label(player, "player") if player and player.strip() else None
        with self._changing():
            for die in self.pair_of(die_id) or [self.known(die_id)]:
                die.player = owner

    def set_shell(self, die_id: str, kind: str) -> None:
        with self._changing():
            die = self.known(die_id)
            if die.maker != "godice":
                raise Refusal(f"{die.name} says for itself what it is. Only GoDice have shells.")
            kind = shell_named(kind)
            # The two halves of a double die are of one kind.
            pair = self.pair_of(die_id) or [die]
            if kind != die.kind and pair[1:] and (kind not in DOUBLES or any(half.maker != "godice" for half in pair)):
                raise Refusal(f"{die.name} is paired with a {die.kind}. Unpair it first.")
            for half in pair:
                half.kind = kind

    def pair_of(self, die_id: str) -> tuple[KnownDie, KnownDie] | None:
        """The outer and the inner die of the pair that this die is in."""
        for outer in self.dice.values():
            if outer.inner in self.dice and die_id in (outer.id, outer.inner):
                inner = self.dice[outer.inner]
                # The Pixels app can change what kind a die says it is.
                return (outer, inner) if outer.kind == inner.kind and outer.kind in DOUBLES else None
        return None

    def pair(self, outer_id: str, inner_id: str) -> None:
        with self._changing():
            outer, inner = self.known(outer_id), self.known(inner_id)
            if outer is inner:
                raise Refusal(f"A pair needs two dice, and both of these are {outer.name}.")
            if outer.kind != inner.kind or outer.kind not in DOUBLES:
                raise Refusal(
                    f"A double die is two d6 or two d10, but {outer.name} is a {outer.kind} "
                    f"and {inner.name} is a {inner.kind}."
                )
            self._part(outer_id)
            self._part(inner_id)
            outer.inner = inner_id
            outer.player = inner.player = outer.player or inner.player

    def unpair(self, die_id: str) -> None:
        with self._changing():
            self._part(self.known(die_id).id)

    def _part(self, die_id: str) -> None:
        for outer in self.dice.values():
            if die_id in (outer.id, outer.inner):
                outer.inner = None

    def forget(self, die_id: str) -> None:
        with self._changing():
            self._part(self.known(die_id).id)
            del self.dice[die_id]

    def keep_board(self, board: Board) -> None:
        with self._changing():
            others = [other for other in self.boards if not board.is_same(other)]
            self._contents.boards = [*others, board][-MAX_BOARDS:]

    def forget_board(self, board: Board) -> None:
        with self._changing():
            self._contents.boards = [other for other in self.boards if not board.is_same(other)]
            self._part(board.name)
            self.dice.pop(board.name, None)


def checked_label(text: str, what: str) -> str:
    label = " ".join(text.split())
    if not label or len(label) > MAX_NAME or not is_storable(label):
        raise Refusal(f"A {what}'s name has 1 to {MAX_NAME} characters, so {shown(text)} will not do.")
    return label


def tidy_name(text: str | None, otherwise: str) -> str:
    """A name that came over the air, made safe to store and to print on a terminal."""
    return "".join(letter for letter in (text or "")[:MAX_NAME] if letter.isprintable()).strip() or otherwise
