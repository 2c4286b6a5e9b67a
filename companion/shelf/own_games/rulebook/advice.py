"""What a bot does, and the odds that the screen shows. Both come from the file's rules alone."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from companion.engine import ROLL, Fact, Prompt
from companion.engine.history import Work
from companion.shelf.own_games.rulebook.book import Book, Step
from companion.shelf.own_games.rulebook.expressions import Fault
from companion.shelf.own_games.rulebook.position import Offer, Position, worth_of_move

if TYPE_CHECKING:
    from companion.shelf.own_games.rulebook.hand_play import HandPlay
    from companion.shelf.own_games.rulebook.lookahead import Lookahead

MOST_CHOICES_RATED = 8


@lru_cache(maxsize=16)
def _lookahead(book: Book, options: tuple[tuple[str, Any], ...], players: int) -> "Lookahead":
    from companion.shelf.own_games.rulebook.lookahead import Lookahead  # numpy loads only for a game that needs it

    return Lookahead(book)


@lru_cache(maxsize=16)
def _hand_play(book: Book, options: tuple[tuple[str, Any], ...], players: int) -> "HandPlay | None":
    from companion.shelf.own_games.rulebook.hand_play import HandPlay, TooLarge

    try:
        return HandPlay(book, dict(options), players)
    except TooLarge:
        return None


def _table_of(position: Position) -> tuple[Book, tuple[tuple[str, Any], ...], int]:
    options: Mapping[str, Any] = position.options
    return position.book, tuple(sorted(options.items())), len(position.scores)


def prepare(position: Position) -> None:
    """Try every hand as the game opens, so that no move waits for it. Later games find the work done."""
    if position.book.keep:
        with suppress(Fault):  # It is told when such a hand is thrown.
            _hand_play(*_table_of(position))


def counting_first_odds(book: Book, options: Mapping[str, Any], players: int) -> Work[None]:
    """The first position's are the longest count, and hold most of the later ones."""
    if book.keep or not any(step.odds == "turn" for step in book.triggers):
        return
    with suppress(Fault):  # It is told when the game meets it.
        position = Position.at_first_throw(book, options, players)
        if not position.is_turn_over:
            yield from _lookahead(*_table_of(position)).working_out(position)


def bots_answer(position: Position, prompt: Prompt) -> Any:
    if hand := getattr(prompt, "hand", None):
        position = position.copy()
        position.lay(hand.faces)
        play = _hand_play(*_table_of(position))
        best = play.best(position) if play else _greediest(position)
        return best.value if isinstance(best, Offer) else hand.keep(best)
    if prompt.key != "menu":
        return None
    if not position.offers:
        return ROLL
    return _lookahead(*_table_of(position)).outlook(position).best or ROLL


def _greediest(position: Position) -> Offer | tuple[()]:
    def worth(offer: Offer) -> float:
        after = position.copy()
        after.choose(offer)
        return worth_of_move(position, after)

    return max(position.offers, key=worth) if position.offers else ()


def percent(chance: float) -> str:
    """Neither 0% nor 100% is said of what may yet happen, or fail."""
    if not 1e-9 < chance < 1 - 1e-9:
        return f"{chance:.0%}"
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def chances(position: Position) -> list[tuple[Step, str, float]]:
    """Each thing that the player at this position may hope or fear, with its chance. None that is only a guess."""
    book = position.book
    if book.keep:
        play = _hand_play(*_table_of(position))
        return [(step, position.text(step.title), chance) for step, chance in play.odds(position)] if play else []
    if not any(step.odds for step in book.triggers):
        return []
    found: list[tuple[Step, str, float]] = []
    lookahead = _lookahead(*_table_of(position))
    if not lookahead.counts_every_throw:
        return []
    if (steps := [step for step in book.triggers if step.odds == "throw"]) and position.dice_to_throw:
        at_next_throw = lookahead.chance_at_next_throw(position)
        for step in steps:
            if chance := at_next_throw[step.id]:
                found.append((step, f"{position.text(step.title)}, next throw", chance))
    if lookahead.watched and (outlook := lookahead.outlook(position)).is_exact:
        for number, step in enumerate(lookahead.watched):
            by_move = outlook.chances(number)
            if not (best := max(by_move.values())):
                continue
            found.append((step, f"{position.text(step.title)}, this turn", best))
            rated = [offer for offer in position.offers if offer.step.then == "throw again" and offer.value in by_move]
            rated.sort(key=lambda offer: -by_move[offer.value])
            for offer in rated[:MOST_CHOICES_RATED]:
                found.append((step, f"After “{position.text(offer.step.title, offer)}”", by_move[offer.value]))
    return found


def odds_to_show(position: Position) -> list[Fact]:
    return [Fact(label, percent(chance)) for _, label, chance in chances(position)]
