"""Draws readings on a picture."""

from collections.abc import Callable, Sequence

import cv2

from vision.pictures import Picture, shrunk
from vision.reading import Reading

_SURE, _UNSURE, _INK = (120, 230, 90), (40, 190, 255), (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(picture: Picture, dice: Sequence[Reading], name: Callable[[Reading], str], longest: int) -> Picture:
    """A copy, at most `longest` pixels a side, with each die ringed and named. An unsure one is amber, with a "?"."""
    canvas = shrunk(picture, longest).copy()
    height, width = canvas.shape[:2]
    scale = max(0.5, max(height, width) / 1100)
    stroke = max(1, round(2 * scale))
    for die in dice:
        x, y = round(die.center[0] * width), round(die.center[1] * height)
        radius = round(0.85 * die.size * width / picture.shape[1])
        colour = _SURE if die.sure else _UNSURE
        cv2.circle(canvas, (x, y), radius, _INK, stroke + 2, cv2.LINE_AA)
        cv2.circle(canvas, (x, y), radius, colour, stroke, cv2.LINE_AA)

        label = name(die) + ("" if die.sure else " ?")
        (across, up), _ = cv2.getTextSize(label, _FONT, scale, stroke)
        pad = 3 * stroke
        left = max(pad, min(x - across // 2, width - across - pad))
        fits_above = y - radius - up - 2 * pad >= 0
        base = y - radius - pad if fits_above else min(y + radius + up + pad, height - pad)
        cv2.rectangle(canvas, (left - pad, base - up - pad), (left + across + pad, base + pad), colour, cv2.FILLED)
        cv2.putText(canvas, label, (left, base), _FONT, scale, _INK, stroke, cv2.LINE_AA)
    return canvas
