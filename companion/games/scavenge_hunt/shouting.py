"""The shouting competition, for the full game, the dice-only table and the referee."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from companion.engine import (
    Card,
    Die,
    Fact,
    Flow,
    Mark,
    Option,
    Panel,
    Picture,
    Strip,
    Table,
    Text,
    View,
    ask_lines,
    counted,
    leaders,
    listed,
    pick_several,
    roll_one,
    together,
)

TIMER_SECONDS = 60


@dataclass
class Round:
    """What the stage shows. It holds words only once all are revealed."""

    headline: str = "The die says how many words, and how long"
    words: dict[int, list[str]] = field(default_factory=dict)

    @property
    def with_an_r(self) -> list[str]:
        return sorted({word for words in self.words.values() for word in words if "R" in word})


def words_wanted(die: Die) -> str:
    return f"{counted(die.shell, 'word')} of {counted(die.core, 'letter')}"


def blanks(die: Die) -> Strip:
    """A box for each letter of a word."""
    return Strip(words_wanted(die), [Mark("outer", "?")] * die.core + [Mark("sign", "×"), Mark("sign", die.shell)])


def scoring_words(written: Sequence[str], die: Die) -> list[str]:
    """Of the first (outer) words, those of exactly (inner) letters, each once (SH-R8)."""
    fitting = [word for word in written[: die.shell] if len(word) == die.core and word.isascii() and word.isalpha()]
    return list(dict.fromkeys(word.upper() for word in fitting))


def shouting(
    table: Table[Any],
    seats: Sequence[int],
    megaphone: int | None,
    call: str = "Shouting",
    *,
    at_a_table: bool = True,
    on_roll: Callable[[Die], None] = lambda _: None,
) -> Flow[tuple[int, dict[int, int]]]:
    """Most R's wins, and the Megaphone doubles them (SH10, SH14).

    Returns the winner, and each seat's score in its last round. At a table, stray spaces are forgiven and words may be
    struck out. The referee takes them just as they are given.
    """
    scores, now = dict.fromkeys(seats, 0), Round()
    then = f"{table.names[seats[0]]}, roll for the words."
    with table.minigame("shouting", f"{call}! {table.named(seats)}.", then, scene=partial(_scene, table.names, now)):
        if megaphone is not None:
            table.say(f"{table.names[megaphone]} has the Megaphone, and scores double.")
        while True:
            die = yield from roll_one(table, seats[0], "shout", "Roll for the words")
            on_roll(die)
            now.headline, now.words = f"{words_wanted(die)}: most R's wins", {}
            table.say(
                f"{words_wanted(die)}.", "Write them in secret, with all the R's you can.", Picture([blanks(die)])
            )
            write = partial(_write, table, die) if at_a_table else partial(_dictate, die)
            # A countdown must not start before its player has the screen.
            is_untimed = at_a_table and not table.options["timer"]
            written = yield from together(seats, f"Write {words_wanted(die)}", write, blind=is_untimed)
            for seat, lines in written.items():
                now.words[seat] = scoring_words(" ".join(lines).split() if at_a_table else lines, die)
                table.note(f"{table.names[seat]} shouts {listed(now.words[seat]) or 'nothing that fits'}.")
            if at_a_table and now.with_an_r:
                yield from _strike_out(table, now)
            for seat in seats:
                scores[seat] = "".join(now.words[seat]).count("R") * (2 if seat == megaphone else 1)
            table.say(f"The R's: {listed([f'{table.names[seat]} {scores[seat]}' for seat in seats])}.")
            seats = leaders({seat: scores[seat] for seat in seats})
            if len(seats) == 1:
                table.say(f"{table.names[seats[0]]} shouts loudest!")
                return seats[0], scores
            table.say(f"A tie between {table.named(seats)}.", f"{table.names[seats[0]]}, roll for new words.")
            now.headline = "A tie: roll for new words"


def _write(table: Table[Any], die: Die, seat: int) -> Flow[tuple[str, ...]]:
    seconds = TIMER_SECONDS if table.options["timer"] else None
    return ask_lines(seat, "words", f"Write {words_wanted(die)}, full of R's", die.shell, seconds=seconds)


@dataclass(slots=True)
class AnyWords(Text):
    """SH-R8: no word is an error, and nor is any number of them. One too long for a screen just scores 0."""

    def accept(self, answer: Any) -> Any:
        if isinstance(answer, list | tuple) and all(isinstance(word, str) for word in answer):
            return tuple(answer[: self.lines])
        return Text.accept(self, answer)


def _dictate(die: Die, seat: int) -> Flow[tuple[str, ...]]:
    words: tuple[str, ...] = yield AnyWords(seat, "words", f"Write {words_wanted(die)}, full of R's", False, die.shell)
    return words


def _strike_out(table: Table[Any], now: Round) -> Flow[None]:
    """The table may strike out words that are not real (SH-R9). A word without an R scores nothing anyway."""
    options = [Option(word, word, f"word {word}") for word in now.with_an_r]
    text = "Strike out any word that is not real"
    struck = yield from pick_several(None, "strike", text, options, suggested=[], jointly=True)
    if struck:
        table.say(f"Struck out: {listed(struck)}.")
    now.words = {seat: [word for word in words if word not in struck] for seat, words in now.words.items()}


def _scene(names: Sequence[str], now: Round) -> View:
    if not now.words:
        return View(headline=now.headline)
    cards = [Card(f"word {word}", word, badge=f"{word.count('R')} R") for word in now.with_an_r]
    shouts = [Fact(names[seat], ", ".join(words) or "nothing that fits") for seat, words in now.words.items()]
    return View(None, [Panel("The words", cards, shouts, small=True)], now.headline)
