"""The report, for a terminal."""

from collections.abc import Iterator
from typing import Any

from drivers.text import tidy


def _said(*tests: dict[str, Any]) -> Iterator[str]:
    return (f"  {test[name]}" for test in tests for name in ("text", "figures") if name in test)


def in_words(report: dict[str, Any]) -> Iterator[str]:
    """Names come from files and drivers, so they are tidied: none may steer the terminal."""
    yield f"Rolls counted: {report['rolls']:,}. {report['summary']}"
    yield from (f"  {tidy(finding['text'])}" for finding in report["findings"])
    if report["dice"]:
        yield report["method"] + ("" if report["finished"] else " For those, add --finished.")
    if left_out := [f"{count:,} {why.replace('_', ' ')}" for why, count in report["left_out"].items() if count]:
        yield f"Left out: {', '.join(left_out)}."
    for die in report["dice"]:
        yield f"\n{tidy(die['name'])}, rolls: {die['rolls']:,}. {die['note'] or ''}".rstrip()
        for part in filter(die.get, ("outer", "inner")):
            yield f"\n  {part if die['inner'] else 'face':>6}    count   share   could be"
            for face in die[part]["faces"]:
                yield "  {label:>6} {count:8,} {share:7.1%}   {low:.1%} to {high:.1%}".format(**face)
            yield from _said(die[part], die[part]["order"] or {})
        if pairs := die["pairs"]:
            yield "\n  outer \\ inner" + "".join(f"{face:7}" for face in range(1, len(pairs["counts"]) + 1))
            for outer, row in enumerate(pairs["counts"], 1):
                yield f"  {outer:5}        " + "".join(f"{count:7}" for count in row)
            yield from _said(pairs, pairs["matches"])
    if report["players"]:
        yield "\nLuck (z is in standard deviations: within 2 either way is ordinary)"
    for player in report["players"]:
        figures = "rolls: {rolls:,}, average face {average:.2f} against {expected:.2f}, z {z:+.1f}".format(**player)
        yield f"  {tidy(player['name'])}, {figures}"
