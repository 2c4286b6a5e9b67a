"""Made-up accelerometer samples, 10 ms apart, for things that people do to a die. None was recorded from a real one."""

import math
import random

UP = {1: (0, 0, 1), 2: (1, 0, 0), 3: (0, 1, 0), 4: (0, -1, 0), 5: (-1, 0, 0), 6: (0, 0, -1)}


class Hand:
    """`skew` is the angle at which the sensor is glued in, and `offset` its error at rest."""

    def __init__(self, seed=0, skew=0.0, offset=(0, 0, 0)):
        self.random, self.skew, self.offset = random.Random(seed), math.radians(skew), offset
        self.up = UP[1]

    def sensed(self, vector, noise=0.01):
        x, y, z = vector
        cos, sin = math.cos(self.skew), math.sin(self.skew)
        turned = (x * cos - z * sin, y, x * sin + z * cos)
        return tuple(g + error + self.random.gauss(0, noise) for g, error in zip(turned, self.offset, strict=True))

    def rest(self, samples=50):
        return [self.sensed(self.up) for _ in range(samples)]

    def _turn_to(self, up, samples, noise):
        start, self.up = self.up, up
        blends = ([a + (b - a) * n / samples for a, b in zip(start, up, strict=True)] for n in range(1, samples + 1))
        return [self.sensed([g / math.hypot(*blend) for g in blend], noise) for blend in blends]

    def _next_side(self):
        return self.random.choice([side for side in UP.values() if abs(math.dist(side, self.up) - 1.4) < 0.5])

    def _carry(self, up, samples=20, noise=0.06):
        """Turn by way of a neighbouring side, so that no turn is a half one."""
        way = next(side for side in UP.values() if max(math.dist(side, self.up), math.dist(side, up)) < 1.8)
        return self._turn_to(way, samples, noise) + self._turn_to(up, samples, noise)

    def _knock(self):
        strength = self.random.uniform(2.2, 3.8)
        return [self.sensed([g * strength for g in self.up], 0.3)]

    def throw(self, face, tilt=0):
        samples = self._carry(self._next_side(), 10)
        samples += [self.sensed((0, 0, 0), 0.08) for _ in range(self.random.choice((0, 10, 20)))]
        for _ in range(self.random.randint(2, 5)):
            samples += self._knock() + self._turn_to(self._next_side(), self.random.randint(6, 12), 0.12)
        samples += self._knock() + self._carry(UP[face], 6, 0.12) + self._knock()
        slope = math.tan(math.radians(tilt))
        leaning = [g + sideways * slope for g, sideways in zip(UP[face], self._next_side(), strict=True)]
        return samples + self._turn_to([g / math.hypot(*leaning) for g in leaning], 2, 0.1) + self.rest()

    def place(self, face, rest=50):
        lift = [self.sensed([g * 1.25 for g in self.up], 0.05) for _ in range(8)]
        return lift + self._carry(UP[face]) + self._knock() + self.rest(rest)

    def bump(self):
        return [self.sensed(self.up, 1.2 * 0.7**n) for n in range(12)] + self._knock() + self.rest()

    def shake_and_place(self, face):
        shaking = [sample for _ in range(8) for sample in self._knock() + self._turn_to(self._next_side(), 6, 0.2)]
        return shaking + self._carry(UP[face], 30) + self._turn_to(UP[face], 50, 0.06) + self._knock() + self.rest()
