"""All that an expression can do to its values. None of it makes a value past the limits."""

import ast
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

from companion.engine import listed

LARGEST_NUMBER = 10**12
LONGEST_LIST = 100
MOST_TO_COMBINE = 12

Numbers: TypeAlias = tuple[int, ...]
Value: TypeAlias = bool | int | str | Numbers
"""What a counter can hold."""


class Misuse(Exception):
    """An expression that is well formed, but cannot be worked out with these values."""


def in_words(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(in_words, value)) or "none"
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def in_a_sentence(value: object) -> str:
    return listed([in_words(item) for item in value]) if value and isinstance(value, tuple) else in_words(value)


def _quoted(value: object) -> str:
    return f"the list [{', '.join(map(in_words, value[:8]))}]" if isinstance(value, tuple) else repr(value)


def number(value: object) -> int:
    if not isinstance(value, int):
        raise Misuse(f"a number is needed, not {_quoted(value)}")
    if abs(value) > LARGEST_NUMBER:
        raise Misuse(f"a number may be at most {LARGEST_NUMBER:,}")
    return int(value)


def listing(value: object) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise Misuse(f"a list is needed, not {_quoted(value)}")
    if len(value) > LONGEST_LIST:
        raise Misuse(f"a list holds at most {LONGEST_LIST} numbers")
    return value


def storable(value: Any) -> Value:
    return _joined(value) if isinstance(value, tuple) else value


def _joined(*values: Any) -> Numbers:
    """Numbers and lists of them, as one list."""
    if len(values) == 1 and type(values[0]) is tuple and set(map(type, values[0])) == {int}:
        return values[0]
    return listing(tuple([number(item) for value in values for item in (value if type(value) is tuple else (value,))]))


def _written_list(*items: object) -> tuple[int | str, ...]:
    return listing(tuple([item if isinstance(item, str) else number(item) for item in items]))


def _only(items: object, wanted: object) -> Numbers:
    among = set(_joined(wanted))
    return tuple([item for item in listing(items) if item in among])


def _drop(items: object, unwanted: object) -> Numbers:
    among = set(_joined(unwanted))
    return tuple([item for item in listing(items) if item not in among])


def _without(items: object, taken: object) -> Numbers:
    rest = list(listing(items))
    for item in _joined(taken):
        if item in rest:
            rest.remove(item)
    return tuple(rest)


def _count(items: object, wanted: object = None) -> int:
    return len(listing(items) if wanted is None else _only(items, wanted))


def _has(items: object, wanted: object) -> bool:
    return not _without(_joined(wanted), items)


def _sets(items: object, size: object) -> Numbers:
    return tuple(sorted([face for face, times in Counter(listing(items)).items() if times >= number(size)]))


def _top(items: object, how_many: object) -> Numbers:
    return tuple(sorted(listing(items))[max(0, len(listing(items)) - number(how_many)) :])


def _bottom(items: object, how_many: object) -> Numbers:
    return tuple(sorted(listing(items))[: max(0, number(how_many))])


def _numbers(first: object, last: object) -> Numbers:
    return listing(tuple(range(number(first), number(last) + 1)[: LONGEST_LIST + 1]))


def _ways(items: object, total: object) -> tuple[Numbers, ...]:
    parts, goal = sorted(_joined(items)), number(total)
    if len(parts) > MOST_TO_COMBINE or min(parts, default=1) < 1:
        raise Misuse(f"ways takes at most {MOST_TO_COMBINE} numbers, all above 0")
    sums: dict[Numbers, int] = {(): 0}
    for part in parts:
        sums |= {(*way, part): so_far + part for way, so_far in sums.items() if so_far + part <= goal}
    found = [way for way, so_far in sums.items() if way and so_far == goal]
    return listing(tuple(sorted(found, key=lambda way: (len(way), way))))


def most_alike(items: object) -> int:
    return max(Counter(listing(items)).values(), default=0)


def longest_run(items: object) -> int:
    lengths: dict[int, int] = {}
    for face in sorted(_joined(items)):
        lengths[face] = lengths.get(face - 1, 0) + 1
    return max(lengths.values(), default=0)


WRITTEN_LIST = "[]"

FUNCTIONS: dict[str, tuple[Callable[..., object], range, str]] = {
    "count": (_count, range(1, 3), "count(dice, 6)"),
    "sum": (lambda *values: number(sum(_joined(*values))), range(1, 100), "sum(tiles)"),
    "max": (lambda *values: max(_joined(*values), default=0), range(1, 100), "max(dice)"),
    "min": (lambda *values: min(_joined(*values), default=0), range(1, 100), "min(dice)"),
    "abs": (lambda value: abs(number(value)), range(1, 2), "abs(outer - inner)"),
    "sort": (lambda items: tuple(sorted(_joined(items))), range(1, 2), "sort(kept)"),
    "top": (_top, range(2, 3), "top(dice, 3)"),
    "bottom": (_bottom, range(2, 3), "bottom(dice, 3)"),
    "has": (_has, range(2, 3), "has(dice, [4, 5, 6])"),
    "only": (_only, range(2, 3), "only(dice, [1, 5])"),
    "drop": (_drop, range(2, 3), "drop(dice, 3)"),
    "without": (_without, range(2, 3), "without(dice, [1, 4])"),
    "sets": (_sets, range(2, 3), "sets(dice, 2)"),
    "alike": (most_alike, range(1, 2), "alike(kept)"),
    "run": (longest_run, range(1, 2), "run(kept)"),
    "numbers": (_numbers, range(2, 3), "numbers(1, 9)"),
    "ways": (_ways, range(2, 3), "ways(tiles, sum)"),
    WRITTEN_LIST: (_written_list, range(LONGEST_LIST + 1), "[7, 11]"),
}
"""Each with how many arguments it takes, and an example."""


def cost_of(function: Callable[..., object], arguments: tuple[Any, ...]) -> int:
    """Roughly the steps that a call takes, beyond the first."""
    if function is _ways:
        return min(1 << min(len(_joined(arguments[0])), MOST_TO_COMBINE), number(arguments[1]) ** 2) // 2
    if function is _numbers:
        return min(LONGEST_LIST, abs(number(arguments[1]) - number(arguments[0]))) // 8
    return sum([len(argument) for argument in arguments if type(argument) is tuple]) // 2


def _add(left: Any, right: Any) -> object:
    return _joined(left, right) if type(left) is tuple else number(number(left) + number(right))


def _arithmetic(operation: Callable[[int, int], int]) -> Callable[[object, object], int]:
    return lambda left, right: number(operation(number(left), number(right)))


def _comparison(operation: Callable[[Any, Any], bool]) -> Callable[[object, object], bool]:
    def compare(left: object, right: object) -> bool:
        if type(left) is not type(right) and not (isinstance(left, int) and isinstance(right, int)):
            raise Misuse(f"{_quoted(left)} cannot be compared with {_quoted(right)}")
        return operation(left, right)

    return compare


def _is_in(item: object, items: object) -> bool:
    if isinstance(item, tuple):
        raise Misuse("`in` looks for one number. For several, write has(dice, [4, 5, 6])")
    return item in listing(items)


OPERATORS: dict[type[ast.AST], Callable[..., object]] = {
    ast.Add: _add,
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(operator.floordiv),
    ast.FloorDiv: _arithmetic(operator.floordiv),
    ast.Mod: _arithmetic(operator.mod),
    ast.USub: lambda value: -number(value),
    ast.UAdd: number,
    ast.Not: operator.not_,
    ast.Eq: _comparison(operator.eq),
    ast.NotEq: _comparison(operator.ne),
    ast.Lt: _comparison(operator.lt),
    ast.LtE: _comparison(operator.le),
    ast.Gt: _comparison(operator.gt),
    ast.GtE: _comparison(operator.ge),
    ast.In: _is_in,
    ast.NotIn: lambda item, items: not _is_in(item, items),
}
