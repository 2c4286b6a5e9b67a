"""How free play reads a throw, and the notation that says so, as in 2d6+1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from companion.engine import Refused, counted
from drivers.dice import MAX_DICE, PLAIN_KINDS
from drivers.text import shown

Way = Literal["sum", "highest", "lowest", "hits", "percentile", "against"]

EXAMPLES = ("2d6+1", "2d20kh1", "4d6dl1", "6d6>=5", "d100", "d%+d10", "any")
PERCENTILE_DICE = ("d10", "d10")
TENS_AND_UNITS = ("d00", "d10")

_SIGNS = str.maketrans({"−": "-", "–": "-", "≥": ">="})
_PAIR = re.compile(r"1?d(%|00|100)\+1?d10(?![0-9])|1?d10\+1?d(%|00|100)(?![0-9])")
_TERM = re.compile(
    r"(?P<count>(?:^|\+)[0-9]{0,3})d(?P<sides>[0-9]{1,3}|%)"
    r"|(?P<keep>k[hl]?|d[hl])(?P<kept>[0-9]{0,3})"
    r"|>(?P<or_equal>=?)(?P<target>[0-9]{1,2})"
    r"|(?P<modifier>[+-][0-9]{1,4})(?![0-9]|d[0-9%])"
)


@dataclass(frozen=True)
class Reading:
    dice: tuple[str, ...] = ()
    """The kind of each die of a throw. With none, whatever lands together is a throw."""
    way: Way = "sum"
    keep: int = 1
    target: int = 5
    modifier: int = 0

    def of(self, faces: Sequence[int], *, is_percentile: bool = False) -> tuple[int, str]:
        """What the throw is worth, and what to say of that after its total. Percentile needs the faces as thrown."""
        if is_percentile and self.way != "hits":
            value, words = faces[0], f"Percentile: {faces[0]}."
        elif self.way == "hits":
            value = sum(face >= self.target for face in faces)
            words = f"{counted(value, 'hit')} on {self.target} or more."
        elif self.way in ("highest", "lowest"):
            value = sum(sorted(faces, reverse=self.way == "highest")[: self.keep])
            words = f"The {self.way} {'is' if self.keep == 1 else f'{self.keep} make'} {value}."
        elif self.way == "percentile" and len(faces) == 2 and max(faces) <= 10:
            value = faces[0] % 10 * 10 + faces[1] % 10 or 100
            words = f"Percentile: {value}."
        else:
            value, words = sum(faces), "A percentile needs two d10." if self.way == "percentile" else ""
        if self.modifier:
            value += self.modifier
            words += f" {'Plus' if self.modifier > 0 else 'Minus'} {abs(self.modifier)} is {value}."
        return value, words.strip()

    def __str__(self) -> str:
        way = {
            "sum": "the sum",
            "highest": f"the highest{f' {self.keep}' if self.keep > 1 else ''}",
            "lowest": f"the lowest{f' {self.keep}' if self.keep > 1 else ''}",
            "hits": f"hits on {self.target} or more",
            "percentile": "percentile",
            "against": "against the last throw",
        }[self.way]
        return f"{dice_named(self.dice) or 'Any dice'}: {way}{f' {self.modifier:+}' if self.modifier else ''}"


def dice_named(kinds: Sequence[str]) -> str:
    return "+".join(f"{count}{kind}" for kind, count in Counter(kinds).items())


def parse_notation(text: str) -> Reading:
    plain = "".join(unicodedata.normalize("NFKC", text).lower().split()).translate(_SIGNS)
    plain, reading, place = plain.removeprefix("any"), Reading(), 0
    if pair := _PAIR.match(plain):
        reading, place = Reading(TENS_AND_UNITS, "percentile"), pair.end()
    while place < len(plain):
        if (term := _TERM.match(plain, place)) is None:
            raise Refused(f"{shown(text)} is not dice notation. Write it as in {', '.join(EXAMPLES[:-1])}.")
        reading, place = _with(reading, term), term.end()
    return reading


def _with(reading: Reading, term: re.Match[str]) -> Reading:
    if term["modifier"]:
        return replace(reading, modifier=reading.modifier + int(term["modifier"]))
    if reading.way != "sum" or (term["sides"] in ("100", "%") and reading.dice):
        raise Refused("A throw has one reading: keeping, hits or percentile. Only a modifier may follow it.")
    if term["target"]:
        return replace(reading, way="hits", target=int(term["target"]) + (not term["or_equal"]))
    if term["keep"]:
        count, named = len(reading.dice), int(term["kept"] or 1)
        keep = named if term["keep"][0] == "k" else count - named
        if not 0 < keep <= (count or MAX_DICE):
            raise Refused(f"{term[0]} cannot be done with {counted(count, 'die', 'dice')}.")
        return replace(reading, way="lowest" if term["keep"] in ("kl", "dh") else "highest", keep=keep)
    count, kind = int(term["count"].lstrip("+") or 1), f"d{term['sides']}"
    if count == 1 and kind in ("d100", "d%"):
        return replace(reading, dice=PERCENTILE_DICE, way="percentile")
    if kind not in (usual := [kind for kind in PLAIN_KINDS if kind != "d100"]):
        raise Refused(f"A throw cannot be {count}{kind}. The dice are {', '.join(usual)}, and one d100 alone.")
    if not 0 < count <= MAX_DICE - len(reading.dice):
        raise Refused(f"A throw has 1 to {MAX_DICE} dice.")
    return replace(reading, dice=reading.dice + (kind,) * count)
