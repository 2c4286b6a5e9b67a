from tests.companion.history.conftest import book  # noqa: F401
