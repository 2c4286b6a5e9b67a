"""Several trackers on one broker."""

import asyncio
import contextlib
import os

from companion.bridges import link
from companion.store.running import LOCK, sole_use, tracker_id
from drivers.mqtt import BrokerAddress
from drivers.tasks import cancel
from tests.companion.tracker.evening import Evening
from tests.support import Listener, Mosquitto, eventually


@contextlib.asynccontextmanager
async def linked(evening, broker, name):
    connection = link.MqttBridge(evening.tracker, BrokerAddress.parse(broker.url), name)
    task = asyncio.create_task(connection.run())
    try:
        await until(lambda: connection.is_ready)
        yield
    finally:
        stopped, _ = await asyncio.wait([asyncio.create_task(cancel(task))], timeout=30)
        assert stopped, "it hangs on the way out"


def until(condition):
    return asyncio.to_thread(eventually, condition)


async def test_an_idle_tracker_does_not_take_the_table_of_one_that_is_only_restarting(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "HEARTBEAT_SECONDS", 0.05)
    playing, idle = Evening(tmp_path / "playing").start(dice_only=True), Evening(tmp_path / "idle")
    with Mosquitto(tmp_path) as broker, Listener(broker.port) as listener:

        async def some_heartbeats():
            enough = len(listener.heard("tracker/idle")) + 5
            await until(lambda: len(listener.heard("tracker/idle")) >= enough)

        async with contextlib.AsyncExitStack() as outlasting:
            async with linked(playing, broker, "playing"):
                await until(lambda: listener.heard("state"))
                await outlasting.enter_async_context(linked(idle, broker, "idle"))
                await some_heartbeats()
            await some_heartbeats()
            async with linked(playing := playing.restarted(), broker, "playing"):
                listener.publish("3/4")
                await until(lambda: listener.heard("ack"))
    assert playing.triggers == ["hurricane"] and {state["tracker"] for state in listener.heard("state")} == {"playing"}


async def test_a_tracker_stops_even_in_the_instant_that_the_broker_answers_it(evening, tmp_path, monkeypatch):
    monkeypatch.setattr(link, "HEARTBEAT_SECONDS", 0)  # So that it is nearly always waiting for a receipt.
    with Mosquitto(tmp_path) as broker:
        for _ in range(30):
            async with linked(evening, broker, "hasty"):
                pass


def test_a_tracker_keeps_its_id_and_another_with_the_same_host_name_and_path_has_its_own(tmp_path):
    def started():
        with sole_use(tmp_path):
            return tracker_id(tmp_path)

    first = started()
    assert started() == first
    os.utime(tmp_path / LOCK, (0, 0))  # As on another computer, where the folder was made at another time.
    assert started() != first
