"""Getting both sides' dice: one after the other or together, as plain dice or double ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from companion.engine import D6, DOUBLE_D6, Die, Flow, Option, PickOne, Roll, counted, pick_several
from companion.games.battle.state import Faces, Side

RETREAT, ENOUGH = "retreat", "enough"


@dataclass
class Cup:
    """One side's dice for one round."""

    side: Side
    most: int
    faces: list[int] = field(default_factory=list)
    is_closed: bool = False

    @property
    def room(self) -> int:
        return 0 if self.is_closed else self.most - len(self.faces)

    @property
    def double_dice(self) -> int:
        return (self.room + 1) // 2

    def holds(self, dice: Sequence[Die]) -> bool:
        """Only the last double die may have a face to spare."""
        return len(dice) <= self.room and sum(1 + len(die.inner) for die in dice) <= self.room + _has_doubles(dice)

    def add(self, dice: Sequence[Die]) -> None:
        self.faces += [*(die.shell for die in dice), *(face for die in dice for face in die.inner)][: self.room]
        if len(colours := {die.colour for die in dice}) == 1:
            self.side.colour = colours.pop() or self.side.colour


def _has_doubles(dice: Iterable[Die]) -> bool:
    return any(die.inner for die in dice)


def both_throws(attack: Cup, defence: Cup, retreat: str) -> Flow[tuple[Faces, Faces] | None]:
    """Each side's faces from high to low, or None if the attacker retreats."""
    while attack.room:
        rest = [Option(RETREAT, retreat)] if not (attack.faces or defence.faces) else _enough(attack, "Attack")
        may_be_both = not attack.faces or _colours_differ(attack, defence)
        heard = yield from _ask(attack, "attack", "Attack", rest, [attack, defence] if may_be_both else [attack])
        if heard == RETREAT:
            return None
        if isinstance(heard, str):
            break
        mine, theirs = yield from _parted(attack, defence, heard)
        attack.add(mine)
        defence.add(theirs)
        # Whoever throws plain dice beside the other side's has thrown all that they mean to.
        if theirs and attack.faces and not _has_doubles(heard):
            attack.is_closed, defence.is_closed = True, bool(mine)
    while defence.room:
        text = f"Defend against {spaced(attack.faces)}"
        heard = yield from _ask(defence, "defend", text, _enough(defence, "Defend"), [defence])
        if isinstance(heard, str):
            break
        defence.add(heard)
    return tuple(sorted(attack.faces, reverse=True)), tuple(sorted(defence.faces, reverse=True))


def spaced(faces: Iterable[int]) -> str:
    return " ".join(map(str, sorted(faces, reverse=True)))


def _enough(cup: Cup, verb: str) -> list[Option[str]]:
    return [Option(ENOUGH, f"{verb} with only {counted(len(cup.faces), 'die', 'dice')}")] if cup.faces else []


def _ask(cup: Cup, key: str, text: str, options: list[Option[str]], cups: list[Cup]) -> Flow[str | tuple[Die, ...]]:
    """A throw may bring the dice of all these cups."""
    others = (DOUBLE_D6,) * sum(each.double_dice for each in cups)
    others += (D6,) * sum(each.room for each in cups) if len(cups) > 1 else ()
    thrown = tuple(Die(D6, face) for face in cup.faces)
    roll = Roll(cup.side.seat, key, text, False, (D6,) * cup.room, thrown, others=others)
    heard: str | tuple[Die, ...] = yield PickOne(cup.side.seat, key, text, False, options, roll) if options else roll
    return heard


def _colours_differ(attack: Cup, defence: Cup) -> bool:
    return len({attack.side.colour, defence.side.colour} - {None}) == 2


def _parted(attack: Cup, defence: Cup, dice: Sequence[Die]) -> Flow[tuple[list[Die], list[Die]]]:
    """The attacker's dice and the defender's. It asks only where neither colour nor number tells."""
    colours = list(dict.fromkeys(die.colour for die in dice))
    by_colour = {
        colour: ([die for die in dice if die.colour == colour], [die for die in dice if die.colour != colour])
        for colour in (*colours, attack.side.colour)
    }
    fitting = {colour: way for colour, way in by_colour.items() if attack.holds(way[0]) and defence.holds(way[1])}
    is_known = _colours_differ(attack, defence) and set(colours) <= {attack.side.colour, defence.side.colour}
    if is_known and attack.side.colour in fitting:
        return fitting[attack.side.colour]
    if attack.holds(dice):
        return list(dice), []
    ways = [fitting[colour] for colour in colours if colour in fitting and len(colours) == 2 and None not in colours]
    if len(ways) == 1 and not is_known:
        return ways[0]
    mine = yield from _pick(attack, "attacker", dice, range(len(dice)), ways[0][0] if ways else dice)
    rest = [place for place in range(len(dice)) if place not in mine]
    if defence.room and not defence.holds([dice[place] for place in rest]):
        rest = list((yield from _pick(defence, "defender", dice, rest, dice)))
    return [dice[place] for place in mine], [dice[place] for place in rest if defence.room]


def _pick(cup: Cup, whose: str, dice: Sequence[Die], among: Sequence[int], likely: Sequence[Die]) -> Flow[Faces]:
    """The places of this side's dice."""
    options = [Option(place, f"{dice[place].colour or ''} {dice[place].faces_text}".strip()) for place in among]
    suggested: list[int] = []
    for place in among:
        if dice[place] in likely and cup.holds([dice[each] for each in (*suggested, place)]):
            suggested.append(place)
    text = f"Which dice are the {whose}'s?"
    return pick_several(cup.side.seat, whose, text, options, least=1, most=cup.room, suggested=suggested)
