"""Absorption and the wipe-out. The full game, the dice-only table and the referee all run these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import (
    Board,
    Fact,
    Flow,
    Mark,
    Panel,
    Picture,
    Space,
    Strip,
    Table,
    Token,
    View,
    counted,
    shake,
    yes_or_no,
)


@dataclass
class Fighter:
    seat: int
    germs: int
    outer: int
    genes: int = 0
    inner: int = 0
    """0 until it is shaken."""

    @property
    def strength(self) -> int:
        """The outer die as set, the inner as shaken, and the germs in the space (EV6)."""
        return self.outer + self.inner + self.germs


Taking = Callable[[Table[Any], Fighter, Fighter], Flow[str | None]]
"""Asks the winner of a bout to take from the loser. Returns words for what was taken, or None."""


def take_any_gene(table: Table[Any], winner: Fighter, loser: Fighter) -> Flow[str | None]:
    question = f"Take a gene from {table.names[loser.seat]}?"
    return "a gene" if (yield from yes_or_no(winner.seat, "take", question, "Take a gene", "Stop")) else None


def absorb(table: Table[Any], mover: Fighter, target: Fighter, take: Taking = take_any_gene) -> Flow[None]:
    """Bout after bout the stronger may take a gene, and lowers their outer die by their genes (EV7, EV-R3, EV-R4)."""
    pair, names = (mover, target), table.names
    call = f"Absorption! {names[mover.seat]} against {names[target.seat]}."
    with table.minigame("absorb", call, _faces_to_set(table, pair), scene=lambda: _scene(table, pair, genes=True)):
        while True:
            for fighter in pair:
                yield from _shake(fighter)
            if mover.strength == target.strength:
                table.say(f"Level at {mover.strength}.", "Both shake again.", _sums(table, pair))
            else:
                winner, loser = pair if mover.strength > target.strength else (target, mover)
                table.say(
                    _strengths(table, pair),
                    f"{names[winner.seat]} may take a gene." if loser.genes else None,
                    _sums(table, pair),
                )
                if not loser.genes:
                    table.say(f"{names[loser.seat]} has no gene to lose. Absorption is over.")
                    return
                if (gene := (yield from take(table, winner, loser))) is None:
                    table.say(f"{names[winner.seat]} takes nothing. Absorption is over.")
                    return
                winner.genes, loser.genes = winner.genes + 1, loser.genes - 1
                winner.outer = max(0, winner.outer - winner.genes)
                if not winner.outer:
                    table.say(f"{names[winner.seat]} takes {gene}. Absorption is over.")
                    return
                table.say(f"{names[winner.seat]} takes {gene}.", _faces_to_set(table, pair))
            mover.inner = target.inner = 0


def wipe_out(table: Table[Any], attacker: Fighter, defender: Fighter) -> Flow[list[Fighter]]:
    """Whoever is behind may lower their outer die and shake again (EV9, EV-R5, EV-R6). Returns who loses germs."""
    pair, names = (attacker, defender), table.names
    call = f"Wipe-out! {names[attacker.seat]} against {names[defender.seat]}."
    with table.minigame("wipe-out", call, _faces_to_set(table, pair), scene=lambda: _scene(table, pair, genes=False)):
        for fighter in pair:
            yield from _shake(fighter)
        while True:
            table.say(_strengths(table, pair), picture=_sums(table, pair))
            lowest = min(attacker.strength, defender.strength)
            behind = [fighter for fighter in pair if fighter.strength == lowest]
            if not (yield from _one_rerolls(table, behind)):
                break
        losers = behind if len(behind) == 1 or table.options["ties_kill"] else []
        for loser in losers:
            table.say(f"{names[loser.seat]} is wiped out, and loses {counted(loser.germs, 'germ')}.")
        if not losers:
            table.say("A stand-off: nobody is wiped out.")
        return losers


def _one_rerolls(table: Table[Any], behind: Sequence[Fighter]) -> Flow[bool]:
    for fighter in behind:
        if fighter.outer > 1:
            lower = fighter.outer - 1
            table.say(f"{table.names[fighter.seat]} may re-roll.", f"To do so, lower the outer die to {lower}.")
            question = f"Lower your outer die to {lower} and shake again?"
            refusal = "Give up" if len(behind) == 1 else "Stay level"
            if (yield from yes_or_no(fighter.seat, "re-roll", question, "Re-roll", refusal)):
                fighter.outer, fighter.inner = lower, 0
                yield from _shake(fighter)
                return True
    return False


def _shake(fighter: Fighter) -> Flow[None]:
    text = f"Set the outer die to {fighter.outer}, and shake the inner die"
    fighter.inner = (yield from shake(fighter.seat, "shake", text, fighter.outer)).core


def _faces_to_set(table: Table[Any], pair: Sequence[Fighter]) -> str:
    first, second = pair
    if first.outer == second.outer:
        return f"Set the outer die to {first.outer}. {table.names[first.seat]} shakes first."
    return (
        f"{table.names[first.seat]} sets the outer die to {first.outer} and shakes, "
        f"then {table.names[second.seat]} with {second.outer}."
    )


def _strengths(table: Table[Any], pair: Sequence[Fighter]) -> str:
    return ", ".join(f"{table.names[fighter.seat]} {fighter.strength}" for fighter in pair) + "."


def _sums(table: Table[Any], pair: Sequence[Fighter]) -> Picture:
    def strip(fighter: Fighter) -> Strip:
        dice = [Mark("outer", fighter.outer), Mark("sign", "+"), Mark("inner", fighter.inner)]
        germs = [Mark("sign", "+"), Mark("icon", "germs"), Mark("sign", fighter.germs)]
        wins = fighter.strength > min(each.strength for each in pair)
        return Strip(table.names[fighter.seat], dice + germs, fighter.strength, fighter.seat, wins)

    return Picture([strip(fighter) for fighter in pair])


def _scene(table: Table[Any], pair: Sequence[Fighter], *, genes: bool) -> View:
    spaces, tokens, panels = [], [], []
    for side, fighter in zip((-1, 1), pair, strict=True):
        name, camp = table.names[fighter.seat], f"camp {side}"
        total = str(fighter.strength) if fighter.inner else "?"
        spaces += [
            Space(camp, 2.3 * side, 0, "circle", 2, "jelly", f"{name}'s germs"),
            Space(
                f"sum {side}", 0.62 * side, 0, "circle", 1.1, "paper", f"{name}'s strength", total, seat=fighter.seat
            ),
        ]
        tokens += [Token(f"{camp} germ {n}", camp, "germs", "Germ", fighter.seat) for n in range(fighter.germs)]
        facts = [
            Fact("Outer die", fighter.outer, "strength"),
            Fact("Inner die", fighter.inner or "?", "inner"),
            Fact("Germs", fighter.germs, "germs"),
        ]
        if genes:
            facts.append(Fact("Genes held", fighter.genes, "mutation"))
        panels.append(Panel(name, facts=facts, seat=fighter.seat))
    return View(Board(spaces, tokens=tokens, backdrop="none"), panels)
