"""How a game's history follows a change to its past, and keeps its order."""

import sqlite3
from collections import defaultdict
from dataclasses import replace

from companion.engine.table import Said
from companion.store import lines
from companion.store.lines import Line


class Retelling:
    """Told input by input what the game now says, it gathers the fewest changes to the stored lines."""

    def __init__(self) -> None:
        self._standing: defaultdict[int | None, list[Line]] = defaultdict(list)
        self._struck: defaultdict[int | None, list[Line]] = defaultdict(list)
        self._placed: list[tuple[int, int]] = []
        self._reworded: list[tuple[Said, int]] = []
        self._added: list[tuple[int, Said]] = []

    def had(self, line: Line) -> None:
        (self._struck if line.struck else self._standing)[line.position].append(line)

    def said_at(self, position: int | None) -> list[Said]:
        return [line.said for line in self._standing.get(position, ())]

    def tell(self, was_at: int | None, position: int, said: list[Said], *, rewording: bool, aloud: bool) -> None:
        """With `rewording`, a line that reads differently, as a running total does, is changed where it stands."""
        had, fresh, kept = self._standing[was_at], [], []
        for each in said:
            if line := _take_same(had, each) or _take_same(self._struck[position], each):
                kept.append(line)
                if line.said.picture != each.picture:  # Other dice can make the same words.
                    self._reworded.append((each, line.seq))
            else:
                fresh.append(each)
        for each in fresh:
            alike = (n for n, old in enumerate(had) if (old.said.trigger, old.said.to) == (each.trigger, each.to))
            if rewording and (place := next(alike, None)) is not None:
                kept.append(had.pop(place))
                self._reworded.append((each, kept[-1].seq))
            else:
                self._added.append((position, each if aloud else replace(each, spoken=False)))
        self._placed += [(position, line.seq) for line in kept if line.struck or line.position != position]

    def write(self, db: sqlite3.Connection, play: int) -> list[Line]:
        """Strikes whatever was not told again. Returns the new lines."""
        lines.strike(db, [line.seq for left in self._standing.values() for line in left])
        lines.place(db, self._placed)
        lines.reword(db, self._reworded)
        return [lines.add(db, play, position, said) for position, said in self._added]


def _take_same(among: list[Line], said: Said) -> Line | None:
    """Whether it was spoken or not."""
    gist = said.text, said.then, said.trigger, said.roll, said.to
    for place, line in enumerate(among):
        if (line.said.text, line.said.then, line.said.trigger, line.said.roll, line.said.to) == gist:
            return among.pop(place)
    return None
