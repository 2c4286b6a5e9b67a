"""Rolls that the Pixels phone app posts as web requests."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from drivers.dice import PLAIN_KINDS, Die, checked, printed_face
from drivers.refusal import Refusal
from drivers.sensors import pixels
from drivers.sensors.bag import KnownDie, tidy_name
from drivers.sensors.meaning import Event, Meaning, percent, whole_number
from drivers.text import shown

_STATES: dict[str, Event] = {
    "rolled": "settled",
    "onface": "moved",
    "crooked": "crooked",
    "rolling": "rolling",
    "handling": "handling",
    "unknown": "ignored",
}


def read_request(body: Mapping[str, Any], query: Mapping[str, str], table: str) -> tuple[KnownDie, Meaning]:
    """Which die spoke and what it said, from the app's JSON format or its "Parameters" format."""
    fields = dict(body) or {"pixelName": query.get("value1"), "faceValue": query.get("value3")}
    name = fields.get("pixelName")
    name = tidy_name(name, "") if isinstance(name, str) else ""
    die_id = _die_id(fields.get("pixelId"), name)
    kind = _kind(fields.get("dieType") or query.get("kind"))
    state = fields.get("rollState") or "rolled"
    event = _STATES.get(str(state).lower())
    if event is None:
        raise Refusal(f'"rollState" is one of rolled, onFace, crooked, rolling or handling, not {shown(state)}.')
    level, charging = whole_number(fields.get("batteryLevel")), fields.get("isCharging")
    meaning = Meaning(
        event,
        face=_face(fields.get("faceValue"), kind) if event in ("settled", "moved") else None,
        percent=None if level is None else percent(level),
        charging=charging if isinstance(charging, bool) else None,
    )
    die = KnownDie(id=die_id, name=name or die_id, maker="pixels", via="webhook", kind=kind, table=table)
    if fields.get("timestamp"):
        # The app numbers no roll, but a request that is sent again repeats its time.
        stamp = hashlib.sha256(ascii((fields["timestamp"], meaning.face)).encode()).hexdigest()[:16]
        meaning = replace(meaning, roll_id=f"{die_id}-{stamp}")
    return die, meaning


def _die_id(pixel_id: object, name: str) -> str:
    number = whole_number(pixel_id)
    if number is not None and 0 <= number < 2**32:
        return pixels.die_id(number)
    if pixel_id is not None or not name:
        raise Refusal('A Pixels request needs a "pixelId", a 32-bit number. In the app, set the format to JSON.')
    return f"Pixel {name}"


def _kind(die_type: object) -> str:
    if die_type is None:
        raise Refusal("The request does not say what die it is. Set the format to JSON, or add kind=d6 to the address.")
    kind = str(die_type).lower().removesuffix("pipped")
    if kind not in PLAIN_KINDS:
        raise Refusal(f"A {shown(die_type)} die cannot be used. The kinds are {', '.join(PLAIN_KINDS)}.")
    return kind


def _face(value: object, kind: str) -> int:
    face = whole_number(value)
    if face is None:
        raise Refusal(f'"faceValue" must be a whole number, not {shown(value)}.')
    return checked(Die(kind, printed_face(kind, face))).shell
