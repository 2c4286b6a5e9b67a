"""Tells a throw from handling, from samples about 10 ms apart.

A thrown die falls and lands, or turns over between several knocks on the table. A die that is put down turns before
its knock, one on a bumped table does not turn, and one that was shaken first has been calm for too long.
"""

from firmware.vectors import degrees_between, distance, length, mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.vectors import Vector

START_G = 0.15  # this far from where it lay, the die is moving
STILL_G = 0.07
STILL_MS = 300
KNOCK_G = 0.8  # a change this large from one sample to the next
KNOCK_MS = 30  # changes closer together than this are one knock
STEADY_G = 0.4
FALL_G = 0.4
FALL_SAMPLES = 6
LEAST_KNOCKS = 3
TURN_DEGREES = 50
ENDING_MS = 1000  # only what happened this shortly before the die stopped counts


class Motion:
    def __init__(self) -> None:
        self.gravity: Vector | None = None  # while the die is at rest
        self.still_since = 0
        self._previous: Vector = (0.0, 0.0, 1.0)
        self._steady = self._previous  # the last sample that can be taken for gravity
        self._still: list[Vector] = []
        self._knocks: list[tuple[int, Vector]] = []  # when, and which way was up before
        self._falling = 0
        self._fell_at: int | None = None

    def feed(self, sample: "Vector", now: int) -> "str | None":
        """Returns "rolling" when the die starts to move, and "thrown" or "placed" when it has stopped."""
        change = None
        if self.gravity is not None and distance(sample, self.gravity) >= START_G:
            self._steady, self.gravity = self.gravity, None
            self._still, self._knocks, self._fell_at = [], [], None
            change = "rolling"
        if self.gravity is None:
            self._note(sample, now)
            if self._has_stopped(sample, now):
                self.gravity = mean(self._still)
                change = "thrown" if self._was_thrown(self.gravity) else "placed"
        self._previous = sample
        return change

    def _note(self, sample: "Vector", now: int) -> None:
        jump, strength = distance(sample, self._previous), length(sample)
        if jump > KNOCK_G and (not self._knocks or now - self._knocks[-1][0] >= KNOCK_MS):
            self._knocks = self._knocks[-ENDING_MS // KNOCK_MS :]
            self._knocks.append((now, self._steady))
        elif jump < STEADY_G and abs(strength - 1) < STEADY_G:
            self._steady = sample
        self._falling = self._falling + 1 if strength < FALL_G else 0
        if self._falling >= FALL_SAMPLES:
            self._fell_at = now

    def _has_stopped(self, sample: "Vector", now: int) -> bool:
        if not self._still or distance(sample, self._still[0]) > STILL_G or not 0.7 < length(sample) < 1.3:
            self._still, self.still_since = [], now
        self._still.append(sample)
        return now - self.still_since >= STILL_MS

    def _was_thrown(self, gravity: "Vector") -> bool:
        ending = self.still_since - ENDING_MS
        ups = [up for at, up in self._knocks if at >= ending]
        if self._fell_at is not None and self._fell_at >= ending:
            return bool(ups)
        return len(ups) >= LEAST_KNOCKS and any(degrees_between(up, gravity) > TURN_DEGREES for up in ups)
