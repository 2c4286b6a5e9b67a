import pytest

from tests.companion.history.logbook import Logbook


@pytest.fixture
def book(tmp_path):
    return Logbook(tmp_path / "data")
