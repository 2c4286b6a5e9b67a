"""The options that several commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from drivers.mqtt import BrokerAddress

Data = Annotated[
    Path | None, typer.Option("--data", envvar="DOUBLEDICE_DATA", metavar="DIR", help="Where rolls and games are kept.")
]
Broker = Annotated[
    str | None,
    typer.Option("--broker", envvar="DOUBLEDICE_BROKER", metavar="URL", help="mqtt://[user:password@]host:port"),
]
TableName = Annotated[str, typer.Option("--table", metavar="NAME", help="The table's name.")]
Json = Annotated[bool, typer.Option("--json", help="Write JSON alone on standard output.")]
Print = Annotated[bool, typer.Option("--print", help="Write events as JSON lines instead of publishing them.")]


def json_or_text(typed: str) -> Any:
    try:
        return json.loads(typed)
    except (ValueError, RecursionError):
        return typed


def data_folder(option: Path | None) -> Path:
    from platformdirs import user_data_path

    return option.expanduser() if option else user_data_path("doubledice", appauthor=False)


def broker_address(option: str | None, data: Path | None) -> "BrokerAddress":
    """The broker that was named; otherwise the built-in one of the `serve` that runs on this data folder."""
    from companion.store.running import local_broker
    from drivers.mqtt import BrokerAddress

    return BrokerAddress.parse(option) if option else local_broker(data_folder(data))
