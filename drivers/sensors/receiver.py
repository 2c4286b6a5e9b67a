"""One way in for sensor dice (Bluetooth, a serial port, the webhook): how its dice are, and what to tell the table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from drivers.publisher import Sink
from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Via
from drivers.sensors.meaning import Meaning

LOW_BATTERY = 15
NOTICE_SECONDS = 30.0

LinkState = Literal["connected", "connecting", "adverts", "waiting", "away"]


@dataclass
class LiveDie:
    link: LinkState = "away"
    battery: int | None = None
    charging: bool = False
    advice: str | None = None
    """A sentence that holds until the die's state changes. It follows the die's name."""
    send: Callable[[bytes], None] | None = None
    commands: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def is_low(self) -> bool:
        return self.battery is not None and self.battery <= LOW_BATTERY and not self.charging and self.link != "away"


class Listener(Protocol):
    """What gathers the dice of all of a table's receivers into throws."""

    bag: Bag
    clock: Callable[[], float]
    receivers: list["Receiver"]

    def name(self, die_id: str) -> str: ...

    def hear(self, receiver: "Receiver", die_id: str, meaning: Meaning) -> None: ...

    def is_wanted_as_half(self, die_id: str) -> bool: ...

    def lose(self, receiver: "Receiver", die_id: str) -> None: ...


class Receiver:
    def __init__(self, throws: Listener, sink: Sink, via: Via) -> None:
        self.throws = throws
        self.sink = sink
        self.via = via
        self.dice: dict[str, LiveDie] = {}
        self.message: str | None = None
        self.is_open = False
        self._trouble: str | None = None
        self._notices: dict[str, tuple[str, float]] = {}
        throws.receivers.append(self)

    def die(self, die_id: str) -> LiveDie:
        return self.dice.setdefault(die_id, LiveDie())

    def set_trouble(self, trouble: str | None) -> None:
        """Why the port or the radio cannot be used, or None once it can."""
        self.is_open, self._trouble = trouble is None, trouble
        self.report()

    def close(self) -> None:
        self.throws.receivers.remove(self)

    def set_link(self, die_id: str, link: LinkState, advice: str | None = None) -> None:
        die = self.die(die_id)
        was_connected = die.link == "connected"
        die.link, die.advice = link, advice
        if link != "connected":
            die.send = None
            if was_connected:
                self.throws.lose(self, die_id)
        self.report()

    def hear(self, die_id: str, meaning: Meaning) -> None:
        die = self.die(die_id)
        if meaning.percent is not None:
            die.battery = meaning.percent
        if meaning.charging is not None:
            die.charging = meaning.charging
        if meaning.event == "uncalibrated":
            die.advice = "does not know its faces yet. Calibrate it on the Dice page, or run with --calibrate."
        elif meaning.event == "calibrating":
            die.advice = f"is calibrating: lift it, put it down with the {meaning.face} on top, and let go."
        elif meaning.event == "identity" and die.advice and die.link == "connected":
            die.advice = None
            self.say(die_id, f"{self.throws.name(die_id)} is calibrated.")
        self.throws.hear(self, die_id, meaning)
        self.report()

    def send(self, die_id: str, packet: bytes) -> None:
        if send := self.die(die_id).send:
            send(packet)

    def command(self, die_id: str, command: str) -> None:
        """Make a die "blink" or "calibrate"."""
        die = self.die(die_id)
        if die.send is None or command not in die.commands:
            cause = "it is not connected" if die.send is None else "it has no such command"
            raise Refusal(f"{self.throws.name(die_id)} cannot {command}: {cause}.")
        die.send(die.commands[command])

    def say(self, about: str, notice: str) -> None:
        """Tell the table something for a while. It replaces what was last said `about` the same thing."""
        self.unsay(about)
        self._notices[about] = (notice, self.throws.clock() + NOTICE_SECONDS)
        self.report()

    def unsay(self, about: str) -> None:
        self._notices.pop(about, None)

    def report(self) -> None:
        now = self.throws.clock()
        self._notices = {about: notice for about, notice in self._notices.items() if notice[1] > now}
        self.dice = {die_id: die for die_id, die in self.dice.items() if die_id in self.throws.bag.dice}
        heard = any(die.link in ("connected", "adverts") for die in self.dice.values())
        ready = self.is_open and (heard or self.via != "ble")
        status = "error" if self._trouble else "online" if ready else "connecting"
        self.message = self._trouble or " ".join(self._sentences()) or None
        levels = [die.battery for die in self.dice.values() if die.battery is not None and die.link != "away"]
        dice = [self._describe(die_id, die) for die_id, die in self.dice.items()]
        self.sink.report(status, self.message, battery=min(levels, default=None), dice=dice)

    def _sentences(self) -> list[str]:
        sentences = [notice for notice, _ in self._notices.values()][-3:]
        for die_id, die in self.dice.items():
            if die.advice:
                sentences.append(f"{self.throws.name(die_id)} {die.advice}")
            if die.is_low:
                sentences.append(f"{self.throws.name(die_id)} has a low battery ({die.battery}%). Charge it soon.")
        return sentences

    def _describe(self, die_id: str, die: LiveDie) -> dict[str, Any]:
        name = self.throws.name(die_id)
        return {"id": die_id, "name": name, "link": die.link, "battery": die.battery, "low": die.is_low}
