"""Each child's marks, and the facts that were missed."""

from collections import Counter

from companion.engine import Fact, Panel, Row, Setting, Table, View
from companion.games.times_tables.lesson import Attempt, Content, Lesson


def _marked(attempt: Attempt) -> str:
    if not attempt.was_missed:
        return "✓"
    return f"✓ {attempt.asked}, second try" if attempt.scores else f"✗ {attempt.asked}"


def sheet(table: Table[Content], lesson: Lesson) -> list[Row]:
    rows = [
        Row(f"Round {place + 1}", [_marked(done[place]) if place < len(done) else None for done in lesson.attempts])
        for place in range(min(table.options["rounds"], len(lesson.attempts[-1]) + 1))
    ]
    if table.result and any(map(lesson.missed, table.seats)):
        rows.append(Row("To practise", [", ".join(dict.fromkeys(lesson.missed(seat))) for seat in table.seats]))
    return [*rows, Row("Right", lesson.totals, is_total=True)]


def draw(setting: Setting[Content], lesson: Lesson) -> View:
    panels = []
    for seat in range(len(setting.names)):
        missed = Counter(lesson.missed(seat))
        if lesson.asked:
            del missed[lesson.asked.fact]  # It would give the answer away.
        facts = [Fact(fact, f"{times} times" if times > 1 else "") for fact, times in missed.items()]
        panels += [Panel("To practise", facts=facts, seat=seat)] if facts else []
    rounds = setting.options["rounds"]
    return View(panels=panels, headline=f"Round {min(rounds, len(lesson.attempts[-1]) + 1)} of {rounds}")
