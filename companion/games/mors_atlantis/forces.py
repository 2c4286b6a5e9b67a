"""The units in a cup or a battle, the dice that they give, and how they fall."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from companion.engine import (
    Board,
    Die,
    Flow,
    Link,
    Part,
    Picture,
    Seat,
    Space,
    Strip,
    Table,
    Terrain,
    Token,
    View,
    counted,
    listed,
    split,
    whole_dice,
)
from companion.games.mors_atlantis.content import Content, Monster

MOST_DICE = 6
HERO_DICE = 6
HERO_AT_HOME = 3
"""What a Hero counts as in the temple and the coliseum."""


@dataclass
class Force:
    soldiers: int = 0
    hero: bool = False
    monsters: list[Monster] = field(default_factory=list)

    @property
    def crew(self) -> int:
        return self.soldiers + self.hero

    @property
    def units(self) -> int:
        return self.soldiers + self.hero + len(self.monsters)

    @property
    def workers(self) -> int:
        return self.soldiers + (HERO_AT_HOME if self.hero else 0)

    def dice(self, per_soldier: int = 1) -> int:
        return self.soldiers * per_soldier + (HERO_DICE if self.hero else 0)

    def copy(self) -> "Force":
        return Force(self.soldiers, self.hero, [*self.monsters])

    def __str__(self) -> str:
        people = [counted(self.soldiers, "soldier")] if self.soldiers else []
        if self.hero:
            people.append("the Hero")
        kinds = Counter(monster.name for monster in self.monsters)
        monsters = [f"the {name}" if count == 1 else counted(count, name) for name, count in kinds.items()]
        return listed(people + monsters) or "nobody"


@dataclass(eq=False)
class Side:
    """One party to a battle."""

    seat: Seat
    """Who answers and rolls for it."""
    name: str
    force: Force
    attack: int = 0
    defence: int = 0
    """What spells add."""
    run_by: Sequence[int] = ()
    """For a guardian: the players who take turns at running it."""
    status: str = ""
    """Its dice, or its latest result, as the battle scene shows it."""

    def strength(self, rolled: int) -> int:
        return max(0, rolled + self.attack)


@dataclass
class Battle:
    table: Table[Content]
    sides: list[Side]
    place: str = ""
    before_round: Callable[[], Flow[None]] | None = None
    """A casting window, which may change the sides."""
    ask_all: bool = False
    """Ask and roll even where it can change nothing, as the referee does."""
    at_sea: bool = False
    rounds: int = 0
    links: list[tuple[int, int]] = field(default_factory=list)
    """Who attacks whom, by their places in `sides`."""

    @property
    def at(self) -> str:
        return f" at {self.place}" if self.place else ""

    def _exposed(self, side: Side) -> Force:
        """The units that can be hit. At sea a monster is only a passenger (MA-R6)."""
        return Force(side.force.soldiers, side.force.hero) if self.at_sea else side.force

    def take_losses(self, side: Side, count: int) -> Flow[None]:
        """Soldiers fall first, then the newest monsters, then the Hero, unless the owner may choose (MA-R3)."""
        force = self._exposed(side)
        count = min(count, force.units)
        soldiers = min(count, force.soldiers)
        monsters = range(len(force.monsters))[::-1][: count - soldiers]
        fallen = {"soldiers": soldiers, "hero": count - soldiers - len(monsters)}
        fallen |= {f"monster {place}": 1 for place in monsters}
        if self.table.options["choose_losses"] and 0 < count < force.units:
            parts = [Part("soldiers", "Soldiers", force.soldiers, icon="soldier")] if force.soldiers else []
            parts += [Part(f"monster {n}", m.name, 1, icon="monster") for n, m in enumerate(force.monsters)]
            if force.hero:
                parts.append(Part("hero", "The Hero", 1, icon="hero"))
            if len(parts) > 1:
                text, usual = f"Choose {counted(count, 'unit')} to lose", {p.key: fallen.get(p.key, 0) for p in parts}
                fallen = yield from split(side.seat, "losses", text, parts, total=count, suggested=usual)
        force = side.force
        force.soldiers -= fallen.get("soldiers", 0)
        force.monsters = [monster for n, monster in enumerate(force.monsters) if not fallen.get(f"monster {n}")]
        if fallen.get("hero"):
            force.hero = False
            self.table.note(f"{side.name}'s Hero falls.")

    def judge(self, side: Side, attack: int, defence: int, blows: Sequence[Die], guard: Sequence[Die]) -> int:
        """Announce an attack on this side, and return how many units it must lose (MA10, MA13, MA-R2)."""
        units = self._exposed(side).units
        lost = min(len(blows), units) if attack > defence else 0
        outcome = "is wiped out" if lost == units else f"loses {counted(lost, 'unit')}" if lost else "holds"
        lines = [
            Strip("Attack", whole_dice(blows), attack, wins=attack > defence),
            Strip(f"{side.name} defends", whole_dice(guard), defence, wins=attack <= defence),
        ]
        self.table.say(f"Attack {attack} against defence {defence}: {side.name} {outcome}.", picture=Picture(lines))
        return lost

    def scene(self, grounds: Sequence[Terrain]) -> View:
        spaces, tokens = [], []
        for place, side in enumerate(self.sides):
            x, y = ((0, 0), (3, 0), (3, 2.4), (0, 2.4))[place]
            seat, force, here = None if side.run_by else side.seat, side.force, f"side {place}"
            terrain = grounds[place] if force.units else "night"
            spaces.append(Space(here, x, y, "circle", 1.4, terrain, f"{side.name}: {force}", seat=seat))
            spaces.append(Space(f"name {place}", x, y - 0.9, "point", 0.3, label=side.name))
            spaces.append(Space(f"status {place}", x, y + 0.9, "point", 0.3, label=side.status))
            if force.soldiers:
                tokens.append(Token(f"{here} soldiers", here, "soldier", "Soldiers", seat, badge=str(force.soldiers)))
            if force.hero:
                tokens.append(Token(f"{here} hero", here, "hero", "The Hero", seat))
            tokens += [
                Token(
                    f"{here} monster {n}",
                    here,
                    "monster",
                    monster.name,
                    seat,
                    badge=f"{monster.missile}/{monster.melee}",
                )
                for n, monster in enumerate(force.monsters)
            ]
        links = [Link(f"side {start}", f"side {end}", "arrow", bend=0.3) for start, end in self.links]
        return View(Board(spaces, links, tokens), headline=f"Round {max(self.rounds, 1)}{self.at}")


def dice_in_words(count: int) -> str:
    return counted(count, "die", "dice")
