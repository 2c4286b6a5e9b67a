"""What it means for a game when one of its rolls is corrected, voided or brought back."""

from dataclasses import dataclass

from companion.engine import Refused
from companion.engine.history import Record, Work
from companion.engine.inputs import Input, as_played
from companion.engine.ledger import corrected, die_at, restored, struck
from companion.engine.play import roll_awaited
from companion.store import inputs, rolls
from companion.store.rolls import LoggedRoll
from companion.tracker import secrecy
from companion.tracker.match import Match
from companion.tracker.rewriting import Rewrite

_VOID = "void"
"""What a void strikes is marked with this word and the ids of the inputs that it voids, as in "void 12 13"."""


@dataclass
class Revision:
    rewrite: Rewrite
    own_inputs: set[int | None]
    same_die: list[LoggedRoll]
    """The other throws of a stand-in die, which are voided and brought back with it."""

    def mark(self, roll: LoggedRoll) -> None:
        """Give the roll, and those of the same die, the status that they have in the revised game."""
        for each in (*self.same_die, roll):
            if roll.status == "voided":
                each.status = "voided"
            elif each.id in self.rewrite.standing_rolls:
                each.status = "applied"
            else:
                each.status, each.why = "stray", self.rewrite.replayed.cause


def revision_for(match: Match, was: LoggedRoll, roll: LoggedRoll, *, by_the_table: bool) -> Work[Revision | None]:
    """The game with this roll as it now is. None if the roll has no place in it."""
    placed = inputs.of_roll(match.db, match.stored.id, roll.id)
    if not (placed := [(at, given) for at, given in placed if not given.struck_by or _is_voided(given)]):
        return None
    position, given = placed[0]
    change = given.struck_by
    first = inputs.struck_by(match.db, match.stored.id, change)[0][0] if change else position
    before = yield from match.past(first)
    place = position - before.snapshot.position
    if roll.status == "voided":
        if not secrecy.may_take_back(match, position, given, by_the_table=by_the_table):
            raise Refused(secrecy.ROLL_STANDS)
        places = [place] if _is_still_being_thrown(match, before, place) else die_at(before.inputs, place)
        own = [before.inputs[other] for other in places]
        after = struck(before, places, " ".join([_VOID, *(str(each.id) for each in own)]))
    else:
        own, after = [given], before
        if change:
            taken = [each for each in before.inputs if each.struck_by == change]
            own = list(filter(_is_voided, taken))
            after = restored(before, change, {each.roll for each in taken if _has_gone_another_way(match, each)})
        if [die.bare() for die in roll.dice] != [die.bare() for die in was.dice]:
            # Dice are chosen by place, which means nothing once the throw has another number of them.
            chosen = given.places if len(roll.dice) == len(was.dice) else None
            after = corrected(after, place, roll.dice, chosen, roll.kept, roll.reading)
    others = (rolls.find(match.db, roll.table, each.roll) for each in own if each.roll and each.roll != roll.id)
    rewrite = yield from match.rewriting(before, after)
    return Revision(rewrite, {each.id for each in own}, [other for other in others if other])


def _is_voided(given: Input) -> bool:
    """Itself, and not just lost with a roll that was."""
    cause, *ids = (given.struck_by or "-").split()
    return cause == _VOID and str(given.id) in ids


def _is_still_being_thrown(match: Match, record: Record, place: int) -> bool:
    """The latest throw of a die that is not yet whole can simply be thrown again."""
    prompt = match.play.waiting.get(record.inputs[place].seat)
    awaited = roll_awaited(prompt) if prompt else None
    return bool(awaited and awaited.goes_on) and all(later.struck_by for later in record.inputs[place + 1 :])


def _has_gone_another_way(match: Match, given: Input) -> bool:
    """Whether a roll that was lost with a voided one has since been used, changed or voided itself."""
    if given.roll is None or _is_voided(given):
        return False
    roll = rolls.find(match.db, match.stored.table, given.roll)
    if roll is None or roll.status != "undone" or max(given.places or [0]) >= len(roll.dice):
        return True
    return [die.bare() for die in as_played(roll.dice, given.places)] != [die.bare() for die in given.dice]
