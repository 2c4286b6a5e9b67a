"""For a group with its own board: the die stands in for deck and bag, and the score comes from the cubes entered."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from companion.engine import (
    Agreement,
    Chip,
    ChipRow,
    Die,
    Entry,
    Fact,
    Flow,
    Mark,
    Menu,
    Next,
    Panel,
    Part,
    Picture,
    Rules,
    Score,
    Seat,
    Seating,
    Setting,
    Strip,
    Table,
    View,
    ask_number,
    counted,
    listed,
    pick_player,
    split,
    with_chips,
    yes_or_no,
)
from companion.games.zombie_merfolk.attack import CARDS_PER_PIECE, Stop, call_losses, destroy, draw_cards, is_afloat
from companion.games.zombie_merfolk.content import BOATS, CARDS, PIECES, Content, piece_name
from companion.games.zombie_merfolk.drawing import CARD_TEXTS, order_of_loss, price_list
from companion.games.zombie_merfolk.luck import ByDice, ByHand, Luck, lined_up, position
from companion.games.zombie_merfolk.scoring import call_cube, call_scores, cubes_left, end_game, score

USUAL_PIECES = (
    {"mercenary": 1},
    {"mercenary": 2},
    {"outpost": 1},
    {"mercenary": 1, "outpost": 1},
    {"small_boat": 1},
    {"large_boat": 1},
)


@dataclass
class Tally:
    cubes: list[int]
    outposts: list[int]
    """Those that end a trade route, entered at the end."""
    deck: list[str]
    """What the attack in progress has left of it."""
    buyers: list[int] = field(default_factory=list)
    """Who bought each victory cube, in order."""
    routes: dict[int, list[dict[str, int]]] = field(default_factory=dict)
    """Each seat's own pieces, territory by territory, at its last attack."""


def _set_up(table: Table[Content]) -> Tally:
    return Tally([0 for _ in table.seats], [0 for _ in table.seats], lined_up(table.content.deck))


def _scores(table: Table[Content], tally: Tally) -> list[Score]:
    return [score(table, cubes, outposts) for cubes, outposts in zip(tally.cubes, tally.outposts, strict=True)]


def _reshuffle(table: Table[Content], tally: Tally) -> None:
    if tally.deck != (whole := lined_up(table.content.deck)):
        tally.deck = whole
        table.say("The deck is whole again.")


def _turn(table: Table[Content], tally: Tally) -> Flow[None]:
    before = table.turn_number
    yield from MENU.turn(table, tally)
    if table.turn_number != before or not tally.deck:
        _reshuffle(table, tally)


def _plain_card(table: Table[Content], tally: Tally, die: Die) -> None:
    """A throw out of the blue turns the next card of the attack in progress."""
    place = position(die, len(tally.deck))
    if (card := table.fixed(None if place is None else tally.deck[place])) is None:
        table.say("That throw is left over.", "Roll again.")
        return
    if card in tally.deck:  # An earlier roll, since corrected, may have turned up the last one.
        tally.deck.remove(card)
    number = sum(table.content.deck.values()) - len(tally.deck)
    call = f"Card {number}: {CARDS[card].lower()}"
    if card == "none":
        table.say(f"{call}.", "Roll for each card. Reshuffle before the next player." if number == 1 else None)
        return
    order = "" if card == "volcano" else " Fences go first, then mercenaries, small boats, large boats and outposts."
    losses = Picture([Strip("Lost in this order", [Mark("icon", kind) for kind in PIECES])]) if order else None
    with table.minigame("attack", f"{call}!", CARD_TEXTS[card] + order, picture=losses):
        pass


def _attack(table: Table[Content], tally: Tally, *, by_dice: bool) -> Flow[Next]:
    """One territory at a time, so that the others' pieces are asked for only where something is hit."""
    seat = yield from pick_player(table, "attacked", "Whose route is attacked?")
    tally.deck = lined_up(table.content.deck)
    luck: Luck = (ByDice if by_dice else ByHand)(table, seat, tally.deck)
    unplaced = {kind: table.content.supply[kind] for kind in CARDS_PER_PIECE}
    then = "Follow the longest route, starting at its resource."
    with table.minigame("attack", f"Zombies attack {table.names[seat]}'s route.", then):
        before, route = tally.routes.get(seat, []), []
        for number in count(1):
            rows = _territories(before[number - 1 : number], unplaced, {})
            stop = yield from with_chips(_own_pieces(seat, f"Territory {number}", unplaced), rows)
            route.append({kind: len(pieces) for kind, pieces in stop.pieces.items()})
            yield from draw_cards(table, seat, stop, luck)
            if stop.erupts:
                table.say("The volcano erupts!", "Remove every outpost and mercenary next to it.")
            yield from _damage(table, stop, luck)
            if not any(unplaced.values()):
                break
            text = f"Was territory {number} the end of the route?"
            rows = _territories(before[number : number + 1], unplaced, {"over": False}, f"No, territory {number + 1}")
            rows.insert(0, ChipRow("", [Chip("Yes, the end", {"over": True})]))
            if (yield from with_chips(yes_or_no(seat, "over", text, "Yes, the end", "Next territory"), rows)):
                break
    tally.routes[seat] = route
    tally.deck = lined_up(table.content.deck)
    table.say(f"The attack on {table.names[seat]} is over.", None if by_dice else "Shuffle every card back in.")
    return None


def _territories(
    before: list[dict[str, int]], unplaced: dict[str, int], first: dict[str, bool], title: str = "It"
) -> list[ChipRow]:
    """What it held at the last attack, if it was on the route then, and the usual pieces."""

    def chips(among: Iterable[dict[str, int]]) -> list[Chip]:
        return [
            Chip(
                listed([f"{number} {piece_name(kind, number)}" for kind, number in own.items()]) or "Nothing",
                {**first, "own": dict.fromkeys(unplaced, 0) | own},
            )
            for own in among
            if all(number <= unplaced[kind] for kind, number in own.items())
        ]

    others = chips(own for own in USUAL_PIECES if own not in before)
    return [
        ChipRow(f"{title} holds, as last time", chips(before)),
        ChipRow("Or" if before else f"{title} holds", others),
    ]


def _attacked(_table: Table[Content], _: Tally, seat: int) -> dict[str, dict[str, int]]:
    return {"": {"attacked": seat}}


def _own_pieces(seat: int, name: str, unplaced: dict[str, int]) -> Flow[Stop]:
    def objection(own: dict[str, int]) -> str | None:
        mixed = any(own[kind] for kind in BOATS) and (own["mercenary"] or own["outpost"])
        return "A territory is land or water: it cannot have both." if mixed else None

    most = unplaced | {"outpost": min(1, unplaced["outpost"])}
    parts = [Part(kind, piece_name(kind, 2).capitalize(), most[kind], icon=kind) for kind in most]
    usual = dict.fromkeys(most, 0) | {"mercenary": min(1, most["mercenary"])}
    own = yield from split(seat, "own", f"{name}: your own pieces there", parts, objection=objection, suggested=usual)
    for kind in own:
        unplaced[kind] -= own[kind]
    pieces = {kind: [seat] * number for kind, number in own.items() if number}
    return Stop(name, pieces, is_afloat(pieces))


def _damage(table: Table[Content], stop: Stop, luck: Luck) -> Flow[None]:
    damage = stop.damage
    for kind in PIECES:
        if damage and (kind in BOATS) == stop.water:
            own = [] if stop.erupts else stop.pieces.get(kind, [])
            if kind != "outpost" or not own:
                stop.pieces[kind] = yield from _owners(table, kind, own)
            damage = yield from destroy(table, stop, kind, damage, luck)
    call_losses(table, stop)


def _owners(table: Table[Content], kind: str, known: list[int]) -> Flow[list[int]]:
    most = 1 if kind == "outpost" else table.content.supply[kind]
    parts = [
        Part(str(seat), name, known.count(seat) or most, known.count(seat), icon=kind)
        for seat, name in enumerate(table.names)
    ]
    total = (0, 1 if kind == "outpost" else most * len(parts))
    usual = {part.key: part.least for part in parts}
    text = f"How many {piece_name(kind, 2)} does each have there?"
    counts = yield from split(None, "owners", text, parts, total=total, suggested=usual)
    return [seat for seat in table.seats for _ in range(counts[str(seat)])]


def _bag(table: Table[Content], _: Tally) -> Flow[Next]:
    most = max(table.content.supply.values())
    parts = [Part(str(seat), name, most) for seat, name in enumerate(table.names)]
    counts = yield from split(None, "pieces", "Whose pieces go in the bag?", parts, total=(2, most * len(parts)))
    owners = [seat for seat in table.seats for _ in range(counts[str(seat)])]
    loser = yield from ByDice(table, table.active, []).bag(owners, counted(len(owners), "piece"))
    table.say(f"{table.names[loser]} loses a piece.", "Put the others back.")
    return None


def _cube(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "buyer", "Who bought a victory cube?")
    tally.cubes[seat] += 1
    tally.buyers.append(seat)
    tally.deck = lined_up(table.content.deck)  # Building has begun, so every attack is over.
    if call_cube(table, seat, tally.cubes):
        yield from _scoring_round(table, tally, "last cube")
    return None


def _scoring_round(table: Table[Content], tally: Tally, cause: str = "agreement") -> Flow[None]:
    if not table.options["cubes_only"]:
        table.say("The game is over.", "Count the outposts that end a trade route.")
        parts = [Part(str(seat), name, table.content.supply["outpost"]) for seat, name in enumerate(table.names)]
        ends = yield from split(None, "outposts", "How many of each player's outposts end a trade route?", parts)
        tally.outposts = [ends[str(seat)] for seat in table.seats]
    lengths = dict.fromkeys(call_scores(table, _scores(table, tally)), 0)
    for seat in lengths if len(lengths) > 1 else ():
        text = f"How many territories are in {table.names[seat]}'s longest route?"
        lengths[seat] = yield from ask_number(None, "length", text, most=len(table.content.territories))
    end_game(table, lengths, tally.buyers, cause)


@dataclass
class Seen:
    cubes: list[int]
    deck: list[str]


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> Seen:
    return Seen([*tally.cubes], [*tally.deck])


def _draw(setting: Setting[Content], seen: Seen) -> View:
    deck = Panel("Left in the deck", facts=[Fact(label, seen.deck.count(card), card) for card, label in CARDS.items()])
    headline = f"{counted(cubes_left(seen.cubes), 'victory cube')} left"
    return View(None, [deck, order_of_loss(), price_list(setting.content)], headline)


MENU: Menu[Content, Tally] = Menu(
    text="Roll to turn a zombie card",
    rolling="Turn a card",
    on_roll=_plain_card,
    entries=[
        Entry("reshuffle", "Reshuffle", _reshuffle, "none", lambda t, tally: tally.deck != lined_up(t.content.deck)),
        Entry("cube", "Cube bought", _cube, "cube", on_card=lambda _t, _s, seat: {"": {"buyer": seat}}),
        Entry("attack", "Attack, by dice", partial(_attack, by_dice=True), "attack", on_card=_attacked),
        Entry("cards", "Attack, with cards", partial(_attack, by_dice=False), "one", on_card=_attacked),
        Entry("bag", "Battle bag", _bag, "bag"),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=_set_up,
    turn=_turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(),
    agreement=Agreement("Stop, and score as it stands", _scoring_round),
    one_screen=True,
    remembered=("own",),
)
