from collections import Counter

from companion.games.ants.army import SQUAD_LIMIT, can_carry, joined, size, whole_army
from companion.games.ants.content import colony_of, path_of
from companion.games.ants.goods import weights


def invariant(table, world):
    counters, places = Counter(world.stocks), []
    for colony in world.colonies:
        counters.update(colony.home)
        assert joined(*(ants for squad in colony.squads for ants in (squad.ants, squad.waiting))) == whole_army()
        for squad in colony.squads:
            counters.update(squad.load)
            assert size(squad.ants) + size(squad.waiting) <= SQUAD_LIMIT
            assert can_carry(squad.ants, weights(table.content, squad.load))
            if squad.place not in (colony_of(colony.gate), path_of(colony.gate)):
                assert size(squad.ants) and not squad.place.startswith(("colony", "path"))
                places.append(squad.place)
    share = 2 if table.options["short_game"] else 1
    assert counters == {name: island.counters // share for name, island in table.content.islands.items()}
    assert min(world.stocks.values()) >= 0 and len(places) == len(set(places))
    assert all(0 < len(deck) == len(set(deck)) for deck in world.decks.values())


def scramble_secrets(table, world, seat, chance):
    world.decks = {name: chance.shuffled(deck) for name, deck in world.decks.items()}
    world.lists = [
        n if owner == seat else chance.below(len(table.content.lists)) for owner, n in enumerate(world.lists)
    ]


def unsayable(table, world):
    """A list is all common words, so this watches for the ways in which one is written out."""
    wants = [(name, want) for number in world.lists for name, want in table.content.lists[number].items()]
    return {f"{name} at {want.value}" for name, want in wants} | {f"list {number + 1}" for number in world.lists}
