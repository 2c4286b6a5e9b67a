"""What people do on a screen: each kind of tap, who may make it, and what it changes."""

from typing import Annotated

from pydantic import Field

from companion.tracker.taps.moves import Answer, AtVersion, RollForMe, TypeRoll, Withdraw
from companion.tracker.taps.seating import Release, Resume, SeatABot, Shelve, Sit, Stand, Start
from companion.tracker.taps.settling import Settle

Seating = Start | Resume | Shelve | SeatABot | Release | Sit | Stand
Move = Answer | TypeRoll | RollForMe | Withdraw | AtVersion
AnyTap = Annotated[Seating | Move | Settle, Field(discriminator="do")]
