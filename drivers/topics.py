"""What the topics are called, and how a message on one is read."""

import json
import unicodedata
from typing import Any

from drivers.refusal import Refusal
from drivers.text import shown

ROOT = "doubledice"
MAX_NAME = 64


def topic(table: str, leaf: str) -> str:
    return f"{ROOT}/{table}/{leaf}"


def checked_name(name: str, what: str) -> str:
    """A table's or a source's name becomes one level of a topic, so it may hold no separator or wildcard."""
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in name)
    if not name.strip() or len(name) > MAX_NAME or unprintable or set(name) & set("/+#"):
        raise Refusal(
            f"{shown(name)} cannot name a {what}: use 1 to {MAX_NAME} printable characters, without / + or #."
        )
    return name


def json_object(payload: bytes | str) -> dict[str, Any]:
    """A message as a JSON object, or {} if it is anything else: anyone may publish on a shared broker."""
    try:
        data = json.loads(payload)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}
