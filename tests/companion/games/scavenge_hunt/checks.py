def invariant(table, hunt):
    lying = [island.item for island in hunt.islands if island.item]
    assert sorted(lying + [item for pirate in hunt.pirates for item in pirate.held]) == sorted(table.content.items)
    assert sorted(island.tile for island in hunt.islands) == list(range(16))
    for pirate in hunt.pirates:
        assert len(pirate.held) <= len(pirate.wanted)
        assert set(pirate.shown) <= set(pirate.held)


def scramble_secrets(table, hunt, seat, chance):
    """Items that the seat has not seen change places within their colour, and the others get new lists."""
    items = table.content.items
    others = [pirate for owner, pirate in enumerate(hunt.pirates) if owner != seat]
    islands = [island for island in hunt.islands if island.item and seat not in island.seen_by]
    hidden = [island.item for island in islands] + [i for p in others for i in p.held if i not in p.shown]
    swaps = {}
    for colour in table.content.colours:
        alike = [item for item in hidden if items[item].colour == colour]
        swaps |= zip(alike, chance.shuffled(alike), strict=True)
    for island in islands:
        island.item = swaps[island.item]
    for pirate in others:
        pirate.held = [swaps.get(item, item) for item in pirate.held]
        pirate.wanted = chance.shuffled(list(items))[: len(pirate.wanted)]
        pirate.spied = None
    if not hunt.turned_up:
        hunt.islands = chance.shuffled(hunt.islands)


def unsayable(table, hunt):
    """The Cannon is named in the question that hides who has it."""
    shown = {"cannon", *(item for pirate in hunt.pirates for item in pirate.shown)}
    return {item.name for name, item in table.content.items.items() if name not in shown}
