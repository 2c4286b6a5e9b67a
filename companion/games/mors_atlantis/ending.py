"""Woven spells, the Nemesis deck and the two ways to end. The same for the full game and for dice only."""

from collections.abc import Sequence
from typing import NoReturn

from companion.engine import Table, leaders
from companion.games.mors_atlantis.content import BLANK, DOOM_TURN, GODS, RING, Content


def nemesis_deck(players: int) -> list[str]:
    return [*GODS, *[BLANK] * 2 * players]


def doom_is_due(table: Table[Content]) -> bool:
    """Late in the game, each turn ends by turning a Nemesis card, so that it must end (MA-R14)."""
    return bool(table.options["doom"]) and table.turn_number >= DOOM_TURN


def call_woven(table: Table[Content], seat: int, spell: str, count: int, then: str | None = None) -> None:
    """The sixth woven spell wins (MA19)."""
    table.say(f"{table.names[seat]} weaves {spell}: {count} of {RING}.", then if count < RING else None)
    if count == RING:
        table.finish([seat], "six spells")


def call_nemesis(table: Table[Content], turned: Sequence[str]) -> bool:
    """Announce the last card turned. Returns whether all three gods are out."""
    gods = sum(card in GODS for card in turned)
    card = "a blank" if turned[-1] == BLANK else f"{turned[-1]} awakes! That is {gods} of {len(GODS)} gods"
    table.say(f"Nemesis: {card}.")
    return gods == len(GODS)


def sink(table: Table[Content], woven: Sequence[int], elements: Sequence[int]) -> NoReturn:
    """When the gods end the game, most woven spells wins, then most elements (MA-R13)."""
    table.say("Atlantis sinks!")
    winners = [] if table.options["gods_win"] else leaders(list(zip(woven, elements, strict=True)))
    table.finish(winners, "three gods")


def end_by_agreement(table: Table[Content], woven: Sequence[int], elements: Sequence[int]) -> NoReturn:
    """Ranked as if the gods had ended it, but somebody always wins (MA-R15)."""
    table.say("The game ends by agreement. Most woven spells wins, then most elements.")
    table.finish(leaders(list(zip(woven, elements, strict=True))), "agreement")
