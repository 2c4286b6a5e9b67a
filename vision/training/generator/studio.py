"""The camera, the lamps, and what a real sensor does to a picture."""

import math

import cv2
import numpy as np

from vision.arrays import Array
from vision.training.generator import solids
from vision.training.generator.chance import Chance
from vision.training.generator.tracer import STAGE


def aim(size: tuple[int, int], pixels_per_mm: float, distance: float, slant: float, axis: Array, roll: float) -> Array:
    """A stage whose camera has the origin in mid-picture, `slant` radians from overhead.

    The lens points at the table's point `axis`: away from the origin, the picture is a corner of a wider view.
    """
    stage = np.zeros((), STAGE)
    eye = distance * np.array([0, -math.sin(slant), math.cos(slant)])
    forward = np.array([*axis, 0]) - eye
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, [0, 1, 0.01])
    right /= np.linalg.norm(right)
    down = np.cross(forward, right)
    stage["eye"], stage["forward"], stage["focal"] = eye, forward, pixels_per_mm * (-eye @ forward)
    stage["right"], stage["down"] = solids.turn(2, roll)[:2, :2] @ np.array([right, down])
    stage["width"], stage["height"] = size
    stage["principal"] = np.array(size) / 2 - project(stage, np.zeros(3))
    return stage


def project(stage: Array, points: Array) -> Array:
    seen = (points - stage["eye"]) @ np.array([stage["right"], stage["down"], stage["forward"]]).T
    return np.asarray(seen[..., :2] / seen[..., 2:] * stage["focal"] + stage["principal"])


def on_table(stage: Array, pixels: Array, height: float = 0) -> Array:
    offsets = (pixels - stage["principal"]) / stage["focal"]
    rays = stage["forward"] + offsets @ np.array([stage["right"], stage["down"]])
    return np.asarray(stage["eye"][:2] + rays[..., :2] * (stage["eye"][2] - height) / np.maximum(-rays[..., 2:], 0.15))


def set_lamp(lamp: Array, toward: Array, spread: float, light: Array) -> None:
    """`spread` is the lamp's angular radius."""
    lamp["toward"], lamp["spread"], lamp["irradiance"] = toward / np.linalg.norm(toward), spread, light
    lamp["radiance"] = light / max(spread, 0.05) ** 2
    lamp["cos_outer"], lamp["cos_inner"] = math.cos(spread * 1.25 + 0.03), math.cos(spread * 0.7)


def light(chance: Chance, stage: Array) -> None:
    def warmth() -> Array:
        return np.asarray(np.exp(chance.numpy.normal(0, 0.09) * np.array([1, 0, -1.3])))

    ambient = chance.ratio(0.12, 0.8)
    stage["ambient"] = ambient * warmth()
    stage["sky"] = stage["ambient"] * chance.ratio(0.3, 1.6)
    for number, lamp in enumerate(stage["lamp"]):
        zenith = math.radians(chance.between(8, 65))
        toward = solids.turn(2, chance.angle()) @ np.array([math.sin(zenith), 0, math.cos(zenith)])
        power = (1 - ambient) if number == 0 else chance.ratio(0.02, 0.3) * chance.happens(0.45)
        spread = chance.ratio(0.03, 0.2) if chance.happens(0.35) else chance.between(0.2, 0.6)
        set_lamp(lamp, toward, spread, power * warmth())
    total = (stage["ambient"] + stage["lamp"]["toward"][:, 2] @ stage["lamp"]["irradiance"]).mean()
    for levels in (stage["ambient"], stage["sky"], stage["lamp"]["irradiance"], stage["lamp"]["radiance"]):
        levels /= total


def develop(image: Array, gains: Array, blur: float, shoulder: float = 5, gamma: float = 2.2) -> Array:
    """Linear RGB to 8-bit BGR."""
    level = np.clip(cv2.transform(cv2.GaussianBlur(image, (0, 0), blur), np.diag(gains)[::-1]), 1e-5, 4)
    return np.asarray((level / (1 + level**shoulder) ** (1 / shoulder)) ** (1 / gamma) * 255 + 0.5, np.uint8)


def _as_a_webcam_has_it(chance: Chance, picture: Array) -> Array:
    """Smeared detail, colour that bleeds, and the bands of a flickering lamp."""
    light, red, blue = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    if chance.happens(0.5):
        light = cv2.medianBlur(light, 3)
    bands = 1 + chance.between(0, 0.12) * np.sin(np.arange(len(light)) / chance.ratio(5, 60))
    bleed = chance.whole(2, 7), chance.whole(1, 4)
    channels = [(light * bands[:, None]).clip(0, 255).astype(np.uint8), cv2.blur(red, bleed), cv2.blur(blue, bleed)]
    return cv2.cvtColor(cv2.merge(channels), cv2.COLOR_YCrCb2BGR)


def photograph(chance: Chance, image: Array) -> Array:
    """Exposure, white balance, focus, shake, noise, sharpening and JPEG, as cheap and good cameras have them."""
    gains = chance.ratio(0.55, 1.7) * np.exp(chance.numpy.normal(0, 0.06, 3))
    if chance.happens(0.14):
        gains *= chance.ratio(0.2, 2.6)
    blur = chance.ratio(0.35, 1.0) if chance.happens(0.92) else chance.between(1.1, 2)
    picture = develop(image, gains, blur, chance.ratio(1.5, 8), chance.between(1.7, 2.5))
    if chance.happens(0.05):
        streak = np.zeros((5, 5), np.float32)
        cv2.line(streak, (2, 2), (chance.whole(0, 4), chance.whole(0, 4)), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    height, width = picture.shape[:2]
    grain = chance.numpy.standard_normal((min(height, 192), min(width, 192), 4), np.float32) * chance.ratio(0.6, 5)
    grain = np.rint(grain[..., :3] * 0.6 + grain[..., 3:]).astype(np.int16)
    noise = np.tile(grain, (height // 192 + 1, width // 192 + 1, 1))[:height, :width]
    picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    if chance.happens(0.2):
        picture = _as_a_webcam_has_it(chance, picture)
    if chance.happens(0.55):
        amount = chance.between(0.1, 0.9)
        soft = cv2.GaussianBlur(picture, (0, 0), chance.between(0.8, 1.8))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, chance.whole(55, 96)])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
