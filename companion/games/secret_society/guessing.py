"""GUESS: a question about a rival's identity, or naming it."""

from collections.abc import Sequence

from companion.engine import Flow, Option, Table, ask_text, pick_one
from companion.games.secret_society.content import Content
from companion.games.secret_society.drawing import cast_spot, pawn_spot
from companion.games.secret_society.state import Society

OWN_WORDS = "own words"
CANNOT_TELL = "cannot tell"
_REPLIES = [Option("yes", "Yes"), Option("no", "No"), Option(CANNOT_TELL, "I can't tell: ask another")]


def guess(table: Table[Content], society: Society, seat: int, victors: Sequence[int]) -> Flow[None]:
    """Ask one yes-or-no question, of a Showdown's winner if there is one, or name a rival (SS7, SS-R4)."""
    rivals = [other for other in table.seats if other != seat]
    witnesses = [victor for victor in victors if victor != seat]
    if not witnesses and not table.options["questions_need_a_showdown"]:
        witnesses = rivals
    options = [Option(("ask", other), f"Ask {table.names[other]} a question", pawn_spot(other)) for other in witnesses]
    options += [Option(("name", other), f"Say who {table.names[other]} is", pawn_spot(other)) for other in rivals]
    options.append(Option(("pass", seat), "Let it go"))
    text = "Guess: tap a rival, to ask a question or to name them" if witnesses else "Guess: tap a rival to name them"
    verb, rival = yield from pick_one(seat, "guess", text, options)
    if verb == "ask":
        yield from _question(table, society, seat, rival)
    elif verb == "name":
        yield from _naming(table, society, seat, rival)
    else:
        table.note(f"{table.names[seat]} makes no guess.")


def _question(table: Table[Content], society: Society, seat: int, rival: int) -> Flow[None]:
    """The companion reads the answer to a stock question off the card. Any other, the rival answers."""
    traits, asker, name = table.content.traits, table.names[seat], table.names[rival]
    options = [Option((rival, trait), traits[trait].question) for trait in traits]
    options.append(Option((rival, OWN_WORDS), "Ask in your own words"))
    while (trait := (yield from pick_one(seat, "question", f"What do you ask {name}?", options))[1]) == OWN_WORDS:
        question = yield from ask_text(seat, "own words", f"Your yes-or-no question about who {name} is")
        table.say(f"{asker} asks {name}: {question}", f"{name}, answer truthfully.")
        reply = yield from pick_one(rival, "answer", f"Answer truthfully: {question}", _REPLIES)
        if reply != CANNOT_TELL:
            table.say(f"{name} says {reply}.")
            return
        table.say(f"{name} cannot tell.", f"{asker}, ask something else.")
    answer = society.members[rival].answers[trait] = trait in table.content.cast[society.cards[rival]].traits
    table.say(f"{asker} asks {name}: {traits[trait].question} The answer is {'yes' if answer else 'no'}.")


def _naming(table: Table[Content], society: Society, seat: int, rival: int) -> Flow[None]:
    """A rival named rightly swaps their card blind; a wrong guesser shows and swaps their own (SS8, SS9)."""
    cast, guesser, name = table.content.cast, table.names[seat], table.names[rival]
    in_play = [card for card in range(len(cast)) if card not in society.face_up]
    options = [Option((rival, card), cast[card].name, cast_spot(card)) for card in in_play]
    text = f"Who is {name}? If you are wrong, you lose your own card"
    _, named = yield from pick_one(seat, "name", text, options, secret=True)
    call = f"{guesser} says that {name} is {cast[named].name}."
    if named == society.cards[rival]:
        table.say(f"{call} Right!", f"{name} has a new identity, and a new list.")
        _new_identity(table, society, rival)
    else:
        society.members[rival].ruled_out.append(named)
        own = cast[society.cards[seat]].name
        table.say(f"{call} Wrong! {guesser} was {own}.", f"{guesser} has a new identity, and a new list.")
        _new_identity(table, society, seat)


def _new_identity(table: Table[Content], society: Society, seat: int) -> None:
    """SS-R5: the new card is drawn before the old one joins the spares."""
    old, society.cards[seat] = society.cards[seat], table.chance.take(society.spares)
    society.spares.append(old)
    society.members[seat].answers, society.members[seat].ruled_out = {}, []
    for member in society.members:
        member.ruled_out = sorted({*member.ruled_out, old})
    table.tell(seat, f"You are now {table.content.cast[society.cards[seat]].name}.")
