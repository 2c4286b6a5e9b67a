"""The throws in one row of a table whose columns have their meanings."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from companion.records.history.cells import unguarded
from companion.records.importing.columns import ROLLS, Column
from companion.records.importing.entry import BadRow, Dice, Job
from companion.records.importing.faces import (
    are_runs_of_digits,
    confidence_in,
    count_in,
    dice_in_cell,
    die_in_cells,
    flag_in,
    is_blank,
    whole_number,
)
from companion.records.importing.headings import WORKED_OUT, are_numbered_dice
from companion.records.importing.json_lines import details_in
from companion.records.importing.kinds import (
    can_show,
    kind_called,
    kind_in,
    kind_shown_by,
    kind_with_faces,
    likeliest_kinds,
)
from companion.records.importing.layout import in_throwing_order, is_ours
from drivers.dice import MAX_DICE, PLAIN_KINDS, DiceError, Die, die_from_json, kind_named, percentile_kind, shape_of
from drivers.text import shown, tidy

LEAST_TO_TELL_PERCENTILES = 5

_WHICH = ("kind", "die_id", "set")
_ABOUT = (*_WHICH, "bearings", "colour", "set_by_hand", "confidence", "sure", "details")
_TWO_KINDS = "A roll with a face above 6 was taken for a double d10, and the others for a double d6."


class Slot(NamedTuple):
    """Where in a row one die is."""

    places: tuple[int, ...]
    """Of its face, and then of any inner faces."""
    is_outer: bool
    kind: str | None
    name: str


class Plan(NamedTuple):
    """One throw of a row."""

    slots: Sequence[Slot]
    counted_at: int | None = None
    """The place of how often it came up."""
    player: str | None = None


class Spellings:
    """Someone who types "Bo" and then "bo" means one player, and likewise one die."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], str] = {}

    def first_of(self, what: str, text: str) -> str:
        return self._first.setdefault((what, unicodedata.normalize("NFKC", text).casefold().rstrip(".")), text)


class Throws:
    def __init__(
        self, columns: Sequence[Column], width: int, title: str, rows: Callable[[], Iterable[list[str]]], job: Job
    ) -> None:
        """`rows` reads the table afresh. Each row has `width` cells, and then `constants`."""
        self._columns, self._width, self._title, self._rows, self._job = columns, width, title, rows, job
        self._is_ours = is_ours(columns)
        self.constants: list[str] = []
        self._about = {column.meaning: column.place for column in columns if column.meaning in _ABOUT}
        self._plans = self._plan()
        self.is_counted = any(plan.counted_at is not None for plan in self._plans)
        self._has_numbered_dice = any(are_numbered_dice(column.filled) for column in self._taken("die_id"))
        faces = [number for column in self._taken(*ROLLS, "outer") for number in column.numbers]
        self._may_be_no_d6 = self.is_counted or not can_show("d6", faces)
        self._spellings = Spellings()
        self._runs = {column.place for column in self._taken(*ROLLS) if are_runs_of_digits(column.filled)}
        self._is_headed_sum = any(WORKED_OUT.search(column.words) for column in self._taken(*ROLLS))
        self._doubles_guessed: set[str] = set()
        # Most rows repeat an earlier row's dice.
        self._dice, self._kind = lru_cache(4096)(self._read_dice), lru_cache(4096)(self._settle_kind)

    def _taken(self, *meanings: str) -> list[Column]:
        return [column for column in self._columns if column.meaning in meanings]

    def _constant(self, face: int) -> int:
        self.constants.append(str(face))
        return self._width + len(self.constants) - 1

    def _plan(self) -> list[Plan]:
        def slot(column: Column) -> Slot:
            return Slot((column.place,), False, column.kind, column.name)

        slots = [*self._double_dice(), *map(slot, in_throwing_order(self._taken("roll", "named_die")))]
        if len(slots) > MAX_DICE:
            self._job.note_once(f"A throw holds at most {MAX_DICE} dice, so each row became several throws.")
        plans = [Plan(slots[start : start + MAX_DICE]) for start in range(0, len(slots), MAX_DICE)]
        plans += [Plan([slot(column)]) for column in self._taken("own_throw")]
        plans += [Plan([slot(each)], None, each.heading or each.letter) for each in self._taken("player_throw")]
        counted = []
        for column in self._taken("count"):
            if column.face is not None:  # Beside a column of outer faces, the headings are the inner ones.
                outer = slots[0].places[:1] if slots else ()
                dice = [[Slot((*outer, self._constant(column.face)), bool(outer), column.kind, "")]]
            else:
                dice = [
                    [each._replace(kind=column.kind or each.kind, name=each.name or column.name) for each in plan.slots]
                    for plan in plans
                ]
            counted += [Plan(each, column.place) for each in dice]
        return counted or plans

    def _double_dice(self) -> Iterator[Slot]:
        outers, inners = self._taken("outer"), self._taken("inner")
        if inners and not outers:
            raise BadRow("There is a column for the inner die, but none called outer.")
        if len(outers) > 1 and (not inners or len(inners) % len(outers)):
            raise BadRow("Two columns are called outer. Keep one, or give each a column for its inner die.")
        if len(outers) == 1:
            inners.sort(key=lambda column: column.term)
            if not (inners or self._job.kind or outers[0].kind or self._taken("kind", "count")):
                self._job.note_once("There is no column called inner, so a single number was taken for a plain die.")
        for number, outer in enumerate(outers):
            each = len(inners) // len(outers)
            places = [column.place for column in (outer, *inners[number * each : (number + 1) * each])]
            yield Slot(tuple(places), True, outer.kind, outer.name)

    def in_row(self, row: Sequence[str]) -> list[tuple[Dice, int, str | None]]:
        """Each throw, how often it came up, and the player whose column it is in."""
        about, throws = tuple([row[place] for place in self._about.values()]), []
        for slots, count, player in self._plans:
            times = 1 if count is None else self._times(row[count])
            if not times:
                continue
            dice = [self._dice(slot, len(slots), about, *[row[place] for place in slot.places]) for slot in slots]
            if thrown := list(filter(None, dice)):
                throws.append((thrown[0] if len(thrown) == 1 else Dice.joined(thrown), times, player))
        return throws

    def _times(self, cell: str) -> int:
        times = 0 if is_blank(cell) else whole_number(cell) if self._has_decimals else count_in(cell)
        if times is None:
            raise BadRow(f"A count is a whole number, not {shown(cell)}.")
        return times

    @cached_property
    def _has_decimals(self) -> bool:
        """Among other counts 1,000 is a thousand. Among 9.000 and 12.000, 1.000 is one."""
        cells = {cell for column in self._taken("count") for cell in column.filled}
        return len(cells) > 1 and all(cell.endswith((".000", ",000")) for cell in cells)

    def _read_dice(self, slot: Slot, together: int, cells: tuple[str, ...], face: str, *inner: str) -> Dice | None:
        about = dict(zip(self._about, cells, strict=True))
        if is_blank(face) and all(map(is_blank, inner)):
            return None
        if slot.places[0] in self._runs and face.isdecimal():
            self._job.note_once("Each digit of a number such as 31462 was taken for a die.")
            face = " ".join(face)
        kind, hint, name = self._which(slot, *(about.get(meaning, "") for meaning in _WHICH))
        if self._is_ours:
            pass
        elif inner or "/" in face:
            kind = kind or ("double_d10" if hint in ("d10", "double_d10") else self._job.kind)
        else:
            kind = self._kind(slot.kind, kind or hint or self._job.kind, name)
            # Under "2d6" people write the sum, or else both faces.
            faces = len(face.replace(",", " ").split()) if whole_number(face) is None else 1 if name else together
            if kind and 1 < shape_of(kind).summed == faces and not (faces == together and slot.kind):
                kind = kind[kind.index("d") :]
        dice: Sequence[Die]
        if slot.is_outer:
            inside = " ".join(map(_whole, inner)) if inner else None
            dice = [die_in_cells(face, inside, about.get("bearings", ""), kind or self._job.kind)]
        else:
            dice = dice_in_cell(face, kind)
        if kind is None and ":" not in face:
            self._doubles_guessed.update(die.kind for die in dice)
            if self._doubles_guessed >= {"double_d6", "double_d10"}:
                self._job.note_once(_TWO_KINDS)
        colour = unguarded(tidy(about.get("colour", "")))
        more = {
            "colour": colour if self._is_ours else colour.lower(),
            "die_id": name or self._job.die,
            "set_by_hand": flag_in(about, "set_by_hand"),
            "confidence": confidence_in(about.get("confidence", "")),
            "sure": not about.get("sure") or flag_in(about, "sure"),
            **details_in(about.get("details")),
        }
        return Dice.of(die_from_json(more | die.to_json()) for die in dice)

    def _which(self, slot: Slot, kind_cell: str, id_cell: str, set_cell: str) -> tuple[str | None, str | None, str]:
        """The kind that the file states, one that it only mentions, and the die's name."""
        kind = kind_called(f"d{whole_number(kind_cell)}") or kind_named(kind_cell) if kind_cell else None
        name, hint = unguarded(tidy(id_cell)), slot.kind
        if not (self._is_ours or self._has_numbered_dice):
            mentioned, rest = kind_in(name)
            if mentioned and not rest.strip():
                kind, name = mentioned, ""
            hint = hint or mentioned
        if slot.kind and (slot.kind not in PLAIN_KINDS or not slot.is_outer):
            kind = slot.kind if shape_of(slot.kind).inner_dice else None
        if not self._is_ours:
            name = self._spellings.first_of("die", name)
            set_cell = self._spellings.first_of("set", unguarded(tidy(set_cell)))
        return kind, hint, " ".join(filter(None, (set_cell, name, slot.name)))

    def _settle_kind(self, of_column: str | None, stated: str | None, name: str) -> str | None:
        """What one die's numbers add to what is said of it. The whole table is read for this only where it may help."""
        if stated not in ("d00", "d100") and (stated or not self._may_be_no_d6):
            if stated and stated == self._job.kind and self._likelier_sum not in (None, stated):
                self._job.note_once(f"These numbers look more like {_a(self._likelier_sum)} than {_a(stated)}.")
            return stated
        seen = self.seen[of_column, stated, name]
        if stated:
            kind = percentile_kind(+seen) if stated == "d00" or seen.total() >= LEAST_TO_TELL_PERCENTILES else stated
            if kind != stated:
                how = "in tens, from 00 to 90" if kind == "d00" else "from 1 to 100"
                self._job.note_once(f"A percentile die was taken for a {kind}, since its numbers run {how}.")
            return kind
        listed = kind_with_faces(seen) if self.is_counted and seen.total() else None
        guess = (
            (listed if listed in PLAIN_KINDS else None)  # 2 to 20 may be 2d10, or a d20 that never showed its 1.
            or self._kind_in_title
            or kind_shown_by(seen)
            or (listed if listed and (self._is_headed_sum or likeliest_kinds(seen)[0][1] == listed) else None)
            or self._kind_of_all
        )
        if guess not in (None, "d6"):
            self._job.note_once(
                f"No column names the kind of die. It was taken for {_a(guess)}, which its numbers fit. "
                "If it is another, name it with --kind."
            )
        return guess

    @cached_property
    def _likelier_sum(self) -> str | None:
        seen = Counter(number for column in self._taken(*ROLLS) for number in column.numbers)
        kind = None if self.is_counted or self._taken("kind") else kind_shown_by(seen)
        return kind if kind and shape_of(kind).summed > 1 else None

    @cached_property
    def _kind_in_title(self) -> str | None:
        kind = kind_in(self._title)[0]
        return kind if kind and can_show(kind, self._all_unknown) else None

    @cached_property
    def _all_unknown(self) -> Counter[int]:
        pooled: Counter[int] = Counter()
        for (_, stated, _), seen in self.seen.items():
            pooled.update({} if stated else seen)
        return pooled

    @cached_property
    def _kind_of_all(self) -> str | None:
        return kind_shown_by(self._all_unknown)

    @cached_property
    def seen(self) -> dict[tuple[str | None, str | None, str], Counter[int]]:
        """How often each number came up in the whole table, for each die. Bad rows are met, and named, later."""
        seen: defaultdict[tuple[str | None, str | None, str], Counter[int]] = defaultdict(Counter)
        places, number_in = [self._about.get(meaning) for meaning in _WHICH], lru_cache(1024)(whole_number)

        @lru_cache(4096)
        def tally_of(slot: Slot, *cells: str) -> Counter[int]:
            kind, hint, name = self._which(slot, *cells)
            return seen[slot.kind, kind or hint or self._job.kind, name]

        for row in self._rows():
            cells = ["" if place is None else row[place] for place in places]
            for slots, count, _ in self._plans:
                for slot in slots:
                    number, is_listed = number_in(row[slot.places[0]]), slot.places[0] >= self._width
                    if number is not None and (count is None or is_listed or not is_blank(row[count])):
                        with suppress(BadRow, DiceError):
                            tally_of(slot, *cells)[number] += 1 if count is None else self._times(row[count])
        return seen


def _a(kind: str | None) -> str:
    return f"a {shape_of(kind or 'd6').label}"


def _whole(cell: str) -> str:
    """Without its decimal comma, which would part two faces."""
    number = whole_number(cell)
    return cell if number is None else str(number)
