"""Everyone slams an action die, and it is settled who acts. The full game, dice only and the referee all run this."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import ACTION, WORDS, Die, Flow, Mark, Picture, Strip, Table, leaders, listed, roll_one, together
from companion.games.secret_society.showdown import showdown


@dataclass
class Clash:
    seats: list[int]
    highest: list[int]

    @property
    def blocked(self) -> list[int]:
        return [seat for seat in self.seats if seat not in self.highest]


def slam(table: Table[Any]) -> Flow[dict[int, Die]]:
    """Everyone sets a word in secret and shakes, and all are revealed at once (SS3)."""
    text = "Set your word in secret, and shake the inner die"
    dice = yield from together(table.present, "Choose your actions", lambda s: roll_one(table, s, "word", text, ACTION))
    words = ", ".join(f"{table.names[seat]} {word_of(die)} {die.core}" for seat, die in dice.items())
    table.say(f"Everyone is ready. Slam! {words}.", picture=Picture([actions_strip("Seat by seat", dice.values())]))
    return dice


def word_of(die: Die) -> str:
    """In small letters, which speech does not spell out."""
    return str(die.outer).lower()


def actions_strip(label: str, dice: Iterable[Die]) -> Strip:
    return Strip(label, [mark for die in dice for mark in (Mark("icon", word_of(die)), Mark("sign", die.core))])


def clashes(dice: Mapping[int, Die], locations: Sequence[Hashable]) -> list[Clash]:
    """SS4: those who share a location and a word, by their lowest seat."""
    groups: dict[Hashable, dict[int, int]] = {}
    for seat, die in dice.items():
        groups.setdefault((locations[seat], die.outer), {})[seat] = die.core
    return [Clash(list(group), leaders(group)) for group in groups.values() if len(group) > 1]


def unopposed(dice: Mapping[int, Die], found: Sequence[Clash]) -> list[int]:
    """Those who act with no Showdown."""
    held_up = {seat for clash in found for seat in clash.seats if clash.highest != [seat]}
    return in_acting_order(dice, [seat for seat in dice if seat not in held_up])


def in_acting_order(dice: Mapping[int, Die], seats: Iterable[int]) -> list[int]:
    """By word, then the higher inner die, then the lower seat (SS6, SS-R3)."""
    return sorted(seats, key=lambda seat: (WORDS.index(str(dice[seat].outer)), -dice[seat].core, seat))


def settle(
    table: Table[Any], dice: Mapping[int, Die], locations: Sequence[Hashable]
) -> Flow[tuple[list[int], list[int]]]:
    """Call each clash and play its Showdown. Returns who acts, in order, and who won a Showdown."""
    found, victors = clashes(dice, locations), []
    for clash in found:
        table.count("clash")
        call = f"{table.named(clash.seats)} clash over {word_of(dice[clash.seats[0]])}."
        if clash.blocked:
            call += f" {table.named(clash.blocked)} {'is' if len(clash.blocked) == 1 else 'are'} blocked."
        table.say(call)
        if len(clash.highest) > 1:
            victors.append((yield from showdown(table, clash.highest))[0])
    order = in_acting_order(dice, unopposed(dice, found) + victors)
    table.say(
        f"Acting in order: {listed([table.names[seat] for seat in order])}."
        if order[1:]
        else f"Only {table.names[order[0]]} acts."
    )
    return order, victors
