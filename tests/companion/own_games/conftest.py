from tests.companion.tracker.conftest import evening  # noqa: F401
