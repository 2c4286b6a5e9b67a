from companion.games.mors_atlantis.content import ELEMENTS
from companion.games.mors_atlantis.ending import nemesis_deck


def invariant(table, atlantis):
    players = atlantis.players
    piles = [atlantis.deck, atlantis.discards, atlantis.guardians.values(), *(p.hand + p.ring for p in players)]
    assert sorted(card for pile in piles for card in pile if card is not None) == list(range(48))
    assert sorted(atlantis.nemesis + atlantis.turned) == sorted(nemesis_deck(len(players)))
    for element in ELEMENTS:
        amounts = [atlantis.bank[element], *(player.elements[element] for player in players)]
        assert sum(amounts) == 20 and min(amounts) >= 0
    for seat, player in enumerate(players):
        assert 0 <= player.soldiers <= 20 and not player.cups and not player.peeking
        for edge, card in enumerate(player.ring):
            without = [*player.ring[:edge], None, *player.ring[edge + 1 :]]
            assert card is None or table.content.fits(seat, without, card, edge)


def scramble_secrets(table, atlantis, seat, chance):
    others = [player for number, player in enumerate(atlantis.players) if number != seat]
    piles = [atlantis.deck, *(player.hand for player in others), *(player.peeking for player in others)]
    unseen = chance.shuffled([card for pile in piles for card in pile])
    for pile in piles:
        pile[:] = [unseen.pop() for _ in pile]
    atlantis.nemesis = chance.shuffled(atlantis.nemesis)


def unsayable(table, atlantis):
    hidden = atlantis.deck + [card for player in atlantis.players for card in player.hand + player.peeking]
    cards = [table.content.cards[card] for card in hidden]
    # A monster that was cast fights on for the turn, even if its card has been shuffled back.
    forces = [fleet.force for fleet in atlantis.fleets] + [f for p in atlantis.players for f in p.cups.values()]
    fighting = {monster.name for force in forces for monster in force.monsters}
    return {card.name for card in cards} - fighting | set(atlantis.nemesis) - {"Blank"}
