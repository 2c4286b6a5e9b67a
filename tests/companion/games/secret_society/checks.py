from collections import Counter


def invariant(table, society):
    parts = Counter(part for pile in (*society.hidden, *(m.parts for m in society.members)) for part in pile)
    assert parts == dict.fromkeys(table.content.parts, 2)
    assert sorted(society.cards + society.spares + society.face_up) == list(range(10)) and len(society.spares) == 3
    for member, card in zip(society.members, society.cards, strict=True):
        assert len(member.parts) <= 5 and card not in member.ruled_out
        assert all((trait in table.content.cast[card].traits) == answer for trait, answer in member.answers.items())


def scramble_secrets(table, society, seat, chance):
    others = [other for other in table.seats if other != seat]
    cards = chance.shuffled(society.spares + [society.cards[other] for other in others])
    for other in others:
        society.cards[other] = cards.pop()
    society.spares = cards
    searched = [] if seat is None else society.members[seat].searched
    piles = [pile for location, pile in enumerate(society.hidden) if location not in searched]
    unseen = chance.shuffled([part for pile in piles for part in pile])
    for pile in piles:
        pile[:] = sorted(unseen.pop() for _ in pile)


def unsayable(table, society):
    """A part that nobody holds, and a face-down card that no naming has brought up."""
    held = {part for member in society.members for part in member.parts}
    named = {card for member in society.members for card in member.ruled_out}
    cards = {table.content.cast[card].name for card in society.cards + society.spares if card not in named}
    return cards | {name for part, name in table.content.parts.items() if part not in held}
