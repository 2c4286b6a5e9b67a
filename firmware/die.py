"""The die itself. It is handed its sensor, links and clock, and touches no hardware."""

from firmware import faces
from firmware.motion import Motion
from firmware.rolls import KeptRolls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.links import Link
    from firmware.vectors import Vector

STATUS_MS = 2000
BLINK_MS = 1200
HOLD_MS = 1200  # while calibrating, a face is taken once the die has lain this long
CALIBRATION_MS = 120_000
UNKNOWN_BATTERY = 255


class Die:
    def __init__(self, links: "list[Link]", boot: int) -> None:
        self.battery = UNKNOWN_BATTERY
        self.active_at = 0
        self.motion = Motion()
        self._links = links
        self._boot = f"{boot:08x}"
        self._faces = faces.load()
        self._calibration: faces.Calibration | None = None
        self._has_new_rest = False
        self._rolls = KeptRolls()
        self._status_due = 0
        self._blink_until = 0
        self._calibration_until = 0

    def is_lit(self, now: int) -> bool:
        return now < self._blink_until and (self._blink_until - now) // 200 % 2 == 1

    def step(self, sample: "Vector", now: int) -> None:
        for link in self._links:
            command = link.receive()
            if command:
                self._obey(command.split(), now)
                if link.needs_power:
                    self.active_at = now
        change = self.motion.feed(sample, now)
        if change or self.motion.gravity is None:
            self.active_at = now
        if self._calibration:
            self._calibrate(self._calibration, change, now)
        elif change and self._faces:
            self._report_change(self._faces, change, now)
        roll = self._rolls.next_due(now)
        if roll:
            self._send("settled", roll.face, roll.seq, min(now - roll.at, 0xFFFFFFFF))
        elif now >= self._status_due:
            self._status_due = now + STATUS_MS
            self._send_status()

    def _obey(self, words: "list[str]", now: int) -> None:
        if len(words) == 3 and words[:2] == ["ack", self._boot] and words[2].isdigit():
            self._rolls.acknowledge(int(words[2]))
        elif words == ["hello"]:
            self._rolls.resend_all(now)
            self._status_due = now
        elif words == ["blink"]:
            self._blink_until = now + BLINK_MS
        elif words == ["calibrate"]:
            self._calibration, self._has_new_rest = faces.Calibration(), False
            self._status_due, self._calibration_until = now, now + CALIBRATION_MS

    def _report_change(self, known: faces.Faces, change: str, now: int) -> None:
        if self.motion.gravity is None:
            self._send("rolling")
            return
        face, is_flat = known.read(self.motion.gravity)
        if change == "placed":
            self._send("moved", face if is_flat else 0)
        elif is_flat:
            self._rolls.add(face, now)
        else:
            self._send("crooked", face)

    def _calibrate(self, calibration: faces.Calibration, change: "str | None", now: int) -> None:
        self._has_new_rest = self._has_new_rest or change is not None
        gravity = self.motion.gravity
        if self._has_new_rest and gravity is not None and now - self.motion.still_since >= HOLD_MS:
            self._has_new_rest, self._status_due = False, now
            self._blink_until, self._calibration_until = now + 400, now + CALIBRATION_MS
            learnt = calibration.show(gravity)
            if learnt:
                self._faces, self._calibration = learnt, None
                learnt.save()
        elif now > self._calibration_until:
            self._calibration = None

    def _send_status(self) -> None:
        if self._calibration:
            self._send("calibrating", self._calibration.wanted)
        elif self._faces is None:
            self._send("uncalibrated")
        else:
            face, is_flat = self._faces.read(self.motion.gravity) if self.motion.gravity else (0, False)
            self._send("identity", face if is_flat else 0)

    def _send(self, event: str, face: int = 0, seq: int = 0, age_ms: int = 0) -> None:
        for link in self._links:
            link.send((event, seq, face, age_ms, self.battery))
