"""From a format 2 file's settings to a checked `Book`."""

import keyword
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar, get_args

from companion.engine import HouseRule
from companion.engine.game import Sound
from companion.shelf.own_games import values
from companion.shelf.own_games.covers import COVERS
from companion.shelf.own_games.definition import NUMBERS
from companion.shelf.own_games.rulebook.book import (
    DICE_NAMES,
    NEIGHBOURS,
    PLAY_NAMES,
    SHOW_ODDS,
    Book,
    End,
    Step,
    Then,
    names_read,
)
from companion.shelf.own_games.rulebook.expressions import Expression, Fault, Vocabulary
from companion.shelf.own_games.rulebook.position import Position
from companion.shelf.own_games.settings import (
    AT_THE_TOP,
    Mistake,
    check_title_and_dice,
    mistakes_by_line,
    named,
    settings_of,
    tables_of,
)
from companion.shelf.own_games.toml_text import Place, key_of, lines_of, parsed
from drivers.dice import PLAIN_KINDS
from drivers.text import shown, tidy

T = TypeVar("T")

MOST_STEPS = {"trigger": 100, "choice": 40}
MOST_NAMES = 50
MOST_HOUSE_RULES = 20
MOST_IN_HAND = 10

_OWNERS = ("player", "turn", "table")
_RESERVED = {*DICE_NAMES, *PLAY_NAMES, *NEIGHBOURS, SHOW_ODDS.id, "open", "scored", "true", "false", "yes", "no"}


def _as_written(value: object) -> object:
    return value


def _words(value: object) -> list[Any]:
    """A list, which a form gives as one text."""
    text = str(value)
    return value if isinstance(value, list) else [word.strip() for word in text.split("|" if "|" in text else ",")]


def _name(value: object) -> str:
    name = re.sub(r"[\s-]+", "_", str(value).strip().lower())
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError(f"must begin with a letter, and hold up to 40 letters (a to z), digits and _: {shown(value)}")
    return name


def _house_value(value: object) -> int | str:
    is_number = re.fullmatch(r"-?[0-9]+", str(value))
    read: int | str = values.whole(-values.LARGEST)(value) if is_number else values.text(60)(value)
    return read


def _minutes(value: object) -> tuple[int, int]:
    ends = [end for span in values.spans(value) for end in span]
    return min(ends), max(ends)


_GAME: dict[str, values.Reader] = {
    **values.ABOUT_A_GAME,
    "minutes": _minutes,
    "cover": values.one_of(list(COVERS)),
    "keep": values.truth,
    "points_by_hand": values.truth,
    "hide": lambda names: tuple(map(_name, _words(names))),
    **dict.fromkeys(
        ("throws", "dice_thrown", "aim", *_OWNERS, "formulas", "house_rule", *MOST_STEPS, "end"), _as_written
    ),
}
_HOUSE_RULE: dict[str, values.Reader] = {
    "id": _name,
    "title": values.text(120),
    "values": lambda written: [_house_value(value) for value in values.listed(_words(written))],
    "default": _as_written,
}
_STEP: dict[str, values.Reader] = {
    "id": values.identifier,
    "title": values.text(80),
    **dict.fromkeys(("when", "points", "do"), _as_written),
    "once": values.truth,
    "to": values.one_of(("player", *NEIGHBOURS)),
    "say": values.text(300),
    "then": values.one_of(get_args(Then)),
    "group": _name,
    "note": values.text(80),
    "colour": values.colour,
    "sound": values.one_of(get_args(Sound)),
}
_STEPS: dict[str, dict[str, values.Reader]] = {
    "trigger": {
        **_STEP,
        "at": values.one_of(("throw", "choice", "turn start", "turn end", "round start", "round end")),
        "odds": values.one_of(("throw", "turn")),
    },
    "choice": {**_STEP, "at": values.one_of(("throw", "before throw", "any time")), "each": _as_written},
}
_END: dict[str, values.Reader] = {
    **dict.fromkeys(("score", "rounds"), _as_written),
    "play_on": values.one_of(("no", "round", "one turn each")),
    "winner": values.one_of(("highest", "lowest")),
}
_STEP_ADVICE = {
    **dict.fromkeys(_GAME, AT_THE_TOP),
    **dict.fromkeys(
        (*NUMBERS, "faces", "any", "all", "match", "of_a_kind", "inner_above_outer", "streak", "nth", "every", "if"),
        'In format 2 a condition is written as in when = "sum == 7"',
    ),
    "score": 'In format 2 it is written as in points = "sum"',
    **dict.fromkeys(("pot", "lose"), 'In format 2, name a counter and change it, as in do = "pot += sum"'),
    **dict.fromkeys(("turn", "finish"), 'In format 2 it is written as in then = "end turn" or then = "win"'),
    "each": "Only a [[choice]] has it",
    "odds": "Only a [[trigger]] has it",
}


def uses_format_2(document: Mapping[str, Any]) -> bool:
    """For a file that does not give its format. Any of these settings would be a mistake in format 1."""
    settings = {key_of(key): value for key, value in document.items()}
    triggers = [table for table in tables_of(settings.get("trigger", [])) if isinstance(table, dict)]
    return (
        isinstance(settings.get("turn"), dict)
        or bool(settings.keys() & (_GAME.keys() - values.ABOUT_A_GAME.keys() - {"trigger", "turn", "end", "player"}))
        or isinstance(settings.get("player"), dict)
        or any(key_of(key) in ("when", "do", "then", "points", "at", "once") for table in triggers for key in table)
    )


def _at(place: Place, read: Callable[..., T], *arguments: Any) -> T:
    try:
        return read(*arguments)
    except ValueError as error:
        raise Mistake(f"{place[-1]} {error}", place) from None


def _expression(vocabulary: Vocabulary, written: object, place: Place) -> Expression:
    return _at(place, vocabulary.expression, written, place)


@lru_cache(maxsize=64)
def book_in(text: str) -> Book:
    """One text gives one object, so what the bots have worked out for it serves every table."""
    with mistakes_by_line(text):
        book = _book(parsed(lines_of(text)), text)
    with faults_by_line(book):
        first_position(book)
    return book


def first_position(book: Book, options: Mapping[str, Any] | None = None) -> Position:
    """Before the first throw, with the fewest players."""
    options = options or {rule.id: rule.default for rule in book.house_rules}
    return Position.at_first_throw(book, options, book.players[0])


@contextmanager
def faults_by_line(book: Book) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        with mistakes_by_line(book.text):
            raise Mistake(str(fault), fault.place) from None


def _book(document: dict[str, Any], text: str) -> Book:
    game = settings_of(document, _GAME, (), {"start_score": "In format 2, set score under [player]"})
    check_title_and_dice(game)
    if not game["dice"]:
        raise Mistake('format 2 needs to know its dice, as in dice = "2d6"', ("dice",))
    game.pop("format", None)
    house_rules = _house_rules(tables_of(game.pop("house_rule", [])))
    taken = [rule.id for rule in house_rules]
    words = {rule.id: rule.choices for rule in house_rules if rule.choices}
    at_set_up = Vocabulary([*taken, "players"], words=words)
    counters = {}
    for owner in _OWNERS:
        written = _named_values(game.pop(owner, {}), owner, taken)
        written = {"score": ("score", 0)} | written if owner == "player" else written
        counters[owner] = {name: _expression(at_set_up, first, (owner, key)) for name, (key, first) in written.items()}
    changeable = [name for owned in counters.values() for name in owned]
    drafts = {kind: _drafts(kind, tables_of(game.pop(kind, []))) for kind in MOST_STEPS}
    _add_standing(game, drafts["choice"])
    formulas: dict[str, Expression] = {}
    names = {*taken, *changeable, *DICE_NAMES, *PLAY_NAMES, *_step_names(drafts)}
    names |= {f"{who}.{counter}" for who in NEIGHBOURS for counter in counters["player"]}
    vocabulary = Vocabulary(names, formulas, words | {"chosen": [draft["id"] for draft in drafts["choice"]]})
    _read_formulas(_named_values(game.pop("formulas", {}), "formulas", taken), vocabulary, formulas)
    steps = {
        kind: tuple(_step(draft, (kind, number), vocabulary, changeable) for number, draft in enumerate(drafts[kind]))
        for kind in drafts
    }
    throws = game.pop("throws", 3 if game.get("keep") else 1)
    for key in game.keys() & {"dice_thrown", "aim"}:
        game[key] = _expression(vocabulary, game[key], (key,))
    end = _end(game.pop("end", {}), at_set_up, steps["choice"])
    book = Book(
        **game,
        text=text,
        throws=None if str(throws).strip().lower() == "any" else _expression(vocabulary, throws, ("throws",)),
        house_rules=house_rules,
        counters=counters,  # type: ignore[arg-type]
        formulas=formulas,
        triggers=steps["trigger"],
        choices=steps["choice"],
        end=end,
    )
    _check_the_hand(book)
    if strangers := set(book.hide) - set(changeable):
        raise Mistake(f"hide names {shown(min(strangers))}, which is no counter", ("hide",))
    return book


def _free_name(name: str, taken: list[str], place: Place) -> None:
    if name in _RESERVED or keyword.iskeyword(name) or (name == "score" and place[0] != "player"):
        raise Mistake(f"{name} has a meaning of its own in expressions. Choose another name", place)
    if name in taken:
        raise Mistake(f"the name {name} is given twice", place)
    taken.append(name)


def _house_rules(tables: list[Any]) -> tuple[HouseRule, ...]:
    if len(tables) > MOST_HOUSE_RULES:
        raise Mistake(f"a game has at most {MOST_HOUSE_RULES} house rules", ("house_rule", MOST_HOUSE_RULES))
    rules, taken = [], list[str]()
    for number, table in enumerate(tables):
        place = ("house_rule", number)
        rule = settings_of(table, _HOUSE_RULE, place)
        if "id" not in rule:
            raise Mistake('it needs an id, by which expressions know it, as in id = "goal"', place)
        _free_name(rule["id"], taken, (*place, "id"))
        choices = {value: f"{value:,}" if type(value) is int else value for value in rule.get("values", ())}
        written = rule.get("default", next(iter(choices), False))
        default = _at((*place, "default"), _house_value if choices else values.truth, written)
        if choices and default not in choices:
            raise Mistake(f"default must be one of its values, not {shown(default)}", (*place, "default"))
        rules.append(HouseRule(rule["id"], rule.get("title") or title_of(rule["id"]), default, choices=choices))
    return tuple(rules)


def title_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _named_values(table: object, header: str, taken: list[str]) -> dict[str, tuple[str, object]]:
    """Each name, with the key by which its line is found and its value as written."""
    if not isinstance(table, dict):
        format_1 = '. To let a player throw on, write throws = "any"' if header == "turn" else ""
        raise Mistake(f"write [{header}] on a line of its own, with its names below it{format_1}", (header,))
    if len(table) > MOST_NAMES:
        raise Mistake(f"[{header}] holds at most {MOST_NAMES} names", (header,))
    found = {}
    for written, value in table.items():
        place = (header, key := key_of(written))
        if key in ("throws", "dice_thrown", "keep", "points_by_hand", "hide", "rules", "blurb", "dice", "players"):
            raise Mistake(f"{key} is a setting of the game. {AT_THE_TOP}", place)
        _free_name(name := _at(place, _name, tidy(written)), taken, place)
        found[name] = (key, value)
    return found


def _read_formulas(
    written: dict[str, tuple[str, object]], vocabulary: Vocabulary, formulas: dict[str, Expression]
) -> None:
    for name, (key, text) in written.items():
        used = re.findall(r"""'[^']*'|"[^"]*"|[\w.]+\(?""", str(text).lower())
        if later := [word for word in used if word in written and word not in formulas]:
            raise Mistake(f"{name} uses {later[0]}, but a formula may use only those above it", ("formulas", key))
        formulas[name] = _expression(vocabulary, text, ("formulas", key))


def _drafts(kind: str, tables: list[Any]) -> list[dict[str, Any]]:
    if len(tables) > MOST_STEPS[kind]:
        raise Mistake(f"a game has at most {MOST_STEPS[kind]} {kind}s", (kind, MOST_STEPS[kind]))
    drafts = [settings_of(table, _STEPS[kind], (kind, number), _STEP_ADVICE) for number, table in enumerate(tables)]
    names = named([(draft.get("id", ""), re.sub(r"\{.*?\}", "", draft.get("title", ""))) for draft in drafts], kind)
    return [
        draft | {"id": step_id, "title": draft.get("title") or title}
        for draft, (step_id, title) in zip(drafts, names, strict=True)
    ]


def _add_standing(game: dict[str, Any], choices: list[dict[str, Any]]) -> None:
    """A hand must have some way to stop before its last throw."""
    if game.get("keep") and not choices:
        choices.append({"id": "stand", "title": "Stand"})


def _step_names(drafts: dict[str, list[dict[str, Any]]]) -> set[str]:
    steps = [((kind, number), draft) for kind in drafts for number, draft in enumerate(drafts[kind])]
    groups = {draft["group"] for _, draft in steps if "group" in draft}
    names: set[str] = set()
    for place, draft in steps:
        if (name := draft["id"].replace("-", "_")) in names | groups:
            raise Mistake(f"a trigger, a choice or a group is called {draft['id']} already", (*place, "id"))
        names.add(name)
    return {f"{prefix}.{name}" for prefix in ("open", "scored") for name in names | groups}


def _step(draft: dict[str, Any], place: Place, vocabulary: Vocabulary, counters: Collection[str]) -> Step:
    read = dict(draft)
    for key in draft:
        here = (*place, key)
        if key in ("when", "points", "each"):
            read[key] = _expression(vocabulary, draft[key], here)
        elif key in ("title", "say"):
            read[key] = _at(here, vocabulary.template, draft[key], here)
        elif key == "do":
            read[key] = _at(here, vocabulary.changes, draft[key], counters, here)
    step = Step(**read)
    if place[0] == "choice":
        if step.each and "{" not in draft["title"]:
            step = replace(step, title=vocabulary.template(f"{draft['title']} {{it}}", (*place, "title")))
        step = replace(step, then=step.then or ("throw again" if step.at == "before throw" else "end turn"))
    elif not (step.has_effect or step.say):
        raise Mistake("it does nothing. Give it one of say, points, do, then", place)
    elif step.then in ("throw again", "end turn") and step.at in ("turn end", "round start", "round end"):
        raise Mistake(f"then cannot be {step.then!r} at the {step.at}, when no turn is under way", (*place, "then"))
    if "it" in names_read([step]) and not (step.each or step.at == "choice"):
        raise Mistake("`it` means something only in a choice with `each`", place)
    if step.at in ("before throw", "turn start", "round start") and (dice := names_read([step]) & set(DICE_NAMES)):
        raise Mistake(f"it uses {min(dice)}, but no dice are thrown yet at {step.at!r}", (*place, "at"))
    return step


def _end(table: object, vocabulary: Vocabulary, choices: tuple[Step, ...]) -> End:
    end = settings_of(table, _END, ("end",), dict.fromkeys(_GAME, AT_THE_TOP))
    if choices and all(choice.once and choice.then == "end turn" for choice in choices):
        end.setdefault("rounds", len(choices))
    for key in end.keys() & {"score", "rounds"}:
        end[key] = _expression(vocabulary, end[key], ("end", key))
    return End(**end)


def _check_the_hand(book: Book) -> None:
    if not book.keep:
        return
    if len(set(book.dice)) > 1 or book.dice[0] not in PLAIN_KINDS or len(book.dice) > MOST_IN_HAND:
        raise Mistake(f'keep needs up to {MOST_IN_HAND} plain dice of one kind, as in dice = "5d6"', ("keep",))
    if book.dice[0] in ("d00", "d100"):
        raise Mistake("keep does not go with percentile dice", ("keep",))
    for key in ("dice_thrown", "points_by_hand"):
        if getattr(book, key):
            raise Mistake(f"{key} cannot go together with keep", (key,))
    for number, choice in enumerate(book.choices):
        if choice.at != "throw":
            raise Mistake("with keep, a choice can be made only after a throw", ("choice", number, "at"))
