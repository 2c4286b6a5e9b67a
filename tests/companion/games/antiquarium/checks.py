def invariant(table, ocean):
    piles = [ocean.supply, *(s.chips for s in ocean.stacks), *(e.hand + e.recovered for e in ocean.explorers)]
    assert sorted(chip for pile in piles for chip in pile) == list(range(50))
    assert len(ocean.spaces()) == len(ocean.stacks) + len(ocean.spacers)
    assert all(len(stack.chips) > stack.face_up for stack in ocean.stacks)
    assert all(explorer.cell in ocean.spaces() and not explorer.looking for explorer in ocean.explorers)


def scramble_secrets(table, ocean, seat, chance):
    others = [explorer for number, explorer in enumerate(ocean.explorers) if number != seat]
    places = [(pile, n) for pile in (ocean.supply, *(e.hand for e in others)) for n in range(len(pile))]
    places += [(stack.chips, n) for stack in ocean.stacks for n in range(len(stack.chips) - stack.face_up)]
    for (pile, n), chip in zip(places, chance.shuffled([pile[n] for pile, n in places]), strict=True):
        pile[n] = chip
    for explorer in others:
        explorer.looking = chance.shuffled(range(50))[: len(explorer.looking)]


def unsayable(table, ocean):
    public = [s.showing for s in ocean.stacks if s.face_up] + [c for e in ocean.explorers for c in e.recovered]
    subjects = {table.content.chips[chip].subject for chip in public}
    return {artifact.name for artifact in table.content.artifacts if artifact.id not in subjects}
