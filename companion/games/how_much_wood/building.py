"""Before the first turn, the players lay out the river and draw their lists."""

from companion.engine import Flow, Option, Table, pick_one
from companion.games.how_much_wood.content import Content
from companion.games.how_much_wood.layout import ISLANDS, LODGES, joined, moorings, spot
from companion.games.how_much_wood.state import River

THE_REST = -1


def build_river(table: Table[Content], river: River) -> Flow[None]:
    """In turn, players join on the ten islands, and then their lodges (HW2, HW3)."""
    order = table.clockwise(river.seat)
    pieces = [(order[n % len(order)], island, table.content.islands[n]) for n, island in enumerate(ISLANDS)]
    pieces += [(seat, LODGES[seat], "your lodge") for seat in order]
    table.say("Build the river, one island each in turn.", "Tap where to join it on, or have the rest laid out.")
    choosing = True
    for seat, place, name in pieces:
        islands = moorings(river.joins, place)
        island = islands[0]
        if choosing and len(islands) > 1:
            options = [Option(free, "Join it on here", spot(free)) for free in islands]
            options.append(Option(THE_REST, "Lay out the rest for us"))
            chosen = yield from pick_one(seat, "join", f"Where does {name} join on?", options)
            choosing = chosen != THE_REST
            island = chosen if choosing else island
        river.joins = joined(river.joins, place, island)

    lists = list(range(len(table.content.lists)))
    for seat in order:
        river.beavers[seat].wish_list = drawn = table.chance.take(lists)
        wishes = ", ".join(f"{wood} {value}" for wood, value in table.content.values(drawn).items())
        table.note(f"{table.names[seat]}'s list: {wishes}.")
