"""What the counts show, as the JSON of `stats`: findings, the tables behind them, and a sentence for each test."""

from collections.abc import Iterator
from math import sqrt
from typing import Any

from companion.records.fairness import evidence
from companion.records.fairness.cells import Cells, cells_of
from companion.records.fairness.judging import AtAnyTime, Finished, Verdict, judges_of
from companion.records.fairness.tally import DieTally, Identity, Luck, Tally
from drivers.dice import shape_of

Judge = AtAnyTime | Finished

_BY_COLOUR = "Known by its colour alone: any dice that look like it are pooled with it."
_UNNAMED = "Nothing says which die these were: they are pooled as one."
_LOOKALIKES = "Lookalikes were thrown together: they are pooled as one, and a bias in one of them shows less."
_AT_ANY_TIME = (
    "These tests may be looked at after every roll. If you chose a number of throws beforehand and have made them, "
    "the tests for a finished experiment find smaller biases."
)
_FINISHED = "These tests hold for one look at a finished experiment. If you may roll on, use the default."
_UNTESTED: Verdict = {"found": False, "p": 1.0}


def report(tally: Tally) -> dict[str, Any]:
    judges = judges_of(tally)
    dice = [_die(*die, judge, tally.names) for die, judge in zip(tally.dice.items(), judges, strict=True)]
    findings = [finding for die in dice for finding in _findings(die)]
    players = sorted((_luck(name, luck) for name, luck in tally.players.items()), key=lambda row: -row["z"])
    summary = f"No sign of bias{judges[0].so_far}." if dice else "No rolls count yet."
    method = _FINISHED if tally.is_finished else _AT_ANY_TIME
    if tally.is_finished and (tests := sum(len(judge.verdicts) for judge in judges)) > 1:
        method += f" By Holm's method, p is corrected for the {tests:,} tests"
        method += f" of these {len(dice):,} dice." if dice[1:] else " of this die."
    return {
        "rolls": tally.rolls,
        "findings": findings,
        "summary": "There is evidence that something is off." if findings else summary,
        "finished": tally.is_finished,
        "method": method,
        "alpha": evidence.ALPHA,
        "left_out": dict(tally.left_out),
        "dice": dice,
        "players": players,
    }


def _findings(die: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for part in filter(die.get, ("outer", "inner", "pairs")):
        for kind, test in (("dependence" if part == "pairs" else "bias", die[part]), ("order", die[part].get("order"))):
            # Where the matches alone give a pair away, the figures are theirs.
            if clearest := test and next((each for each in (test, test.get("matches", {})) if each.get("found")), None):
                figures = {name: clearest[name] for name in ("p", "statistic", "df", "p_alone") if name in clearest}
                yield {
                    "die": die["name"],
                    "type": kind,
                    "part": part,
                    **figures,
                    "text": f"{die['name']}: {test['text']}",
                }


def _die(identity: Identity, counts: DieTally, judge: Judge, names: dict[str, str]) -> dict[str, Any]:
    shape = shape_of(identity.kind)
    by_colour = f"{identity.colour or 'unnamed'} {shape.label}"
    note = _LOOKALIKES if counts.has_lookalikes else _BY_COLOUR if identity.colour else _UNNAMED
    called = identity.die_id and names.get(identity.die_id, identity.die_id)
    is_pooled = counts.has_lookalikes or not identity.die_id
    noun = "outer face" if counts.inner else "sum" if shape.summed > 1 else "face"
    return {
        "name": f"{called} ({shape.label})" if called else by_colour[0].upper() + by_colour[1:],
        **identity._asdict(),
        "rolls": counts.rolls,
        "pooled": is_pooled,
        "note": note if is_pooled else None,
        "outer": _faces(counts.outer, counts.cells, "outer", noun, judge),
        "inner": _faces(counts.inner, cells_of(f"d{shape.inner_sides}"), "inner", "inner face", judge),
        "pairs": _pairs(counts.pairs, judge),
    }


def _times(count: float) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _share(hits: int, rolls: int, chance: float, cells: int, judge: Judge) -> dict[str, Any]:
    low, high = judge.interval(hits, rolls, chance, cells)
    return {"count": hits, "share": round(hits / rolls, 5), "low": round(low, 5), "high": round(high, 5)}


def _with_figures(verdict: Verdict) -> Verdict:
    """A fixed-sample test also gets its figures as a sentence."""
    if "statistic" not in verdict:
        return verdict
    alone, corrected = (f"= {p:.3g}" if p >= 1e-300 else "< 1e-300" for p in (verdict["p_alone"], verdict["p"]))
    name = {"chi-square": "Chi-square", "matches": "Matches alone: chi-square", "runs": "Runs test: chi-square"}
    words = (
        f"{name[verdict['test']]} {verdict['statistic']:,.2f}, {verdict['df']} df, p {alone}; corrected, p {corrected}."
    )
    if verdict["rolls_needed"]:
        words += " These are too few rolls for the usual table, so p is simulated, and only a gross fault can show."
    return verdict | {"figures": words}


def _faces(counts: list[int], cells: Cells, part: str, noun: str, judge: Judge) -> dict[str, Any] | None:
    if not (rolls := sum(counts)):
        return None
    verdict = _with_figures(judge.verdicts[part])
    faces = [
        {"face": face, "label": label, "chance": chance, **_share(hits, rolls, chance, len(counts), judge)}
        for face, label, chance, hits in zip(cells.faces, cells.labels, cells.chances, counts, strict=True)
    ]
    could_hide = round(max(face["high"] / face["chance"] for face in faces), 2)
    worst = max(faces, key=lambda face: abs(sqrt(face["share"]) - sqrt(face["chance"])))
    times, low, high = (round(worst[name] / worst["chance"], 3) for name in ("share", "low", "high"))
    size = (
        f"{worst['label']} came up {_times(worst['count'])} in {rolls:,}, "
        f"{times:.2f} times as often as it should (between {low:.2f} and {high:.2f})."
    )
    if verdict["found"]:
        text = f"The {noun}s are not {'as even dice give them' if noun == 'sum' else 'equally likely'}. {size}"
    else:
        article = "An" if noun[0] in "io" else "A"
        text = (
            f"No sign of bias{judge.so_far}. {article} {noun} up to {could_hide:.2f} times too common could still hide."
        )
        text += f" Furthest out, {size}" if isinstance(judge, Finished) else ""
    return {
        "rolls": rolls,
        "faces": faces,
        "could_hide": could_hide,
        "size": {"face": worst["face"], "times": times, "low": low, "high": high},
        **verdict,
        "text": text,
        "order": _order(judge.verdicts.get(f"{part} order"), noun),
    }


def _order(verdict: Verdict | None, noun: str) -> Verdict | None:
    if verdict is None:
        return None
    repeats, usual = verdict["repeats"], verdict["expected"]
    text = f"The same {noun} came twice running {_times(repeats)}, where {usual:,.0f} would be usual."
    if verdict["found"]:
        causes = "The die may not tumble, or rows were doubled or sorted."
        text = f"The rolls depend on their order. {text} {causes if repeats > usual else ''}"
    return _with_figures(verdict) | {"text": text.strip()}


def _pairs(pairs: list[list[int]], judge: Judge) -> dict[str, Any] | None:
    if not (rolls := sum(map(sum, pairs))):
        return None
    sides, verdict = len(pairs), _with_figures(judge.verdicts.get("pairs", _UNTESTED))
    matches = _share(evidence.matches(pairs), rolls, 1 / sides, sides, judge) | {"expected": round(rolls / sides, 1)}
    matches |= _with_figures(judge.verdicts.get("matches", {}))
    could_hide = round(max(0.0, (matches["high"] * sides - 1) / (sides - 1)), 3)
    tally = f"They matched {_times(matches['count'])} in {rolls:,}, where {rolls / sides:,.0f} would be usual."
    if not (verdict["found"] or matches.get("found")):
        text = (
            f"No sign{judge.so_far} that the inner die follows the outer. {tally} "
            f"Copying on up to {could_hide:.1%} of throws could still hide."
        )
    elif matches["low"] > 1 / sides or (matches.get("found") and matches["share"] > 1 / sides):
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
    return f"{name} came up {_times(seen)}, not about {expected:,.0f}."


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
