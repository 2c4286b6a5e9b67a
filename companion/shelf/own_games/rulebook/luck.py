"""What a good throw is, worked out from the file's own scoring."""

from collections.abc import Sequence
from functools import cache

from companion.engine import Die, Luck, Setting
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.luck import THROWING, plain_dice
from companion.shelf.own_games.rulebook.playing import Source
from companion.shelf.own_games.rulebook.reading import faults_by_line, first_position


def luck(setting: Setting[Source]) -> Luck | None:
    """A throw is valued as the game's first. That says too little where players gather things, such as open tiles."""
    book = setting.content.book
    if not book.keep and set(book.counters["player"]) - {"score"}:
        return None
    with faults_by_line(book):
        start = first_position(book, setting.options)
        kinds = start.dice_to_throw

    @cache
    def best_move(faces: tuple[int, ...], inner: int) -> float:
        with faults_by_line(book):
            (thrown := start.copy()).throw(faces, inner)
            ends = []
            for offer in () if thrown.is_turn_over else thrown.offers:
                (chosen := thrown.copy()).choose(offer)
                ends.append(chosen)
            return max(book.sign * end.scores[0] for end in ends or [thrown])

    def worth(dice: Sequence[Die]) -> float:
        throw = Throw(dice)
        return best_move(throw.faces, throw.numbers["inner"])

    if book.keep:
        return Luck("a turn's first throw that would score well", of_throw={"throw": worth}, plain=plain_dice(kinds))
    return Luck("a throw that scores well", of_throw=dict.fromkeys(THROWING, worth), plain=plain_dice(kinds))
