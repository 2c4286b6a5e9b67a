"""Deciding what each column of a table is. What a person said comes first, then the headings, then the first rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from companion.records.history.cells import COLUMNS
from companion.records.importing import headings as says
from companion.records.importing.blocks import are_of_dice, title_column
from companion.records.importing.columns import FACES, MEANINGS, ROLLS, TAB, Column, Told, letter_of
from companion.records.importing.counts import find_counts
from companion.records.importing.entry import Job, refusal_at
from companion.records.importing.faces import THROW, whole_number
from companion.records.importing.kinds import kind_called, kind_in
from companion.records.importing.table import MAX_COLUMNS, Table
from drivers.dice import PLAIN_KINDS
from drivers.text import tidy

ROWS_COMPARED = 50

_OURS = {"id", "table", "source", "die_number"}
_ONLY_OURS = ("id", "table", "die_number", "reading", "details")
"""Somebody else's ids and table numbers say nothing about our log."""
_WORKINGS: dict[str, Callable[[list[int]], int]] = {"adds up": sum, "is the highest of": max, "is the lowest of": min}
_LOOKS_LIKE = {"date": re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b"), "time": re.compile(r"\d\d?:\d\d")}


def is_ours(columns: Iterable[Column]) -> bool:
    return {column.term for column in columns} >= _OURS


def lay_out(table: Table, job: Job) -> list[Column]:
    """Every column that holds anything, with its meaning."""
    if len(table.header.cells) > MAX_COLUMNS:
        raise refusal_at(f"{table.row_word} {table.header.line}", f"A sheet has at most {MAX_COLUMNS:,} columns.")
    sample = [cells for _, cells in table.sample()]
    columns = [
        Column(place, letter_of(place), tidy(heading[:200]), [cells[place] for cells in sample])
        for place, heading in enumerate(table.header.cells)
    ]
    tab = [Column(len(columns), TAB, "", [table.tab], "ignore")] if table.tab is not None else []
    title = [title_column(table)] if table.titles else []
    are_numbered = says.are_numbered_dice([column.heading for column in columns])
    for column in columns:
        if are_numbered and (match := re.fullmatch(r"d(\d+)", column.words)):
            column.term = f"die{match[1]}"
        elif not column.term.startswith(("outer", "inner")):
            column.kind = kind_in(column.heading)[0]
    given_kinds = _apply_told(columns + tab + title, table.tab, job)
    _by_heading(columns, table)
    if not find_counts(columns, job):
        _find_dice(columns, table.header.is_bare, job)
    for column in given_kinds:
        column.meaning = column.meaning or "roll"
    if not table.header.is_known or _taken(columns, "count", "own_throw"):
        _find_labels(columns)
    for beside, is_of_dice in ((title, are_of_dice(table.titles.values())), (tab, says.names_a_die(table.tab or ""))):
        if beside and not beside[0].is_told and is_of_dice and not _taken(columns + title, "die_id", "named_die"):
            beside[0].meaning = "die_id"
    _name_dice(columns)
    dice = _taken(columns, *FACES)
    for column in columns:
        if not column.meaning:
            column.meaning, column.why = "ignore", column.why or _why_left_out(column, dice)
    return [column for column in columns if column.heading or column.filled or column.is_told] + tab + title


def _taken(columns: Iterable[Column], *meanings: str) -> list[Column]:
    return [column for column in columns if column.meaning in meanings]


def _apply_told(columns: Sequence[Column], tab: str | None, job: Job) -> list[Column]:
    """Returns those of which only the kind of die was said."""
    given_kinds = []
    for told in map(Told.of, job.columns):
        for column in told.columns_among(columns, tab):
            column.kind = told.kind or column.kind
            if told.meaning:
                column.meaning, column.is_told = told.meaning, True
            else:
                given_kinds.append(column)
    return given_kinds


def _by_heading(columns: Sequence[Column], table: Table) -> None:
    told, ours = {column.meaning for column in columns}, is_ours(columns)
    chosen: dict[str, list[Column]] = {}
    for column in _taken(columns, ""):
        term = "inner" if column.term in says.INNER_DICE else column.term
        if term in ("outer", "inner"):
            column.meaning = term
        elif term in (*COLUMNS, "time") and (ours or term not in _ONLY_OURS):
            chosen.setdefault("date" if term == "at" else term, []).append(column)
    for meaning, alike in chosen.items():
        # Of "name" and "player", ours is meant. Two of one spelling both stay, and are refused.
        best = next((each for each in alike if says.spelling(each.heading) == says.spelling(each.term)), alike[0])
        if meaning == "kind" and best.filled and not ours and not any(map(_is_kind, best.filled)):
            best.why = "it names no kinds of dice"
        elif meaning not in told:
            for column in alike:
                column.meaning = meaning if says.spelling(column.heading) == says.spelling(best.heading) else ""
    for meaning, pattern in says.PLAINLY_SAYS.items():
        _take_first(columns, meaning, (column for column in columns if pattern.fullmatch(column.words)))
    has_outer = bool(_taken(columns, "outer"))
    for column in _taken(columns, ""):  # "Red outer" and "Red inner", or "Outer 2" and "Inner 2"
        parts = {"outer", "inner"} & set(re.findall("[a-z]+", column.words))
        is_plain = not has_outer or says.COLOUR.search(column.words) or column.words[-1:].isdigit()
        if len(parts) == 1 and is_plain and column.filled and not says.WORKED_OUT.search(column.words):
            (column.meaning,), column.kind = parts, None
    for meaning, pattern in () if table.header.is_known else _LOOKS_LIKE.items():
        _take_first(columns, meaning, (column for column in columns if _all(map(pattern.match, column.filled))))


def _is_kind(cell: str) -> bool:
    return bool(kind_called(cell) or kind_called(f"d{cell}"))


def _all(tests: Iterable[object]) -> bool:
    """And at least one."""
    return set(map(bool, tests)) == {True}


def _take_first(columns: Sequence[Column], meaning: str, fitting: Iterable[Column]) -> None:
    if not _taken(columns, meaning) and (column := next((each for each in fitting if not each.meaning), None)):
        column.meaning = meaning


def _find_dice(columns: Sequence[Column], is_bare: bool, job: Job) -> None:
    free = _taken(columns, "")
    if _taken(columns, "outer", "inner"):
        chosen = []
    elif _taken(columns, *ROLLS):  # Once a person has said where the dice are, only plain headings add to them.
        named = [column for column in free if column.holds_faces and _is_named(column)]
        chosen = [
            each for each in free if says.is_one_die(each.term) or (each in named and _taken(columns, "named_die"))
        ]
    else:
        headed = [column for column in free if column.place or column.heading or is_bare]  # Less a data frame's index.
        chosen = _likeliest_dice(headed) or _likeliest_dice(free) or _taken_for_ids(columns)
    is_pair = is_bare and len(chosen) == 2 and all(len(each.numbers) == len(each.filled) for each in chosen)
    if is_pair and (job.kind or "").startswith("double"):
        chosen[0].meaning, chosen[1].meaning, chosen = "outer", "inner", []
    is_summed = any(_follows_from(column, chosen) for column in set(free) - set(chosen))
    has_row_labels = any(map(_is_label, columns))
    spellings = Counter(says.spelling(column.heading) for column in chosen)
    for column in chosen:
        is_twin = spellings[says.spelling(column.heading)] > 1 and "(" in column.heading
        is_number = whole_number(column.heading) is not None
        if is_bare or is_number or says.OCCASION.fullmatch(column.words):
            apart = "named_die" if is_number and not has_row_labels else "own_throw"
            column.meaning = "roll" if is_summed or len(chosen) == 1 else apart
        elif (column.term and not is_twin) or says.NUMBERED.fullmatch(column.words) or _is_only_a_kind(column):
            column.meaning = "roll"
        elif len(chosen) > 1:
            column.meaning = "named_die"
        else:  # A lone heading is more often a title, or a word for "roll".
            is_name = says.names_a_die(column.heading) and len(column.words.split()) <= 3 and not job.die
            column.meaning = "named_die" if is_name and not re.search(r"\b(sum|total|result)", column.words) else "roll"
    _find_ids(columns)


def _is_only_a_kind(column: Column) -> bool:
    return bool(column.kind) and not says.name_in(column.heading)


def _find_ids(columns: Sequence[Column]) -> None:
    for term in ("die", "dice"):
        for column in [column for column in _taken(columns, "") if column.term == term]:
            if term == "die" or not any(THROW.fullmatch(cell) and not cell.isdigit() for cell in column.filled):
                _take_first(columns, "die_id", [column])
            if any(map(kind_called, column.filled)):
                _take_first(columns, "kind", [column])


def _taken_for_ids(columns: Sequence[Column]) -> list[Column]:
    """With nothing else to go on, "Dice number" is the number that came up."""
    return [column for column in _taken(columns, "die_id") if column.holds_faces and "number" in column.words]


def _likeliest_dice(free: Sequence[Column]) -> list[Column]:
    plain = [column for column in free if says.is_one_die(column.term)]
    # By chance a die too may begin 1, 2, 3, but the numbers of rows stand in front.
    faces = [column for column in free if column.holds_faces and not (column.numbers_rows and _may_number(column))]
    raw = [column for column in faces if not column.term and not says.WORKED_OUT.search(column.words)]
    unused = [column for column in free if column.kind and not column.filled and not column.term]
    named = sorted((column for column in (*raw, *unused) if _is_named(column)), key=lambda column: column.place)
    if plain:
        return sorted(plain + _without_sums(named, plain), key=lambda column: column.place)
    unknown = [column for column in raw if not says.NUMBERS_ROWS.search(column.words) or _is_named(column)]
    results = [column for column in unknown if says.RESULT.search(column.words)]
    if len(named) > 1 and not results:
        named = [each for each in free if each in named or (each in unknown and _is_one_more(each, named[:20]))]
    others = _without_sums(named if len(named) > len(unknown) / 2 else results or named or unknown)
    sums = [column for column in faces if not column.term and re.search(r"\b(sum|total)\b", column.words)]
    if thrown := _likeliest_throws(free):
        is_label = thrown.term in ("die", "dice") and thrown.filled and not any(map(THROW.fullmatch, thrown.filled))
        if not ((others or sums) and (is_label or thrown.numbers_rows or _follows_from(thrown, others))):
            return [column for column in free if column.term == thrown.term]
    return others or sums[:1]


def _is_one_more(column: Column, dice: Sequence[Column]) -> bool:
    """Whether it shows the same faces as one of these dice, and does not just repeat theirs."""
    is_own = any(cell not in cells for cell, *cells in zip(column.cells, *(die.cells for die in dice), strict=True))
    return is_own and len(column.numbers) >= 12 and any({*column.numbers} == {*die.numbers} for die in dice)


def _may_number(column: Column) -> bool:
    if says.NUMBERS_ROWS.search(column.words):
        return True
    return not _is_named(column) and (column.place == 0 or len(column.numbers) > 5 or column.words == "n")


def _is_named(column: Column) -> bool:
    is_of_a_die = column.kind or says.NAMES_A_DIE.search(column.words) or says.NUMBERED.fullmatch(column.words)
    return bool(is_of_a_die) and not (says.COUNT.search(column.words) or says.WORKED_OUT.search(column.words))


def _likeliest_throws(columns: Sequence[Column]) -> Column | None:
    """Of the columns with such a heading, by their first cells. The others number the rows, add up or comment."""
    thrown = [column for column in columns if column.term in says.THROWN]
    modifiers = [column for column in columns if says.MODIFIER.search(column.words)]

    def likelihood(column: Column) -> tuple[int, ...]:
        cells = column.filled[:ROWS_COMPARED]
        faces = [cell for cell in cells if THROW.fullmatch(cell)]
        is_varied = not (column.runs or column.numbers_rows)
        is_raw = not any(
            _is_modified(column, roll, by) for roll in thrown[:5] if roll is not column for by in modifiers[:5]
        )
        return len(faces) > len(cells) / 2, "/" in "".join(faces), is_varied, is_raw, -says.THROWN.index(column.term)

    return max(thrown, key=likelihood, default=None)


def _is_modified(result: Column, roll: Column, modifier: Column) -> bool:
    rows = zip(result.cells[:ROWS_COMPARED], roll.cells, modifier.cells, strict=False)
    numbers = [[*map(whole_number, row)] for row in rows]
    fits = [total == face + by for total, face, by in numbers if face and by]  # A penalty's row is passed over.
    return sum(fits) > 0.8 * len(fits)


def _without_sums(columns: Sequence[Column], beside: Sequence[Column] = ()) -> list[Column]:
    """Less those at either end that are worked out from the others."""
    for size in (2, 1):
        for ends, rest in ((columns[-size:], columns[:-size]), (columns[:size], columns[size:])):
            if ends and all(_follows_from(end, [*beside, *rest]) for end in ends):
                return list(rest)
    return list(columns)


def _follows_from(column: Column, parts: Sequence[Column]) -> str | None:
    """How it is worked out from them, in too many rows for chance. Only this tells a maximum from a player Max."""
    is_telling = len(column.numbers) > 3 or (len(column.numbers) > 1 and max(column.numbers) > 6)
    if not (is_telling and 1 < len(parts) <= 200):
        return None
    cells = zip(column.cells[:ROWS_COMPARED], *(part.cells for part in parts), strict=False)
    rows = [(whole_number(cell), [whole_number(face) or 0 for face in faces]) for cell, *faces in cells if cell]
    ways = _WORKINGS.items() if len(rows) >= 12 or re.match("max|min", column.words) else [("adds up", sum)]
    return next((how for how, work in ways if rows and all(cell == work(faces) for cell, faces in rows)), None)


def _is_label(column: Column) -> bool:
    return column.meaning in ("", "die_id", "set", "player") and bool(column.filled) and not column.holds_counts


def _find_labels(columns: Sequence[Column]) -> None:
    """Kinds of dice need no heading. Nor do the names of dice that each have a row."""
    _take_first(columns, "kind", (column for column in columns if _all(map(kind_called, column.filled))))
    _find_ids(columns)
    if len(rolls := _taken(columns, "own_throw") or [each for each in columns if each.face is not None]) > 3:
        labels = filter(_is_label, columns[: rolls[0].place])
        _take_first(columns, "die_id", (each for each in labels if not _heads_a_row(says.words(each.filled[0]))))


def _heads_a_row(words: str) -> bool:
    """As do "Observed" and "Row 1", which name no die."""
    return bool(says.COUNTS_ALONE.fullmatch(words) or says.OCCASION.fullmatch(words))


def _name_dice(columns: Sequence[Column]) -> None:
    outers = _taken(columns, "outer")
    counts = [column for column in _taken(columns, "count") if column.face is None]
    for column in _taken(columns, "named_die"):
        column.name = says.name_in(column.heading) or column.heading or column.letter
    for column in outers:
        column.name = "" if column.term or not (name := says.name_in(column.heading)).strip("0123456789 ") else name
        column.name = "" if len(outers) == 1 else column.name
    headed = Counter(column.heading for column in counts)
    for column in counts:
        if len(counts) > 1 or says.names_a_die(column.heading):
            fallback = column.heading if column.heading and headed[column.heading] == 1 else column.letter
            column.name = says.name_in(column.heading) or ("" if column.kind else fallback)


def _why_left_out(column: Column, dice: Sequence[Column]) -> str:
    if not column.filled:
        return "its first rows are empty"
    if column.numbers_rows or (column.runs and len(column.numbers) > 1):
        return "it numbers the rows"
    if how := _follows_from(column, dice):
        return f"it {how} the dice"
    if says.WORKED_OUT.search(column.words):
        return "by its heading it is no die"
    if _all(map(kind_called, column.filled)):
        return f"if it gives the kind of each roll, say so with --column {column.letter}=kind"
    return f"if these are faces too, say so with --column {column.letter}=named_die" if column.holds_faces else ""


def in_throwing_order(columns: Sequence[Column]) -> list[Column]:
    """Die 1 before Die 2, and a d6 before a d20, however the columns stand."""
    if not all(says.is_one_die(column.term) for column in columns):
        return list(columns)
    return sorted(
        columns,
        key=lambda each: (1, PLAIN_KINDS.index(each.term)) if each.term in PLAIN_KINDS else (0, int(each.term[3:])),
    )


def in_words(column: Column) -> str:
    if column.meaning == "ignore":
        return f"left out: {column.why}" if column.why else "left out"
    if column.face is not None:
        return "how often the face in its heading came up"
    text = MEANINGS.get(column.meaning) or column.meaning.replace("_", " ")
    if column.name:
        text = f"the die {column.name!r}" if column.meaning == "named_die" else f"{text}, of the die {column.name!r}"
    return f"{text} ({column.kind})" if column.kind and column.meaning in (*FACES, "count") else text
