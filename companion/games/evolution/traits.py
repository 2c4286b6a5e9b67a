"""The five types of evolution card: what they cost, give and score. The same for the full game and for dice only."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from companion.engine import Fact, Score, Table, counted, leaders

Levels = dict[str, int]
"""How many cards of each type a player has."""

TRAITS = ("victory", "germs", "strength", "vitality", "mutation")
TOP_LEVEL = 3
TYPES_AHEAD = 2
GERMS = (3, 5, 7, 10)
OUTER = (2, 3, 4, 6)
ACTIONS = (3, 5, 7, 10)


def unevolved() -> Levels:
    return dict.fromkeys(TRAITS, 0)


def discount(options: Mapping[str, Any], level: int) -> int:
    return ((0, 1, 2, 2) if options["quick_mutation"] else (0, 0, 1, 2))[level]


def genes_needed(options: Mapping[str, Any], levels: Levels, trait: str) -> int:
    """For the next card of this type (EV12, EV16, EV-R16)."""
    saved = 0 if trait == "victory" and options["dear_victory"] else discount(options, levels["mutation"])
    return max(1, levels[trait] + 1 - saved)


def open_traits(levels: Levels) -> list[str]:
    return [trait for trait in TRAITS if levels[trait] < TOP_LEVEL]


def may_take(options: Mapping[str, Any], levels: Levels, trait: str) -> bool:
    """Victory may have to wait until two other types have reached the level (EV-R15)."""
    ahead = sum(level > levels["victory"] for level in levels.values())
    return trait != "victory" or not options["evolve_first"] or ahead >= TYPES_AHEAD


def effect(options: Mapping[str, Any], trait: str, level: int) -> str:
    fewer = discount(options, level)
    return {
        "victory": "the win" if level == TOP_LEVEL else f"a hand of {TOP_LEVEL - level}",
        "germs": f"{GERMS[level]} germs",
        "strength": f"outer die {OUTER[level]}",
        "vitality": f"{ACTIONS[level]} actions",
        "mutation": f"{counted(fewer, 'gene')} fewer" if fewer else "no discount yet",
    }[trait]


def offer(options: Mapping[str, Any], levels: Levels, trait: str) -> str:
    level, price = levels[trait] + 1, counted(genes_needed(options, levels, trait), "gene")
    return f"{trait.title()} {level}: {effect(options, trait, level)} ({price})"


def gain(table: Table[Any], seat: int, levels: Levels, trait: str, then: str | None = None) -> None:
    levels[trait] += 1
    name, level = table.names[seat], levels[trait]
    if trait == "victory" and level == TOP_LEVEL:
        table.say(f"{name} takes the third Victory card!")
        table.finish([seat], "third Victory card")
    later = ", from next turn" if trait in ("germs", "vitality") else ""
    table.say(f"{name} evolves {trait.title()} {level}: {effect(table.options, trait, level)}{later}.", then)
    if trait == "victory" and level == TOP_LEVEL - 1:
        table.say(f"That is {name}'s second Victory card. One more wins!")


def score(levels: Levels) -> Score:
    return Score(levels["victory"], [Fact("Victory cards", levels["victory"], "victory")])


def end_by_agreement(table: Table[Any], everyone: Sequence[Levels]) -> NoReturn:
    """Most Victory cards wins, then most evolution cards (EV-R13)."""
    table.say("The game ends by agreement. Most Victory cards wins, then most evolution cards.")
    table.finish(leaders([(levels["victory"], sum(levels.values())) for levels in everyone]), "agreement")
