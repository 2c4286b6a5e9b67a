"""Text from outside: quoting it in a message, and making it fit to keep."""

import re
import unicodedata


def shown(value: object) -> str:
    """A value from outside, cut short enough to quote in a message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def is_storable(text: str) -> bool:
    """JSON can carry a NUL or half of a surrogate pair, which no file or database should be handed."""
    return re.search("[\0\ud800-\udfff]", text) is None


def tidy(text: str) -> str:
    """One line with single spaces, no control characters, and each accent joined to its letter."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return unicodedata.normalize("NFC", " ".join(text.split()))
