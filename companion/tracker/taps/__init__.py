"""The commands: what a tap on a screen or a program can do at a table, who may do it, and what it changes."""

from typing import Annotated

from pydantic import Field

from companion.tracker.taps.facts import Edit, Remove
from companion.tracker.taps.moves import Agree, Answer, RollForMe, TypeRoll, Withdraw
from companion.tracker.taps.players import Join, Leave, Rename, Return
from companion.tracker.taps.seating import Discard, Release, Resume, SeatABot, Shelve, Sit, Stand, Start
from companion.tracker.taps.settling import Settle
from companion.tracker.taps.several import Answers
from companion.tracker.taps.shortcuts import Next, Points
from companion.tracker.taps.undoing import Cancel, Undo

Seating = Start | Resume | Shelve | Discard | SeatABot | Release | Sit | Stand
Players = Rename | Leave | Return | Join
Move = Answer | Answers | TypeRoll | RollForMe | Next | Points | Withdraw | Agree
Revision = Settle | Edit | Remove | Undo | Cancel
AnyTap = Annotated[Seating | Players | Move | Revision, Field(discriminator="do")]
