"""A battle: who fights with how many, and then round after round."""

from itertools import zip_longest
from typing import NoReturn

from companion.engine import (
    Flow,
    Mark,
    Option,
    Part,
    Picture,
    Seating,
    Strip,
    Table,
    counted,
    pick_one,
    pick_player,
    split,
)
from companion.games.battle.odds import attacker_wins, outlook, percent, terms_of
from companion.games.battle.state import Battle, Content, Side, War
from companion.games.battle.throwing import Cup, both_throws, spaced

END = "end"


def turn(table: Table[Content], war: War) -> Flow[None]:
    if battle := war.under_way:
        yield from _round(table, war, battle)
    else:
        yield from _muster(table, war)


def armies(count: int) -> str:
    return counted(count, "army", "armies")


def _muster(table: Table[Content], war: War) -> Flow[None]:
    options: list[Option[int | str]] = [Option(seat, f"{table.names[seat]} attacks") for seat in table.present]
    options += [Option(END, "End the game")] if war.battles else []
    attacker = yield from pick_one(None, "attacker", "Who attacks?", options)
    if isinstance(attacker, str):
        finish(table, war)
    others = [seat for seat in table.present if seat != attacker]
    defender = others[0]
    if len(others) > 1:
        defender = yield from pick_player(table, "defender", f"Whom does {table.names[attacker]} attack?", others)

    guard, most = _guard(table), table.content.most_armies
    counted_in = "with the one that stays behind" if guard else "not counting any that stay behind"
    parts = [
        Part("attackers", f"{table.names[attacker]} attacks with", most, 1 + guard, icon="sword"),
        Part("defenders", f"{table.names[defender]} defends with", most, 1, icon="shield"),
    ]
    last = war.battles[-1] if war.battles else None
    marches_on = last.attack.armies - 1 if last and last.ending == "taken" and last.attack.seat == attacker else 0
    suggested = {"attackers": (marches_on or 3) + guard, "defenders": 2}
    sizes = yield from split(None, "armies", f"How many armies, {counted_in}?", parts, suggested=suggested)

    attackers, defenders = sizes["attackers"] - guard, sizes["defenders"]
    war.battles.append(Battle(Side(attacker, attackers, attackers), Side(defender, defenders, defenders)))
    table.begin_turn(attacker)
    attack = f"{table.names[attacker]} attacks {table.names[defender]}, {attackers} against {defenders}."
    table.say(attack, _odds(table, war.battles[-1]))


def _guard(table: Table[Content]) -> int:
    """How many of the armies entered cannot attack."""
    return 1 if table.options["one_stays"] else 0


def _odds(table: Table[Content], battle: Battle) -> str | None:
    if not table.options["show_odds"]:
        return None
    chance, _ = outlook(terms_of(table.setting), battle.attack.armies, battle.defence.armies)
    return f"{table.names[battle.attack.seat]}'s chance is {percent(chance)}."


def _round(table: Table[Content], war: War, battle: Battle) -> Flow[None]:
    terms, attack, defence = terms_of(table.setting), battle.attack, battle.defence
    attacker, defender = table.names[attack.seat], table.names[defence.seat]
    cups = Cup(attack, min(attack.armies, terms.attack_dice)), Cup(defence, min(defence.armies, terms.defence_dice))
    throws = yield from both_throws(*cups, "Retreat" if attack.faces else "Call it off")
    if throws is None:
        _retreat(table, war, battle)
        return
    attack.faces, defence.faces = throws
    wins = attacker_wins(terms, *throws)
    fallen, slain = wins.count(False), wins.count(True)
    attack.armies, defence.armies = attack.armies - fallen, defence.armies - slain
    toll = " and ".join(f"{name} loses {lost}" for name, lost in ((attacker, fallen), (defender, slain)) if lost)
    table.note(f"{spaced(attack.faces)} against {spaced(defence.faces)}.")
    if not defence.armies:
        battle.ending = "taken"
        table.call("taken", f"Taken! {toll}.", f"{attacker} has {armies(attack.armies)} left to move in.")
    elif not attack.armies:
        battle.ending = "held"
        table.call("held", f"Beaten off! {toll}.", f"{defender} holds, with {armies(defence.armies)}.")
    else:
        table.say(
            f"{toll}: {attack.armies} against {defence.armies}.", _odds(table, battle), _pairs(table, battle, wins)
        )
        return
    _close(table, battle, _pairs(table, battle, wins))


def _pairs(table: Table[Content], battle: Battle, wins: list[bool]) -> Picture:
    """The two throws, highest against highest. Only a die that won its pair stands out."""

    def strip(side: Side, won: list[bool]) -> Strip:
        dice = [Mark("die", face, faded=not has_won) for face, has_won in zip_longest(side.faces, won)]
        return Strip(f"{table.names[side.seat]} wins {sum(won)}", dice, seat=side.seat)

    return Picture([strip(battle.attack, wins), strip(battle.defence, [not win for win in wins])])


def _retreat(table: Table[Content], war: War, battle: Battle) -> None:
    if not battle.attack.faces:
        war.battles.pop()
        table.say("The attack is called off.")
        return
    battle.ending = "retreat"
    table.call("retreat", f"{table.names[battle.attack.seat]} retreats, with {armies(battle.attack.armies)}.")
    _close(table, battle)


def _close(table: Table[Content], battle: Battle, picture: Picture | None = None) -> None:
    tolls = (f"{table.names[side.seat]} lost {side.lost}" for side in (battle.attack, battle.defence))
    table.say(f"In all, {' and '.join(tolls)}.", picture=picture)


def finish(table: Table[Content], war: War) -> NoReturn:
    table.finish(table.leaders([war.wins(seat) for seat in table.seats]), "agreement")


def _may_fight(table: Table[Content], war: War, seat: int) -> bool:
    battle = war.under_way
    return battle is None or seat in (battle.attack.seat, battle.defence.seat)


def _leave(table: Table[Content], war: War, seat: int) -> None:
    if war.under_way and _may_fight(table, war, seat):
        war.battles.pop()
        table.say("The battle is called off, and counts for nobody.")
    if seat == table.active:
        table.begin_turn(None)


SEATING = Seating[Content, War](join=lambda _table, _war: None, leave=_leave, concerns=_may_fight)
