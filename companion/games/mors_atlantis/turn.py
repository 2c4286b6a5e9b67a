"""A turn of the full game, which everyone plays together: produce, trade, assign, worship, sail, fight and cast."""

from collections import Counter

from companion.engine import Flow, Option, Part, Table, counted, listed, pick_one, split, together
from companion.games.mors_atlantis.content import BOATS, CUPS, ELEMENTS, ISLANDS, MAJOR, Content, in_words
from companion.games.mors_atlantis.ending import doom_is_due, end_by_agreement
from companion.games.mors_atlantis.forces import Battle, Force, Side
from companion.games.mors_atlantis.magic import casting_window, peek, turn_nemesis
from companion.games.mors_atlantis.market import take_any, trade
from companion.games.mors_atlantis.naval import naval
from companion.games.mors_atlantis.raid import raid
from companion.games.mors_atlantis.state import Atlantis, Fleet, bonus, move

WORSHIPPERS = (1, 3, 6)
"""How many it takes to see one, two and three cards."""
MAJOR_LOOT = 3
ICONS = {cup: cup.split()[0] for cup in CUPS}


def turn(table: Table[Content], atlantis: Atlantis) -> Flow[None]:
    table.begin_turn(None)
    _produce(table, atlantis)
    atlantis.phase = "Trading"
    yield from trade(table, atlantis)
    atlantis.phase = "Assigning"
    yield from _assign(table, atlantis)
    atlantis.phase = "Worship"
    yield from _worship_and_train(table, atlantis)
    atlantis.phase = "Placing boats"
    yield from _place_boats(table, atlantis)
    if atlantis.fleets:
        atlantis.phase = "Battles"
        yield from casting_window(table, atlantis, "boats")
    for island in dict.fromkeys([fleet.island for fleet in atlantis.fleets]):
        atlantis.contested = island
        yield from _fight_for(table, atlantis, island)
    atlantis.phase, atlantis.contested = "Last spells", None
    yield from casting_window(table, atlantis, "end")
    if doom_is_due(table):
        turn_nemesis(table, atlantis)
    for seat, player in enumerate(atlantis.players):
        player.soldiers, player.cups, player.boosts, player.resting = atlantis.in_play(seat), {}, {}, False
    atlantis.fleets, atlantis.first = [], table.left_of(atlantis.first)


def score_as_it_stands(table: Table[Content], atlantis: Atlantis) -> None:
    woven = [sum(card is not None for card in player.ring) for player in atlantis.players]
    end_by_agreement(table, woven, [sum(player.elements.values()) for player in atlantis.players])


def _produce(table: Table[Content], atlantis: Atlantis) -> None:
    """Each island yields one of its element (MA3). Heroes and monsters return as the cups are filled afresh."""
    yields = []
    for seat in table.clockwise(atlantis.first):
        player, income = atlantis.players[seat], Counter({ELEMENTS[seat]: 1})
        for effect in [table.content.cards[card].permanent for card in player.ring if card is not None]:
            if effect and effect.kind == "gain":
                income[effect.element] += effect.amount
        yields.append(f"{table.names[seat]} {in_words(move(atlantis.bank, player.elements, income))}")
        if moved := atlantis.recruit(seat, bonus(table.content, player, "recruit")):
            table.note(
                f"Spells {'bring' if moved > 0 else 'cost'} {table.names[seat]} {counted(abs(moved), 'soldier')}."
            )
    table.say(f"Turn {table.turn_number}. Production: {', '.join(yields)}.", f"{table.names[atlantis.first]} starts.")


def _assign(table: Table[Content], atlantis: Atlantis) -> Flow[None]:
    def fill_cups(seat: int) -> Flow[dict[str, Force]]:
        options = [Option(cup, label, f"{cup} of {seat}", icon=ICONS[cup]) for cup, label in CUPS.items()]
        hero = yield from pick_one(seat, "hero", "Where does your Hero go?", options)
        count, soldiers = atlantis.players[seat].soldiers, dict.fromkeys(CUPS, 0)
        if count:
            parts = [Part(cup, label, count, spot=f"{cup} of {seat}", icon=ICONS[cup]) for cup, label in CUPS.items()]
            text = f"Assign {counted(count, 'soldier')}. In the temple, 1, 3 or 6 see 1, 2 or 3 cards"
            soldiers = yield from split(seat, "assign", text, parts, total=count, suggested=_usual(count, hero))
        return {cup: Force(soldiers[cup], cup == hero) for cup in CUPS}

    table.say("Assign your Hero and your soldiers, in secret.")
    assigned = yield from together(table.seats, "Assign your forces in secret", fill_cups)
    table.say("All are assigned. Reveal!")
    for seat, cups in assigned.items():
        player = atlantis.players[seat]
        player.cups, player.soldiers = cups, 0
        spells = [table.content.cards[card] for card in player.ring if card is not None]
        cups["parapet"].monsters += [spell.creature for spell in spells if spell.monster]
        filled = [f"{CUPS[cup].lower()}, {force}" for cup, force in cups.items() if force.units]
        table.note(f"{table.names[seat]}: {'; '.join(filled)}.")


def _usual(count: int, hero: str) -> dict[str, int]:
    """A sound default: some in the temple, some in training, and the rest between a boat and the parapet."""
    temple = min(count, WORSHIPPERS[1])
    coliseum = (count - temple) // 3
    boat = (count - temple - coliseum + 1) // 2 if hero in BOATS else count - temple - coliseum
    rest = count - temple - coliseum - boat
    boats = {cup: boat if cup == (hero if hero in BOATS else BOATS[0]) else 0 for cup in BOATS}
    return {"parapet": rest, "temple": temple, "coliseum": coliseum, **boats}


def cards_seen(worshippers: int) -> int:
    return sum(worshippers >= needed for needed in WORSHIPPERS)


def _worship_and_train(table: Table[Content], atlantis: Atlantis) -> Flow[None]:
    recruits = []
    for seat in table.clockwise(atlantis.first):
        player = atlantis.players[seat]
        if count := cards_seen(player.cups["temple"].workers):
            yield from peek(table, atlantis, seat, max(1, count + bonus(table.content, player, "peek")))
        if trained := atlantis.recruit(seat, player.cups["coliseum"].workers):
            recruits.append(f"{table.names[seat]} {trained}")
    if recruits:
        table.say(f"Recruits: {listed(recruits)}.")


def _place_boats(table: Table[Content], atlantis: Atlantis) -> Flow[None]:
    """MA-R9: round the table, one boat at a time."""
    order = table.clockwise(atlantis.first)
    crewed = {seat: [boat for boat in BOATS if atlantis.players[seat].cups[boat].crew] for seat in order}
    for seat, boat in [(seat, boats[n]) for n in range(2) for seat, boats in crewed.items() if n < len(boats)]:
        cups = atlantis.players[seat].cups
        options = [
            Option(island, "Guard your own waters" if island == seat else f"Raid {name}", f"island {island}")
            for island, name in enumerate(ISLANDS)
        ]
        island = yield from pick_one(seat, boat, f"Where does the boat with {cups[boat]} sail?", options)
        crew, cups[boat] = cups[boat], Force()
        table.note(f"{table.names[seat]} sends {crew} to {ISLANDS[island]}.")
        if fleet := next((f for f in atlantis.fleets if (f.seat, f.island) == (seat, island)), None):
            fleet.force.soldiers += crew.soldiers
            fleet.force.hero |= crew.hero
        else:
            atlantis.fleets.append(Fleet(seat, island, crew))


def _fight_for(table: Table[Content], atlantis: Atlantis, island: int) -> Flow[None]:
    def battle(sides: list[Side]) -> Battle:
        def before_round() -> Flow[None]:
            yield from casting_window(table, atlantis, "round")
            for side in sides:
                if side.seat is not None and not side.run_by:
                    player = atlantis.players[side.seat]
                    side.attack, side.defence = (bonus(table.content, player, kind) for kind in ("attack", "defence"))

        return Battle(table, sides, ISLANDS[island], before_round)

    fleets = sorted((fleet for fleet in atlantis.fleets if fleet.island == island), key=lambda fleet: fleet.seat)
    boats = [Side(fleet.seat, table.names[fleet.seat], fleet.force) for fleet in fleets]
    raider = (yield from naval(battle(boats))) if len(boats) > 1 else boats[0]
    if raider is None or raider.seat is None or raider.seat == island:
        return
    if island in atlantis.guardians:
        monster, runners = table.content.cards[atlantis.guardians[island]].creature, table.clockwise(raider.seat)[1:]
        defender = Side(runners[0], f"the {monster.name}", Force(monsters=[monster]), run_by=runners)
    else:
        defender = Side(island, table.names[island], atlantis.players[island].cups["parapet"])
    if (yield from raid(battle([raider, defender]))) is raider:
        yield from _loot(table, atlantis, raider.seat, island)


def _loot(table: Table[Content], atlantis: Atlantis, seat: int, island: int) -> Flow[None]:
    """One element from the owner and one from the bank, or any three at Atlantis Major (MA16, MA-R8)."""
    purse, bank, taken = atlantis.players[seat].elements, atlantis.bank, ""
    if island == MAJOR:
        wanted = yield from take_any(seat, "loot", f"Take any {MAJOR_LOOT} elements", bank, MAJOR_LOOT)
    else:
        wanted = {ELEMENTS[island]: 1}
        if island not in atlantis.guardians:
            owner, name = atlantis.players[island].elements, table.names[island]
            chosen = yield from take_any(seat, "loot", f"Take one of {name}'s elements", owner, 1)
            taken = f"{in_words(move(owner, purse, chosen))} from {name}, and "
    table.say(f"{table.names[seat]} loots {taken}{in_words(move(bank, purse, wanted))} from the bank.")
