"""Our CSV's columns, and how text gets into a cell and out again without ever being taken for a formula."""

THROW_COLUMNS = ("id", "at", "table", "source", "game", "player")
DIE_COLUMNS = ("kind", "outer", "inner", "bearings", "colour", "die_id", "set_by_hand", "confidence", "sure")
COLUMNS = (*THROW_COLUMNS, "die_number", *DIE_COLUMNS, "voided", "simulated", "reading", "details")

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")


def guarded(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell
