"""Dice out of a sheet's cells, whatever a spreadsheet has made of them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from companion.records.importing.dates import MONTHS
from companion.records.importing.entry import BadRow
from drivers.dice import KINDS, DiceError, Die, die_from_json, parse_dice, printed_face, shape_of
from drivers.text import shown

UNSAVED = "\0"
"""Stands before a formula whose result the workbook does not hold."""

LEAST_IN_RUNS = 30
"""Fewer digits could be six counts."""

THROW = re.compile(r"\d[\d., ]*|.*/ ?\d.*|\w+:\d+")
"""What a cell with a whole throw looks like."""

_BLANKS = {"", "-", "–", "—", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "None"}
_YES, _NO = ("true", "yes", "y", "x", "1", "1.0", "wahr", "vrai"), ("false", "no", "n", "0", "0.0", "falsch", "faux")
_ONE_DIE = re.compile(r"([\w%]+:)?(\d\d?|[a-z-]+) ?/ ?\d[\w@,]*|(\d*d\d+|d%):\d+", re.IGNORECASE)
_RUN = re.compile("[1-6]+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.'’\s]\d{3}){1,3}")
_NUMBER = re.compile(r"\+?\d{1,9}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ t].*)?|\d\d?\.\d\d?\.|[34]\d{4}(\.0+)?"
    rf"|(\d\d?[-/. ]+)?({'|'.join(MONTHS)}|mär|mrz|mai|avr|abr|okt|dez)\.?([-/. ]+\d+)*"
)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'")
    if _DATE.fullmatch(text.lower()):
        raise BadRow(
            f"{shown(text)} is a date: a spreadsheet has turned a roll such as 3/4 into one, and which face was the "
            "outer is lost. Format the column as text and type it again, or use the two columns outer and inner."
        )
    return text


def whole_number(text: str) -> int | None:
    """3, 3.0, 3,0 or 3.0E+00."""
    text = text if text.isascii() else unicodedata.normalize("NFKC", text[:100])
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


def is_blank(cell: str) -> bool:
    return cell in _BLANKS


def looks_like_face(cell: str) -> bool:
    """Whether it could be one die's face or a count, and is no word or date."""
    number = whole_number(cell.removeprefix("'"))
    return (
        number is not None or cell.startswith(UNSAVED) or bool(_ONE_DIE.fullmatch(cell[:100]) or _RUN.fullmatch(cell))
    )


def are_runs_of_digits(cells: Sequence[str]) -> bool:
    """Six-sided dice with no spaces between them, as in 31462. A spreadsheet's dates can look the same."""
    runs = [cell for cell in cells if len(cell) > 2 and _RUN.fullmatch(cell)]
    are_dates = all(_DATE.fullmatch(run) for run in runs)
    return len(runs) > 0.8 * len(cells) - 1 and sum(map(len, runs)) >= LEAST_IN_RUNS and not are_dates


def count_in(cell: str) -> int | None:
    return int(re.sub(r"\D", "", cell)) if _THOUSANDS.fullmatch(cell) else whole_number(cell)


def flag_in(row: dict[str, str], name: str) -> bool:
    word = row.get(name, "").lower()
    if word and word not in _YES and word not in _NO:
        raise BadRow(f"The column {name} takes true or false, not {shown(row[name])}.")
    return word in _YES


def confidence_in(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1) if cell else None
    except ValueError:
        raise BadRow(f"A confidence is a number from 0 to 1, not {shown(cell)}.") from None


def _face(text: str, kind: str | None) -> Any:
    number = whole_number(text)
    return text if number is None else printed_face(kind, number)


def die_in_cells(outer_cell: str, inner_cell: str | None, bearings: str, kind: str | None) -> Die:
    """`inner_cell` is None where the sheet has no such column."""
    outer_text, inner_text = _plain(outer_cell), _plain(inner_cell or "")
    if "/" in outer_text and not inner_text:
        return dice_in_cell(outer_text, kind, most=1)[0]
    parts = [inner_text] if _NUMBER.fullmatch(inner_text) else re.findall(r"[^\s,;+|\[\]]+", inner_text)
    inner = [_face(part.partition("@")[0], kind) for part in parts]
    ways = bearings.replace(",", " ").split() or [part.partition("@")[2] for part in parts if "@" in part]
    outer = None if outer_text.upper() in ("", "DOT") else _face(outer_text, kind)
    taken_for = kind or _likeliest_kind(outer, len(inner), bool(ways), has_inner_column=inner_cell is not None)
    if not outer_text and taken_for != "sonar":
        raise BadRow("The outer face is missing.")
    if not inner and shape_of(taken_for).inner_dice:
        raise BadRow("The inner face is missing. For a plain die, name its kind in a column kind, or with --kind.")
    try:
        return die_from_json({"kind": taken_for, "outer": outer, "inner": inner, "bearings": ways})
    except DiceError as error:
        raise BadRow(f"{error}{_kind_hint(kind, [outer, *inner])}") from None


def _likeliest_kind(outer: object, inner_dice: int, has_bearings: bool, *, has_inner_column: bool) -> str:
    if has_bearings:
        return "sonar"
    if isinstance(outer, str) and re.sub(r"\W", "", outer.upper()) in _ACTION_WORDS:
        return "action"
    return "triple_d6" if inner_dice == 3 else "double_d6" if has_inner_column else "d6"


_OTHER_KIND = " If this is another kind of die such as d20, or a sum such as 2d6, name it with --kind."
_ACTION_WORDS = {str(word).replace("-", "") for word in KINDS["action"].outer_faces}


def _kind_hint(kind: str | None, faces: list[Any]) -> str:
    could_be_larger = kind is None and any(isinstance(face, int) and 6 < face <= 100 for face in faces)
    return _OTHER_KIND if could_be_larger else ""


def dice_in_cell(cell: str, kind: str | None, most: int | None = None) -> tuple[Die, ...]:
    """A throw as text, such as "3/4 6/1"."""
    text = _plain(cell).strip("[]()")
    number = whole_number(text)
    if number is None and re.fullmatch(r"\d+\.\d+|\d+,\d{2,}|0,\d", text):
        raise BadRow(f"{shown(text)} is not a face. A spreadsheet may have taken a roll such as 3/4 for a fraction.")
    try:
        dice = parse_dice(text if number is None else str(number), kind)
    except DiceError as error:
        faces = [] if "/" in text else text.replace(",", " ").split()
        raise BadRow(f"{error}{_kind_hint(kind, [number, *map(whole_number, faces)])}") from None
    if kind and ":" not in text and any(die.kind != kind for die in dice):
        raise BadRow(f"{shown(text)} is not a throw of a {kind}.")
    if most and len(dice) > most:
        raise BadRow(f"{shown(text)} is more than one die.")
    return dice
