"""The whole of a full game, and what one seat can see of it. Cards and locations are numbers into the content."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.engine import Fact, Score, Seat, Table
from companion.games.secret_society.content import COPIES, SPARE_CARDS, Content
from companion.games.secret_society.tower import Tower


@dataclass
class Member:
    """What everyone knows of a player."""

    location: int | None = None
    parts: list[str] = field(default_factory=list)
    searched: list[int] = field(default_factory=list)
    answers: dict[str, bool] = field(default_factory=dict)
    """The traits that they have owned up to, or denied, since they took their card."""
    ruled_out: list[int] = field(default_factory=list)
    """The cards that namings have shown not to be theirs."""
    qualified: bool = False
    slammed: str = ""
    """Their action die, as last revealed."""


@dataclass
class Society:
    members: list[Member]
    cards: list[int]
    spares: list[int]
    face_up: list[int]
    hidden: list[list[str]]
    """The parts at each location, sorted."""
    tower: Tower | None = None


def set_up(table: Table[Content]) -> Society:
    """A secret cast card each and three spares; the parts face down, four to a location (SS1, SS2)."""
    content, players = table.content, len(table.names)
    cast = table.chance.shuffled(range(len(content.cast)))
    parts = table.chance.shuffled([*content.parts] * COPIES)
    return Society(
        members=[Member() for _ in table.seats],
        cards=cast[:players],
        spares=cast[players : players + SPARE_CARDS],
        face_up=sorted(cast[players + SPARE_CARDS :]),
        hidden=[sorted(parts[n :: len(content.locations)]) for n in range(len(content.locations))],
    )


def challenge_scores(tower: Tower | None, qualified: Sequence[bool]) -> list[Score]:
    """Only the Wiki-Tiki challenge has points."""
    points = tower.points if tower else {}
    return [Score(points.get(seat, 0), [Fact("Device complete")] if has else []) for seat, has in enumerate(qualified)]


def scores(table: Table[Content], society: Society) -> list[Score]:
    """A lone finisher leaves no points to show, so then the lists are turned up and their parts are counted."""
    if not table.result or society.tower:
        return challenge_scores(society.tower, [member.qualified for member in society.members])
    counts = []
    for member, card in zip(society.members, society.cards, strict=True):
        celebrity = table.content.cast[card]
        found = len(celebrity.parts) - (0 if member.qualified else len(celebrity.missing(member.parts)))
        counts.append(Score(found, [Fact(f"Parts for {celebrity.name}'s device", found)]))
    return counts


@dataclass
class Sight:
    seat: Seat
    members: list[Member]
    face_up: list[int]
    stocks: list[int]
    card: int | None
    found: dict[int, list[str]]
    """What lies where this seat has searched. Parts come and go in the open, so one look is enough."""
    tower: Tower | None
    unmasked: list[int]
    """Everyone's card, once the game is over."""


def see(table: Table[Content], society: Society, seat: Seat) -> Sight:
    """A seat's own card, and what its searches saw, are its alone (SS17)."""
    searched = [] if seat is None else sorted(society.members[seat].searched)
    tower = society.tower
    return Sight(
        seat=seat,
        members=[
            Member(m.location, [*m.parts], [*m.searched], {**m.answers}, [*m.ruled_out], m.qualified, m.slammed)
            for m in society.members
        ],
        face_up=[*society.face_up],
        stocks=[len(parts) for parts in society.hidden],
        card=None if seat is None else society.cards[seat],
        found={location: [*society.hidden[location]] for location in searched},
        tower=tower and Tower({**tower.points}, tower.dice_each, [[*pile] for pile in tower.piles], tower.in_hand),
        unmasked=[*society.cards] if table.result else [],
    )


def suspects(content: Content, sight: Sight, seat: int) -> list[int]:
    """The cards that a rival may hold, for all that this sight tells."""
    member = sight.members[seat]
    return [
        card
        for card, celebrity in enumerate(content.cast)
        if card != sight.card and card not in sight.face_up and card not in member.ruled_out
        if all((trait in celebrity.traits) == answer for trait, answer in member.answers.items())
    ]
