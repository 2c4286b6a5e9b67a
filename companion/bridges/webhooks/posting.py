"""One request to a receiver, and what its answer means. The client's errors can quote the address, so none leaves."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING, Any, Literal

from companion.bridges.webhooks.hook import Hook
from drivers.topics import json_object

if TYPE_CHECKING:
    import ssl

    import httpx

CONNECT_SECONDS, ANSWER_SECONDS = 5.0, 15.0
MAX_ANSWER_BYTES = 16 * 1024
MAX_WAIT_SECONDS = 3600.0

logging.getLogger("httpx").setLevel(logging.WARNING)  # Below that, it logs each address.


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["taken", "not taken", "failed", "lost", "gone"]
    """Not taken and failed are worth another try. What is lost was refused, or may have arrived."""
    trouble: str | None = None
    wait: float = 0.0
    """How long the receiver asks to be left alone."""


class Poster:
    def __init__(self, hook: Hook) -> None:
        self.hook = hook
        self._client: httpx.AsyncClient | None = None

    async def post(self, body: Any) -> Outcome:
        try:
            # Loading the library and the trusted certificates takes long enough to hold up a roll.
            self._client = self._client or await asyncio.to_thread(self._new_client)
            return await self._post(self._client, body)
        except Exception as error:
            return Outcome("lost", f"The request could not be made ({type(error).__name__}). Check the address.")

    def _new_client(self) -> "httpx.AsyncClient":
        import httpx

        return httpx.AsyncClient(
            headers={"user-agent": f"doubledice/{metadata.version('doubledice')}", "accept-encoding": "identity"},
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            verify=_trusted_certificates(),
            trust_env=self.hook.url.lower().startswith("https:"),  # A proxy would see the whole of a plain address.
        )

    async def _post(self, client: "httpx.AsyncClient", body: Any) -> Outcome:
        import httpx

        # Without `wait`, Discord reports success for a message that it did not keep.
        url = httpx.URL(self.hook.url)
        url = url.copy_set_param("wait", "true") if self.hook.form == "discord" else url
        try:
            async with asyncio.timeout(ANSWER_SECONDS), client.stream("POST", url, json=body) as answer:
                said = b""
                async for part in answer.aiter_raw():
                    if len(said := said + part) > MAX_ANSWER_BYTES:
                        break
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                return Outcome("not taken", "The receiver's certificate is not one that this computer trusts.")
            return Outcome("not taken", "The receiver cannot be reached. Check that it runs, and its address.")
        except TimeoutError:
            return Outcome("lost", f"The receiver did not answer within {ANSWER_SECONDS:g} seconds.")
        except httpx.TransportError:
            return Outcome("lost", "The receiver broke off before it had answered.")
        return self._outcome(answer, said)

    def _outcome(self, answer: "httpx.Response", said: bytes) -> Outcome:
        status, headers = answer.status_code, answer.headers
        is_used_up = headers.get("x-ratelimit-remaining") == "0"
        wait = _seconds(headers.get("x-ratelimit-reset-after")) if is_used_up else 0.0
        if answer.is_success:
            return Outcome("taken", wait=wait)
        wait = max(wait, _seconds(headers.get("retry-after")), _seconds(json_object(said).get("retry_after")))
        if status == 429:
            return Outcome("not taken", "The receiver asks for fewer messages, so they wait.", wait)
        # Discord bans a computer that goes on posting to a webhook that was deleted.
        if status == 410 or (self.hook.form == "discord" and status in (401, 403, 404)):
            return Outcome(
                "gone", f"The receiver does not know this webhook (error {status}), so nothing more is sent."
            )
        if answer.is_server_error:
            return Outcome("failed", f"The receiver failed, with error {status}.", wait)
        if answer.is_redirect:
            return Outcome("lost", "The receiver has moved. Give its new address, which may begin with https.", wait)
        return Outcome("lost", f"The receiver refused the message, with error {status}.", wait)

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()


@cache
def _trusted_certificates() -> "ssl.SSLContext":
    """Loading them is slow, so all webhooks share one copy."""
    import httpx

    return httpx.create_ssl_context()


def _seconds(value: Any) -> float:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if float(value) > 0:
            return min(float(value), MAX_WAIT_SECONDS)
    return 0.0
