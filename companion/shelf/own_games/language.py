"""The words of a game file that is not in English, by which the page and the voice tell them from the companion's."""

import re
from collections.abc import Iterable

from companion.engine.game import ENGLISH


def phrases(language: str, rules: str, texts: Iterable[object]) -> tuple[str, ...]:
    """As `Game.phrases` has them. One with no word of its own would fit the companion's sentences too."""
    if language == ENGLISH:
        return ()
    paragraphs = (paragraph.lstrip("# ") for paragraph in rules.split("\n\n"))
    written = (re.sub(r"\{\w+\}", "…", str(text)) for text in (*texts, *paragraphs))
    return tuple(dict.fromkeys(text for text in written if any(map(str.isalpha, text))))
