"""The full game: keepers gather light in every way that the engine can ask about."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from companion.engine import (
    ACTION,
    BEARINGS,
    D6,
    DOUBLE_D10,
    HEX_DIRECTIONS,
    ROLL,
    SONAR,
    TRIPLE_D6,
    WORDS,
    Agreement,
    Board,
    Card,
    Chance,
    Die,
    Fact,
    Flow,
    Hex,
    Link,
    Option,
    Order,
    Panel,
    Part,
    PickOne,
    PickSeveral,
    Prompt,
    Roll,
    Rules,
    Score,
    Seat,
    Setting,
    Sheet,
    Space,
    Split,
    Table,
    Terrain,
    Text,
    Token,
    View,
    ask_lines,
    ask_text,
    counted,
    hex_centre,
    hex_distance,
    hex_neighbours,
    hexagon,
    leaders,
    listed,
    pick_one,
    pick_or_roll,
    pick_player,
    pick_several,
    put_in_order,
    roll,
    roll_one,
    shake,
    split,
    together,
    yes_or_no,
)

SEA: Terrain = "water"


@dataclass(frozen=True)
class Content:
    goal: int
    radius: int
    gale: tuple[int, int]
    omens: tuple[str, ...]
    cargo: dict[str, int]


@dataclass
class Coast:
    light: list[int]
    boats: list[Hex]
    omens: list[str]
    seat: int = 0
    name: str = ""
    log: list[str] = field(default_factory=list)


@dataclass
class Sight:
    seat: Seat
    boats: list[Hex]
    omen: str | None


def set_up(table: Table[Content]) -> Coast:
    omens = table.chance.shuffled(table.content.omens)
    start = table.options["head_start"]
    return Coast([start for _ in table.seats], [HEX_DIRECTIONS[seat] for seat in table.seats], omens)


def opening(table: Table[Content], coast: Coast) -> Flow[None]:
    coast.name = yield from ask_text(None, "name", "Name the lighthouse", examples=["Old Faithful"])
    for seat in table.seats:
        table.tell(seat, f"Your omen is the {coast.omens[seat]}.")
    table.say(f"{table.named(table.seats)} keep {coast.name}.", "Light the lamp.")


def gale(table: Table[Any], first: int) -> Flow[int]:
    """Everyone shakes, with the outer die on 3. The highest inner die holds the door."""
    held: dict[int, int] = {}

    def scene() -> View:
        return View(panels=[Panel("Holding on", facts=[Fact(table.names[s], n) for s, n in held.items()])])

    with table.minigame("gale", "A gale!", "Hold the door.", by_roll=True, scene=scene):
        for seat in table.clockwise(first):
            held[seat] = (yield from shake(seat, "hold", "Set 3, and shake", 3)).core
        table.say(f"{table.names[leaders(held)[0]]} holds the door.")
    return leaders(held)[0]


def _row(table: Table[Content], coast: Coast) -> Flow[int]:
    near = [to for to in hex_neighbours(coast.boats[coast.seat]) if hex_distance(to) <= table.content.radius]
    options = [Option(to, "Row here", spot=str(to)) for to in near]
    coast.boats[coast.seat] = yield from pick_one(coast.seat, "row", "Row where?", options)
    return 1


def _unload(table: Table[Content], coast: Coast) -> Flow[int]:
    cargo, seat = table.content.cargo, coast.seat
    options = [Option(name, name.title(), icon="lamp") for name in cargo]

    def needs_oil(picked: tuple[str, ...]) -> str | None:
        return None if "oil" in picked else "The lamp needs oil."

    picked = yield from pick_several(
        seat, "cargo", "Unload what?", options, least=2, most=2, objection=needs_oil, suggested=["oil", "tea"]
    )
    order = yield from put_in_order(seat, "order", "In which order?", [o for o in options if o.value in picked])
    crates = yield from split(
        seat, "crates", "How many crates?", [Part(n, n, cargo[n], least=1) for n in order], total=3
    )
    table.note(f"Unloaded: {listed([f'{crates[name]} {name}' for name in order])}.")
    return crates["oil"]


def _sound(table: Table[Content], coast: Coast) -> Flow[int]:
    plain, ten, triple = yield from roll(table, coast.seat, "depth", "Take the depth", [D6, DOUBLE_D10, TRIPLE_D6])
    echo = yield from roll_one(table, coast.seat, "echo", "Listen", SONAR)
    table.count("score")
    table.say(f"Depths {plain.shell}, {ten.faces} and {triple.core}; echo from {BEARINGS.index(echo.bearings[0])}.")
    return 2


def _signal(table: Table[Content], coast: Coast) -> Flow[int]:
    def flags(seat: int) -> Flow[tuple[Die, tuple[str, ...]]]:
        die = yield from roll_one(table, seat, "flag", "Hoist a word", ACTION)
        return die, (yield from ask_lines(seat, "message", "Write the message", 2))

    for seat, (die, lines) in (yield from together(table.seats, "Signal in secret", flags)).items():
        table.say(f"{table.names[seat]} hoists word {WORDS.index(die.outer)}, with {counted(len(lines), 'line')}.")
        coast.log += lines
    if (yield from yes_or_no(coast.seat, "share", "Share the light?", yes="Share", no="Keep", secret=True)):
        neighbours = {table.left_of(coast.seat), table.right_of(coast.seat)}
        coast.light[(yield from pick_player(table, "friend", "With whom?", sorted(neighbours), seat=coast.seat))] += 1
    return 1


CHORES = {"row": _row, "unload": _unload, "sound": _sound, "signal": _signal}


def turn(table: Table[Content], coast: Coast) -> Flow[None]:
    table.begin_turn(coast.seat)
    options = [Option(chore, chore.title()) for chore in CHORES]
    move = yield from pick_or_roll(table, coast.seat, "chore", "Pick a chore, or roll", options, "Trim the lamp")
    if not isinstance(move, Die):
        coast.light[coast.seat] += yield from CHORES[move](table, coast)
    elif move.faces == table.content.gale and not table.options["calm"]:
        coast.light[(yield from gale(table, coast.seat))] += 3
    else:
        coast.light[coast.seat] += move.core
        table.say(f"{table.names[coast.seat]} trims the lamp for {move.core}.")
    if max(coast.light) >= table.content.goal:
        table.finish(leaders(coast.light), "lamp lit")
    coast.seat = table.left_of(coast.seat)


def stop(table: Table[Content], state: Any) -> NoReturn:
    table.finish(leaders(state.light), "agreement")


def scores(table: Table[Content], state: Any) -> list[Score]:
    return [Score(light, [Fact("Light", light, "lamp")]) for light in state.light]


def see(table: Table[Content], coast: Coast, seat: Seat) -> Sight:
    return Sight(seat, [*coast.boats], None if seat is None else coast.omens[seat])


def chart(content: Content, tokens: list[Token]) -> Board:
    spaces = [Space(str(at), *hex_centre(at), shape="hex", terrain=SEA) for at in hexagon(content.radius)]
    return Board(spaces, [Link("(0, 0)", "(0, 1)", style="dashed")], tokens, backdrop="deep", compass=True)


def draw(setting: Setting[Content], sight: Sight) -> View:
    boats = [Token(f"boat {s}", str(at), "lamp", setting.names[s], seat=s) for s, at in enumerate(sight.boats)]
    own = [Panel("Your omen", [Card("omen", sight.omen)], seat=sight.seat, private=True)] if sight.omen else []
    return View(chart(setting.content, boats), own, f"First to {setting.content.goal}")


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    if isinstance(prompt, Roll):
        return chance.choice(WORDS)
    if isinstance(prompt, PickOne):
        return ROLL if prompt.roll and chance.below(2) else chance.choice(prompt.options).value
    if isinstance(prompt, Order | PickSeveral):
        return prompt.suggested
    if isinstance(prompt, Text) and prompt.lines is None:
        return prompt.examples[0]
    assert isinstance(prompt, Split | Text)
    return None


def printables(content: Content) -> list[Sheet]:
    omens = [Card(omen, omen.title(), "lamp") for omen in content.omens]
    return [Sheet("The coast", board=chart(content, [])), Sheet("Omens", cards=omens, note="Cut these out.")]


FULL = Rules(
    state=Coast,
    set_up=set_up,
    opening=opening,
    turn=turn,
    scores=scores,
    see=see,
    draw=draw,
    bot=bot,
    agreement=Agreement("Put out the lamp", stop),
)
