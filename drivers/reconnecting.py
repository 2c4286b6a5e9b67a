"""The one loop that keeps a connection to the broker, which aiomqtt never makes again by itself."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

import aiomqtt

from drivers.mqtt import BrokerAddress
from drivers.mqtt_client import Client

PAUSE_SECONDS = (0.1, 0.2, 0.5, 1.0, 2.0)


async def stay_connected(
    broker: BrokerAddress,
    begin: Callable[[Client, asyncio.TaskGroup], Awaitable[None]],
    last_words: Callable[[bool], tuple[str, str]],
    on_loss: Callable[[Exception], None] = lambda _: None,
) -> None:
    """Run until cancelled. `begin` subscribes on each new connection, and starts the tasks that end with it.

    `last_words` gives a topic and what to leave retained there. It is asked with False for the will, and with True
    when leaving on purpose, since the broker then sends no will.
    """
    failures = 0
    while True:
        try:
            async with broker.client(aiomqtt.Will(*last_words(False), qos=1, retain=True)) as client:
                failures = 0
                try:
                    async with asyncio.TaskGroup() as tasks:
                        tasks.create_task(client.until_disconnected())
                        await begin(client, tasks)
                except asyncio.CancelledError:
                    with contextlib.suppress(aiomqtt.MqttError):
                        await client.publish(*last_words(True), qos=1, retain=True, timeout=1)
                    raise
        except* aiomqtt.MqttError as errors:
            on_loss(errors.exceptions[0])
        await asyncio.sleep(PAUSE_SECONDS[min(failures, len(PAUSE_SECONDS) - 1)])
        failures += 1
