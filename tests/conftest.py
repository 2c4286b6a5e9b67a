import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl+C ignored, and the commands under test would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def throwaway_data(tmp_path_factory, monkeypatch):
    """No test may touch the data or the broker of the person who runs it."""
    monkeypatch.setenv("DOUBLEDICE_DATA", str(tmp_path_factory.mktemp("data")))
    monkeypatch.delenv("DOUBLEDICE_BROKER", raising=False)


@pytest.fixture(autouse=True)
def no_bluetooth(tmp_path_factory, monkeypatch):
    """Nor their Bluetooth, which on Linux is reached over D-Bus."""
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path_factory.getbasetemp()}/no-bus")


@pytest.fixture
def bluez(no_bluetooth, monkeypatch):
    from tests.rigs.bluez import BlueZ

    with BlueZ() as simulation:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", simulation.address)
        yield simulation
