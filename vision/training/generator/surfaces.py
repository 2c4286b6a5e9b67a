"""Table tops: square textures in linear RGB, which the tracer tiles by mirroring."""

import string
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.training.generator.chance import Chance

SIZE = 512


def _noise(chance: Chance, columns: int, rows: int | None = None) -> Array:
    coarse = chance.numpy.standard_normal((rows or columns, columns), np.float32)
    return cv2.resize(coarse, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)


def _blend(first: Array, second: Array, share: Array) -> Array:
    return np.asarray(first.astype("f4") + (second - first).astype("f4") * np.clip(share, 0, 1)[..., None], np.float32)


def felt(chance: Chance, colour: Array | None = None) -> Array:
    colour = chance.colour(saturation=(0.4, 0.95), value=(0.2, 0.7)) if colour is None else colour
    grain = _noise(chance, SIZE) * chance.between(0.02, 0.1) + _noise(chance, 90) * 0.025 + _noise(chance, 8) * 0.02
    return _blend(colour * 0, colour * 2, 0.5 + grain)


def plain(chance: Chance) -> Array:
    colour = chance.colour(saturation=(0, 0.25 * chance.happens(0.4)), value=chance.one_of([(0.08, 0.3), (0.55, 0.97)]))
    return _blend(colour * 0, colour * 2, 0.5 + _noise(chance, chance.whole(60, SIZE)) * chance.ratio(0.003, 0.05))


def wood(chance: Chance) -> Array:
    light = chance.colour((14, 42), (0.15, 0.7), (0.3, 0.9))
    rings = np.sin(np.arange(SIZE, dtype="f4") * chance.ratio(0.08, 0.7) + _noise(chance, 7, 4) * chance.between(1, 5))
    return _blend(light, light**1.2 * chance.between(0.4, 0.9), 0.4 + 0.22 * rings + 0.2 * _noise(chance, 300, 14))


def cloth(chance: Chance) -> Array:
    period = chance.ratio(14, 130)
    stripes = (np.arange(SIZE) / period % 1 < chance.between(0.12, 0.55)).astype("f4")
    checks = (stripes[:, None] + stripes * chance.happens(0.8)) / 2
    ground = chance.colour(saturation=(0, 0.2), value=(0.7, 0.95)) if chance.happens(0.7) else chance.colour()
    weave = 1 + chance.between(0.02, 0.12) * (_noise(chance, 400, 40) + _noise(chance, 40, 400))
    return np.asarray(_blend(ground, chance.colour(saturation=(0.4, 1)), checks) * np.maximum(weave, 0)[..., None])


def speckled(chance: Chance) -> Array:
    """Carpet, stone or leather."""
    cells = round(chance.ratio(25, 260))
    share = 0.5 + _noise(chance, cells, round(cells * chance.ratio(0.5, 2))) * chance.ratio(0.15, 1.2)
    first = chance.colour(saturation=(0, 0.6))
    return _blend(first, chance.colour(saturation=(0, 0.6)) if chance.happens(0.5) else first * 0.25, share)


def _shown(chance: Chance) -> list[float]:
    return [float(level) for level in chance.colour(saturation=(0, 0.8), value=(0.1, 1)) ** (1 / 2.2) * 255]


def _linear(page: Array) -> Array:
    return np.asarray(cv2.LUT(page, (np.arange(256, dtype="f4") / 255) ** 2.2))


def _write(chance: Chance, page: Array, place: tuple[int, int], letters: int, colour: list[float]) -> None:
    text = "".join(chance.one_of(string.ascii_letters + string.digits * 3) for _ in range(letters))
    cv2.putText(page, text, place, chance.whole(0, 4), chance.ratio(0.35, 1.1), colour, chance.whole(1, 2), cv2.LINE_AA)


def board(chance: Chance) -> Array:
    """Squares with writing: a game board or, with wide dark gaps, a keyboard."""
    keys = chance.happens(0.25)
    step, gap = (chance.whole(35, 70), chance.whole(3, 6)) if keys else (chance.whole(45, 150), chance.whole(0, 3))
    page = np.full((SIZE, SIZE, 3), chance.whole(0, 220 if keys else 50), np.uint8)
    palette = [[float(chance.whole(5, 60))] * 3] if keys else [_shown(chance) for _ in range(chance.whole(2, 6))]
    for top in range(0, SIZE, step):
        for left in range(0, SIZE, step):
            page[top + gap : top + step - gap, left + gap : left + step - gap] = chance.one_of(palette)
            if keys or chance.happens(0.6):
                letters, ink = (1, 230.0) if keys else (chance.whole(1, 6), 15.0)
                _write(chance, page, (left + step // 4, top + step * 2 // 3), letters, [ink] * 3)
    return _linear(page)


def printed(chance: Chance) -> Array:
    """Maps, score sheets and polka dots."""
    page = np.full((SIZE, SIZE, 3), _shown(chance), np.uint8)
    if chance.happens(0.3):
        step, ink = chance.whole(14, 70), _shown(chance)
        radius = max(2, round(step * chance.between(0.08, 0.3)))
        for top in range(0, SIZE + step, step):
            for left in range(0, SIZE + step, step):
                cv2.circle(page, (left, top), radius, ink, -1, cv2.LINE_AA)
        return _linear(page)
    for _ in range(chance.whole(15, 90)):
        x, y, reach = chance.whole(0, SIZE), chance.whole(0, SIZE), round(chance.ratio(4, 90))
        figure = chance.whole(0, 3)
        if figure == 0:
            cv2.circle(page, (x, y), reach // 2, _shown(chance), chance.one_of([-1, -1, 2]), cv2.LINE_AA)
        elif figure == 1:
            cv2.fillPoly(page, [chance.numpy.integers(-reach, reach, (4, 2)) + np.array([x, y])], _shown(chance))
        elif figure == 2:
            cv2.line(page, (x, y), (chance.whole(0, SIZE), chance.whole(0, SIZE)), _shown(chance), chance.whole(1, 4))
        else:
            _write(chance, page, (x, y), chance.whole(1, 9), _shown(chance))
    return _linear(page)


def scribbled(chance: Chance) -> Array:
    """A page with rules, print and doodles."""
    page = np.full((SIZE, SIZE, 3), [chance.whole(190, 250) + chance.whole(-8, 5) for _ in range(3)], np.uint8)
    step, is_ruled, is_printed = chance.whole(12, 40), chance.happens(0.5), chance.happens(0.4)
    for top in range(0, SIZE, step):
        if is_ruled:
            page[top] = page[:, top] = (150, 160, 200)
        if is_printed:
            _write(chance, page, (chance.whole(0, 60), top), chance.whole(5, 60), [30.0] * 3)
    pen = [float(level) for level in chance.colour(value=(0.05, 0.7)) * 255]
    for _ in range(chance.whole(4, 30)):
        turns = np.cumsum(chance.numpy.normal(chance.between(-0.5, 0.5), chance.ratio(0.1, 1), chance.whole(8, 90)))
        path = np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]), 0) * chance.between(2, 7)
        points = (path + chance.numpy.random(2) * SIZE).astype(np.int32)
        cv2.polylines(page, [points], False, pen, chance.whole(1, 3), cv2.LINE_AA)
    return _linear(page)


def photographed(chance: Chance, photograph: Array) -> Array:
    """Any square part of a BGR photograph."""
    height, width = photograph.shape[:2]
    side = round(min(height, width) * chance.ratio(0.25, 1))
    top, left = chance.whole(0, height - side), chance.whole(0, width - side)
    part = cv2.resize(
        photograph[top : top + side, left : left + side, ::-1], (SIZE, SIZE), interpolation=cv2.INTER_AREA
    )
    return np.asarray(_linear(part) * chance.colour(saturation=(0, 0.4), value=(0.7, 1)), np.float32)


def bowl(chance: Chance, floor: Array) -> Array:
    """Rings about the texture's middle: a cup, a plate or a round tray."""
    steps = np.linspace(-1, 1, SIZE // 2, dtype="f4")
    reach = np.hypot(steps[:, None], steps * chance.ratio(0.9, 1.1))
    radii = np.sort(chance.numpy.uniform(chance.between(0.45, 0.75), 1.3, chance.whole(3, 30)))
    rim = np.maximum(floor * chance.ratio(0.5, 6), chance.between(0, 0.25))
    levels = np.exp(chance.numpy.normal(0, chance.between(0.1, 0.5), len(radii)))
    shading = np.interp(reach, radii, levels / levels[0])[..., None]
    blended = _blend(floor, rim, (reach - radii[0]) / chance.ratio(0.02, 0.5))
    return np.asarray(np.minimum(blended * shading, 0.95), np.float32)


_ODDS: dict[Callable[[Chance], Array], float] = {
    felt: 2.2,
    plain: 2.2,
    wood: 1.8,
    cloth: 1.2,
    speckled: 1.0,
    board: 1.4,
    printed: 0.9,
    scribbled: 0.7,
}


def any_surface(chance: Chance, grounds: Sequence[Array] = ()) -> Array:
    """`grounds` are photographs with no dice in them."""
    if grounds and chance.happens(0.3):
        return photographed(chance, chance.one_of(grounds))
    return chance.weighted(_ODDS)(chance)
