"""Scoring (AQ15), for the full game, dice only and the referee."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NoReturn

from companion.engine import Fact, Score, Setting, Table, leaders, listed
from companion.games.antiquarium.content import Content


def score(setting: Setting[Content], artifacts: Sequence[str], lore: Sequence[str]) -> Score:
    owned = Counter(artifacts)
    if setting.options["strict_pairs"]:
        matched = (Counter(lore) & owned).total()
    else:
        matched = sum(subject in owned for subject in lore)
    parts = [Fact("Artifacts", len(artifacts), "artifact"), Fact("Matching lore", matched, "lore")]
    return Score(len(artifacts) + matched, parts)


def score_chips(setting: Setting[Content], numbers: Iterable[int]) -> Score:
    chips = [setting.content.chips[number] for number in numbers]
    artifacts, lore = ([chip.subject for chip in chips if chip.kind == kind] for kind in ("artifact", "lore"))
    return score(setting, artifacts, lore)


def end_game(table: Table[Content], scores: Sequence[Score], cause: str) -> NoReturn:
    totals = [each.total for each in scores]
    table.count("score")
    table.say(f"The scores: {listed([f'{table.names[seat]} {totals[seat]}' for seat in table.seats])}.")
    winners = leaders(totals)
    if len(winners) > 1 and table.options["artifacts_win_ties"]:
        artifacts = {seat: scores[seat].parts[0].value for seat in winners}
        counts = listed([f"{table.names[seat]} {count}" for seat, count in artifacts.items()])
        table.say(f"A tie goes to the most artifacts: {counts}.")
        winners = leaders(artifacts)
        if len(winners) > 1 and table.active is not None:
            winners = [next(seat for seat in table.clockwise(table.left_of(table.active)) if seat in winners)]
            table.say(f"Still level! Of those, {table.named(winners)} would have played next.")
    table.finish(winners, cause)
