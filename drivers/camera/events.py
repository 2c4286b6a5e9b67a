"""From what the reader saw to what goes on the wire."""

import base64
from collections.abc import Sequence

from drivers.dice import MAX_DICE, MAX_RUNNERS_UP, Die
from drivers.event import RollEvent
from vision.pictures import Picture, around, jpeg, shrunk
from vision.reading import Reading

CROP_PIXELS = 200
CROPS_BYTES = 150_000
"""For all the crops of one event, which leaves room for the dice within its 256 kB."""


def as_die(reading: Reading) -> Die:
    faces = reading.faces
    return Die(
        faces.kind,
        faces.outer,
        faces.inner,
        faces.bearings,
        colour=reading.colour,
        confidence=round(float(reading.confidence), 4),
        sure=bool(reading.sure),
        center=(_fraction(reading.center[0]), _fraction(reading.center[1])),
        runners_up=tuple(Die(f.kind, f.outer, f.inner, f.bearings) for f in reading.runners_up[:MAX_RUNNERS_UP]),
        doubt=reading.doubt,
    )


def name_of(reading: Reading) -> str:
    return str(as_die(reading))


def as_event(dice: Sequence[Reading], picture: Picture, source: str, *, simulated: bool = False) -> RollEvent:
    dice = dice[:MAX_DICE]
    allowance = CROPS_BYTES // max(1, sum(not die.sure for die in dice))
    crops = tuple(None if die.sure else _crop(picture, die, allowance) for die in dice)
    return RollEvent(tuple(map(as_die, dice)), source, crops=crops, simulated=simulated)


def _fraction(value: float) -> float:
    return round(min(1.0, max(0.0, float(value))), 4)


def _crop(picture: Picture, die: Reading, allowance: int) -> str | None:
    square = around(picture, die.center, 0.95 * die.size)
    for pixels in (CROP_PIXELS, CROP_PIXELS // 2, CROP_PIXELS // 4):
        if len(text := base64.b64encode(jpeg(shrunk(square, pixels), 80)).decode()) <= allowance:
            return text
    return None
