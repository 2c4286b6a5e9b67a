"""A grid of numbers and goods, with each player's share on it."""

from companion.engine import Board, Fact, Panel, Row, Setting, Space, Table, Terrain, Token, View
from companion.games.harvest.state import NUMBERS, Content, Land, field_of, ways

_GROUND: tuple[Terrain, ...] = ("forest", "wood", "grass", "sand", "rock")
_TILE = 0.94


def _board(setting: Setting[Content], land: Land) -> Board:
    spaces, tokens = [], []
    for x, number in enumerate(NUMBERS, 1):
        name = f"{number}, in {ways(number)} of 36 rolls"
        spaces.append(Space(str(number), x, 0, "circle", 0.8, name=name, label=str(number)))
    for y, good in enumerate(setting.content.goods, 1):
        spaces.append(Space(good, 0, y, "square", _TILE, name=good, label=good, icon=good))
        for x, number in enumerate(NUMBERS, 1):
            field = field_of(number, good)
            ground = "night" if land.is_blocked(number, good) else _GROUND[(y - 1) % len(_GROUND)]
            spaces.append(Space(field, x, y, "square", _TILE, ground, field))
            for seat, fields in enumerate(land.fields):
                if amount := fields.get(field):
                    badge = str(amount) if amount > 1 else ""
                    tokens.append(Token(f"{field} {seat}", field, "house", setting.names[seat], seat, badge=badge))
    spaces.append(Space("margin", 0, len(setting.content.goods) + 1, "point"))  # The zoom button must cover no field.
    if land.blocked:
        tokens.append(Token("raider", land.blocked, "seven", "The raider"))
    return Board(spaces, tokens=tokens, backdrop="water")


def draw(setting: Setting[Content], land: Land) -> View:
    content, panels = setting.content, []
    for seat, fields in enumerate(land.fields):
        if fields and setting.options["show_odds"]:
            totals = {number: land.yields(content, seat, number).total() for number in NUMBERS}
            chance = sum(ways(number) for number, total in totals.items() if total) / 36
            mean = sum(ways(number) * total for number, total in totals.items()) / 36
            facts = [Fact("Collects on", f"{chance:.0%} of rolls"), Fact("Goods a roll", f"{mean:.2f}")]
            panels.append(Panel("", facts=facts, seat=seat))
    blocked = f" · the raider blocks {land.blocked}" if land.blocked else ""
    return View(_board(setting, land), panels, f"Playing to {setting.options['goal']}{blocked}")


def sheet(table: Table[Content], land: Land) -> list[Row]:
    """At the end, what the dice brought each player."""
    if not table.result:
        return []
    goods = table.content.goods if any(land.collected) else ()
    rows = [Row(good.capitalize(), [each.get(good, 0) for each in land.collected], note="collected") for good in goods]
    return [*rows, Row("Points", land.scores, is_total=True)]
