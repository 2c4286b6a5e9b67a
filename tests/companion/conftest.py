import pytest

from tests.companion.records.history.logbook import Logbook
from tests.companion.tracker.evening import Evening


@pytest.fixture
def book(tmp_path):
    return Logbook(tmp_path / "data")


@pytest.fixture
async def evening(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.shelf.secrets.randbits", lambda _: 1)  # The same shuffle every time.
    return Evening(tmp_path)
