"""Telling a table of counts from a table of rolls: both are small whole numbers."""

from collections import Counter
from collections.abc import Sequence

from companion.records.importing import headings as says
from companion.records.importing.columns import FACES, Column
from companion.records.importing.entry import Job
from companion.records.importing.faces import count_in, whole_number
from companion.records.importing.kinds import can_show, kind_with_faces
from drivers.text import shown

_GROUPS = ("die_id", "set", "kind", "colour", "player", "date", "game")


def find_counts(columns: Sequence[Column], job: Job) -> bool:
    """Mark the columns of faces and of counts, if that is what the table holds."""
    told = [column for column in columns if column.meaning == "count"]
    faces = [column for column in columns if column.meaning in FACES]
    free = [column for column in columns if not column.meaning]
    if not told and any(column.is_told for column in faces):
        return False
    across = told or [column for column in free if says.face_in(column.heading) is not None]
    by_heading = [says.face_in(column.heading) for column in across]
    is_across = across and None not in by_heading and not any(column.meaning != "outer" for column in faces)
    if is_across and (told or _are_counts_across(across, free, bool(faces), job)):
        for column, face in zip(across, by_heading, strict=True):
            column.meaning, column.face = "count", face
        return True
    plain = [column for column in free if says.is_one_die(column.term) and column.filled]
    # A data frame's index has no heading, and may run 1 to 6 whatever faces stand beside it.
    listing = [[column] for column in sorted(free, key=lambda each: not each.heading) if column.holds_faces][:5]
    for group in [faces] if faces else [*listing, plain] if plain else listing:
        others = sorted(set(free) - set(group), key=lambda column: column.place)
        if counts := (told if _lists_faces(group[0], listing) else []) or _counts_of(group, others, columns, job):
            for column in group:
                column.meaning = column.meaning or "roll"
            for column in counts:
                column.meaning = "count"
            return True
    return bool(told and faces)


def _lists_faces(column: Column, listing: Sequence[Sequence[Column]]) -> bool:
    """Whether to take it for the faces, where a person has said which columns count them."""
    return bool(column.meaning or says.is_dice(column.term)) or not any(says.is_dice(each[0].term) for each in listing)


def _are_counts_across(across: Sequence[Column], free: Sequence[Column], has_outer: bool, job: Job) -> bool:
    """Under the headings 1 to 6 stand counts of those faces, or else six dice or six trials."""
    kind = kind_with_faces({says.face_in(column.heading) or 0 for column in across})
    if has_outer or all(whole_number(column.heading) not in (0, 1) for column in across):  # So they number nothing.
        return bool(kind)
    if not kind or (job.kind and not can_show(job.kind, [len(across)]) and kind != job.kind):
        return False
    rows = [[count_in(cell) or 0 for cell in row] for row in zip(*(column.cells for column in across), strict=True)]
    numbers = {number for row in rows for number in row}
    if job.kind and job.kind != kind:
        return not can_show(job.kind, numbers)
    is_labelled = any(column.filled and not column.numbers_rows for column in free if column.place < across[0].place)
    could_be_rolls = can_show(kind if is_labelled or job.kind else max(kind, "d20", key=len), numbers)
    return len(rows) <= 3 or not could_be_rolls or len(set(map(sum, rows))) == 1


def _of_the_same_faces(counts: Sequence[Column], faces: Column, others: Sequence[Column]) -> list[Column]:
    """Of tables side by side, each may list faces of its own."""
    lists = [faces, *(each for each in others if each.words.split()[-1:] == faces.words.split()[-1:] != [])]
    for column in counts:
        own = [each for each in lists if each.place < column.place][-1:]
        if own and own[0].cells != faces.cells:
            column.why = f"it counts other faces than those in column {faces.letter}. Put its table below that one"
    return [column for column in counts if not column.why]


def _counts_of(group: Sequence[Column], others: Sequence[Column], columns: Sequence[Column], job: Job) -> list[Column]:
    """The columns that say how often the faces in `group` came up."""
    faces = group[0]
    frequencies = [column for column in others if says.FREQUENCY.search(column.words)]
    numeric = [each for each in others if each.holds_counts and (each in frequencies or not each.numbers_rows)]
    if len(faces.filled) < 2 or any(len(column.filled) > len(faces.filled) + 2 for column in numeric):
        return []  # A summary in the margin of the rolls.
    is_in_order = faces.runs or faces.numbers in (sorted(set(faces.numbers)), sorted(set(faces.numbers))[::-1])
    kind = kind_with_faces(set(faces.numbers)) if is_in_order and len(group) == 1 else None
    is_of_faces = bool(says.FACES.fullmatch(faces.words) or faces.kind)
    raw = [column for column in numeric if not says.WORKED_OUT.search(column.words)]
    is_whole = kind_with_faces(set(faces.numbers))
    counting = [column for column in raw if says.COUNT.search(column.words)]
    if plain := [column for column in counting if is_whole or column in frequencies or not column.runs]:
        labels = [*(each for each in columns if each.meaning in _GROUPS), *set(others) - set(numeric)]
        ids = [each for each in columns if each.term in ("die", "dice") and each not in group]
        keys = Counter(zip(*(each.cells for each in (*group, *ids, *labels) if each.meaning != "date"), strict=True))
        is_each_once = max(keys.values()) == 1 or bool(kind)
        is_dice = kind or is_of_faces or faces.meaning or says.is_dice(faces.term) or (is_in_order and frequencies)
        if is_dice and is_each_once and any(count_in(cell) not in (0, 1) for each in plain for cell in each.filled):
            named = [column for column in plain if says.COUNT.sub("", column.words).strip() not in ("", "rolled")]
            twins = [column for column in plain if column.words == plain[0].words]
            return _of_the_same_faces(named if len(named) > 1 else twins, faces, others)
        if is_dice and not is_each_once:
            job.note_once(
                f"A face stands in several rows, so each row was taken for one roll. If {shown(plain[0].heading)} says "
                f"how often it came up, say so with --column {plain[0].letter}=count."
            )
    if not kind or faces.meaning or says.NUMBERS_ROWS.search(faces.words) or says.COUNT.search(faces.words):
        return []
    counts = [each for each in raw if each.term in ("", "rolls", "rolled") or says.is_one_die(each.term)]
    if is_of_faces:
        counts = counts or [column for column in numeric if column.words == "total"]
        if not counts and any("%" in each.heading or says.SUMMARY.search(each.words) for each in others):
            faces.meaning, faces.why = "ignore", "it lists the faces, but no column counts them in whole numbers"
        return counts
    if not counts or any(column.term in says.THROWN for column in others) or job.kind not in (None, kind):
        return []
    # The numbers 1 to 20 beside twenty numbers: only what the others hold can tell.
    numbers = {count_in(cell) or 0 for column in counts for cell in column.filled}
    if any(says.is_one_die(column.term) for column in others) and (
        can_show("d20", numbers) or counts[0].kind == "d100"
    ):
        return []
    could_be_rolls = any(can_show(each, numbers) for each in {kind, *(each.kind for each in counts if each.kind)})
    name = shown(faces.heading or faces.letter)
    is_run = counts[-1].place - counts[0].place == len(counts) - 1 > 0
    letters = f"{counts[0].letter}-{counts[-1].letter}" if is_run else counts[0].letter
    if could_be_rolls or (says.is_dice(faces.term) and not job.kind and can_show("d20", numbers)):
        job.note_once(
            f"The column {name} was taken to number the rows. If it lists the faces of a {kind}, and the others say "
            f"how often each came up, say so with --column {letters}=count."
        )
        return []
    job.note_once(
        f"The column {name} was taken to list faces, and the others to count them. If they are rolls, say so with "
        f"--column {letters}=roll."
    )
    return counts
