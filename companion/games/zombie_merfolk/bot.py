"""A trader who staffs the resources beside a fenced outpost, and turns what is left into cubes."""

from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting, Split, hex_distance
from companion.games.zombie_merfolk.building import PASS, affords, cube_payments
from companion.games.zombie_merfolk.content import CUBE_MIXED, HAND_LIMIT, RESOURCES, Content, Stock
from companion.games.zombie_merfolk.routes import destinations, free_sites, places_of
from companion.games.zombie_merfolk.scoring import cubes_left
from companion.games.zombie_merfolk.state import Sight
from companion.games.zombie_merfolk.turn import DONE, STAY

FENCES = 2
"""Enough for an outpost to outlast the worst single card."""


class Trader:
    def __init__(self, content: Content, sight: Sight) -> None:
        assert sight.seat is not None
        self.content, self.sight, self.seat, self.stock = content, sight, sight.seat, sight.stocks[sight.seat]
        self.outposts = places_of(sight.board, self.seat, "outpost")
        self.mercenaries = places_of(sight.board, self.seat, "mercenary")
        self.fields = sorted({field for outpost in self.outposts for field in self.fields_beside(outpost)})
        self.late = cubes_left(sight.cubes) <= len(sight.cubes)

    def fields_beside(self, site: int) -> list[int]:
        return [place for place in self.content.neighbours[site] if place in self.content.resources]

    def rivals_at(self, field: int) -> int:
        around = [owner for p in self.content.neighbours[field] for owner in self.sight.board[p].get("outpost", ())]
        return len(set(around) - {self.seat})

    def site_worth(self, site: int) -> float:
        harvest = sum(1 / (1 + self.rivals_at(field)) for field in self.fields_beside(site))
        return harvest - 0.3 * (site in self.content.slopes)

    def post_worth(self, place: int, others: list[int]) -> float:
        """Of a mercenary standing here, given where the others stand."""
        hexes = [territory.hex for territory in self.content.territories]
        island = self.content.islands[place]
        posts = {f: 3 + min(self.sight.piles[f], 2) / 4 for f in self.fields if f in island and f not in others}
        if not posts:
            sites = [site for site in free_sites(self.content, self.sight.board) if site in island]
            posts = {site: 1 + self.site_worth(site) / 4 for site in sites if site not in others}
        return max((worth - hex_distance(hexes[place], hexes[post]) for post, worth in posts.items()), default=0)

    def best_move(self, start: int) -> tuple[float, int]:
        """The gain, and where to."""
        if start in self.unfenced() and self.stock["wood"] and not self.late:
            return 0, STAY  # A route would bring the zombies before the fence is up.
        others = [*self.mercenaries]
        others.remove(start)
        now = self.post_worth(start, others)
        ends = destinations(self.content, self.sight.board, self.seat, "mercenary", start)
        return max([(0.01, STAY), *((self.post_worth(end, others) - now, end) for end in ends)])

    def piece_to_move(self) -> tuple[str, int]:
        gains = [(self.best_move(place), place) for kind, place in self.sight.unmoved if kind == "mercenary"]
        (_, end), start = max(gains, default=((0, STAY), 0))
        return DONE if end == STAY else ("mercenary", start)

    def fences(self, place: int) -> int:
        return len(self.sight.board[place].get("fence", ()))

    def unfenced(self) -> list[int]:
        return [outpost for outpost in self.outposts if not self.fences(outpost)]

    def need(self) -> str | None:
        """The piece that is worth saving for."""
        if not self.outposts:
            return "outpost" if set(self.mercenaries) & set(free_sites(self.content, self.sight.board)) else None
        if self.late:
            return None
        if self.unfenced():
            return "fence"
        return "mercenary" if len(self.mercenaries) < len(self.fields) else None

    def build(self, offered: list[str]) -> str:
        need = self.need()
        if need in offered:
            return need
        if "outpost" in offered:
            return "outpost"
        if "fence" in offered and not self.late and any(self.fences(outpost) < FENCES for outpost in self.outposts):
            return "fence"
        stranded = not self.outposts or not self.mercenaries
        saving = need is not None and stranded and not self.late and sum(self.stock.values()) <= HAND_LIMIT
        return "cube" if "cube" in offered and not saving else PASS

    def stock_worth(self, stock: Stock) -> float:
        need = self.need()
        price = self.content.prices[need] if need else {}
        toward_need = sum(min(stock[resource], count) for resource, count in price.items())
        harvested = {self.content.resources[field] for field in self.fields}
        kinds = [resource for resource in RESOURCES if stock[resource]]
        scarce = len(set(kinds) - harvested)
        return 3 * toward_need + 2 * sum(stock.values()) + min(len(kinds), CUBE_MIXED) + scarce / 4

    def worth_after(self, spent: Stock) -> float:
        return self.stock_worth({resource: self.stock[resource] - spent.get(resource, 0) for resource in RESOURCES})

    def discards(self, count: int) -> Stock:
        spent = dict.fromkeys(RESOURCES, 0)
        for _ in range(count):
            ways = [spent | {resource: spent[resource] + 1} for resource in RESOURCES]
            spent = max((way for way in ways if affords(self.stock, way)), key=self.worth_after)
        return spent


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    trader = Trader(setting.content, sight)
    values = chance.shuffled([option.value for option in prompt.options]) if isinstance(prompt, PickOne) else []
    match prompt.key:
        case "settle" | "place outpost":
            return max(values, key=trader.site_worth)
        case "piece":
            return trader.piece_to_move()
        case "move":
            assert sight.moving is not None
            kind, start = sight.moving
            return trader.best_move(start)[1] if kind == "mercenary" else STAY
        case "build":
            return trader.build(values)
        case "place fence":
            return min(values, key=lambda place: (place not in trader.outposts, trader.fences(place)))
        case "gift":
            return max(values, key=lambda resource: trader.worth_after({resource: -1}))
        case "pay":
            return max(cube_payments(trader.stock), key=trader.worth_after)
        case "discard":
            assert isinstance(prompt, Split)
            return trader.discards(prompt.most)
    return None
