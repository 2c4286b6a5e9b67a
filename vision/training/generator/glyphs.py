"""Numerals, words and logos as coverage maps, in the fonts that this computer has."""

import functools
import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.arrays import Array
from vision.reading import WORDS
from vision.training.generator.chance import Chance

SIZE = 128
STYLES = 160
_EXTRAS = ("logo", "inscription", "teen")
PER_STYLE = 10 + len(WORDS) + len(_EXTRAS)
NUMERAL_HEIGHT = 0.6
"""As a share of a map's side; the rest leaves room for the mark under a 6 or 9."""

_FOLDERS = ("/usr/share/fonts", "/System/Library/Fonts", "/Library/Fonts", "C:/Windows/Fonts")
_FAMILIES = re.compile(r"dejavu|liberation|opensans|roboto|freesans|freeserif|arial|helvetica|verdana|times", re.I)
_UNFIT = re.compile(r"italic|oblique|math|light|thin", re.I)
_SYMBOLS = ((0x2600, 0x2604), (0x2618, 0x262F), (0x2654, 0x2667), (0x2692, 0x269C), (0x2729, 0x274A))
"""Ranges of Unicode with stars, skulls, anchors and the like."""

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def numeral(style: int, digit: int) -> int:
    return style * PER_STYLE + digit


def word(style: int, text: str) -> int:
    return style * PER_STYLE + 10 + WORDS.index(text)


def extra(chance: Chance, name: str) -> int:
    """Any logo, any small print to go round pips, or any numeral from 11 to 20."""
    return chance.whole(0, STYLES - 1) * PER_STYLE + 10 + len(WORDS) + _EXTRAS.index(name)


@functools.cache
def atlas() -> Array:
    paths = sorted(path for folder in _FOLDERS for path in Path(folder).rglob("*.ttf"))
    usable = [path for path in paths if _FAMILIES.search(path.name) and not _UNFIT.search(path.name)]
    plain = [path for path in usable if "serif" not in path.name.lower()]
    fonts = [ImageFont.load_default(72), *(ImageFont.truetype(path, 72) for path in usable + plain)]
    symbols = next((ImageFont.truetype(path, 72) for path in paths if path.name == "DejaVuSans.ttf"), fonts[0])
    chance, other = Chance(0), Chance(1)
    maps = []
    for _ in range(STYLES):
        font, stroke, width = chance.one_of(fonts), chance.one_of([0, 0, 0, 1, 2]), chance.between(0.85, 1.12)
        mark = chance.one_of(["line", "line", "dot beside", "dot below"])
        maps += [_numeral_map(_ink(str(digit), font, stroke), width, mark * (digit in (6, 9))) for digit in range(10)]
        height, fill = chance.between(0.13, 0.24), chance.between(0.8, 0.98)
        squeezed, split = chance.happens(0.5), chance.happens(0.12)
        for text in WORDS:
            lines = text.replace("-", "-\n").replace("SUB", "SUB-\n") if split else text
            maps.append(_word_map(_ink(lines, font, stroke), height * len(lines.split()), fill, squeezed))
        teen = _ink(str(other.whole(11, 20)), font, stroke)
        maps += [_logo(other, font, symbols), _inscription(other), _numeral_map(teen, width * 0.8, "")]
    return np.stack(maps)


def _logo(chance: Chance, font: Font, symbols: Font) -> Array:
    if chance.happens(0.65):
        ink = _ink(chr(chance.whole(*chance.one_of(_SYMBOLS))), symbols, chance.whole(0, 1))
    else:
        ink = _ink("\n".join(chance.word(chance.whole(2, 4)) for _ in range(chance.whole(1, 2))), font, 1)
    zoom = SIZE * chance.between(0.5, 0.85) / max(ink.shape)
    page = _centred(ink, ink.shape[1] * zoom, ink.shape[0] * zoom)
    if chance.happens(0.25):
        cv2.circle(page, (SIZE // 2,) * 2, round(SIZE * 0.43), 255, chance.whole(2, 7), cv2.LINE_AA)
    return page


def _inscription(chance: Chance) -> Array:
    """A serial number, or a casino's name in a ring."""
    page, is_ring = np.zeros((SIZE, SIZE), np.uint8), chance.happens(0.5)
    for _ in range(chance.whole(12, 16) if is_ring else 1):
        page = np.asarray(cv2.warpAffine(page, cv2.getRotationMatrix2D((SIZE / 2,) * 2, 22, 1), (SIZE, SIZE)), np.uint8)
        text, place = (chance.word(1), (58, 32)) if is_ring else (chance.word(4), (38, chance.one_of([30, 70, 110])))
        cv2.putText(page, text, place, 0, 0.6, 255, 2, cv2.LINE_AA)
    return np.asarray(page * chance.between(0.35, 1), np.uint8)


def _ink(text: str, font: Font, stroke: int) -> Array:
    page = Image.new("L", (700, 220))
    ImageDraw.Draw(page).text((20, 10), text, 255, font, stroke_width=stroke, align="center")
    return np.array(page.crop(page.getbbox()))


def _centred(ink: Array, width: float, height: float) -> Array:
    columns, rows = min(round(width), SIZE), round(height)
    page = np.zeros((SIZE, SIZE), np.uint8)
    top, left = (SIZE - rows) // 2, (SIZE - columns) // 2
    page[top : top + rows, left : left + columns] = cv2.resize(ink, (columns, rows), interpolation=cv2.INTER_AREA)
    return page


def _numeral_map(ink: Array, stretch: float, mark: str) -> Array:
    height = NUMERAL_HEIGHT * SIZE
    width = height * stretch * ink.shape[1] / ink.shape[0]
    page = _centred(ink, width, height)
    middle, foot, half = SIZE // 2, round((SIZE + height) / 2), round(width / 2)
    if mark == "line":
        cv2.rectangle(page, (middle - half, foot + 8), (middle + half, foot + 16), 255, -1)
    elif mark:
        place = (middle + half + 12, foot - 7) if mark == "dot beside" else (middle, foot + 15)
        cv2.circle(page, place, 8, 255, -1, cv2.LINE_AA)
    return page


def _word_map(ink: Array, height: float, fill: float, squeezed: bool) -> Array:
    natural = height * SIZE * ink.shape[1] / ink.shape[0]
    width = min(natural, fill * SIZE)
    return _centred(ink, width, height * SIZE * (width / natural) ** (0.3 if squeezed else 1))
