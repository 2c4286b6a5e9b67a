"""The two armies, the odds of going on, and a row for each battle."""

from companion.engine import Card, Fact, Panel, Row, Setting, Table, View
from companion.games.battle.odds import Terms, losses, outlook, percent, terms_of
from companion.games.battle.state import Battle, Content, Side, War
from companion.games.battle.throwing import spaced

_ATTACK, _DEFENCE = "#b3362d", "#2f5d9e"
_IN_WORDS = {1: "one", 2: "two", 3: "three"}


def sheet(table: Table[Content], war: War) -> list[Row]:
    rows = []
    for number, battle in enumerate(war.battles, 1):
        tolls = {side.seat: f"{side.began_with} → {side.armies}" for side in (battle.attack, battle.defence)}
        attacker, defender = table.names[battle.attack.seat], table.names[battle.defence.seat]
        notes = {"taken": f"{attacker} took it", "held": f"{defender} held", "retreat": f"{attacker} retreated"}
        note = notes[battle.ending] if battle.ending else ""
        rows.append(Row(f"Battle {number}", [tolls.get(seat, "") for seat in table.seats], note=note))
    return [*rows, Row("Battles won", [war.wins(seat) for seat in table.seats], is_total=True)]


def _army(setting: Setting[Content], side: Side, role: str, icon: str, colour: str) -> Card:
    facts = [Fact("Lost", side.lost), Fact("Threw", spaced(side.faces))] if side.faces else []
    return Card(role, f"{setting.names[side.seat]} {role}", icon, facts=facts, badge=str(side.armies), colour=colour)


def _odds(setting: Setting[Content], terms: Terms, battle: Battle) -> list[Panel]:
    attack, defence = battle.attack, battle.defence
    attacker, defender = setting.names[attack.seat], setting.names[defence.seat]
    dice = min(attack.armies, terms.attack_dice), min(defence.armies, terms.defence_dice)
    next_throw = []
    for (fallen, slain), ways in sorted(losses(terms, *dice).items()):
        tolls = (attacker, fallen), (defender, slain)
        toll = ", ".join(f"{name} loses {_IN_WORDS[lost]}" for name, lost in tolls if lost)
        next_throw.append(Fact(toll, percent(ways / 6 ** sum(dice))))
    chance, left = outlook(terms, attack.armies, defence.armies)
    to_the_end = [Fact(f"{attacker} takes it", percent(chance)), Fact("Armies then left", f"about {round(left)}")]
    return [Panel("Fought to the end", facts=to_the_end), Panel("The next throw", facts=next_throw)]


def draw(setting: Setting[Content], war: War) -> View:
    if not war.battles:
        return View()
    battle = war.battles[-1]
    armies = [
        _army(setting, battle.attack, "attacks", "sword", _ATTACK),
        _army(setting, battle.defence, "defends", "shield", _DEFENCE),
    ]
    has_odds = war.under_way and setting.options["show_odds"]
    return View(panels=[Panel("", armies), *(_odds(setting, terms_of(setting), battle) if has_odds else [])])
