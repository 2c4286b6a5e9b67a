"""The rolls of one table: one that somebody typed, or our own CSV."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, repeat
from operator import add, itemgetter
from typing import Any

from companion.records.history.cells import THROW_COLUMNS, unguarded
from companion.records.importing import headings
from companion.records.importing.account import ColumnRead, SheetRead
from companion.records.importing.blocks import with_blocks
from companion.records.importing.columns import FACES, TAB, TITLE, Column, letter_of
from companion.records.importing.dates import Dates, with_colon
from companion.records.importing.entry import BadRow, Dice, Entry, Job, refusal_at
from companion.records.importing.faces import UNSAVED, count_in, flag_in, looks_like_face, whole_number
from companion.records.importing.json_lines import (
    checked_text,
    details_in,
    kept_in,
    load_json,
    reading_in,
    table_named,
    unused_in,
)
from companion.records.importing.layout import in_words, is_ours, lay_out
from companion.records.importing.table import COMMENT, MAX_CELLS, TOTALS, TOTALS_OR_NAME, Table
from companion.records.importing.throws import Spellings, Throws
from companion.store.rolls import COUNTS, seconds_of
from drivers.dice import MAX_DICE, DiceError
from drivers.refusal import Refusal
from drivers.text import shown, tidy

MAX_COUNTED = 5_000_000
COLUMNS_LISTED = 30
"""Beyond so many, a run of like columns is described as one."""

_TEXTS = ("id", "table", "source", "game", "player")
_OF_THROW = (*_TEXTS, "date", "time", "die_number", "voided", "simulated", "reading", "details")
_NAMES = ("player", "die_id", "set", "colour", "game")
_CARRIED = (*_NAMES, "kind", "date")
_BESIDE = {TAB: "the tab's name", TITLE: "the title above"}
_SUMMARY = "a table of counts below the rolls."
_CURES = "Put a misread column right with --column, or leave such rows out with --skip-bad-rows."
_IS_A_TITLE = (
    "This looks like a title. If the titles name dice, say so with --column title=die_id, "
    "or else leave such rows out with --skip-bad-rows."
)
_MAY_REPEAT = (*FACES, "count", "ignore")


class Sheet:
    def __init__(self, table: Table, job: Job) -> None:
        self.table = table = with_blocks(table, job)
        self._job = job
        self.columns = columns = lay_out(table, job)
        self.has_dice = any(column.meaning in FACES or column.face is not None for column in columns)
        self.is_counted = any(column.meaning == "count" for column in columns)
        has_titles = any(each.letter == TITLE and (each.is_told or each.meaning != "ignore") for each in columns)
        self._titles = table.titles if has_titles else {}
        self.account = SheetRead(table.tab, self._described(), columns=list(_columns_read(columns)))
        self._is_ours, self._width = is_ours(columns), len(table.header.cells)
        self._places = {column.meaning: column.place for column in columns if column.meaning in _OF_THROW}
        self._texts = [name for name in _TEXTS if name in self._places]
        self._unlisted = set(range(self._width)) - {column.place for column in columns}
        self._name_places = {column.place for column in columns if _holds_names(column)}
        self._observed_places = {
            column.place
            for column in columns
            if column.meaning == "ignore"
            and headings.COUNTS_ALONE.fullmatch(headings.words("".join(column.filled[:1])))
        }
        self._carried = [
            each for each in columns if each.meaning in _CARRIED and each.heads_blocks and not self._is_ours
        ]
        self._dates = Dates(job.dates, lambda: (_written_time(self._named(row)) for row in self._rows_ahead()))
        self._spellings = Spellings()
        # Most rows repeat an earlier row's names and date.
        self._time, self._text = lru_cache(256)(self._read_time), lru_cache(1024)(self._read_text)

    def _described(self) -> str:
        header, title = self.table.header, self.table.title()[: -1 if self._titles else None]
        row = self.table.row_word.split()[-1].lower()
        where = "no headings" if header.is_bare else f"headings in {row} {header.line}"
        where += ", and one in each digit" if self.table.is_by_digit else ""
        first = shown(tidy(" ".join(title[0][1])[:200])) if title else ""
        above = f"The title {first}" if len(title) == 1 else f"The {len(title)} {row}s at the top, from {first} on,"
        left_out = f" {above} {'was' if len(title) == 1 else 'were'} left out." if title else ""
        return f"{'Counts of faces' if self.is_counted else 'Rolls'}, with {where}.{left_out}"

    def entries(self) -> Iterator[Entry]:
        try:
            self._throws = self._checked_throws()
        except (BadRow, DiceError) as cause:
            raise self._refusal(max(1, self.table.header.line), cause) from None
        yield from self._joined() if self._is_ours else map(itemgetter(2), self._each())
        row = self.table.row_word
        for left in self.account.left_out:
            lines = ", ".join(map(str, left.lines)) + (", …" if left.rows > len(left.lines) else "")
            which = f"{row} {lines} was" if left.rows == 1 else f"{row}s {lines} ({left.rows:,} in all) were"
            self._job.notes.append(f"{which} left out: {left.why}")

    def _checked_throws(self) -> Throws:
        meanings = [column.meaning for column in self.columns if column.meaning not in _MAY_REPEAT]
        if twice := next((meaning for meaning in meanings if meanings.count(meaning) > 1), None):
            raise BadRow(f"Two columns are called {twice}. Keep one, or say what the other is with --column.")
        title = " ".join(cell for _, cells in self.table.title() for cell in cells[:20])
        throws = Throws(self.columns, self._width + 2, f"{title} {self.table.tab or ''}", self._rows_ahead, self._job)
        self._ending = [self.table.tab or "", self._titles.get(0, ""), *throws.constants]
        for column in self._carried:
            self._job.note_once(f"Each entry in column {column.letter} was taken to hold for the empty cells below it.")
        if self.is_counted:
            total = self._job.account.throws + sum(seen.total() for seen in throws.seen.values())
            if total > MAX_COUNTED:
                raise BadRow(f"Counts may add up to {MAX_COUNTED:,}, and these come to {total:,}.")
        return throws

    def _rows(self, leave_out: Callable[[int, str], None]) -> Iterator[tuple[int, Sequence[str], list[str]]]:
        """The rows that are meant as rolls: each one's line, its cells, and those made ready to be read."""
        width, rows_so_far, after_totals = self._width, 0, False
        names: set[str] = set()
        across = [column.place for column in self.columns if column.face is not None]
        sums = [0] * len(across)
        ending, above = [*self._ending], {column.place: "" for column in self._carried}
        for line, cells, text in self.table.body(self.table.rows()):
            if line in self._titles:
                ending[1], sums = self._titles[line], [0] * len(across)
                continue
            row = [*map(str.strip, cells[:width]), *repeat("", width - len(cells)), *ending]
            if not self._is_ours and not text[0].isdigit():
                place, first = next((place, cell.strip()) for place, cell in enumerate(cells) if cell.strip())
                if TOTALS_OR_NAME.fullmatch(first) and place in self._name_places:
                    # Somebody may be called Count or Max.
                    is_last = line == self.table.head[-1][0]
                    is_count = is_last and first.lower() == "count" and rows_so_far > 3 and str(rows_so_far) in row
                    is_totals = first not in names and (after_totals or is_count or self._is_no_roll(row))
                    names.update(() if is_totals else (first,))
                else:
                    is_totals = bool(TOTALS.fullmatch(first) or TOTALS_OR_NAME.fullmatch(first))
                if is_totals:
                    leave_out(line, "totals.")
                    after_totals = after_totals or first.lower() not in ("count", "max", "min")
                    continue
                if self.is_counted and self._is_worked_out(first, place):
                    leave_out(line, "figures worked out from the counts.")
                    continue
            if across:  # A row of totals is often left without a label.
                counts = [count_in(row[place]) or 0 for place in across]
                if counts == sums and rows_so_far > 1 and sum(counts) > 10 * len(across):
                    leave_out(line, "totals.")
                    continue
                sums = [*map(add, sums, counts)]
            for place in above:
                row[place] = above[place] = row[place] or above[place]
            rows_so_far, after_totals = rows_so_far + 1, False
            if rows_so_far * width > MAX_CELLS:
                raise self._refusal(line, f"A sheet has at most {MAX_CELLS:,} cells.")
            yield line, cells, row

    def _is_worked_out(self, label: str, place: int) -> bool:
        """Beside a row called "Observed" stand others, such as "Expected" and "O - E". "Average Joe" is a die."""
        rest = " ".join(headings.WORKED_OUT.sub("", words := headings.words(label)).split())
        if not rest or headings.COUNTS_ALONE.fullmatch(rest):
            return rest != words
        return place in self._observed_places or words.startswith(("expected", "percent"))

    def _is_no_roll(self, row: Sequence[str]) -> bool:
        """Whether its numbers are unlike those in the first rows."""
        for column in self.columns:
            if column.meaning in FACES and column.numbers and (cell := row[column.place]):
                most = 6 if max(column.numbers) <= 6 else 20 if max(column.numbers) <= 20 else 100
                if not looks_like_face(cell) or (whole_number(cell) or 0) > most:
                    return True
        return False

    def _rows_ahead(self) -> Iterator[list[str]]:
        return (row for _, _, row in self._rows(lambda _line, _why: None))

    def _each(self) -> Iterator[tuple[int, list[str], Entry]]:
        """A roll for each throw of each row, with the row and its line."""
        leave_out, summed_up = self.account.leave_out, None
        for line, cells, row in self._rows(leave_out):
            if (block := row[self._width + 1]) == summed_up:
                leave_out(line, _SUMMARY)
                continue
            try:
                self._check(cells, row)
                throws = self._throws.in_row(row)
                about = self._about(row) if throws else ()
            except (BadRow, DiceError) as cause:
                is_summary = not self.is_counted and _heads_counts(cells)
                summed_up = block if is_summary else None
                leave_out(line, _SUMMARY if is_summary else self._excuse(line, cells, cause))
                continue
            if not throws and not (self.is_counted and "0" in row):
                leave_out(line, "no dice.")
            for dice, times, player in throws:
                entry = Entry(dice, *about)
                yield from repeat((line, row, entry._replace(player=player) if player else entry), times)

    def _refusal(self, line: int, cause: object) -> Refusal:
        return refusal_at(f"{self.table.row_word} {line}", cause)

    def _check(self, cells: Sequence[str], row: Sequence[str]) -> None:
        if len(cells) > self._width and "".join(cells[self._width :]).strip():
            raise BadRow("This row has more cells than the header. Put quotation marks round text that holds a comma.")
        for place in self._unlisted:
            if row[place]:
                self._job.note_once(f"Column {letter_of(place)} has no heading, and was left out.")
        if self.table.has_unsaved_formulas:
            for column in self.columns:
                if column.meaning != "ignore" and row[column.place].startswith(UNSAVED):
                    raise BadRow(
                        f"Column {column.letter} has the formula {shown(row[column.place][1:])}, and the workbook does "
                        "not hold its result. Open it in a spreadsheet program and save it again."
                    )

    def _excuse(self, line: int, cells: Sequence[str], cause: Exception) -> str:
        """Why a row that is no roll may be left out. Without a reason, it ends the import."""
        text = " ".join(cells).strip()
        if not self._is_ours:
            if COMMENT.match(text):
                return "comments."
            if any(TOTALS.fullmatch(cell.strip()) for cell in cells):
                return "totals."
            if self.table.header.is_bare and not any(map(str.isdigit, text)):
                return "words with no number."
            if self._job.skip_bad_rows:
                is_new = len(self.account.left_out) < 20 or any(
                    str(cause) == left.why for left in self.account.left_out
                )
                return str(cause) if is_new else "other mistakes."
            cause = BadRow(_IS_A_TITLE if line in self.table.titles else f"{cause} {_CURES}")
        raise self._refusal(line, cause) from None

    def _joined(self) -> Iterator[Entry]:
        """Our CSV has a row for each die of a throw."""
        throw, dice_so_far, place = None, 0, self._places.get("die_number")
        for line, row, entry in self._each():
            cell = "" if place is None else row[place]
            if (number := whole_number(cell or "1")) == 1:
                if throw:
                    yield throw
                throw, dice_so_far = entry, 1
            elif not number or number > MAX_DICE:
                raise self._refusal(line, f"die_number runs from 1 to {MAX_DICE}, not to {shown(cell)}.")
            elif throw is None or (throw.id, throw.table, dice_so_far + 1) != (entry.id, entry.table, number):
                cause = f"Die {number} of this throw does not follow the die before it. Was the sheet sorted?"
                raise self._refusal(line, cause)
            else:
                throw, dice_so_far = throw._replace(dice=Dice.joined([throw.dice, entry.dice])), number
        if throw:
            yield throw

    def _named(self, row: Sequence[str]) -> dict[str, str]:
        return {name: row[place] for name, place in self._places.items() if row[place]}

    def _about(self, cells: Sequence[str]) -> tuple[Any, ...]:
        """The fields of an `Entry` after its dice."""
        row = self._named(cells)
        texts = {name: self._text(name, row[name]) for name in self._texts if name in row}
        if exact := details_in(row["details"]) if "details" in row else {}:
            texts |= {name: checked_text(exact, name) for name in THROW_COLUMNS if name in exact}
        return (
            self._time(texts.get("at") or _written_time(row)),
            texts.get("player"),
            texts.get("game"),
            COUNTS if self.is_counted else texts.get("source") or "import",
            table_named(texts["table"]) if "table" in texts else None,
            texts.get("id"),
            reading_in(load_json(row["reading"])) if "reading" in row else None,
            "voided" in row and flag_in(row, "voided"),
            "simulated" in row and flag_in(row, "simulated"),
            kept_in(exact) if exact else None,
            unused_in(exact) if exact else None,
        )

    def _read_text(self, name: str, cell: str) -> str | None:
        text = checked_text({name: unguarded(tidy(cell))}, name)
        return text if self._is_ours or text is None else self._spellings.first_of(name, text)

    def _read_time(self, text: str) -> str:
        is_as_exported = self._is_ours and seconds_of(text) is not None
        return text if is_as_exported or not text else self._dates.read(text)


def _holds_names(column: Column) -> bool:
    return column.meaning in _NAMES or (column.meaning == "ignore" and bool(column.filled) and not column.holds_counts)


def _written_time(row: dict[str, str]) -> str:
    day, clock = row.get("date", ""), row.get("time", "")
    if not clock:
        return day
    clock = with_colon(clock) if day else clock
    if not re.match(r"\d\d?(:| ?[ap]\.?m)", clock, re.IGNORECASE):
        return day or clock
    return day and f"{day.removesuffix('T00:00:00')} {clock}"  # A time of day alone dates nothing.


def _heads_counts(cells: Sequence[str]) -> bool:
    words = [headings.words(part) for cell in cells[:20] for part in re.split("[,;\t]", cell[:100])]
    return any(map(headings.FACES.fullmatch, words)) and any(map(headings.COUNT.search, words))


def _columns_read(columns: Sequence[Column]) -> Iterator[ColumnRead]:
    def likeness(column: Column) -> object:
        return (
            (column.meaning, column.kind, column.why)
            if len(columns) > COLUMNS_LISTED and column.letter not in _BESIDE
            else column
        )

    for _, group in groupby(columns, likeness):
        first, *rest = group
        heading = _BESIDE.get(first.letter, first.heading)
        examples = [tidy(cell.lstrip(UNSAVED))[:30] for cell in first.filled[:3]]
        read = ColumnRead(first.letter, heading, first.meaning, first.kind, in_words(first), examples)
        if rest:
            read.column += f"-{rest[-1].letter}"
            read.heading += f" … {rest[-1].heading}" if heading else ""
            read.words += ", and so on" if first.name else ""
        yield read
