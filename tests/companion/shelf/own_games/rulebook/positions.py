"""Games of format 2 with no table round them."""

from companion.shelf.own_games.folder import EXAMPLES
from companion.shelf.own_games.reading import read_game
from companion.shelf.own_games.rulebook.reading import first_position


def text_of(game):
    return (EXAMPLES / f"{game}.toml").read_text(encoding="utf-8")


def start_of(text, scored=None, **house_rules):
    book = read_game(text)
    position = first_position(book, {rule.id: rule.default for rule in book.house_rules} | house_rules)
    position.state.scored = (scored or {}, *position.state.scored[1:])
    return position


def gains(position, faces):
    """What each choice on offer would add to the score."""
    thrown, found = position.copy(), {}
    thrown.throw(tuple(sorted(faces)))
    for offer in thrown.offers:
        after = thrown.copy()
        after.choose(offer)
        found[offer.value] = after.scores[0] - position.scores[0]
    return found
