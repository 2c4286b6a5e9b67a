from collections import Counter

from companion.games.how_much_wood.layout import is_log


def invariant(table, river):
    wood = Counter(token for pile in (*river.face_up, *(b.carried for b in river.beavers)) for token in pile)
    for stack in river.stacks:
        wood[stack.wood] += stack.left
    assert wood == dict.fromkeys(table.content.woods, 4 * table.options["stack_size"])
    assert river.wilds >= 0 and river.wilds + sum(beaver.wilds for beaver in river.beavers) == 5
    assert all(len(beaver.carried) <= 3 for beaver in river.beavers)
    on_logs = [beaver.space for beaver in river.beavers if is_log(beaver.space)]
    assert len(on_logs) == len(set(on_logs))


def scramble_secrets(table, river, seat, chance):
    untouched = [stack for stack in river.stacks if not stack.opened]
    for stack, wood in zip(untouched, chance.shuffled([stack.wood for stack in untouched]), strict=True):
        stack.wood = wood


def unsayable(table, river):
    """Every wood is on every list, so a variety is secret only between reading out the lists and its first token."""
    if river.beavers[0].wish_list is None:
        return set()
    return set(table.content.woods) - {stack.wood for stack in river.stacks if stack.opened}
