from companion.games.lowly_tale.content import HOLD_LIMIT


def invariant(table, sea):
    counters = [c for pile in (*sea.islands, sea.side, *(ship.hold for ship in sea.ships)) for c in pile]
    quests = [q for pile in (sea.offer, sea.deck, *(ship.quests + ship.scored for ship in sea.ships)) for q in pile]
    assert sorted(counters) == list(range(60))
    assert sorted(quests) == list(range(30))
    assert all(len(ship.hold) <= HOLD_LIMIT and not ship.in_hand for ship in sea.ships)


def scramble_secrets(table, sea, seat, chance):
    others = [ship for number, ship in enumerate(sea.ships) if number != seat]
    piles = [*sea.islands, sea.side, *(ship.hold for ship in others), *(ship.in_hand for ship in others)]
    unseen = chance.shuffled([counter for pile in piles for counter in pile])
    for pile in piles:
        pile[:] = [unseen.pop() for _ in pile]
    sea.deck = chance.shuffled(sea.deck)


def unsayable(table, sea):
    return {*table.content.items.values(), *(table.content.quests[quest].patron for quest in sea.deck)}
