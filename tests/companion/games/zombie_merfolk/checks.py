from collections import Counter

from companion.games.zombie_merfolk.content import BOATS


def invariant(table, isles):
    content = table.content
    assert Counter(isles.deck) == content.deck
    assert sorted(isles.order) == list(table.seats)
    assert sum(isles.cubes) < 5 * len(table.seats)
    assert all(0 <= pile <= 8 for pile in isles.piles.values())
    for stock in isles.stocks:
        assert min(stock.values()) >= 0 and (sum(stock.values()) <= 3 or isles.phase == "Set-up")
    built = Counter((seat, kind) for pieces in isles.board for kind, owners in pieces.items() for seat in owners)
    assert all(count <= content.supply[kind] for (_, kind), count in built.items())
    for place, pieces in enumerate(isles.board):
        assert all(owners and (kind in BOATS) == (place in content.waters) for kind, owners in pieces.items())
        assert len(pieces.get("outpost", ())) <= 1
        assert place not in content.resources or pieces.keys() <= {"mercenary"}


def scramble_secrets(table, isles, seat, chance):
    isles.deck = chance.shuffled(isles.deck)


def unsayable(table, isles):
    """The one secret is an order, which has no words of its own: only a dump of the deck could spell it."""
    return {", ".join(isles.deck[-6:]), str(isles.deck[-6:])[1:-1]}
