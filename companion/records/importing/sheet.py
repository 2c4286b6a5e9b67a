"""A table with a header: one that somebody typed, or our own CSV."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from companion.records.history.cells import DIE_COLUMNS, THROW_COLUMNS, unguarded
from companion.records.importing.columns import INNER_DICE, SEVERAL_DICE, THROWN, Header, counts_rows, likeliest_throws
from companion.records.importing.dates import Dates, with_colon
from companion.records.importing.entry import BadRow, Dice, Entry, Job, refusal_at
from companion.records.importing.faces import dice_in_cell, die_in_cells, whole_number
from companion.records.importing.json_lines import checked_text, kept_in, load_json, reading_in, table_named
from companion.store.rolls import seconds_of
from drivers.dice import MAX_DICE, PLAIN_KINDS, DiceError, Die, die_from_json, kind_named
from drivers.text import shown, tidy

Row = tuple[int, Sequence[str]]
"""A line's number and its cells."""

ROWS_SAMPLED = 50

_KIND = re.compile(r"d(4|6|8|10|12|20)|double.d(6|10)", re.IGNORECASE)
_RULED_LINE = re.compile(r"[\s:]*-{3}[-:\s]*")
_TOTALS = re.compile(r"(grand |sub)?(totals?|sum|summe|average|mean|count):?", re.IGNORECASE)
_YES, _NO = ("true", "yes", "y", "x", "1", "1.0", "wahr", "vrai"), ("false", "no", "n", "0", "0.0", "falsch", "faux")
_TWO_KINDS = "A roll with a face above 6 was taken for a double d10, and the others for a double d6."


def read_sheet(rows: Callable[[], Iterator[Row]], header: Header, row_word: str, job: Job) -> Iterator[Entry]:
    """`rows` starts from the top each time it is called. `row_word` goes before a row's number in a message."""
    line, throw = header.line, None
    try:
        sheet = _Sheet(rows, header, job)
        for line, cells in sheet.body():
            first = next(cell for cell in map(str.strip, cells) if cell)
            if not header.is_ours and _TOTALS.fullmatch(first):
                job.notes.append(f"{row_word} {line} holds totals, and was left out.")
                continue
            entry, die_number = sheet.entry(cells)
            if die_number == 1:
                if throw:
                    yield throw
                throw, dice_so_far = entry, 1
                continue
            if throw is None or (throw.id, throw.table, dice_so_far + 1) != (entry.id, entry.table, die_number):
                raise BadRow(f"Die {die_number} of this throw does not follow the die before it. Was the sheet sorted?")
            throw, dice_so_far = throw._replace(dice=_joined(throw.dice, entry.dice)), die_number
    except (BadRow, DiceError) as cause:
        raise refusal_at(f"{row_word} {line}", cause) from None
    if throw:
        yield throw


def _joined(first: Dice, second: Dice) -> Dice:
    return Dice(f"{first.text[:-1]},{second.text[1:]}", (*first.names, *second.names), first.sure and second.sure)


class _Sheet:
    def __init__(self, rows: Callable[[], Iterator[Row]], header: Header, job: Job) -> None:
        self._rows, self._header, self._job, self._is_ours = rows, header, job, header.is_ours
        self._columns = columns = dict(header.columns)
        if header.twice:
            raise BadRow(f"Two columns are called {header.twice}. Keep one, or put each die in a row of its own.")
        if "outer" not in columns and columns.keys() & {"inner", *INNER_DICE}:
            raise BadRow("There is a column for the inner die, but none called outer.")
        if "outer" in columns and not (job.kind or columns.keys() & {"kind", "inner", *INNER_DICE}):
            job.notes.append("There is no column called inner, so a single number was taken for a plain d6.")
        self._thrown = [] if "outer" in columns else [name for name in SEVERAL_DICE if name in columns]
        if "outer" not in columns and not self._thrown:
            self._thrown = [self._column_of_throws()]
        self._refuse_a_tally()
        self._kinds_guessed: set[str] = set()
        if "die" in columns and "die" not in self._thrown:
            columns.setdefault("die_id", columns["die"])
        if not self._is_ours:  # Somebody else's ids and table numbers say nothing about our log.
            for name in ("id", "table", "die_number", "reading", "details"):
                columns.pop(name, None)
        self._of_dice = [name for name in (*DIE_COLUMNS, *INNER_DICE, *self._thrown, "details") if name in columns]
        self._dates = Dates(job.dates, lambda: (self._written_time(self._named(cells)) for _, cells in self.body()))
        self._spellings: dict[tuple[str, str], str] = {}
        # Most rows repeat an earlier row's dice, names and date.
        self._dice, self._time = lru_cache(4096)(self._read_dice), lru_cache(256)(self._read_time)
        self._text = lru_cache(1024)(self._read_text)

    def _sample(self, place: int) -> list[str]:
        return ["".join(cells[place : place + 1])[:100].strip() for _, cells in islice(self.body(), ROWS_SAMPLED)]

    def _column_of_throws(self) -> str:
        names = [name for name in THROWN if name in self._columns]
        if len(names) == 1:
            return names[0]
        samples = {name: self._sample(self._columns[name]) for name in names}
        if any(map(_KIND.fullmatch, samples.get("dice", ()))):
            self._columns.setdefault("kind", self._columns["dice"])
        return likeliest_throws(samples)

    def _refuse_a_tally(self) -> None:
        if (place := self._header.tally) is None:
            return
        counts = self._sample(place)
        faces = [
            self._sample(self._columns[name]) for name in self._thrown or self._columns.keys() & {"outer", "inner"}
        ]
        is_each_once = len(set(zip(*faces, strict=True))) == len(counts) > 1
        if is_each_once and not counts_rows(counts) and any((whole_number(count) or 0) > 1 for count in counts):
            raise BadRow(
                f"The column {shown(self._header.cells[place])} makes this a table of counts. "
                "Give each roll a row of its own, or rename that column if it means something else."
            )

    def body(self) -> Iterator[Row]:
        """The rows below the header, less empty ones, ruled lines and the header again."""
        heading = "".join(self._header.cells).strip().lower()
        for line, cells in self._rows():
            text = "".join(cells).strip()
            if line > self._header.line and text and text.lower() != heading and not _RULED_LINE.fullmatch(text):
                yield line, cells

    def _named(self, cells: Sequence[str]) -> dict[str, str]:
        count = len(cells)
        return {name: cells[place].strip() if place < count else "" for name, place in self._columns.items()}

    def entry(self, cells: Sequence[str]) -> tuple[Entry, int]:
        """A row's roll, and which die of its throw the row holds."""
        if "".join(cells[len(self._header.cells) :]).strip():
            raise BadRow("This row has more cells than the header. Put quotation marks round text that holds a comma.")
        row = self._named(cells)
        texts = {name: self._text(name, row[name]) for name in THROW_COLUMNS if name != "at" and row.get(name)}
        exact = _details(row["details"]) if row.get("details") else {}
        texts |= {name: checked_text(exact, name) for name in THROW_COLUMNS if name in exact}
        die_number = whole_number(row["die_number"]) if row.get("die_number") else 1
        if not die_number or die_number > MAX_DICE:
            raise BadRow(f"die_number runs from 1 to {MAX_DICE}, not to {shown(row['die_number'])}.")
        entry = Entry(
            dice=self._dice(*[row[name] for name in self._of_dice]),
            at=self._time(texts.get("at") or self._written_time(row)),
            player=texts.get("player"),
            game=texts.get("game"),
            source=texts.get("source") or "import",
            table=table_named(texts.get("table")),
            id=texts.get("id"),
            reading=reading_in(load_json(row["reading"])) if row.get("reading") else None,
            voided=_flag(row, "voided"),
            simulated=_flag(row, "simulated"),
            kept=kept_in(exact),
        )
        return entry, die_number

    def _read_text(self, name: str, cell: str) -> str | None:
        text = checked_text({name: unguarded(tidy(cell))}, name)
        if self._is_ours or text is None:
            return text
        # Someone who types "Bo" and then "bo" means one player.
        return self._spellings.setdefault((name, unicodedata.normalize("NFKC", text).casefold().rstrip(".")), text)

    @staticmethod
    def _written_time(row: dict[str, str]) -> str:
        day, clock = row.get("at", ""), row.get("time", "")
        clock = with_colon(clock) if day else clock
        if not re.match(r"\d\d?(:| ?[ap]\.?m)", clock, re.IGNORECASE):
            return day or clock
        return day and f"{day.removesuffix('T00:00:00')} {clock}"  # A time of day alone dates nothing.

    def _read_time(self, text: str) -> str:
        is_as_exported = self._is_ours and seconds_of(text) is not None
        return text if is_as_exported or not text else self._dates.read(text)

    def _read_dice(self, *cells: str) -> Dice:
        row = dict(zip(self._of_dice, cells, strict=True))
        kind = kind_named(row["kind"]) if row.get("kind") else self._job.kind
        name = unguarded(tidy(row.get("die_id", "")))
        if not self._is_ours and _KIND.fullmatch(name):
            kind, name = kind_named(name), ""
        dice: list[Die] = []
        for column in [column for column in self._thrown if row[column]] or self._thrown[:1]:
            dice += dice_in_cell(row[column], column if column in PLAIN_KINDS else kind)
        if not self._thrown:
            inner = [_whole(row[column]) for column in ("inner", *INNER_DICE) if column in row]
            dice.append(die_in_cells(row["outer"], " ".join(inner) if inner else None, row.get("bearings", ""), kind))
        if kind is None and not any(":" in row[column] for column in self._thrown):
            self._kinds_guessed.update(die.kind for die in dice)
            if self._kinds_guessed >= {"double_d6", "double_d10"}:
                self._job.note_once(_TWO_KINDS)
        if len(dice) > MAX_DICE:
            raise BadRow(f"A throw holds at most {MAX_DICE} dice.")
        colour = unguarded(tidy(row.get("colour", "")))
        about = {
            "colour": colour if self._is_ours else colour.lower(),
            "die_id": name or self._job.die,
            "set_by_hand": _flag(row, "set_by_hand"),
            "confidence": _confidence(row.get("confidence", "")),
            "sure": not row.get("sure") or _flag(row, "sure"),
            **(_details(row["details"]) if row.get("details") else {}),
        }
        return Dice.of(die_from_json(about | die.to_json()) for die in dice)


def _whole(cell: str) -> str:
    """Without its decimal comma, which would part two faces."""
    number = whole_number(cell)
    return cell if number is None else str(number)


def _details(cell: str) -> dict[str, Any]:
    details = load_json(cell)
    if not isinstance(details, dict):
        raise BadRow(f"The column details holds a JSON object, not {shown(json.dumps(details))}.")
    return details


def _flag(row: dict[str, str], name: str) -> bool:
    word = row.get(name, "").lower()
    if word and word not in _YES and word not in _NO:
        raise BadRow(f"The column {name} takes true or false, not {shown(row[name])}.")
    return word in _YES


def _confidence(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1) if cell else None
    except ValueError:
        raise BadRow(f"A confidence is a number from 0 to 1, not {shown(cell)}.") from None
