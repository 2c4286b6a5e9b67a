"""What the counts show, as the JSON of `stats`: findings, the tables behind them, and a sentence for each test."""

from math import exp, sqrt
from typing import Any

from companion.records.fairness import evidence
from companion.records.fairness.tally import DieTally, Identity, Luck, Tally
from drivers.dice import shape_of

NO_SIGN = "No sign of bias so far."
_BY_COLOUR = "Known by its colour alone: any dice that look like it are pooled with it."
_UNNAMED = "Nothing says which die these were: they are pooled as one."
_LOOKALIKES = "Lookalikes were thrown together: they are pooled as one, and a bias in one of them shows less."


def report(tally: Tally) -> dict[str, Any]:
    dice = [
        _die(identity, counts, number, tally.names) for number, (identity, counts) in enumerate(tally.dice.items(), 1)
    ]
    findings = [
        {"die": die["name"], "type": "dependence" if part == "pairs" else "bias", "part": part}
        | {"p": die[part]["p"], "text": f"{die['name']}: {die[part]['text']}"}
        for die in dice
        for part in ("outer", "inner", "pairs")
        if die[part] and die[part]["found"]
    ]
    players = sorted((_luck(name, luck) for name, luck in tally.players.items()), key=lambda row: -row["z"])
    summary = "There is evidence that something is off." if findings else NO_SIGN if dice else "No rolls count yet."
    return {
        "rolls": tally.rolls,
        "findings": findings,
        "summary": summary,
        "alpha": evidence.ALPHA,
        "left_out": dict(tally.left_out),
        "dice": dice,
        "players": players,
    }


def needed_for(counts: DieTally, number: int) -> float:
    return evidence.threshold(number, tests=sum(map(bool, (counts.outer, counts.inner, counts.pairs))))


def _die(identity: Identity, counts: DieTally, number: int, names: dict[str, str]) -> dict[str, Any]:
    label, needed = shape_of(identity.kind).label, needed_for(counts, number)
    by_colour = f"{identity.colour or 'unnamed'} {label}"
    note = _LOOKALIKES if counts.has_lookalikes else _BY_COLOUR if identity.colour else _UNNAMED
    called = identity.die_id and names.get(identity.die_id, identity.die_id)
    is_pooled = counts.has_lookalikes or not identity.die_id
    return {
        "name": f"{called} ({label})" if called else by_colour[0].upper() + by_colour[1:],
        **identity._asdict(),
        "rolls": counts.rolls,
        "pooled": is_pooled,
        "note": note if is_pooled else None,
        "outer": _faces(counts.outer, "outer face" if counts.inner else "face", needed),
        "inner": _faces(counts.inner, "inner face", needed),
        "pairs": _pairs(counts.pairs, needed),
    }


def _verdict(weight: float, needed: float) -> dict[str, Any]:
    """`p` is corrected for the number of dice and tests, and stays valid however often one looks."""
    return {"found": weight >= needed, "p": float(f"{min(1.0, evidence.ALPHA * exp(min(9, needed - weight))):.3g}")}


def _share(hits: int, rolls: int, sides: int, needed: float) -> dict[str, Any]:
    low, high = evidence.interval(hits, rolls, sides, needed)
    return {"count": hits, "share": round(hits / rolls, 5), "low": round(low, 5), "high": round(high, 5)}


def _faces(counts: list[int], noun: str, needed: float) -> dict[str, Any] | None:
    if not (rolls := sum(counts)):
        return None
    sides, verdict = len(counts), _verdict(evidence.bias(counts), needed)
    faces = [{"face": face, **_share(hits, rolls, sides, needed)} for face, hits in enumerate(counts, 1)]
    could_hide = round(max(face["high"] for face in faces) * sides, 2)
    if verdict["found"]:
        worst = max(faces, key=lambda face: abs(sqrt(face["share"]) - sqrt(1 / sides)))
        text = (
            f"The {noun}s are not equally likely. {worst['face']} came up {worst['count']:,} times in {rolls:,}, "
            f"{worst['share'] * sides:.2f} times as often as it should."
        )
    else:
        article = "An" if noun[0] in "io" else "A"
        text = f"{NO_SIGN} {article} {noun} up to {could_hide:.2f} times too common could still hide."
    return {"rolls": rolls, "faces": faces, "could_hide": could_hide, **verdict, "text": text}


def _pairs(pairs: list[list[int]], needed: float) -> dict[str, Any] | None:
    if not (rolls := sum(map(sum, pairs))):
        return None
    sides, verdict = len(pairs), _verdict(evidence.dependence(pairs), needed)
    matches = _share(evidence.matches(pairs), rolls, sides, needed) | {"expected": round(rolls / sides, 1)}
    could_hide = round(max(0.0, (matches["high"] * sides - 1) / (sides - 1)), 3)
    tally = f"They matched {matches['count']:,} times in {rolls:,}, where {rolls / sides:,.0f} would be usual."
    if not verdict["found"]:
        text = (
            f"No sign so far that the inner die follows the outer. {tally} "
            f"Copying on up to {could_hide:.1%} of throws could still hide."
        )
    elif matches["low"] > 1 / sides:
        text = f"The inner die follows the outer. {tally} A camera that reads one die twice would look the same."
    else:
        text = f"The inner die depends on the outer: {_oddest_pair(pairs, rolls)} {tally}"
    return {"rolls": rolls, "counts": pairs, "matches": matches, "could_hide": could_hide, **verdict, "text": text}


def _oddest_pair(pairs: list[list[int]], rolls: int) -> str:
    inner = [sum(column) for column in zip(*pairs, strict=True)]
    cells = [
        (f"{outer}/{face + 1}", seen, sum(row) * inner[face] / rolls)
        for outer, row in enumerate(pairs, 1)
        for face, seen in enumerate(row)
    ]
    name, seen, expected = max(cells, key=lambda cell: abs(sqrt(cell[1]) - sqrt(cell[2])))
    return f"{name} came up {seen:,} times, not about {expected:,.0f}."


def _luck(name: str, luck: Luck) -> dict[str, Any]:
    return {
        "name": name,
        "rolls": luck.rolls,
        "average": round(luck.pips / luck.faces, 3),
        "expected": round(luck.expected / luck.faces, 3),
        "z": round((luck.pips - luck.expected) / sqrt(luck.variance), 2),
        "matches": luck.matches,
        "expected_matches": round(luck.expected_matches, 1),
    }
