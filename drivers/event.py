"""The roll event: one throw, as it travels on the `roll` topic."""

import base64
import json
import re
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from drivers.dice import MAX_LABEL, DiceError, Die, dice_from_json, parse_dice
from drivers.refusal import Refusal
from drivers.text import is_storable, shown

VERSION = 1
MAX_BYTES = 256 * 1024
MAX_NESTING = 16
ID_FIELD = re.compile(rb'"id"\s{0,8}:\s{0,8}("(?:[^"\\]|\\.){1,1200}")')


class EventError(Refusal, ValueError):
    """A payload that can never become a roll. `roll_id` is its id, if one could be made out."""

    reason = "bad_event"

    def __init__(self, message: str, roll_id: str | None = None) -> None:
        super().__init__(message)
        self.roll_id = roll_id


def new_id() -> str:
    return uuid.uuid4().hex


def now_text() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True, slots=True)
class RollEvent:
    dice: tuple[Die, ...]
    source: str
    id: str = field(default_factory=new_id)
    at: str | None = field(default_factory=now_text)
    age_ms: float | None = None
    late: bool = False
    player: str | None = None
    """Whose dice these are, where the driver knows."""
    text: str | None = None
    """The throw as it was typed, so that "3/4" can be read again as the kind that a game awaits."""
    crops: tuple[str | None, ...] = ()
    """For each die, a small JPEG in base64 or None. Shown when a person must confirm the reading."""
    simulated: bool = False
    kept: tuple[Die, ...] | None = None
    """All the dice that lie there unthrown, those kept earlier in the turn too. None if the driver cannot tell."""
    clock_ms: float | None = None
    """When it was thrown, by the tracker's clock as far as the driver knows it."""

    def to_json(self) -> dict[str, Any]:
        optional = {
            "at": self.at,
            "age_ms": self.age_ms,
            "clock_ms": self.clock_ms,
            "late": self.late or None,
            "player": self.player,
            "text": self.text,
            "crops": list(self.crops) if any(self.crops) else None,
            "simulated": self.simulated or None,
            "kept": None if self.kept is None else [die.to_json() for die in self.kept],
        }
        given = {name: value for name, value in optional.items() if value is not None}
        return {"v": VERSION, "id": self.id, "source": self.source, "dice": [d.to_json() for d in self.dice], **given}


def parse_payload(payload: bytes) -> RollEvent:
    """Read what arrived on `roll`: an event in JSON, or plain text such as "3/4 6/1"."""
    if len(payload) > MAX_BYTES:
        raise EventError(f"A roll event has at most {MAX_BYTES // 1024} kB.", id_in(payload))
    try:
        text = payload.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise EventError("A roll must be UTF-8 text.", id_in(payload)) from None
    if text.startswith(("{", "[")):
        return event_from_json(_load(text, payload))
    typed = text.strip('"')
    try:
        return RollEvent(parse_dice(typed), source="text", text=typed)
    except DiceError as error:
        raise EventError(str(error)) from None


def _load(text: str, payload: bytes) -> object:
    try:
        data = json.loads(text)
    except RecursionError:
        data = _TOO_DEEP
    except ValueError as error:
        raise EventError(f"The roll is not valid JSON: {error}.", id_in(payload)) from None
    if data is _TOO_DEEP or _is_deeper(data, MAX_NESTING):
        raise EventError(f"A roll event is nested at most {MAX_NESTING} levels deep.", id_in(payload))
    return data


_TOO_DEEP = object()


def _is_deeper(data: object, levels: int) -> bool:
    if not isinstance(data, dict | list):
        return False
    children = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children if isinstance(child, dict | list))


def id_in(payload: bytes) -> str | None:
    """The id of a payload that cannot be read whole, so that its sender still hears the refusal."""
    match = ID_FIELD.search(payload)
    try:
        return str(json.loads(match[1])) if match else None
    except ValueError:
        return None


def event_from_json(data: object) -> RollEvent:
    if not isinstance(data, dict):
        raise EventError('A roll event is a JSON object with "id" and "dice".')
    roll_id = data.get("id")
    if not (isinstance(roll_id, str) and roll_id.strip() and len(roll_id) <= MAX_LABEL and is_storable(roll_id)):
        cause = f'A roll event needs an "id": unique text of at most {MAX_LABEL} characters.'
        raise EventError(cause, str(roll_id)[:MAX_LABEL] if type(roll_id) is int else None)
    try:
        if data.get("v", VERSION) != VERSION:
            raise DiceError(f"This tracker reads events of version {VERSION}, not {shown(data['v'])}.")
        dice = dice_from_json(data.get("dice"))
        return RollEvent(
            dice=dice,
            source=_text(data, "source") or "unnamed",
            id=roll_id,
            at=_time(data),
            age_ms=_milliseconds(data, "age_ms"),
            clock_ms=_milliseconds(data, "clock_ms"),
            late=_flag(data, "late"),
            player=_text(data, "player"),
            text=data["text"] if isinstance(data.get("text"), str) else None,
            crops=_crops(data, len(dice)),
            simulated=_flag(data, "simulated"),
            kept=_kept(data.get("kept")),
        )
    except DiceError as error:
        raise EventError(str(error), roll_id) from None


def _text(data: dict[str, Any], name: str) -> str | None:
    value = data.get(name)
    if value is not None and not (isinstance(value, str) and len(value) <= MAX_LABEL and is_storable(value)):
        raise DiceError(f'"{name}" must be text of at most {MAX_LABEL} characters.')
    return value or None


def _flag(data: dict[str, Any], name: str) -> bool:
    if not isinstance(data.get(name), bool | None):
        raise DiceError(f'"{name}" must be true or false, not {shown(data[name])}.')
    return bool(data.get(name))


def _time(data: dict[str, Any]) -> str | None:
    at = _text(data, "at")
    try:
        if at is not None:
            datetime.fromisoformat(at)
    except ValueError:
        raise DiceError(f'"at" must be an ISO 8601 time such as 2026-01-31T20:15:00Z, not {shown(at)}.') from None
    return at


def _milliseconds(data: dict[str, Any], name: str) -> float | None:
    value = data.get(name)
    if value is not None and (isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e15):
        raise DiceError(f'"{name}" must be a number of milliseconds, 0 or more, not {shown(value)}.')
    return value


def _kept(kept: object) -> tuple[Die, ...] | None:
    if kept is None:
        return None
    if not isinstance(kept, list):
        raise DiceError(f'"kept" must be a list of dice, not {shown(kept)}.')
    try:
        return dice_from_json(kept) if kept else ()
    except DiceError as error:
        raise DiceError(f'In "kept": {error}') from None


def _crops(data: dict[str, Any], count: int) -> tuple[str | None, ...]:
    crops = data.get("crops") or []
    try:
        if not isinstance(crops, list) or len(crops) not in (0, count):
            raise ValueError
        for crop in filter(None, crops):
            base64.b64decode(crop, validate=True)
    except (ValueError, TypeError):
        raise DiceError('"crops" must hold, for each die, a JPEG in base64 or null.') from None
    return tuple(crop or None for crop in crops)
