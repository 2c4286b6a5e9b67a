"""The score sheet, and what each way to go on is worth and risks."""

from itertools import zip_longest

from companion.engine import Card, Fact, Panel, Row, Setting, Table, View, counted
from companion.games.farkle.odds import risk
from companion.games.farkle.scoring import Scoring, best_keeps, left_to_throw, scoring_of, worth
from companion.games.farkle.turn import Standing


def sheet(table: Table[Scoring], state: Standing) -> list[Row]:
    rounds: list[list[int | str | None]] = [
        ["Farkle" if points == 0 else points for points in made] for made in zip_longest(*state.turns)
    ]
    if table.active is not None and not table.result and len(state.turns[table.active]) == len(rounds):
        rounds.append([None for _ in table.seats])
    rows = [Row(f"Round {number}", cells) for number, cells in enumerate(rounds, 1)]
    return [*rows, Row("Total", state.totals, is_total=True)]


def draw(setting: Setting[Scoring], state: Standing) -> View:
    scoring, cards = scoring_of(setting), []
    for kept in best_keeps(scoring, state.throw):
        facts = [Fact("Throw", counted(left_to_throw(state.throw, kept), "die", "dice"))]
        if setting.options["show_odds"]:
            facts.append(Fact("Farkle", f"{risk(scoring, state.throw, kept):.0%}"))
        title = f"Keep {' '.join(map(str, kept))}"
        cards.append(Card(f"keep-{len(kept)}", title, facts=facts, badge=f"{worth(scoring, kept):,}"))
    goal, lead = setting.options["goal"], max(state.totals)
    headline = f"Playing to {goal:,}" if state.closer is None else f"Last round: {lead:,} leads"
    return View(panels=[Panel("To throw again", cards, small=True)] if cards else [], headline=headline)
