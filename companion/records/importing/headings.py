"""What a heading says of its column."""

import re
import unicodedata
from collections.abc import Sequence

from companion.records.history.cells import COLUMNS
from companion.records.importing.faces import whole_number
from companion.records.importing.kinds import kind_in
from drivers.dice import PLAIN_KINDS

_ALSO_CALLED = {
    "outer": "outer_die outer_face outer_value outer_roll outer_d6 outside shell big_die large_die",
    "inner": "inner_die inner_dice inner_face inner_value inner_roll inner_d6 inside core small_die",
    "at": "date when timestamp datetime date_time date_and_time rolled_at",
    "time": "time_of_day",
    "player": "name who roller player_name rolled_by",
    "kind": "type die_type dice_type die_kind",
    "colour": "color die_colour die_color",
    "die_id": "die_name",
    "voided": "void",
    "set_by_hand": "by_hand",
}
THROWN = ("face", "value", "result", "rolled", "roll", "rolls", "dice", "throw", "die")
"""Columns that may hold a whole throw as text, likeliest first."""
INNER_DICE = ("inner", "inner1", "inner2", "inner3")

_TERMS = {
    spelling.replace("_", ""): term
    for term in (*COLUMNS, *_ALSO_CALLED, *THROWN, *PLAIN_KINDS, *INNER_DICE)
    for spelling in (term, *_ALSO_CALLED.get(term, "").split())
}
_DIE = r"(die|dice|d\d+)"
_COLOURS = "red|green|blue|yellow|white|black|orange|purple|pink|gr[ae]y|brown|clear|gold|silver"
_FREQUENCY = "freq|frequency|tally|occurrences|observed"
_COUNT = f"counts?|times|{_FREQUENCY}"
_MODIFIER = "mod|modifier|bonus"

# These are matched against a heading's `words`.
PLAINLY_SAYS = {
    "die_id": re.compile(
        rf"(which|physical|name of|id of)( the)? {_DIE}|{_DIE} (no|nr|num|number|#|used)"
        rf"|(\w+ )?{_DIE} (id|identifier|name|label|code|serial|ref)"
    ),
    "set": re.compile(r"((die|dice) )?set( id| name| no| number)?"),
    "kind": re.compile(r"((number|no) of )?sides|(die|dice) (size|sides)|(type|kind) of (die|dice)"),
    "colour": re.compile(r"dice colou?r"),
}
NAMES_A_DIE = re.compile(rf"\b(die|dice|{_COLOURS})\b")
COLOUR = re.compile(rf"\b({_COLOURS})\b")
NUMBERED = re.compile(r"(die|dice|d|roll|throw|result|trial|r) ?(# )?\d+")
OCCASION = re.compile(r"(rolls?|throws?|row|round|trial|session|day|night|week|run|batch) ?\d+( \d+)?")
RESULT = re.compile(r"\b(rolls?|rolled|result|value|face|outcome|pips)\b")
FACES = re.compile(r"((die|dice) )?(faces?|sides?|values?|results?|outcome|pips|sum|total|score)( value)?")
COUNT = re.compile(rf"\b({_COUNT})\b|^(n|(number|no|#) of (rolls|throws))$")
FREQUENCY = re.compile(rf"\b({_FREQUENCY})\b")
MODIFIER = re.compile(rf"\b({_MODIFIER})\b")
NUMBERS_ROWS = re.compile(r"(^| )(#|id|no|nr|num|index|obs|row|trial|session|round|turn|attempt|day|week)$")
WORKED_OUT = re.compile(
    rf"\+|\b(sum|total|mean|average|avg|diff|difference|{_MODIFIER}|modified|expected|percent|percentage"
    r"|share|relative|cumulative|chi)\b"
)
COUNTS_ALONE = re.compile(rf"(({_COUNT}|n|number|no|#|of|rolls|rolled|throws|absolute|values?)( |$))+")
SUMMARY = re.compile(rf"\b({_COUNT}|expected|percent|percentage|share|probability|proportion|summary)\b")
_FACE_WORDS = ("one", "two", "three", "four", "five", "six")


def words(heading: str) -> str:
    """In lower case and parted by spaces, whether it was written as "Die ID", "die_id" or "dieId"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading[:100])).lower()
    if "%" in parted and not re.search(r"\b(\d*d\d*|die|dice)\b", parted):  # Else it is the percentile die.
        parted = parted.replace("%", " percent ")
    return " ".join(re.findall(r"[^\W_]+|[#+]", parted))


def spelling(heading: str) -> str:
    without_unit = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", unicodedata.normalize("NFKC", heading[:100]))
    return "".join(letter for letter in without_unit.lower() if letter.isalnum() or letter == "#")


def term_for(heading: str) -> str:
    """Our own word for a heading that we know, such as player for "Who" or die12 for "Dice.12"."""
    spelt = spelling(heading)
    return _TERMS.get(spelt) or (f"die{match[1]}" if (match := re.fullmatch(r"dic?e([1-9]\d{0,4})", spelt)) else "")


def is_one_die(term: str) -> bool:
    return term in PLAIN_KINDS or term[3:].isdigit()


def is_dice(term: str) -> bool:
    return term in ("outer", "inner", *THROWN) or is_one_die(term)


def face_in(heading: str) -> int | None:
    """The face that a heading such as "6", "Face 6" or "sixes" stands for."""
    if (number := whole_number(heading.strip())) is not None:
        return number
    if match := re.fullmatch(r"(?:(?:face|side|count|n) ?)?(\d{1,3}) ?s?", text := words(heading)):
        return int(match[1])
    return next((face for face, word in enumerate(_FACE_WORDS, 1) if re.fullmatch(f"{word}(e?s)?", text)), None)


def names_a_die(text: str) -> bool:
    """By its kind or its colour."""
    return bool(kind_in(text)[0] or COLOUR.search(words(text)))


def name_in(heading: str) -> str:
    """What a heading calls its die: Red, in "Red d6", "Red outer" or "Red count"."""
    without_part = re.sub(rf"(?i)(?<![a-z])(outer|inner|{_COUNT}|rolls?)(?![a-z])", " ", heading)
    name = " ".join(kind_in(without_part)[1].split()).strip("_-.,:()[] ")
    return " ".join(without_part.split()) if name and not any(map(str.isalpha, name)) else name


def are_numbered_dice(labels: Sequence[str]) -> bool:
    """Among D1, D2, D3 and D4, the last is no kind of die."""
    return {"d1", "d2"} <= set(map(spelling, labels))
