"""A trader who staffs the resources beside a fenced outpost and across a strait, and buys cubes with the rest."""

from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting, Split, hex_distance
from companion.games.zombie_merfolk.building import PASS, affords, building_places, cube_payments
from companion.games.zombie_merfolk.content import BOATS, CUBE_MIXED, HAND_LIMIT, RESOURCES, Content, Stock
from companion.games.zombie_merfolk.routes import destinations, free_sites, places_of, routes
from companion.games.zombie_merfolk.scoring import cubes_left
from companion.games.zombie_merfolk.state import Sight
from companion.games.zombie_merfolk.turn import DONE, STAY

FENCES = 2
"""Enough for an outpost to outlast the worst single card."""
FIRST = 100
"""The gain of a boat's move, which must come before the crossing that it opens."""
BOAT = "small_boat"
FERRY_CUBES = 6
"""With fewer cubes left, there is no time to set up a ferry."""
VOLCANO_RISK = 0.3  # in fields: it decides only between sites that are nearly as good
WORTH_A_MOVE = 0.01  # so that a mercenary stays where moving gains nothing
NEEDED, HELD = 3, 2  # a resource toward the next purchase outweighs any one other


class Trader:
    def __init__(self, content: Content, sight: Sight) -> None:
        assert sight.seat is not None
        self.content, self.sight, self.seat, self.stock = content, sight, sight.seat, sight.stocks[sight.seat]
        self.outposts = places_of(sight.board, self.seat, "outpost")
        self.mercenaries = places_of(sight.board, self.seat, "mercenary")
        self.boats = places_of(sight.board, self.seat, *BOATS)
        self.slipways = building_places(content, sight.board, self.seat, BOAT)
        self.home_fields = {field for outpost in self.outposts for field in self.fields_beside(outpost)}
        self.ferries = self.find_ferries()
        self.fields = sorted(self.home_fields | {far for strait, far in self.ferries.items() if strait in self.boats})
        self.late = cubes_left(sight.cubes) <= len(sight.cubes)

    def fields_beside(self, site: int) -> list[int]:
        return [place for place in self.content.neighbours[site] if place in self.content.resources]

    def find_ferries(self) -> dict[int, int]:
        """For each strait that a new boat reaches in one move, the free resource that it links to a home field."""
        neighbours = self.content.neighbours
        straits = {near for slipway in self.slipways for near in (slipway, *neighbours[slipway])} & self.content.waters
        return {
            strait: far
            for strait in sorted(straits)
            if self.home_fields.intersection(neighbours[strait])
            for far in self.fields_beside(strait)
            if far not in self.home_fields and not self.rivals_at(far)
        }

    def standing(self, kind: str | None = None, place: int = 0) -> tuple[int, int]:
        """The outposts that end a route, and the longest route: as they are, or with this piece added."""
        board = [*self.sight.board]
        if kind:
            board[place] = board[place] | {kind: [*board[place].get(kind, ()), self.seat]}
        every = routes(self.content, board, self.seat)
        return len({route[-1] for route in every}), max(map(len, every), default=0)

    def longer_by_boat(self) -> bool:
        return any(self.standing(BOAT, slipway) > self.standing() for slipway in self.slipways)

    def rivals_at(self, field: int) -> int:
        around = [owner for p in self.content.neighbours[field] for owner in self.sight.board[p].get("outpost", ())]
        return len(set(around) - {self.seat})

    def site_worth(self, site: int) -> float:
        harvest = sum(1 / (1 + self.rivals_at(field)) for field in self.fields_beside(site))
        return harvest - (VOLCANO_RISK if site in self.content.slopes else 0)

    def post_worth(self, place: int, others: list[int]) -> float:
        """Of a mercenary standing here, given where the others stand."""
        hexes = [territory.hex for territory in self.content.territories]
        island = self.content.islands[place]
        reachable = [field for field in self.fields if field in island or field not in self.home_fields]
        posts = {field: 3 + min(self.sight.piles[field], 2) / 4 for field in reachable if field not in others}
        if not posts:
            sites = [site for site in free_sites(self.content, self.sight.board) if site in island]
            posts = {site: 1 + self.site_worth(site) / 4 for site in sites if site not in others}
        return max((worth - hex_distance(hexes[place], hexes[post]) for post, worth in posts.items()), default=0)

    def best_move(self, kind: str, start: int) -> tuple[float, int]:
        """The gain, and where to."""
        ends = destinations(self.content, self.sight.board, self.seat, kind, start)
        if kind in BOATS:
            straits = [end for end in ends if end in self.ferries and end not in self.boats]
            return (FIRST, straits[0]) if straits and start not in self.ferries else (0, STAY)
        if start in self.ferries.values() and self.mercenaries.count(start) == 1:
            return 0, STAY  # It waits for the next boat.
        if start in self.unfenced() and self.stock["wood"] and not self.late:
            return 0, STAY  # A route would bring the zombies before the fence is up.
        others = [*self.mercenaries]
        others.remove(start)
        now = self.post_worth(start, others)
        return max([(WORTH_A_MOVE, STAY), *((self.post_worth(end, others) - now, end) for end in ends)])

    def piece_to_move(self) -> tuple[str, int]:
        (_, end), piece = max((self.best_move(*piece), piece) for piece in self.sight.unmoved)
        return DONE if end == STAY else piece

    def fences(self, place: int) -> int:
        return len(self.sight.board[place].get("fence", ()))

    def unfenced(self) -> list[int]:
        return [outpost for outpost in self.outposts if not self.fences(outpost)]

    def needs(self) -> list[str]:
        """The pieces that are worth saving for, the most pressing first."""
        if not self.outposts:
            return ["outpost"] if set(self.mercenaries) & set(free_sites(self.content, self.sight.board)) else []
        if self.late:
            return []
        wanted = {
            BOAT: self.ferries and not self.boats and cubes_left(self.sight.cubes) >= FERRY_CUBES,
            "fence": self.unfenced(),
            "mercenary": len(self.mercenaries) < len(self.home_fields) + bool(self.ferries and self.boats),
        }
        return [kind for kind, is_wanted in wanted.items() if is_wanted]

    def wants_a_surveyor(self) -> bool:
        """The last in the opening order plays for the tie-break: a spare mercenary on a site lengthens the route."""
        is_last = self.seat == self.sight.order[-1] and not any(self.sight.cubes)
        return is_last and not self.boats and len(self.mercenaries) <= len(self.fields)

    def build(self, offered: list[str]) -> str:
        needs = self.needs()
        if affordable := [need for need in needs if need in offered]:
            return affordable[0]
        if "outpost" in offered and (not self.outposts or (self.late and "cube" not in offered)):
            return "outpost"
        if BOAT in offered and self.late and "cube" not in offered and self.longer_by_boat():
            return BOAT  # The longest route breaks a tie.
        if "mercenary" in offered and self.wants_a_surveyor():
            return "mercenary"
        if "fence" in offered and not self.late and any(self.fences(outpost) < FENCES for outpost in self.outposts):
            return "fence"
        stranded = not self.outposts or not self.mercenaries
        saving = needs and stranded and not self.late and sum(self.stock.values()) <= HAND_LIMIT
        return "cube" if "cube" in offered and not saving else PASS

    def stock_worth(self, stock: Stock) -> float:
        needs = self.needs()
        price = self.content.prices[needs[0]] if needs else {}
        toward_need = sum(min(stock[resource], count) for resource, count in price.items())
        harvested = {self.content.resources[field] for field in self.fields}
        kinds = [resource for resource in RESOURCES if stock[resource]]
        scarce = len(set(kinds) - harvested)
        return NEEDED * toward_need + HELD * sum(stock.values()) + min(len(kinds), CUBE_MIXED) + scarce / 4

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
            return trader.best_move(*sight.moving)[1]
        case "place small_boat":
            return max(values, key=lambda place: trader.standing(BOAT, place))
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
