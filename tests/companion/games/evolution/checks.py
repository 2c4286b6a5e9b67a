from companion.engine import listed
from companion.games.evolution.traits import GERMS


def invariant(table, dish):
    genes = [gene for pile in (*dish.genes.values(), *(colony.genes for colony in dish.colonies)) for gene in pile]
    cards = [card for pile in (dish.deck, dish.discards, *(colony.hand for colony in dish.colonies)) for card in pile]
    assert sorted(genes) == sorted(table.content.genes)
    assert sorted(cards) == list(range(48))
    for colony in dish.colonies:
        assert len(colony.hand) == 3 - colony.levels["victory"]
        assert all(count > 0 for count in colony.germs.values())
        assert sum(colony.germs.values()) <= GERMS[colony.levels["germs"]]


def hidden_piles(dish, seat):
    return [dish.deck, *(colony.hand for number, colony in enumerate(dish.colonies) if number != seat)]


def scramble_secrets(table, dish, seat, chance):
    unseen = chance.shuffled([card for pile in hidden_piles(dish, seat) for card in pile])
    for pile in hidden_piles(dish, seat):
        pile[:] = [unseen.pop() for _ in pile]


def unsayable(table, dish):
    cards = [card for pile in hidden_piles(dish, None) for card in pile]
    spelled = {"card " + listed([gene.title() for gene in table.content.requirements[card]]) for card in cards}
    return spelled | {f'"requirement {card}"' for card in cards}
