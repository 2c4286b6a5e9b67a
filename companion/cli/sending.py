"""The two roads by which `doubledice do` sends a command, and waits for its reply."""

import asyncio
import json
from typing import Any
from urllib.parse import quote

import aiomqtt
import httpx

from drivers.mqtt import BrokerAddress
from drivers.refusal import Refusal
from drivers.tasks import wait_for
from drivers.topics import json_object, topic

PATIENCE = 8.0
LONGEST_REPLAY = 60.0


def by_http(page: str, table: str, command: dict[str, Any]) -> dict[str, Any]:
    """`page` is the table screen's address, with the host's key if there is one."""
    url = httpx.URL(page).copy_with(path=f"/api/v1/tables/{quote(table, safe='')}/commands")
    try:
        response = httpx.post(url, content=json.dumps(command), trust_env=False, timeout=LONGEST_REPLAY)
    except httpx.HTTPError as error:
        raise Refusal(f"Nothing answers on port {url.port} ({error}).", reason="unreachable") from None
    return json_object(response.content) or {"error": f"Port {url.port} answered with status {response.status_code}."}


async def by_mqtt(broker: BrokerAddress, table: str, command: dict[str, Any]) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    answered = asyncio.Event()

    def hear(message: aiomqtt.Message) -> None:
        if not (reply or message.retain) and (heard := json_object(message.payload)).get("id") == command["id"]:
            reply.update(heard)
            answered.set()

    try:
        async with broker.client() as client:
            client.on_message = hear
            await client.subscribe(topic(table, "reply"), qos=1)
            await client.publish(topic(table, "command"), json.dumps(command), qos=1)
            await wait_for(answered, PATIENCE)
    except aiomqtt.MqttError as error:
        raise Refusal(broker.explain(error), reason="unreachable") from None
    if not reply:
        raise Refusal(
            f"No tracker replied for table {table!r} at {broker}. On an outside broker `serve` needs --commands, and "
            f"under --lan the password is the host's key. To try again safely, add --id {command['id']}",
            reason="unreachable",
        )
    return reply
