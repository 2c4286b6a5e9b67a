"""A drawn table for the throw logic, with a reader that knows what was drawn and errs only when told to."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from vision.reading import UNREAD, Faces, Reading
from vision.watching.evening import Expected
from vision.watching.throws import ThrowWatcher

WIDTH, HEIGHT, DIE = 640, 480, 70
SKIN = (120, 150, 215)
PIPS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}


@dataclass(frozen=True)
class Drawn:
    outer: int
    inner: int
    x: float
    y: float
    turn: float = 10

    def reading(self, **changes):
        faces = Faces("double_d6", self.outer, (self.inner,))
        return replace(Reading(faces, "red", (self.x / WIDTH, self.y / HEIGHT), DIE, 0.99, True), **changes)

    def draw(self, picture):
        self._face(picture, self.outer, DIE, (40, 40, 150), None)
        self._face(picture, self.inner, 0.42 * DIE, (170, 170, 235), (20, 20, 40))
        self._face(picture, self.outer, DIE, None, (240, 240, 240))

    def _face(self, picture, value, size, body, paint):
        cos, sin = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))

        def at(u, v):
            return round(16 * (self.x + size * (u * cos - v * sin))), round(16 * (self.y + size * (u * sin + v * cos)))

        if body:
            corners = np.array([at(-0.5, -0.5), at(0.5, -0.5), at(0.5, 0.5), at(-0.5, 0.5)])
            cv2.fillConvexPoly(picture, corners, body, cv2.LINE_AA, 4)
        for site in map(int, PIPS[value] if paint else ""):
            spot = at(0.3 * (site % 3 - 1), 0.3 * (site // 3 - 1))
            cv2.circle(picture, spot, round(16 * 0.09 * size), paint, cv2.FILLED, cv2.LINE_AA, 4)


@dataclass(frozen=True)
class Fingertip:
    over: Drawn

    def draw(self, picture):
        cv2.circle(picture, (round(self.over.x), round(self.over.y)), round(0.8 * DIE), SKIN, cv2.FILLED)


@dataclass(frozen=True)
class Coin:
    x: int
    y: int

    def draw(self, picture):
        cv2.circle(picture, (self.x, self.y), DIE // 2, (90, 170, 200), cv2.FILLED, cv2.LINE_AA)


@dataclass(frozen=True)
class Shadow:
    of: Drawn

    def draw(self, picture):
        x, y = round(self.of.x), round(self.of.y)
        light = cv2.line(np.ones(picture.shape, np.float32), (x, y), (x + round(1.3 * DIE), y), (0.5,) * 3, DIE)
        picture[:] = picture * cv2.GaussianBlur(light, (0, 0), 3)


def name(die):
    """As "2/4", or "?" for an unread die."""
    return "?" if die.doubt == UNREAD else f"{die.faces.outer}/{die.faces.inner[0]}"


@cache
def _felt_and_noises(noise):
    chance = np.random.default_rng(1)
    grain = cv2.GaussianBlur(chance.normal(0, 14, (HEIGHT, WIDTH)), (0, 0), 1.5)
    felt = np.clip(grain[..., None] + (70, 120, 40), 0, 255).astype(np.uint8)
    return felt, [np.floor(chance.normal(0, noise, felt.shape)).astype(np.int16) for _ in range(5)]


class Stage:
    def __init__(self, rate=15, noise=3):
        felt, self.noises = _felt_and_noises(noise)
        self.felt = felt.copy()
        self.rate, self.count, self.looks = rate, 0, 0
        self.watcher = ThrowWatcher(self._read)
        self.throws = []

    @property
    def time(self):
        return self.count / self.rate

    @property
    def thrown(self):
        return [[name(die) for die in throw.dice] for throw in self.throws]

    def _read(self, frames, hints):
        self.looks += 1
        self.hints = hints
        return self._closer if hints.arrivals else self._readings

    def show(self, seconds, *dice, hand=None, palm=None, light=1.0, blur=0, read=None, closer=(), **expected):
        """An arm reaches in from below: up to `hand` over the dice, or up to `palm` under them."""
        expected = Expected(hand=expected.pop("hand_of_dice", False), **expected)
        picture = self.felt.copy()
        if palm:
            self._reach(picture, palm)
        for die in dice:
            die.draw(picture)
        if hand:
            self._reach(picture, hand)
        if blur:
            picture = cv2.GaussianBlur(picture, (0, 0), blur)
        if read is None:
            read = [die.reading() for die in dice if not hand or abs(die.x - hand[0]) > 70 or die.y < hand[1] - 70]
        self._readings, self._closer = read, closer
        lit = picture if np.all(light == 1) else (picture * np.float32(light)).astype(np.int16)
        for _ in range(max(1, round(seconds * self.rate))):
            if self.watcher.wants(self.time):
                frame = cv2.add(lit, self.noises[self.count % 5], dtype=cv2.CV_8U)
                if throw := self.watcher.see(frame, self.time, expected=expected):
                    self.throws.append(throw)
            self.count += 1
        return self

    def _reach(self, picture, tip):
        cv2.line(picture, tuple(map(round, tip)), (round(tip[0]), HEIGHT + 100), SKIN, 150)
