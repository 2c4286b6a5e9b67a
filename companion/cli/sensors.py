"""`doubledice ble`, `serial` and `decode`: sensor dice."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TextIO

import typer

from companion.cli.options import Broker, Data, Json, Print, TableName, data_folder
from companion.cli.sources import run_source
from drivers.refusal import Refusal

Name = Annotated[list[str] | None, typer.Option("--name", metavar="DIE=NAME", help="Name a die.")]
Player = Annotated[list[str] | None, typer.Option("--player", metavar="DIE=NAME", help="Give a die to a player.")]
Pair = Annotated[
    list[str] | None, typer.Option("--pair", metavar="OUTER,INNER", help="Read two dice as one double die.")
]
Calibrate = Annotated[bool, typer.Option("--calibrate", help="Teach a home-built die its six faces.")]
SourceName = Annotated[str, typer.Option("--source", metavar="NAME", help="What this source is called at the table.")]


def ble(
    pair: Pair = None,
    shell: Annotated[list[str] | None, typer.Option(metavar="DIE=d10", help="The shell that a GoDice is in.")] = None,
    name: Name = None,
    player: Player = None,
    only: Annotated[list[str] | None, typer.Option(metavar="DIE", help="Leave all other dice alone.")] = None,
    calibrate: Calibrate = False,
    source: SourceName = "ble",
    print_: Print = False,
    broker: Broker = None,
    table: TableName = "main",
    data: Data = None,
) -> None:
    """Connect to every GoDice, Pixels and home-built die in range, and publish each throw.

    DIE is a die's id or name, or a part of either. Flags may be repeated, and what they say is remembered.
    """
    from drivers.sensors.bag import Bag
    from drivers.sensors.flags import DieFlags
    from drivers.stations.die_commands import DieCommand

    folder = data_folder(data)
    bag = Bag(folder)
    flags = DieFlags(bag, shells=shell or (), names=name or (), players=player or (), pairs=pair or ())
    command = DieCommand(bag, table, source, flags, calibrate=calibrate)
    claims = None if print_ else folder / "locks"
    run_source(lambda stations: command.ble(stations, only or (), claims), print_, broker, data)


def serial(
    port: Annotated[str | None, typer.Argument(help="Such as /dev/ttyACM0 or COM3. Leave it out to search.")] = None,
    baud: Annotated[int | None, typer.Option(min=50, max=12_000_000, metavar="RATE", help="115200 by default.")] = None,
    kind: Annotated[str | None, typer.Option("--kind", metavar="KIND", help="Refuse dice of any other kind.")] = None,
    pair: Pair = None,
    name: Name = None,
    player: Player = None,
    calibrate: Calibrate = False,
    source: SourceName = "serial",
    print_: Print = False,
    broker: Broker = None,
    table: TableName = "main",
    data: Data = None,
) -> None:
    """Publish the throws of a board on a serial port: lines such as 3/4, or the home-built die's."""
    from drivers.dice import kind_named
    from drivers.sensors.bag import Bag
    from drivers.sensors.flags import DieFlags
    from drivers.serial.ports import board_at, find_board
    from drivers.stations.die_commands import DieCommand

    kind = kind and kind_named(kind)
    bag = Bag(data_folder(data))
    flags = DieFlags(bag, names=name or (), players=player or (), pairs=pair or ())
    found = find_board(bag.boards) if port is None else board_at(port)
    board = found.model_copy(update={"baud": baud or found.baud, "kind": kind or found.kind, "table": table})
    command = DieCommand(bag, table, source, flags, calibrate=calibrate)
    run_source(lambda stations: command.serial(stations, board), print_, broker, data)


def decode(
    file: Annotated[Path | None, typer.Argument(help="Captured packets. Leave it out to read standard input.")] = None,
    _json: Json = False,
    data: Data = None,
) -> None:
    """Print what captured packets mean, as a JSON line each. For bug reports."""
    from drivers.ble.capture import MAX_LINE, decode_capture

    refusals = []
    with _opened(file) as stream:
        for number, line in enumerate(_lines(stream, MAX_LINE), 1):
            if line is not None and (not line.strip() or line.startswith(("#", "//", "```"))):
                continue
            try:
                if line is None:
                    raise Refusal(f"A line has at most {MAX_LINE} characters.")
                meaning = decode_capture(line).to_json()
            except Refusal as refusal:
                meaning = {"event": "invalid", "error": str(refusal)}
                refusals.append(f"Line {number}: {refusal}")
                del refusals[2:]
            print(json.dumps(meaning), flush=True)
    if refusals:
        raise Refusal(refusals[0] + (" Later lines were refused too." if refusals[1:] else ""))


def _opened(file: Path | None) -> TextIO:
    is_stdin = file is None or file == Path("-")
    raw = io.BufferedReader(io.FileIO(sys.stdin.fileno() if is_stdin else str(file), closefd=not is_stdin))
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")  # PowerShell writes UTF-16.


def _lines(stream: TextIO, limit: int) -> Iterator[str | None]:
    """Each line, or None in place of one that is too long."""
    while line := stream.readline(limit + 1):
        if len(line) <= limit or line.endswith("\n"):
            yield line
            continue
        yield None
        while line and not line.endswith("\n"):
            line = stream.readline(limit)
