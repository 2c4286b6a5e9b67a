"""Small expressions. Each is checked as its file is read, and simpleeval works it out.

They have no loops and reach no object, and their work is counted, so their time is bounded.
"""

import ast
import difflib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from simpleeval import SimpleEval

from companion.shelf.own_games.rulebook.functions import (
    FUNCTIONS,
    LARGEST_NUMBER,
    OPERATORS,
    WRITTEN_LIST,
    Misuse,
    cost_of,
)
from companion.shelf.own_games.toml_text import Place
from drivers.text import shown

LONGEST = 500
DEEPEST = 50
MOST_CHANGES = 20

_SIGNS = {"×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!=", "&&": " and ", "||": " or "}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr
    place: Place
    names: frozenset[str]
    """All that it reads, itself or through a formula."""
    depth: int
    cost: int


@dataclass(frozen=True)
class Change:
    counter: str
    to: Expression


@dataclass(frozen=True)
class Template:
    """Text with expressions in braces."""

    parts: tuple[str | Expression, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else "…" for part in self.parts)


@dataclass(frozen=True)
class Vocabulary:
    """What an expression may name. Its methods raise ValueError with the mistake."""

    names: Collection[str]
    formulas: Mapping[str, Expression] = field(default_factory=dict)
    words: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For a name that holds text, each text that it may hold."""

    def expression(self, written: object, place: Place) -> Expression:
        if isinstance(written, list):
            written = f"[{', '.join(map(repr, written))}]"
        if type(written) not in (str, int, bool):
            raise ValueError(f"must be a whole number or an expression in quotation marks, not {shown(written)}")
        text = " ".join(str(written).split())
        return self._checked(text, _parsed(text, "eval").body, place)

    def changes(self, written: object, counters: Collection[str], place: Place) -> tuple[Change, ...]:
        lines = written if isinstance(written, list) else [written]
        texts = [text.strip() for line in lines for text in re.split(r"[;\n]", str(line)) if text.strip()]
        if len(texts) > MOST_CHANGES:
            raise ValueError(f"makes at most {MOST_CHANGES} changes")
        return tuple(self._change(text, counters, place) for text in texts)

    def _change(self, text: str, counters: Collection[str], place: Place) -> Change:
        match _parsed(text, "exec").body:
            case [ast.Assign([ast.Name(counter)], tree)]:
                pass
            case [ast.AugAssign(ast.Name(counter), operation, amount)]:
                tree = ast.BinOp(ast.Name(counter), operation, amount)
            case _:
                raise ValueError(f'must change a counter, as in "pot += sum" or "point = 0", not {shown(text)}')
        if counter not in counters:
            advice = _nearest(counter, counters) or "Name it under [player], [turn] or [table]"
            raise ValueError(f"changes {shown(counter)}, which is no counter. {advice}")
        return Change(counter, self._checked(text, tree, place))

    def template(self, text: str, place: Place) -> Template:
        parts = re.split(r"\{([^{}]*)\}", text)
        return Template(tuple(self.expression(p, place) if n % 2 else p for n, p in enumerate(parts) if p or n % 2))

    def _checked(self, text: str, tree: ast.expr, place: Place) -> Expression:
        check = _Check(self)
        return Expression(text, check.node(tree, 1), place, frozenset(check.names), check.depth, check.cost)


def _parsed(text: str, mode: str) -> Any:
    if len(text) > LONGEST:
        raise ValueError(f"has more than {LONGEST} characters. Give part of it a name, under [formulas]")
    pieces = re.split(r"""('[^']*'|"[^"]*")""", text)
    plain = "".join(piece if n % 2 else piece.lower() for n, piece in enumerate(pieces))
    for sign, spelling in _SIGNS.items():
        plain = plain.replace(sign, spelling)
    try:
        return ast.parse(plain, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(f"cannot be read: {shown(text)}{_hint(plain, mode)}") from None


def _hint(text: str, mode: str) -> str:
    if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
        return ". A bracket has no partner"
    if mode == "eval" and re.search(r"(?<![<>=!])=(?!=)", text):
        return ". To compare, write ==, >= or <="
    if mode == "exec" and re.search(r",\s*\w+\s*[-+*]?=", text):
        return ". Put a semicolon between changes"
    if re.search(r"\bif\b", text):
        return '. A choice of two values is written "25 if alike == 3 else 0"'
    return ""


def _nearest(name: str, names: Collection[str]) -> str:
    near = difflib.get_close_matches(name, list(names), 1)
    return f"Perhaps you meant {near[0]}" if near else ""


class _Check:
    """Copies a tree, refusing all that is not listed here. `others.score` becomes one name, and a list a call."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.names: set[str] = set()
        self.depth = self.cost = 0

    def node(self, node: ast.expr, depth: int) -> ast.expr:
        self._reach(depth)
        self.cost += 1

        def inner(*nodes: ast.expr) -> list[ast.expr]:
            return [self.node(part, depth + 1) for part in nodes]

        match node:
            case ast.Constant(str()):
                return node
            case ast.Constant(int(value)) if value <= LARGEST_NUMBER:
                return node
            case ast.Constant():
                raise ValueError(f"may hold only whole numbers, up to {LARGEST_NUMBER:,}")
            case ast.Name(name):
                return ast.Constant(_TRUTHS[name]) if name in _TRUTHS else self._name(name, depth)
            case ast.Attribute(ast.Name(owner), name):
                return self._name(f"{owner}.{name}", depth)
            case ast.List(items) | ast.Tuple(items):
                return ast.Call(self._function(WRITTEN_LIST, len(items)), inner(*items), [])
            case ast.Call(ast.Name(name), arguments, []):
                return ast.Call(self._function(name, len(arguments)), inner(*arguments), [])
            case ast.Subscript(items, place):
                return ast.Subscript(*inner(items, place))  # type: ignore[arg-type]
            case ast.IfExp(test, if_so, if_not):
                return ast.IfExp(*inner(test, if_so, if_not))
            case ast.UnaryOp(operation, operand) if type(operation) in OPERATORS:
                return ast.UnaryOp(operation, *inner(operand))
            case ast.BinOp(left, operation, right) if type(operation) in OPERATORS:
                return ast.BinOp(*inner(left), operation, *inner(right))  # type: ignore[call-arg,arg-type]
            case ast.BoolOp(_, [ast.Compare(), *_, ast.Constant(int())]):
                raise ValueError('has a number alone after `or` or `and`. Write it as in "sum in [7, 11]"')
            case ast.BoolOp(operation, operands):
                return ast.BoolOp(operation, inner(*operands))
            case ast.Compare(left, operations, others) if all(type(each) in OPERATORS for each in operations):
                self._check_words(left, others[0])
                return ast.Compare(self.node(left, depth + 1), operations, inner(*others))
        raise ValueError(f"cannot hold {shown(ast.unparse(node))}. The manual lists what an expression can do")

    def _reach(self, depth: int) -> None:
        self.depth = max(self.depth, depth)
        if depth > DEEPEST:
            raise ValueError(f"is nested more than {DEEPEST} deep, with its formulas")

    def _name(self, name: str, depth: int) -> ast.Name:
        names, formulas = self.vocabulary.names, self.vocabulary.formulas
        if formula := formulas.get(name):
            self.names |= formula.names
            self._reach(depth + formula.depth)
        elif name not in names:
            advice = _nearest(name, [*names, *formulas]) or "A counter is named under [player], [turn] or [table]"
            raise ValueError(f"uses {shown(name)}, which means nothing here. {advice}")
        self.names.add(name)
        return ast.Name(name)

    def _function(self, name: str, arguments: int) -> ast.Name:
        if name not in FUNCTIONS:
            known = ", ".join(filter(str.isalpha, FUNCTIONS))
            raise ValueError(f"calls {shown(name)}, which is no function. The functions are {known}")
        _, counts, example = FUNCTIONS[name]
        if arguments not in counts:
            raise ValueError(f"must write {name} as in {example}")
        return ast.Name(name)

    def _check_words(self, left: ast.expr, right: ast.expr) -> None:
        """A misspelt word would never match, and nobody would be told."""
        words = self.vocabulary.words.get(left.id) if isinstance(left, ast.Name) else None
        for part in getattr(right, "elts", [right]) if words else ():
            if words and isinstance(part, ast.Constant) and part.value not in words:
                known = ", ".join(map(repr, list(words)[:15]))
                raise ValueError(f"compares {ast.unparse(left)} with {shown(part.value)}, but it is one of {known}")


class Names(Protocol):
    def __getitem__(self, name: str, /) -> Any: ...


class Fault(Exception):
    """A mistake in a file that shows only in play."""

    def __init__(self, expression: Expression, cause: object) -> None:
        super().__init__(f"in {shown(expression.text)}, {cause}")
        self.place = expression.place


class Evaluator:
    """Works expressions out, and counts the work. One thread may use it."""

    def __init__(self) -> None:
        functions = {name: partial(self._call, function) for name, (function, _, _) in FUNCTIONS.items()}
        self._library = SimpleEval(OPERATORS | {ast.Add: partial(self._call, OPERATORS[ast.Add])}, functions, {})
        self.work = 0
        """In steps, of which a name, a number or an operation is one."""

    def _call(self, function: Callable[..., object], *arguments: Any) -> object:
        self.work += cost_of(function, arguments)
        return function(*arguments)

    def value(self, expression: Expression, names: Names, kind: Any = None) -> Any:
        """`kind` is one of the checks in `functions`, where the value must pass it."""
        self.work += expression.cost
        library = self._library
        outer, library.names = library.names, names
        try:
            value = library.eval(expression.text, expression.tree)
            return kind(value) if kind else value
        except Misuse as misuse:
            raise Fault(expression, misuse) from None
        except ZeroDivisionError:
            raise Fault(expression, "a number is divided by 0") from None
        except IndexError:
            raise Fault(expression, "the list is not that long. Its first place is [0]") from None
        except TypeError:
            raise Fault(expression, "a number, a list or text stands where it cannot") from None
        finally:
            library.names = outer
