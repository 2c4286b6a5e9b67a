"""Scouting: what a throw of the sonar die puts on the table (AQ6, AQ7, AQ-R2, AQ-R3)."""

from collections.abc import Container, Mapping

from companion.engine import BEARINGS, Die, Needle, Picture, Table, listed
from companion.games.antiquarium.content import Content

LOW_SUPPLY = 10
_WORDS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
WAYS = dict(zip(BEARINGS, _WORDS, strict=True))


def reading(die: Die) -> dict[str, int]:
    """The highest die on each bearing, clockwise from north."""
    highest = dict(sorted(zip(die.bearings, die.inner, strict=True)))
    return {bearing: highest[bearing] for bearing in BEARINGS if bearing in highest}


def spoken(heights: Mapping[str, int]) -> str:
    return listed([f"{height} {WAYS[bearing]}" for bearing, height in heights.items()])


def sonar_picture(heights: Mapping[str, int]) -> Picture:
    return Picture(needles=[Needle(bearing, height) for bearing, height in heights.items()], icon="merfolk")


def scout(table: Table[Content], heights: Mapping[str, int], supply: int, blocked: Container[str]) -> dict[str, int]:
    """Announce the reading and what comes of it. Returns the height of each stack placed, by bearing."""
    placed, left = {}, supply
    for bearing, height in heights.items():
        if left and bearing not in blocked:
            placed[bearing] = min(height, left)
            left -= placed[bearing]
    words = [f"Sonar: {spoken(heights)}."]
    if no_room := [WAYS[bearing] for bearing in heights if bearing in blocked]:
        words.append(f"No room {listed(no_room)}.")
    if placed == heights:
        words.append({1: "It is placed.", 2: "Both are placed."}.get(len(placed), "All are placed."))
    else:
        words.append(f"Placed: {spoken(placed)}." if placed else "Nothing is placed.")
    table.say(" ".join(words), picture=sonar_picture(placed) if placed else None)
    if not left:
        table.say("The supply is empty.", "Search the last stacks.")
    elif left <= LOW_SUPPLY < supply:
        table.say(f"The supply is low: {left} left.")
    return placed
