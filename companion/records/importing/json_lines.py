"""Our own JSON lines, and events as the drivers print them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from companion.records.importing.entry import BadRow, Dice, Entry, Job, refusal_at
from companion.store.rolls import stored
from drivers.dice import MAX_LABEL, DiceError, dice_from_json
from drivers.event import VERSION
from drivers.refusal import Refusal
from drivers.text import is_storable, shown
from drivers.topics import checked_name


def read_json_lines(lines: Iterable[str], job: Job) -> Iterator[Entry]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("//"):
            continue
        try:
            if line.startswith("[") or line == "{":
                raise BadRow(
                    "This is JSON, but not JSON Lines: write one object on each line, with no list round them."
                )
            yield _entry(load_json(line), job)
        except (BadRow, DiceError) as cause:
            raise refusal_at(f"Line {number}", cause) from None


def load_json(text: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)  # It has a limit on nesting, and is quick.
    except (ValueError, TypeError) as error:
        raise BadRow(f"This is not valid JSON: {str(error).replace('line 1 ', '')}.") from None


def _entry(event: Any, job: Job) -> Entry:
    if not isinstance(event, dict):
        raise BadRow('A roll is a JSON object with "dice".')
    if event.get("v", VERSION) != VERSION:
        raise BadRow(f"This doubledice reads rolls of version {VERSION}, not {shown(event['v'])}.")
    return Entry(
        dice=_dice(to_json(event.get("dice")), job.die),
        at=_time(event),
        player=checked_text(event, "player"),
        game=checked_text(event, "game"),
        source=checked_text(event, "source") or "import",
        table=table_named(checked_text(event, "table")),
        id=checked_text(event, "id"),
        reading=reading_in(event.get("reading")),
        voided=_flag(event, "voided"),
        simulated=_flag(event, "simulated"),
        kept=kept_in(event),
        unused=unused_in(event),
    )


@lru_cache(maxsize=2048)
def _dice(written: bytes, name: str | None) -> Dice:
    dice = dice_from_json(from_json(written))
    return Dice.of(replace(die, die_id=name) if name and not die.die_id else die for die in dice)


def details_in(cell: str | None) -> dict[str, Any]:
    details = load_json(cell) if cell else {}
    if not isinstance(details, dict):
        raise BadRow(f"The column details holds a JSON object, not {shown(cell)}.")
    return details


def reading_in(dice: object) -> str | None:
    return stored(dice_from_json(dice)) if dice else None


def kept_in(fields: dict[str, Any]) -> str | None:
    return "[]" if fields.get("kept") == [] else reading_in(fields.get("kept"))


def unused_in(fields: dict[str, Any]) -> str | None:
    return fields["unused"] if fields.get("unused") in ("undone", "dismissed") else None


def checked_text(fields: dict[str, Any], name: str) -> str | None:
    text = fields.get(name)
    if text is not None and not (isinstance(text, str) and len(text) <= MAX_LABEL and is_storable(text)):
        raise BadRow(f"The {name} must be text of at most {MAX_LABEL} characters, not {shown(text)}.")
    return text or None


@lru_cache(maxsize=1024)
def table_named(name: str | None) -> str | None:
    try:
        return name and checked_name(name, "table")
    except Refusal as refusal:
        raise BadRow(str(refusal)) from None


def _time(event: dict[str, Any]) -> str:
    at = checked_text(event, "at") or ""
    try:
        if at:
            datetime.fromisoformat(at)
    except ValueError:
        raise BadRow(f"{shown(at)} is not an ISO 8601 time such as 2026-01-31T20:15:00Z.") from None
    return at


def _flag(event: dict[str, Any], name: str) -> bool:
    flag = event.get(name)
    if flag is not None and type(flag) is not bool:
        raise BadRow(f'"{name}" is true or false, not {shown(flag)}.')
    return bool(flag)
