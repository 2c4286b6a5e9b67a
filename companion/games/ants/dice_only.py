"""For a group with its own board: reads the dice, runs challenges and battles, and scores the lists at the end."""

from dataclasses import dataclass, field

from companion.engine import (
    DOUBLE_D10,
    Agreement,
    Die,
    Entry,
    Fact,
    Flow,
    Mark,
    Menu,
    Next,
    Option,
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
    counted,
    leaders,
    listed,
    pick_one,
    pick_player,
    pick_players,
    pick_several,
    split,
)
from companion.games.ants.army import CHALLENGE_LIMIT, SQUAD_LIMIT, faces, group, in_words, pick_ants, size, whole_army
from companion.games.ants.battle import Side, blow, blow_strip, fight
from companion.games.ants.challenge import attempt, bonus_of, haul
from companion.games.ants.content import Challenge, ChallengeType, Content, ShoppingList, Want, as_played
from companion.games.ants.drawing import ROLLS
from companion.games.ants.ending import call_empty_islands, end_game, score
from companion.games.ants.muster import roll_off
from companion.games.ants.state import Squad

ANOTHER = -1
LARGEST_FIGURE = 99
AFTERMATH = {
    "victory": "{winner} takes both loads, as far as they fit. The rest goes back to its islands.",
    "draw": "Both loads go back to their islands.",
    "retreat": "Each keeps one resource, or none if it had only one, and goes home.",
    "surrender": "{loser}, pay one resource from the squad, or else from home, or owe it. Drop the rest; go home.",
}


@dataclass
class Tally:
    empty: list[str] = field(default_factory=list)
    earned: tuple[str, int] | None = None
    """The island and the tier of the latest challenge, until its haul is worked out."""
    lists: list[ShoppingList] = field(default_factory=list)
    homes: list[dict[str, int]] = field(default_factory=list)


def _scores(table: Table[Content], tally: Tally) -> list[Score]:
    if table.result:
        return [score(wants, home) for wants, home in zip(tally.lists, tally.homes, strict=True)]
    return [Score(None) for _ in table.seats]


def _read_one(table: Table[Content], _: Tally, die: Die) -> None:
    outer, inner = faces(table, die)
    table.say(
        f"In a battle, the enemy loses {counted(blow(outer, inner), 'ant')}. "
        f"In a challenge, {outer}, or {outer + bonus_of([inner], 1)} with a bonus ant.",
        picture=Picture([blow_strip("In a battle", outer, inner)]),
    )


def _read_several(table: Table[Content], _: Tally, dice: tuple[Die, ...]) -> None:
    outer, inner = zip(*[faces(table, die) for die in dice], strict=True)
    totals = [f"{sum(outer) + bonus_of(inner, ants)} with {ants}" for ants in range(1, len(dice) + 1)]
    table.say(
        f"A challenge total of {sum(outer)}.",
        f"With bonus ants: {listed(totals)}.",
        Picture([Strip("The outer dice", [Mark("outer", face) for face in outer], sum(outer))]),
    )


def _colony(table: Table[Content], _: Tally) -> Flow[Next]:
    rivals = yield from pick_players(table, "rivals", "Who wants the same island?", 2)
    yield from roll_off(table, rivals)
    return None


def _island_options(content: Content) -> list[Option[str]]:
    return [Option(name, island.resource, icon=name) for name, island in content.islands.items()]


def _challenge(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = table.active
    name = yield from pick_one(seat, "island", "A challenge for which resource?", _island_options(table.content))
    island = table.content.islands[name]
    options = [Option(n, "{}: {}, {}, {}".format(card.title, *card.thresholds)) for n, card in enumerate(island.cards)]
    number = yield from pick_one(seat, "card", "Which card is turned up?", [*options, Option(ANOTHER, "Another card")])
    card = (yield from _own_card(seat)) if number == ANOTHER else island.cards[number]
    tried = yield from attempt(table, seat, card, whole_army(), island)
    table.say(f"Send {in_words(tried.committed)} home.", "Those who stay do the carrying." if tried.tier else None)
    tally.earned = (name, tried.tier) if tried.tier else None
    return None


def _challenges(table: Table[Content], _: Tally) -> dict[str, dict[str, str]]:
    return {option.label: {"island": option.value} for option in _island_options(table.content)}


def _own_card(seat: Seat) -> Flow[Challenge]:
    def objection(bars: dict[str, int]) -> str | None:
        return None if bars["one"] < bars["two"] < bars["all"] else "Each threshold must be above the one before."

    types: list[Option[ChallengeType]] = [
        Option("strength", "Strength"),
        Option("speed", "Speed"),
        Option("none", "No type"),
    ]
    kind = yield from pick_one(seat, "type", "What type of challenge?", types)
    usual = {"one": 4, "two": 9, "all": 15}
    parts = [Part(prize, f"To take {prize}, beat", LARGEST_FIGURE) for prize in usual]
    bars = yield from split(seat, "thresholds", "The card's thresholds", parts, objection=objection, suggested=usual)
    return Challenge(kind, (bars["one"], bars["two"], bars["all"]))


def _haul(table: Table[Content], tally: Tally) -> Flow[Next]:
    assert tally.earned is not None
    (name, tier), seat, islands = tally.earned, table.active, table.content.islands
    staying = yield from pick_ants(
        seat, "staying", "Which ants stay with the squad?", whole_army(), (0, SQUAD_LIMIT - 1)
    )
    weights = sorted({island.weight for island in islands.values()})
    parts = [Part(str(weight), f"Of weight {weight}", SQUAD_LIMIT, icon="weight") for weight in weights]
    question, nothing = "What does the squad carry already?", {part.key: 0 for part in parts}
    carried = yield from split(seat, "load", question, parts, total=(0, SQUAD_LIMIT), suggested=nothing)
    load = [int(weight) for weight, count in carried.items() for _ in range(count)]
    gained = haul(tier, islands[name].counters, islands[name].weight, staying, load)
    table.say(f"Take {gained} {name}, if the island has that many." if gained else "There is no room for any more.")
    tally.earned = None
    return None


def _battle(table: Table[Content], tally: Tally) -> Flow[Next]:
    tally.earned = None
    attacker = table.active if table.active is not None else (yield from pick_player(table, "attacker", "Who attacks?"))
    others = [seat for seat in table.present if seat != attacker]
    defender = others[0] if len(others) == 1 else (yield from pick_player(table, "defender", "Who defends?", others))
    parts = [Part(str(seat), f"{table.names[seat]}'s ants", SQUAD_LIMIT, 1) for seat in (attacker, defender)]
    counts = yield from split(None, "ants", "How many ants are in each squad?", parts)
    sides = [Side(int(seat), Squad("cap", ants=group(worker=count))) for seat, count in counts.items()]
    outcome = yield from fight(table, *sides)
    if outcome.winner and outcome.loser:
        winner, loser = table.names[outcome.winner.seat], table.names[outcome.loser.seat]
        call = f"{loser} surrenders." if outcome.kind == "surrender" else f"{winner} wins the battle."
        left = f" {winner} holds the space with {counted(size(outcome.winner.squad.ants), 'ant')}."
        table.say(call + left, AFTERMATH[outcome.kind].format(winner=winner, loser=loser))
    else:
        table.say("Both squads retreat." if outcome.kind == "retreat" else "Both have fallen!", AFTERMATH[outcome.kind])
    return None


def _battles(table: Table[Content], _: Tally, seat: int) -> dict[str, dict[str, int]]:
    if table.active not in (None, seat):
        return {}
    return {table.names[other]: {"attacker": seat, "defender": other} for other in table.clockwise(seat)[1:]}


def _island_empty(table: Table[Content], tally: Tally) -> Flow[Next]:
    before, options = tally.empty, _island_options(table.content)
    tally.empty = list((yield from pick_several(None, "empty", "Which have run out?", options, suggested=before)))
    if cause := call_empty_islands(table, before, tally.empty):
        ender = yield from pick_player(table, "ender", "Whose challenge ended the game?")
        table.say("The game is over.", f"{table.names[ender]}, count that squad's load as at home.")
        yield from _final_scoring(table, tally, ender, cause)
    return None


def _final_scoring(
    table: Table[Content], tally: Tally, ender: int | None = None, cause: str = "agreement"
) -> Flow[Next]:
    content, tally.lists, tally.homes = table.content, [], []
    options = [*(Option(n, f"List {n + 1}") for n in range(len(content.lists))), Option(ANOTHER, "Another list")]
    for seat, name in enumerate(table.names):
        number = yield from pick_one(seat, "list", f"Which shopping list has {name}?", options)
        if number == ANOTHER:
            wants = yield from _own_list(content, seat)
        else:
            wants = as_played(content.lists[number], table.options["short_game"])
        counting = {r: island for r, island in content.islands.items() if r in wants or r in content.rare}
        parts = [Part(r, island.resource, island.counters, icon=r) for r, island in counting.items()]
        tally.lists.append(wants)
        tally.homes.append((yield from split(seat, "home", f"What has {name} at home?", parts)))
    tied = leaders([score(wants, home).total for wants, home in zip(tally.lists, tally.homes, strict=True)])
    if ender is None and len(tied) > 1:
        enders = [*(Option(seat, table.names[seat]) for seat in tied), Option(ANOTHER, "None of them")]
        question = "A tie! Did one of them end the game, by emptying an island?"
        answer = yield from pick_one(None, "ender", question, enders)
        ender = None if answer == ANOTHER else answer
    end_game(table, tally.lists, tally.homes, ender, cause)


def _own_list(content: Content, seat: int) -> Flow[ShoppingList]:
    names = yield from pick_several(seat, "listed", "Which resources are on it?", _island_options(content), least=1)
    parts = [Part(name, content.islands[name].resource, LARGEST_FIGURE, icon=name) for name in names]
    values = yield from split(seat, "values", "What is one of each worth?", parts)
    needs = yield from split(seat, "needs", "How many of each are needed in this game?", parts)
    penalties = yield from split(seat, "penalties", "What is the penalty for having fewer?", parts)
    return {name: Want(values[name], needs[name], penalties[name]) for name in names}


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> list[str]:
    return [*tally.empty]


def _draw(setting: Setting[Content], empty: list[str]) -> View:
    panels = [Panel("What a roll means", facts=ROLLS)]
    if empty:
        panels.append(
            Panel("Run out", facts=[Fact(setting.content.islands[name].resource, icon=name) for name in empty])
        )
    return View(None, panels, "The game ends when 3 rare islands are empty, or 4 common ones")


MENU: Menu[Content, Tally] = Menu(
    text="Tap a challenge or a battle to have it refereed, or just roll",
    rolling="Read the dice",
    kind=DOUBLE_D10,
    on_roll=_read_one,
    most_dice=CHALLENGE_LIMIT,
    on_handful=_read_several,
    entries=[
        Entry("haul", "Work out the haul", _haul, "weight", lambda _, tally: tally.earned is not None, opened=True),
        Entry("challenge", "Challenge", _challenge, "challenge", chips=_challenges),
        Entry("battle", "Battle", _battle, "battle", on_card=_battles),
        Entry("empty", "An island has run out", _island_empty, "leaf"),
        Entry("colony", "Colony roll-off", _colony, "colony", fits=False),
        Entry("end", "Stop and score", _final_scoring, "score", fits=False),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=lambda _: Tally(),
    turn=MENU.turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    seating=Seating(),
    agreement=Agreement("Stop, and score as it stands", _final_scoring),
    one_screen=True,
    remembered=("staying", "ants"),
)
