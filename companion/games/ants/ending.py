"""When the game ends, and who wins it. The same for the full game, dice only and the referee."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NoReturn

from companion.engine import Fact, Score, Table, leaders, listed
from companion.games.ants.content import COMMON_ISLANDS_TO_END, RARE_ISLANDS_TO_END, Content, ShoppingList

Home = Mapping[str, int]


def call_empty_islands(table: Table[Content], before: Collection[str], empty: Collection[str]) -> str | None:
    """The game ends when all rare islands are empty, or all common ones but one (AN20).

    Announces the islands that have just run out, and returns the cause if the game is over.
    """
    content = table.content
    newly = [content.islands[name].name for name in empty if name not in before]
    if newly:
        table.say(f"{listed(newly)} {'is' if len(newly) == 1 else 'are'} empty!")
    to_go = {
        "rare islands empty": RARE_ISLANDS_TO_END - sum(name in empty for name in content.rare),
        "common islands empty": COMMON_ISLANDS_TO_END - sum(name in empty for name in content.common),
    }
    cause = min(to_go, key=to_go.__getitem__)
    if newly and to_go[cause] == 1:
        table.say("One more island can end the game.")
    return cause if to_go[cause] <= 0 else None


def shortfalls(wants: ShoppingList, home: Home) -> list[str]:
    """The resources of which the colony has fewer than its list needs (AN-R10)."""
    return [resource for resource, want in wants.items() if home.get(resource, 0) < want.need]


def score(wants: ShoppingList, home: Home) -> Score:
    """Resources at home at their list's value, less a penalty for each shortfall (AN21)."""
    earned = {resource: home.get(resource, 0) * want.value for resource, want in wants.items()}
    lost = {resource: wants[resource].penalty for resource in shortfalls(wants, home)}
    parts = [Fact(f"{home.get(name, 0)} {name} at {wants[name].value}", points) for name, points in earned.items()]
    parts += [Fact(f"Short of {name}", -penalty) for name, penalty in lost.items()]
    return Score(sum(earned.values()) - sum(lost.values()), parts)


def winners(
    lists: Sequence[ShoppingList], homes: Sequence[Home], rare: Collection[str], ender: int | None
) -> list[int]:
    """A tie goes to whoever ended the game, and then to most rare resources (AN22)."""
    return leaders(
        [
            (score(wants, home).total, seat == ender, sum(count for name, count in home.items() if name in rare))
            for seat, (wants, home) in enumerate(zip(lists, homes, strict=True))
        ]
    )


def end_game(
    table: Table[Any], lists: Sequence[ShoppingList], homes: Sequence[Home], ender: int | None, cause: str
) -> NoReturn:
    table.count("score")
    table.say("Winter is here. The lists are shown.")
    totals = []
    for name, wants, home in zip(table.names, lists, homes, strict=True):
        totals.append(score(wants, home).total)
        table.note(f"{name}'s list: {listed([f'{resource} at {want.value}' for resource, want in wants.items()])}.")
        short = shortfalls(wants, home)
        penalty = f", after losing {sum(wants[resource].penalty for resource in short)} for too little {listed(short)}"
        table.say(f"{name} scores {totals[-1]}{penalty if short else ''}.")
    best = winners(lists, homes, table.content.rare, ender)
    if len(best) < len(leaders(totals)):
        table.say(f"The tie goes to {'whoever ended the game' if ender in best else 'the most rare resources'}.")
    table.finish(best, cause)
