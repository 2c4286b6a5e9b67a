"""How `camera`, `ble` and `serial` run their source."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.cli.options import broker_address, data_folder

if TYPE_CHECKING:
    from drivers.stations.station import Stations


def run_source(start: Callable[["Stations"], None], printing: bool, broker: str | None, data: Path | None) -> None:
    """Until the source ends or the command is stopped. Either way its dice are let go, and the table is told."""
    import asyncio

    from drivers.publisher import Printer, Publisher, Sink
    from drivers.stations.station import Stations
    from drivers.tasks import cancel, run, stop_signal

    async def main() -> None:
        loop = asyncio.get_running_loop()

        def outlet(table: str, source: str) -> Sink:
            if printing:
                return Printer(source, lambda error: loop.call_soon_threadsafe(stations.end, error))
            return Publisher(broker_address(broker, data), table, source, data_folder(data))

        async with Stations(outlet, patient=False) as stations:
            start(stations)
            with stop_signal() as stopping:
                ends = [asyncio.create_task(end) for end in (stopping.wait(), stations.until_ended())]
                await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            for end in ends:
                await cancel(end)

    run(main())
