"""A turn of the full game, which all play at once: Telescope, move, tea, Cannon, contests, pick-ups, win (SH-R4)."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import combinations

from companion.engine import Die, Flow, Needle, Option, Picture, Table, leaders, listed, pick_one, together
from companion.games.scavenge_hunt import minigames
from companion.games.scavenge_hunt.content import (
    CANNON,
    MEGAPHONE,
    PINK_STEVE,
    PLACES,
    SNEAKERS,
    TELESCOPE,
    TIDE_AFTER,
    WAYS,
    Content,
    distance,
    step,
    tile_spot,
)
from companion.games.scavenge_hunt.items import pick_up_step, plunder, tide
from companion.games.scavenge_hunt.shouting import shouting
from companion.games.scavenge_hunt.state import Hunt

HOLD_FIRE = "hold fire"
Crowds = dict[int, list[int]]
"""The seats at each place, in reading order, without those who were sent back (SH-R5)."""


def opening(table: Table[Content], hunt: Hunt) -> Flow[None]:
    """Players pick their starting tiles before the tiles are turned up (SH1)."""
    table.say("Sixteen islands lie face down.", "Each of you, choose one to start on.")
    options = [Option(place, "Start here", tile_spot(place)) for place in PLACES]
    for seat, pirate in enumerate(hunt.pirates):
        pirate.place = yield from pick_one(seat, "start", "Choose a tile to start on", options)
        if table.options["fair_start"]:
            # Everyone moves every turn, so pirates an odd number of steps apart would stay so (SH-R13).
            options = [option for option in options if distance(option.value, pirate.place) % 2 == 0]
    hunt.turned_up = True
    table.say("The islands are turned up, and the lists are dealt.")


def turn(table: Table[Content], hunt: Hunt) -> Flow[None]:
    table.begin_turn(None)
    table.say(f"Turn {table.turn_number}.", "Set your compasses.")
    came_from = [pirate.place for pirate in hunt.pirates]
    crowds = _move(table, hunt, (yield from _set_compasses(table, hunt)))
    hunt.still_turns += 1
    if table.options["plunder"]:
        yield from _board_passing_ships(table, hunt, came_from)

    def send_back(seats: Iterable[int], crowd: list[int]) -> None:
        for seat in seats:
            crowd.remove(seat)
            hunt.pirates[seat].place = came_from[seat]

    for place, crowd in crowds.items():
        if table.content.tiles[hunt.islands[place].tile].special == PINK_STEVE:
            send_back((yield from minigames.pink_steve(table, crowd)), crowd)
    for crowd in crowds.values():
        if len(crowd) > 1:
            send_back((yield from _offer_cannon(table, hunt, crowd)), crowd)
    winners = {}
    for place, crowd in crowds.items():
        if crowd and hunt.islands[place].item:
            winners[place] = crowd[0] if len(crowd) == 1 else (yield from _contest(table, hunt, place, crowd))
        elif table.options["plunder"] and len(crowd) > 1:
            yield from _fight_for_plunder(table, hunt, place, crowd, "meet on a bare tile")
    for place, crowd in crowds.items():
        yield from pick_up_step(table, hunt, hunt.islands[place], crowd, winners.get(place))

    yield from _check_for_a_winner(table, hunt)
    if hunt.still_turns >= TIDE_AFTER and not table.options["no_tide"]:
        tide(table, hunt)


def score_as_it_stands(table: Table[Content], hunt: Hunt) -> Flow[None]:
    """Most listed items wins, and those who are level shout for it (SH-R15)."""
    found = [pirate.found for pirate in hunt.pirates]
    table.say(f"Found: {listed([f'{name} {count}' for name, count in zip(table.names, found, strict=True)])}.")
    best = leaders(found)
    table.finish(best if len(best) == 1 else [(yield from _shout(table, hunt, best, "The final shout"))], "agreement")


@cache
def _compass(place: int | None) -> list[Option[str | int]]:
    assert place is not None
    options: list[Option[str | int]] = []
    for way in WAYS:
        goal, taken = step(place, way)
        if taken == way:
            options.append(Option(way, f"Go {way}", tile_spot(goal)))
        else:
            options.append(Option(way, f"Point {way}, and bounce {taken}", icon="compass"))
    return options


def _set_compasses(table: Table[Content], hunt: Hunt) -> Flow[dict[int, str]]:
    """Each picks a direction in secret (SH4, SH15).

    The Telescope is offered among the directions: a question of its own would show who holds it.
    """

    def ask(seat: int, may_look: bool = True) -> Flow[str | int]:
        options = _compass(hunt.pirates[seat].place)
        if may_look and TELESCOPE in hunt.pirates[seat].held and not table.options["face_up"]:
            options = options + [
                Option(other, f"First look at {table.names[other]}'s items", secret=True, icon=TELESCOPE)
                for other in table.seats
                if other != seat and hunt.pirates[other].held
            ]
        return pick_one(seat, "compass", "Which way? Tap a tile beside you", options, secret=True)

    answers = yield from together(table.seats, "Set your compasses", ask)
    for seat, answer in answers.items():
        if isinstance(answer, int):
            _look(table, hunt, seat, answer)
            answers[seat] = yield from ask(seat, may_look=False)
    return {seat: str(way) for seat, way in answers.items()}


def _look(table: Table[Content], hunt: Hunt, seat: int, other: int) -> None:
    _user_of(hunt, TELESCOPE, [seat])
    held = [*hunt.pirates[other].held]
    hunt.pirates[seat].spied = (other, held)
    name = table.names[seat]
    table.say(f"{name} turns the Telescope on {table.names[other]}.", f"{name}, set your compass.")
    table.tell(seat, f"{table.names[other]} holds: {listed([table.content.items[item].name for item in held])}.")


def _move(table: Table[Content], hunt: Hunt, ways: dict[int, str]) -> Crowds:
    crowds: Crowds = {}
    moves, needles = [], []
    for seat, way in ways.items():
        pirate = hunt.pirates[seat]
        assert pirate.place is not None
        pirate.place, taken = step(pirate.place, way)
        crowds.setdefault(pirate.place, []).append(seat)
        tile = table.content.tiles[hunt.islands[pirate.place].tile]
        moves.append(f"{table.names[seat]} {'goes' if taken == way else 'bounces'} {taken} to {tile.name}.")
        needles.append(Needle(taken[0].upper(), seat=seat))
    table.say(f"All compasses are down. {' '.join(moves)}", picture=Picture(needles=needles))
    return dict(sorted(crowds.items()))


def _user_of(hunt: Hunt, item: str, seats: Sequence[int]) -> int | None:
    """Which of these seats holds a special item. Using it shows it to everyone (SH-R2, SH-R11)."""
    for seat in seats:
        pirate = hunt.pirates[seat]
        if item in pirate.held:
            if item not in pirate.shown:
                pirate.shown.append(item)
            return seat
    return None


def _possible_gunners(table: Table[Content], hunt: Hunt, crowd: Sequence[int]) -> list[int]:
    """Those who could fire, for all that the table knows. It has seen the colour of every item that was taken."""
    items = table.content.items
    is_known = table.options["face_up"] or any(CANNON in pirate.shown for pirate in hunt.pirates)
    lookalikes = {CANNON} if is_known else {name for name in items if items[name].colour == items[CANNON].colour}
    return [s for s in crowd if not hunt.pirates[s].spoiled_cannon and lookalikes.intersection(hunt.pirates[s].held)]


def _aim(table: Table[Content], hunt: Hunt, crowd: Sequence[int], seat: int) -> Flow[int | str]:
    if CANNON not in hunt.pirates[seat].held:
        return pick_one(seat, "aim", "You have no Cannon. Tap, and keep them guessing", [Option(HOLD_FIRE, "Carry on")])
    options: list[Option[int | str]] = [
        Option(other, f"Fire at {table.names[other]}", icon=CANNON) for other in crowd if other != seat
    ]
    return pick_one(seat, "aim", "Fire the Cannon?", [*options, Option(HOLD_FIRE, "Hold fire")])


def _offer_cannon(table: Table[Content], hunt: Hunt, crowd: Sequence[int]) -> Flow[list[int]]:
    """The Cannon's holder may fire at a player on the same tile (SH13). Returns whoever is hit."""
    if not (gunners := _possible_gunners(table, hunt, crowd)):
        return []
    table.say(f"{table.named(crowd)} meet. Will anyone fire a Cannon?", f"{table.named(gunners)}, answer in secret.")
    aims = yield from together(gunners, "Will anyone fire a Cannon?", partial(_aim, table, hunt, crowd))
    for gunner, target in aims.items():
        if isinstance(target, int):
            _user_of(hunt, CANNON, [gunner])
            hit, hunt.pirates[gunner].spoiled_cannon = yield from minigames.cannon(table, gunner, table.names[target])
            return [target] if hit else []
    table.note("Nobody fires.")
    return []


def _contest(table: Table[Content], hunt: Hunt, place: int, crowd: Sequence[int]) -> Flow[int]:
    """Those who share a tile contest its item, by a race or by shouting as the tile says (SH8)."""
    tile = table.content.tiles[hunt.islands[place].tile]
    if tile.track is None:
        return (yield from _shout(table, hunt, crowd, f"Shouting at {tile.name}"))
    winner, _ = yield from minigames.race(table, crowd, tile.track, _user_of(hunt, SNEAKERS, crowd), f" at {tile.name}")
    return winner


def _board_passing_ships(table: Table[Content], hunt: Hunt, came_from: Sequence[int | None]) -> Flow[None]:
    """Swapping tiles is the only way that pirates an odd number of steps apart can meet (SH-R14)."""
    for one, other in combinations(table.seats, 2):
        place = hunt.pirates[one].place
        if place is not None and place == came_from[other] and hunt.pirates[other].place == came_from[one]:
            yield from _fight_for_plunder(table, hunt, place, (one, other), "cross at sea")


def _fight_for_plunder(table: Table[Content], hunt: Hunt, place: int, seats: Sequence[int], how: str) -> Flow[None]:
    if any(hunt.pirates[seat].held for seat in seats):
        table.say(f"{table.named(seats)} {how}. The winner may plunder!")
        yield from plunder(table, hunt, seats, (yield from _contest(table, hunt, place, seats)))


def _shout(table: Table[Content], hunt: Hunt, seats: Sequence[int], call: str) -> Flow[int]:
    def on_roll(die: Die) -> None:
        hunt.letters = die.core

    winner, _ = yield from shouting(table, seats, _user_of(hunt, MEGAPHONE, seats), call, on_roll=on_roll)
    return winner


def _check_for_a_winner(table: Table[Content], hunt: Hunt) -> Flow[None]:
    """A full list wins, and those who finish together shout for it (SH17)."""
    finishers = [seat for seat, pirate in enumerate(hunt.pirates) if pirate.found == len(pirate.wanted)]
    if finishers:
        table.say(f"Every item on the list is found by {table.named(finishers)}!")
    if len(finishers) > 1:
        table.finish([(yield from _shout(table, hunt, finishers, "The final shout"))], "final shout")
    if finishers:
        table.finish(finishers, "list complete")
