"""Dates as people and spreadsheets write them. Where day and month could be either way round, nothing is guessed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta

from companion.records.importing.entry import BadRow, DateOrder
from drivers.text import shown

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in range(3, 10)}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)

_CLOCK = re.compile(
    r"(?:^|[\st,]+)(?:at )?(\d{1,2})(?=:\d\d| ?[ap]\.?m)(?::(\d\d))?(?::(\d\d(?:[.,]\d+)?))?"
    r" ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_RESPELLINGS = (
    (re.compile(r"(?:gmt|utc)([+-][\d:]+)(?: \(.*\))?$"), r"\1"),  # JavaScript's: GMT+0100 (CET)
    (re.compile(r"( \d\d:\d\d:\d\d(?: utc| gmt)?)( \d{4})$"), r"\2\1"),  # C's: the year after the time
    (re.compile(r"(?<=\d)(,? \d\d?)[.h](\d\d)$"), r"\1:\2"),
)
_SERIAL, _UNIX_TIME = re.compile(r"\d{5}([.,]\d+)?"), re.compile(r"1\d{9}(\.\d+|\d{3})?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. 年] ?(\d{1,2})[-/. 月] ?(\d{1,2})[.日]?")


def with_colon(clock: str) -> str:
    """A time of day written as 20.15, 20h15 or a spreadsheet's share of a day. Anything else stays as it is."""
    if match := re.fullmatch(r"([01]?\d|2[0-3])[.h]([0-5]\d)", clock):
        return f"{match[1]}:{match[2]}"
    if re.fullmatch(r"0[.,]\d{1,20}", clock):
        return str(timedelta(seconds=min(86399, round(float(clock.replace(",", ".")) * 86400))))
    return clock


def _parted(text: str) -> tuple[str, re.Match[str] | None]:
    """The day, and the time of day if there is one."""
    plain = _WEEKDAY.sub("", " ".join(unicodedata.normalize("NFKC", text[:100]).lower().split()))
    for spelling, usual in _RESPELLINGS:
        plain = spelling.sub(usual, plain)
    clock = _CLOCK.search(plain)
    return (plain[: clock.start()] if clock else plain), clock


def _order_shown_by(text: str) -> DateOrder | None:
    if (match := _YEAR_LAST.fullmatch(_parted(text)[0])) is None:
        return None
    return "day-first" if int(match[1]) > 12 else "month-first" if int(match[3]) > 12 else None


class Dates:
    """The dates of one column. One such as 31/01/2026, anywhere in it, settles the order for all."""

    def __init__(self, order: DateOrder | None, whole_column: Callable[[], Iterable[str]]) -> None:
        self._order, self._whole_column = order, whole_column

    def read(self, text: str) -> str:
        """In ISO 8601: in UTC if an offset was given, and otherwise without one."""
        try:
            moment = self._moment(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
        except BadRow:
            raise
        except (ValueError, OverflowError, OSError, KeyError):
            order = f" with this sheet's dates being {self._order}" if self._order else ""
            raise BadRow(f"{shown(text)} is not a date{order}. Write it as 2026-01-31 or 2026-01-31 20:15.") from None
        return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds")

    def _moment(self, text: str) -> datetime:
        if _SERIAL.fullmatch(text):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        if _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(text) / 1000 if text[10:].isdigit() else float(text), UTC)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            written, clock = _parted(text)
        day = datetime(*self._day(written))
        if clock is None:
            return day
        hour, minute, second, half, zone = clock.groups()
        hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
        offset = "Z" if zone in ("z", "utc", "gmt") else zone or ""
        return datetime.fromisoformat(f"{day.date()}T{hours:02}:{minute or '00'}:{second or '00'}{offset}")

    def _day(self, text: str) -> tuple[int, int, int]:
        if match := _YEAR_FIRST.fullmatch(text):
            return int(match[1]), int(match[2]), int(match[3])
        if match := _YEAR_LAST.fullmatch(text):
            first, second = int(match[1]), int(match[3])
            if first != second and self._settled_order(text, dotted=match[2] == ".") == "day-first":
                first, second = second, first
            return _year(match[4]), first, second
        words = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b| of\b", "", text))
        (month,) = (word for word in words if word.isalpha())
        day, year = (word for word in words if word.isdigit())
        if len(day) == 4:
            day, year = year, day
        return _year(year), MONTHS[month], int(day)

    def _settled_order(self, text: str, *, dotted: bool) -> DateOrder:
        if self._order is None:
            # Nobody who writes dots puts the month first.
            self._order = next(
                filter(None, map(_order_shown_by, self._whole_column())), "day-first" if dotted else None
            )
        if self._order is None:
            raise BadRow(
                f"The date {shown(text)} is ambiguous: it could be day first or month first, and no other date in the "
                "file tells. Say which with --dates day-first or --dates month-first."
            )
        return self._order


def _year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 70 else 1900)
