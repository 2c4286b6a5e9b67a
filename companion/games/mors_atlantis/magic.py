"""The Magic deck: peeking, casting windows, instants and weaving (MA17, MA18, MA-R11)."""

from typing import Literal

from companion.engine import Flow, Option, Table, counted, pick_one, pick_player
from companion.games.mors_atlantis.content import ISLANDS, Content, Effect, Monster, can_pay, in_words
from companion.games.mors_atlantis.ending import call_nemesis, call_woven, sink
from companion.games.mors_atlantis.market import swap_with_bank, take_any
from companion.games.mors_atlantis.state import Atlantis, move

Window = Literal["boats", "round", "end"]
PASS, REST = ("pass", 0), ("rest", 0)
_QUESTIONS = {
    "boats": "Cast a spell before the fighting?",
    "round": "Cast a spell before this round?",
    "end": "Cast a spell before the turn ends?",
}


def peek(table: Table[Content], atlantis: Atlantis, seat: int, count: int) -> Flow[None]:
    """See this many cards and keep one; the rest go under the deck (MA5, MA-R10)."""
    player, cards, name = atlantis.players[seat], table.content.cards, table.names[seat]
    if len(atlantis.deck) < count:
        atlantis.deck, atlantis.discards = atlantis.deck + table.chance.shuffled(atlantis.discards), []
    seen, atlantis.deck = atlantis.deck[:count], atlantis.deck[count:]
    if not seen:
        table.say(f"No Magic card is left for {name}.")
        return
    kept = seen[0]
    if len(seen) > 1:
        player.peeking = [*seen]
        options = [Option(card, f"Keep {cards[card].name}", f"card {card}") for card in seen]
        kept = yield from pick_one(seat, "keep", "Keep one card", options, secret=True)
        player.peeking = []
    player.hand.append(kept)
    atlantis.deck += [card for card in seen if card != kept]
    table.tell(seat, f"You keep {cards[kept].name}.")
    table.say(f"{name} sees {len(seen)} cards and keeps one." if len(seen) > 1 else f"{name} draws a card.")


def casting_window(table: Table[Content], atlantis: Atlantis, window: Window) -> Flow[None]:
    """Whoever has a card and an element is asked, able to cast or not: to skip them would give away their hand."""

    def is_asked(seat: int) -> bool:
        player = atlantis.players[seat]
        return bool(player.hand) and any(player.elements.values()) and not (player.resting and window == "round")

    order = table.clockwise(atlantis.first)
    if asked := [seat for seat in order if is_asked(seat)]:
        table.say("Spells may be cast.", f"{table.names[asked[0]]} first.")
    for seat in order:
        while is_asked(seat):
            options = _passes(window) + _castable(table.content, atlantis, seat)
            verb, card = yield from pick_one(seat, f"cast {window}", _QUESTIONS[window], options)
            if verb in ("pass", "rest"):
                atlantis.players[seat].resting = verb == "rest"
                break
            yield from (_weave if verb == "weave" else _cast)(table, atlantis, seat, card)


def _passes(window: Window) -> list[Option[tuple[str, int]]]:
    if window == "end":
        return [Option(PASS, "Pass")]
    return [Option(REST, "Pass until the fighting is over"), Option(PASS, "Pass, but ask me before each round")]


def _castable(content: Content, atlantis: Atlantis, seat: int) -> list[Option[tuple[str, int]]]:
    player, options = atlantis.players[seat], []
    for card in player.hand:
        spell = content.cards[card]
        if not can_pay(player.elements, spell.price):
            continue
        if can_pay(player.elements, spell.weaving_price) and content.places_for(seat, player.ring, card):
            label = f"Weave {spell.name} ({in_words(spell.weaving_price)})"
            options.append(Option(("weave", card), label, f"card {card}", secret=True))
        label = f"Cast {spell.name} once ({in_words(spell.price)})"
        options.append(Option(("cast", card), label, f"card {card}", secret=True))
    return options


def _weave(table: Table[Content], atlantis: Atlantis, seat: int, card: int) -> Flow[None]:
    player, spell = atlantis.players[seat], table.content.cards[card]
    edges = table.content.places_for(seat, player.ring, card)
    edge = edges[0]
    if len(edges) > 1:
        options = [Option(place, "Weave it here", f"edge {seat} {place}") for place in edges]
        edge = yield from pick_one(seat, "edge", f"Where do you weave {spell.name}?", options, secret=True)
    move(player.elements, atlantis.bank, spell.weaving_price)
    player.hand.remove(card)
    player.ring[edge] = card
    call_woven(table, seat, spell.name, player.woven)
    table.note(f"{spell.name}: {spell.permanent_words}.")
    if spell.monster:
        player.cups["parapet"].monsters.append(spell.creature)
    if spell.is_black:
        turn_nemesis(table, atlantis)


def turn_nemesis(table: Table[Content], atlantis: Atlantis) -> None:
    atlantis.turned.append(atlantis.nemesis.pop())
    if call_nemesis(table, atlantis.turned):
        players = atlantis.players
        sink(table, [player.woven for player in players], [sum(player.elements.values()) for player in players])


def _cast(table: Table[Content], atlantis: Atlantis, seat: int, card: int) -> Flow[None]:
    player, spell = atlantis.players[seat], table.content.cards[card]
    move(player.elements, atlantis.bank, spell.price)
    player.hand.remove(card)
    table.say(f"{table.names[seat]} casts {spell.name}: {spell.instant_words}.")
    if spell.instant:
        yield from _take_effect(table, atlantis, seat, spell.instant)
    else:
        yield from _summon(table, atlantis, seat, spell.creature)
    atlantis.discards.append(card)


def _summon(table: Table[Content], atlantis: Atlantis, seat: int, monster: Monster) -> Flow[None]:
    forces = {fleet.island: fleet.force for fleet in atlantis.fleets if fleet.seat == seat and fleet.force.units}
    forces[seat] = atlantis.players[seat].cups["parapet"]
    island = seat
    if len(forces) > 1:
        options = [Option(i, "Your parapet" if i == seat else "Your boat here", f"island {i}") for i in forces]
        island = yield from pick_one(seat, "summon", f"Where does the {monster.name} fight?", options)
    forces[island].monsters.append(monster)
    table.note(f"The {monster.name} joins {table.names[seat]} at {ISLANDS[island]}.")


def _take_effect(table: Table[Content], atlantis: Atlantis, seat: int, effect: Effect) -> Flow[None]:
    player, name, players = atlantis.players[seat], table.names[seat], atlantis.players
    others = table.clockwise(seat)[1:]
    match effect.kind:
        case "gain":
            gained = move(atlantis.bank, player.elements, {effect.element: effect.amount})
            table.note(f"{name} gains {in_words(gained)}.")
        case "convert":
            yield from swap_with_bank(table, atlantis, seat, effect.amount)
        case "recruit":
            recruits = atlantis.recruit(seat, effect.amount)
            table.note(f"{name} recruits {counted(recruits, 'soldier') if recruits else 'nobody'}.")
        case "peek":
            yield from peek(table, atlantis, seat, effect.amount)
        case "attack" | "defence":
            player.boosts[effect.kind] = player.boosts.get(effect.kind, 0) + effect.amount
        case "steal":
            victim = yield from _victim(table, seat, "rob", [s for s in others if any(players[s].elements.values())])
            if victim is not None:
                wanted = yield from take_any(
                    seat, "loot", "What do you steal?", players[victim].elements, effect.amount
                )
                stolen = move(players[victim].elements, player.elements, wanted)
                table.say(f"{name} steals {in_words(stolen)} from {table.names[victim]}.")
        case "smite":
            victim = yield from _victim(
                table, seat, "smite", [s for s in others if players[s].cups["parapet"].soldiers]
            )
            if victim is not None:
                parapet = players[victim].cups["parapet"]
                lost = min(effect.amount, parapet.soldiers)
                parapet.soldiers -= lost
                table.say(f"{table.names[victim]}'s parapet loses {counted(lost, 'soldier')}.")


def _victim(table: Table[Content], seat: int, key: str, candidates: list[int]) -> Flow[int | None]:
    if len(candidates) > 1:
        return (yield from pick_player(table, key, f"Whom do you {key}?", candidates, seat=seat))
    if not candidates:
        table.note("The spell finds no target.")
    return next(iter(candidates), None)
