"""`doubledice ble` and `doubledice serial`: one source of sensor dice at one table, as its flags say."""

import asyncio
import logging
import time
from collections.abc import Sequence
from pathlib import Path

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, Board, KnownDie, Via
from drivers.sensors.flags import DieFlags
from drivers.sensors.receiver import Receiver
from drivers.stations.sensor_dice import SensorDice
from drivers.stations.station import Stations

MISSING_SECONDS = 5.0

log = logging.getLogger(__name__)


class DieCommand:
    def __init__(self, bag: Bag, table: str, source: str, flags: DieFlags, *, calibrate: bool = False) -> None:
        self._bag, self._table, self._source, self._flags, self._calibrate = bag, table, source, flags, calibrate

    def ble(self, stations: Stations, only: Sequence[str], claims: Path | None) -> None:
        from drivers.ble.driver import BleDriver

        receiver = self._receiver(SensorDice(stations, self._bag), "ble")
        wanted = [words.strip().casefold() for words in only]
        met: set[str] = set()

        def adopt(die: KnownDie) -> Receiver | None:
            labels = (die.id.casefold(), self._bag.dice.get(die.id, die).name.casefold())
            if wanted and not any(words in label for words in wanted for label in labels):
                return None
            if die.id not in met or die.id not in self._bag.dice:
                met.add(die.id)
                try:
                    self._bag.meet(die.model_copy(update={"table": self._table}))
                    self._apply_flags()
                except Refusal as refusal:
                    stations.end(refusal)
            return receiver

        def on_trouble(trouble: str | None) -> None:
            if not trouble and not receiver.is_open:
                log.warning("Looking for dice. Pick them up to wake them, and close their phone app.")
            receiver.set_trouble(trouble)

        stations.start(BleDriver(adopt, on_trouble, claims).run())

    def serial(self, stations: Stations, board: Board) -> None:
        def on_first_line() -> None:
            self._apply_flags()
            # The number of a pseudo-terminal soon belongs to somebody's shell.
            if not board.port.startswith(("/dev/pts/", "/dev/ttys")):
                self._bag.keep_board(board)

        dice = SensorDice(stations, self._bag)
        self._receiver(dice, "serial")
        dice.listen_to_board(board, self._source, on_first_line)

    def _receiver(self, dice: SensorDice, via: Via) -> Receiver:
        receiver = dice.receiver(self._table, self._source, via)
        self._throws = dice.throws[self._table]
        self._apply_flags()
        dice.stations.start(self._attend(receiver))
        return receiver

    def _apply_flags(self) -> None:
        self._flags.apply()
        self._throws.absent_partners = self._flags.absent_partners()

    async def _attend(self, receiver: Receiver) -> None:
        mention_at = time.monotonic() + MISSING_SECONDS
        calibrated: set[str] = set()
        while True:
            self._apply_flags()
            if time.monotonic() > mention_at:
                mention_at = float("inf")
                for words in self._flags.missing():
                    log.warning("No die is called %r so far. `doubledice doctor` lists the dice in range.", words)
            for die_id, die in receiver.dice.items():
                if self._calibrate and die.send and "calibrate" in die.commands and die_id not in calibrated:
                    calibrated.add(die_id)
                    receiver.command(die_id, "calibrate")
            await asyncio.sleep(0.1)
