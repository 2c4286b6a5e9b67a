import pytest

from companion.records.recap.report import recap_of


@pytest.fixture
def recap(evening):
    """Of the game on the table, as it is stored now."""
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    return lambda: recap_of(evening.tracker.db, evening.match.stored.id)
