"""Rolls are numbered, and sent again and again until the computer acknowledges them."""

CAPACITY = 100
RESEND_MS = 1000


class Roll:
    def __init__(self, seq: int, face: int, at: int) -> None:
        self.seq = seq
        self.face = face
        self.at = at
        self.due = at


class KeptRolls:
    def __init__(self) -> None:
        self._rolls: list[Roll] = []
        self._seq = 0

    def add(self, face: int, now: int) -> None:
        self._seq = (self._seq + 1) % 65536
        self._rolls.append(Roll(self._seq, face, now))
        if len(self._rolls) > CAPACITY:
            self._rolls.pop(0)

    def acknowledge(self, seq: int) -> None:
        self._rolls = [roll for roll in self._rolls if roll.seq != seq]

    def resend_all(self, now: int) -> None:
        for roll in self._rolls:
            roll.due = now

    def next_due(self, now: int) -> "Roll | None":
        """One roll a call, oldest first, so that a backlog never floods the radio."""
        for roll in self._rolls:
            if roll.due <= now:
                roll.due = now + RESEND_MS
                return roll
        return None
