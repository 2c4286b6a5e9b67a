"""Guided throws by which one double d6 stands in for a rarer die, with the same odds."""

import re
from typing import Any

from companion.engine.asking import pick_one
from companion.engine.prompts import Flow, Option, Roll, Seat
from companion.engine.table import Table
from drivers.dice import BEARINGS, KINDS, WORDS, Die

STAND_INS = {
    "d6": "one throw, of which the outer die counts",
    "double_d10": "one throw for the outer d10 and one for the inner; an outer 6 is thrown again",
    "triple_d6": "two throws give the shell and the three inner dice",
    "sonar": "two throws give the three numbers, and three more their bearings",
    "action": "choose the word on screen, then one throw, of which the inner die counts",
}


def stand_in(table: Table[Any], seat: Seat, key: str, text: str, kind: str) -> Flow[Die]:
    goes_on = kind == "action"
    # "Roll the sonar die: throw the double die" would be two orders.
    names_a_die = re.search(r"\b(roll|shake) the [\w ]*\bdie\b|and the plain die", text, re.IGNORECASE)
    lead = f"{text}. In its place, throw" if names_a_die else f"{text}. Throw" if ":" in text else f"{text}: throw"
    if names_a_die and kind == "action":  # Its word has been chosen on the screen by then.
        lead = "Throw"

    def throw(purpose: str) -> Flow[tuple[int, int]]:
        nonlocal goes_on
        (die,) = yield Roll(seat, key, f"{lead} the double die {purpose}", False, ("double_d6",), goes_on=goes_on)
        goes_on = True
        return die.shell, die.core

    def one_of(count: int, purpose: str) -> Flow[int]:
        """0 to count - 1, each as likely: the 36 throws are numbered, and those left over are thrown again."""
        outer, inner = yield from throw(purpose)
        while (number := 6 * (outer - 1) + inner - 1) >= 36 - 36 % count:
            outer, inner = yield from throw(f"again {purpose}")
        return number % count

    if kind == "d6":
        outer, _ = yield from throw(
            "and count the outer die" if names_a_die else "for the plain die; the outer die counts"
        )
        return Die(kind, outer)
    if kind == "action":
        word = yield from pick_one(seat, key, text, [Option(word, word) for word in WORDS], secret=True)
        _, inner = yield from throw("for your number; the inner die counts")
        return Die(kind, word, (inner,), set_by_hand=True)
    if kind == "double_d10":
        outer = yield from one_of(10, "for the outer d10")
        inner = yield from one_of(10, "for the inner d10")
        die = Die(kind, outer + 1, (inner + 1,))
    elif kind == "triple_d6":
        shell, first = yield from throw("for the shell and the first inner die")
        die = Die(kind, shell, (first, *(yield from throw("for the other two inner dice"))))
    else:
        first_two = yield from throw("for the first two numbers")
        _, third = yield from throw("for the third number; the inner die counts")
        bearings = []
        for face in (*first_two, third):
            bearings.append(BEARINGS[(yield from one_of(8, f"for the bearing of the {face}"))])
        die = Die(kind, None, (*first_two, third), tuple(bearings))
    table.note(f"As a {KINDS[kind].label}, that reads {die.faces_text}.")
    return die
