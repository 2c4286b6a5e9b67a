"""The shape of a dice-only table: it listens for dice, and offers a short menu of facts and mini-games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar

from companion.engine.asking import pick_one, pick_several, split
from companion.engine.prompts import Flow, Option, Part, Seat
from companion.engine.rolling import DOUBLE_D6, one_throw, pick_or, pick_or_roll
from companion.engine.table import Table
from drivers.dice import Die

C = TypeVar("C")
S = TypeVar("S")

Next: TypeAlias = str | Die | None
"""What a flow heard from `Menu.ask` and leaves for the menu to do: an entry's id or a throw. Usually None."""

MENU = "menu"
"""The key of the menu's question."""
PASS = "pass"
WHOSE_TURN = "turn"
MOST_POINTS_BY_HAND = 9999

Chips: TypeAlias = Mapping[str, Mapping[str, Any]] | Mapping[tuple[str, str], Mapping[str, Any]]
"""For each chip's label, the answers that it gives, in order, by their questions' keys. No label means the entry's.

A label may come after the title of its row, as a pair. Otherwise the entry's label is that title.
"""


@dataclass(frozen=True)
class Entry(Generic[C, S]):
    id: str
    label: str
    flow: Callable[[Table[C], S], Flow[Next] | None]
    icon: str | None = None
    offered: Callable[[Table[C], S], bool] = lambda _table, _state: True
    fits: Callable[[Table[C], S], bool] | bool = True
    """Whether it has a button now. Otherwise, and wherever chips stand in for that, it waits under "More"."""
    on_card: Callable[[Table[C], S, int], Chips] | None = None
    """Its chips on this seat's card."""
    chips: Callable[[Table[C], S], Chips] | None = None
    """Its chips in the menu itself."""
    ends_turn: bool = False
    """It is what a "next player" button picks, in a menu that does not offer to pass the turn."""
    opened: bool = False
    """While it is offered, the menu shows its questions already. It needs `Rules.one_screen`."""

    def option(self, table: Table[C], state: S) -> Option[str]:
        if self.on_card or self.chips:
            return Option(self.id, self.label, icon=self.icon, tucked_away=True, chips=partial(self._all, table, state))
        fits = self.fits(table, state) if callable(self.fits) else self.fits
        return Option(
            self.id,
            self.label,
            icon=self.icon,
            ends_turn=self.ends_turn,
            tucked_away=self.opened or not fits,
            preset=self.opened,
        )

    def _all(self, table: Table[C], state: S) -> list[dict[str, Any]]:
        by_seat: dict[Seat, Chips] = {None: self.chips(table, state)} if self.chips else {}
        if self.on_card:
            by_seat |= {seat: self.on_card(table, state, seat) for seat in table.present}
        return [
            {"seat": seat, "title": title, "label": label, "answers": {MENU: self.id, **answers}}
            for seat, chips in by_seat.items()
            for named, answers in chips.items()
            for title, label in [named if isinstance(named, tuple) else (None, named)]
        ]


@dataclass(frozen=True, kw_only=True)
class Menu(Generic[C, S]):
    """Pass its `turn` as the turn of the dice-only rules."""

    text: str
    entries: Sequence[Entry[C, S]]
    rolling: str
    """What a throw out of the blue is for, as in "Explore"."""
    on_roll: Callable[[Table[C], S, Die], Flow[Next] | None]
    kind: str = DOUBLE_D6
    takes_turns: bool = True
    """Offer to pass the turn. Until someone does, `table.active` is None: the companion does not know who rolls."""
    most_dice: int = 1
    other_dice: Sequence[str] = ()
    """The game's other dice, where a throw of some or all of them means something too."""
    on_handful: Callable[[Table[C], S, tuple[Die, ...]], Flow[Next] | None] | None = None
    """Hears a throw of two to `most_dice` dice, or of `other_dice`. A follow-up shown by `ask` takes neither."""

    def turn(self, table: Table[C], state: S) -> Flow[None]:
        # A stand-in gives one die at a time, and every throw is taken for it.
        hears_handfuls = self.on_handful and self.kind not in table.stand_ins
        heard: Next = yield from (self._listen if hears_handfuls else self.ask)(table, state)
        while heard is not None:
            if isinstance(heard, Die):
                flow = self.on_roll(table, state, heard)
            elif heard == PASS:
                flow = _pass_the_turn(table)
            else:
                flow = next(entry for entry in self.entries if entry.id == heard).flow(table, state)
            heard = (yield from flow) if flow else None

    def ask(
        self, table: Table[C], state: S, text: str | None = None, first: Iterable[Option[str]] = ()
    ) -> Flow[str | Die]:
        """Show the menu, after any options of the caller's own. So a follow-up such as "blocked" never costs a tap."""
        options = self._options(table, state, first)
        return pick_or_roll(table, table.active, MENU, text or self.text, options, self.rolling, self.kind)

    def _listen(self, table: Table[C], state: S) -> Flow[Next]:
        kinds = [self.kind] * self.most_dice
        handful = one_throw(table, table.active, MENU, self.rolling, kinds, others=self.other_dice)
        heard = yield from pick_or(table.active, MENU, self.text, self._options(table, state, ()), handful)
        if isinstance(heard, str):
            return heard
        if [die.kind for die in heard] == [self.kind] or self.on_handful is None:
            return heard[0]
        flow = self.on_handful(table, state, heard)
        return (yield from flow) if flow else None

    def _options(self, table: Table[C], state: S, first: Iterable[Option[str]]) -> list[Option[str]]:
        options = [replace(option, follow_up=True) for option in first]
        if self.takes_turns:
            after = (
                "Say whose turn it is"
                if table.active is None
                else f"Pass to {table.names[table.left_of(table.active)]}"
            )
            options.append(Option(PASS, after))
        options += [entry.option(table, state) for entry in self.entries if entry.offered(table, state)]
        return options


def _pass_the_turn(table: Table[Any]) -> Flow[Next]:
    seat = (
        (yield from pick_player(table, WHOSE_TURN, "Whose turn is it?"))
        if table.active is None
        else table.left_of(table.active)
    )
    table.begin_turn(seat)
    table.say(f"{table.names[seat]}'s turn.")
    return None


def against(key: str, rival: str | None = None) -> Callable[[Table[Any], Any, int], Chips]:
    """For `on_card`: a chip for each opponent. It gives `key` and `rival` one seat each, or else `key` both."""
    return lambda table, _state, seat: {
        table.names[other]: {key: seat, rival: other} if rival else {key: [seat, other]}
        for other in table.clockwise(seat)[1:]
    }


def pick_player(
    table: Table[Any], key: str, text: str, among: Iterable[int] | None = None, *, seat: Seat = None
) -> Flow[int]:
    """Ask the table, or one seat, to name a player."""
    return pick_one(seat, key, text, [Option(s, table.names[s]) for s in (table.present if among is None else among)])


def pick_players(
    table: Table[Any], key: str, text: str, least: int, among: Sequence[int] | None = None
) -> Flow[list[int]]:
    """Ask the table to name some players, who are returned in seat order. Where it must be all, nothing is asked."""
    seats = table.present if among is None else among
    if len(seats) > least:
        seats = yield from pick_several(None, key, text, [Option(s, table.names[s]) for s in seats], least=least)
    return sorted(seats)


def ask_points(table: Table[Any], seat: Seat) -> Flow[dict[int, int]]:
    """Points entered by hand, for each seat that gains or loses some. The `points` command answers this question."""
    parts = [Part(str(each), table.names[each], MOST_POINTS_BY_HAND, -MOST_POINTS_BY_HAND) for each in table.seats]
    nothing = {part.key: 0 for part in parts}
    entered = yield from split(seat, "points", "Points to add, or to take away", parts, suggested=nothing)
    return {int(key): points for key, points in entered.items() if points}
