"""For a group with its own dish: referees the fights, and keeps each player's evolution cards."""

from dataclasses import dataclass

from companion.engine import (
    Agreement,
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
    Picture,
    Rules,
    Score,
    Seat,
    Seating,
    Setting,
    Strip,
    Table,
    View,
    against,
    both_faces,
    counted,
    pick_one,
    pick_player,
    split,
    with_chips,
)
from companion.games.evolution import traits
from companion.games.evolution.content import Content
from companion.games.evolution.drawing import chart, level_facts
from companion.games.evolution.fights import Fighter, absorb, wipe_out
from companion.games.evolution.traits import Levels

FEW = range(1, 6)
"""As many germs as most fights have on a side."""


@dataclass
class Tally:
    levels: list[Levels]


def _set_up(table: Table[Content]) -> Tally:
    return Tally([traits.unevolved() for _ in table.seats])


def _scores(_: Table[Content], tally: Tally) -> list[Score]:
    return [traits.score(levels) for levels in tally.levels]


def _plain_shake(table: Table[Content], _: Tally, die: Die) -> None:
    picture = Picture([Strip("Before your germs", both_faces(die, "+"), die.shell + die.core)])
    table.say(
        f"Strength {die.shell + die.core}, plus your germs in that space.", "Compare with the other player.", picture
    )


def _fighters(table: Table[Content], tally: Tally, who: str, *, genes: bool) -> Flow[list[Fighter]]:
    first = yield from pick_player(table, "attacker", who)
    others = table.clockwise(first)[1:]
    second = others[0] if len(others) == 1 else (yield from pick_player(table, "target", "Against whom?", others))
    pair, in_play = (first, second), len(table.content.genes)
    parts = [Part(f"germs {s}", f"{table.names[s]}'s germs there", traits.GERMS[-1], 1, icon="germs") for s in pair]
    if genes:
        parts += [Part(f"genes {s}", f"{table.names[s]}'s genes", in_play, int(s == second)) for s in pair]

    def objection(facts: dict[str, int]) -> str | None:
        too_many = sum(facts.get(f"genes {seat}", 0) for seat in pair) > in_play
        return f"There are only {in_play} genes." if too_many else None

    usual = {part.key: part.least for part in parts} | {f"germs {seat}": traits.GERMS[0] for seat in pair}
    question = split(None, "forces", "What does each side have?", parts, objection=objection, suggested=usual)
    facts = yield from with_chips(question, (_germs_and_genes if genes else _germs)(table, first, second))
    outer = {seat: table.fixed(traits.OUTER[tally.levels[seat]["strength"]]) for seat in pair}
    return [Fighter(seat, facts[f"germs {seat}"], outer[seat], facts.get(f"genes {seat}", 0)) for seat in pair]


def _germs(table: Table[Content], first: int, second: int) -> list[ChipRow]:
    def chip(own: int, other: int) -> Chip:
        return Chip(f"{table.names[second]} {other}", {"forces": {f"germs {first}": own, f"germs {second}": other}})

    return [ChipRow(f"{table.names[first]} {own}", [chip(own, other) for other in FEW], "germs") for own in FEW]


def _germs_and_genes(table: Table[Content], first: int, second: int) -> list[ChipRow]:
    def row(title: str, part: str, amounts: range, also: dict[str, int]) -> ChipRow:
        return ChipRow(title, [Chip(str(n), {"forces": also | {part: n}}) for n in amounts], tallies=True)

    mover, target = table.names[first], table.names[second]
    germs = [
        row(f"{mover}'s {counted(n, 'germ')} to {target}'s", f"germs {second}", FEW, {f"germs {first}": n}) for n in FEW
    ]
    return [
        *germs,
        *(row(f"{table.names[s]}'s genes", f"genes {s}", range(int(s == second), 7), {}) for s in (first, second)),
    ]


def _absorb(table: Table[Content], tally: Tally) -> Flow[Next]:
    mover, target = yield from _fighters(table, tally, "Who moved in?", genes=True)
    yield from absorb(table, mover, target)
    table.say("Any wipe-outs?", "Declare them all, starting with the mover.")
    return None


def _wipe_out(table: Table[Content], tally: Tally) -> Flow[Next]:
    attacker, defender = yield from _fighters(table, tally, "Who declared the attack?", genes=False)
    yield from wipe_out(table, attacker, defender)
    table.say("After the last fight, survivors may retreat.", "Move them to a space next door that has no enemies.")
    return None


def _evolve(table: Table[Content], tally: Tally) -> Flow[Next]:
    seat = yield from pick_player(table, "evolver", "Who evolved?")
    levels = tally.levels[seat]
    options = [Option(t, traits.offer(table.options, levels, t), icon=t) for t in traits.open_traits(levels)]
    trait = yield from pick_one(None, "trait", f"What did {table.names[seat]} evolve?", options)
    card = "Discard the card, and draw none." if trait == "victory" else "Replace the card."
    traits.gain(table, seat, levels, trait, f"{card} The genes go to an island with fewest of your germs.")
    return None


def _traits(_: Table[Content], tally: Tally, seat: int) -> dict[str, dict[str, int | str]]:
    return {trait.title(): {"evolver": seat, "trait": trait} for trait in traits.open_traits(tally.levels[seat])}


def _turn(table: Table[Content], tally: Tally) -> Flow[None]:
    before = table.turn_number
    yield from MENU.turn(table, tally)
    if table.turn_number != before and table.active is not None:
        levels = tally.levels[table.active]
        limit = traits.GERMS[levels["germs"]]
        then = f"New germs cost an action each, up to {limit}." if table.options["paid_germs"] else None
        table.say(f"{traits.ACTIONS[levels['vitality']]} actions.", then or f"First top up to {limit} germs.")


def _see(_table: Table[Content], tally: Tally, _seat: Seat) -> list[Levels]:
    return [{**levels} for levels in tally.levels]


def _draw(setting: Setting[Content], everyone: list[Levels]) -> View:
    panels = [Panel("", facts=level_facts(levels), seat=seat) for seat, levels in enumerate(everyone)]
    reference = Panel("Evolution cards: first, second, third", facts=chart(setting.options))
    return View(None, [reference, *panels], "The third Victory card wins")


MENU: Menu[Content, Tally] = Menu(
    text="Start a fight, or enter an evolution",
    rolling="Shake for strength",
    on_roll=_plain_shake,
    entries=[
        Entry("absorb", "Absorption", _absorb, "absorb", on_card=against("attacker", "target")),
        Entry("wipe-out", "Wipe-out", _wipe_out, "wipe-out", on_card=against("attacker", "target")),
        Entry("evolve", "Evolved", _evolve, "victory", on_card=_traits),
    ],
)

DICE_ONLY = Rules(
    state=Tally,
    set_up=_set_up,
    turn=_turn,
    scores=_scores,
    see=_see,
    draw=_draw,
    one_screen=True,
    seating=Seating(join=lambda _, tally: tally.levels.append(traits.unevolved())),
    remembered=("forces",),
    agreement=Agreement("End a stalled game", lambda table, tally: traits.end_by_agreement(table, tally.levels)),
)
