"""For a group with its own chips: reads the sonar, referees the hazards, and scores the chips entered at the end."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from companion.engine import (
    SONAR,
    Agreement,
    Card,
    Chip,
    ChipRow,
    Die,
    Entry,
    Flow,
    Menu,
    Next,
    Option,
    Panel,
    Part,
    Rules,
    Score,
    Seating,
    Setting,
    Table,
    View,
    ask_number,
    pick_player,
    pick_several,
    split,
    with_chips,
    yes_or_no,
)
from companion.games.antiquarium.content import CLASSES, Content
from companion.games.antiquarium.drawing import CHARTS
from companion.games.antiquarium.hazards import meet
from companion.games.antiquarium.scoring import end_game, score
from companion.games.antiquarium.sonar import WAYS, reading, scout, sonar_picture, spoken

GUESSES = [
    ChipRow(title, [Chip(kind.capitalize(), {"guess": kind, "look": is_right}) for kind in CLASSES])
    for title, is_right in (("Guessed right", True), ("Guessed wrong", False))
]


@dataclass
class Finds:
    artifacts: list[str] = field(default_factory=list)
    lore: list[str] = field(default_factory=list)


@dataclass
class Logbook:
    finds: list[Finds] = field(default_factory=list)
    """Each player's chips, entered at the end."""
    echo: dict[str, int] = field(default_factory=dict)
    """The latest sonar reading."""


def _scores(table: Table[Content], log: Logbook) -> list[Score]:
    return [score(table.setting, each.artifacts, each.lore) for each in log.finds] or [Score(None) for _ in table.seats]


def _sonar(table: Table[Content], log: Logbook, die: Die) -> None:
    log.echo = reading(die)
    table.count("scout")
    table.say(
        f"Sonar: {spoken(log.echo)}.",
        "In that order, lay a spacer and then the stack, wherever both fit.",
        sonar_picture(log.echo),
    )


def _work_out_stacks(table: Table[Content], log: Logbook) -> Flow[Next]:
    options = [Option(bearing, WAYS[bearing].capitalize()) for bearing in log.echo]
    blocked = yield from pick_several(None, "blocked", "Which ways have no room?", options, suggested=())
    most = len(table.content.chips)
    supply = yield from ask_number(None, "supply", "Chips in the supply, before these stacks", least=1, most=most)
    scout(table, log.echo, supply, blocked)
    return None


def _no_room(_: Table[Content], log: Logbook) -> dict[tuple[str, str], dict[str, list[str]]]:
    ways = {("No room", WAYS[bearing].capitalize()): {"blocked": [bearing]} for bearing in log.echo}
    return ways | {("Short of chips", ""): {"blocked": []}}


def _hazard(hazard: str, table: Table[Content], _: Logbook) -> Flow[Next]:
    seat = yield from pick_player(table, "explorer", f"Who meets the {hazard}?")
    has_chips = yield from yes_or_no(None, "hand", f"Has {table.names[seat]} any chips in hand?")
    encounter = yield from meet(table, hazard, seat, not has_chips)
    with encounter.on_stage(not has_chips):
        if not has_chips:
            yield from encounter.play([])
        elif hazard == "shark":
            guess = yield from with_chips(encounter.guess(), GUESSES)
            is_right = yield from yes_or_no(encounter.opponent, "look", f"Look at the chip. Is it {CLASSES[guess]}?")
            encounter.judge_guess(guess, is_right)
        else:
            encounter.judge_draw((yield from yes_or_no(encounter.opponent, "look", "Did you draw an artifact?")))
    return None


def _met_by(_table: Table[Content], _: Logbook, seat: int) -> dict[str, dict[str, int]]:
    return {"Has chips": {"explorer": seat, "hand": True}, "Has none": {"explorer": seat, "hand": False}}


def _final_scoring(table: Table[Content], log: Logbook, cause: str = "seabed searched") -> Flow[Next]:
    content, entered = table.content, []
    table.say("The game is over.", "Lay out your chips, hand and recovered together, and enter them.")
    artifacts_left = Counter({artifact.id: artifact.copies for artifact in content.artifacts})
    lore_left = Counter(dict.fromkeys(artifacts_left, content.lore_per_artifact))
    for seat in table.seats:
        rows = [
            _finds_of(each.id, each.name, artifacts_left[each.id], lore_left[each.id]) for each in content.artifacts
        ]
        artifacts = yield from _count_chips(table, seat, "artifacts", artifacts_left, rows)
        lore = yield from _count_chips(table, seat, "lore", {subject: lore_left[subject] for subject in artifacts})
        artifacts_left.subtract(artifacts)
        lore_left.subtract(lore)
        entered.append(Finds(artifacts, lore))
    log.finds = entered
    end_game(table, _scores(table, log), cause)


def _finds_of(subject: str, name: str, copies: int, lore: int) -> ChipRow:
    """An artifact and its lore take one tap together."""
    ways = [(0, 0), *product(range(1, copies + 1), range(lore + 1))] if copies else []
    chips = [
        Chip(f"{own}+{read}" if read else str(own), {"artifacts": {subject: own}, "lore": {subject: read}})
        for own, read in ways
    ]
    return ChipRow(name, chips, subject, tallies=True)


def _count_chips(
    table: Table[Content], seat: int, what: str, unclaimed: Mapping[str, int], rows: Sequence[ChipRow] = ()
) -> Flow[list[str]]:
    parts = [
        Part(artifact.id, artifact.name, most, icon=f"{artifact.id}-lore" if what == "lore" else artifact.id)
        for artifact in table.content.artifacts
        if (most := unclaimed.get(artifact.id))
    ]
    if not parts:
        return []
    counts = yield from with_chips(split(seat, what, f"Which {what} does {table.names[seat]} have?", parts), rows)
    return list(Counter(counts).elements())


def _draw(_: Setting[Content], echo: dict[str, int]) -> View:
    charts = [Card(f"chart {icon}", title, icon, text) for icon, (title, text) in CHARTS.items()]
    return View(None, [Panel("At a glance", charts)], f"Last sonar: {spoken(echo)}" if echo else "")


MENU: Menu[Content, Logbook] = Menu(
    text="Roll the sonar die to scout",
    rolling="Scout",
    kind=SONAR,
    on_roll=_sonar,
    takes_turns=False,  # Most turns have no roll, so the companion cannot follow them.
    entries=[
        Entry(
            "stacks",
            "No room, or short of chips",
            _work_out_stacks,
            "scout",
            lambda _, log: bool(log.echo),
            chips=_no_room,
        ),
        Entry("shark", "Shark", partial(_hazard, "shark"), "shark", on_card=_met_by),
        Entry("octopus", "Octopus", partial(_hazard, "octopus"), "octopus", on_card=_met_by),
        Entry("end", "End and score", _final_scoring, "score"),
    ],
)

DICE_ONLY = Rules(
    state=Logbook,
    set_up=lambda _: Logbook(),
    turn=MENU.turn,
    scores=_scores,
    see=lambda _table, log, _seat: dict(log.echo),
    draw=_draw,
    seating=Seating(join=lambda _table, _log: None),
    agreement=Agreement("Stop, and score as it stands", partial(_final_scoring, cause="agreement")),
    one_screen=True,
)
