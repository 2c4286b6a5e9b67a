"""`doubledice read` and `doubledice camera`: dice from pictures, and throws from a camera or a video."""

import json
import math
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.options import Broker, Data, Json, Print, TableName, data_folder
from companion.cli.sources import run_source
from drivers.refusal import Refusal

if TYPE_CHECKING:
    from drivers.camera.album import Album
    from drivers.stations.station import Stations
    from vision.reading import Reading

Kinds = Annotated[
    list[str] | None, typer.Option("--kinds", metavar="KIND,…", help="Read only these kinds, such as d6,double_d6.")
]
North = Annotated[
    float, typer.Option("--north", metavar="DEGREES", help="For sonar dice: clockwise from the top of the picture.")
]
Save = Annotated[
    Path | None, typer.Option("--save", metavar="DIR", help="Keep each throw's picture, readings and corrections here.")
]

ANNOTATED_PIXELS = 2400


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE…", help="JPEG, PNG, WebP, HEIC and others.")],
    as_json: Json = False,
    kinds: Kinds = None,
    north: North = 0.0,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each picture here, with its readings drawn on it.")
    ] = None,
    data: Data = None,
) -> None:
    """Read the dice in pictures."""
    from drivers.camera.driver import load_reader
    from drivers.camera.events import as_die, name_of
    from vision.pictures import PictureError, jpeg, open_picture
    from vision.reader.advice import advise
    from vision.reader.overlay import annotated

    wanted, north = kinds_in(kinds), _north(north)
    if annotate:
        annotate.mkdir(parents=True, exist_ok=True)
    reader = load_reader(data_folder(data))
    refused = False
    written: set[Path] = set()
    for image in images:
        try:
            picture = open_picture(image)
        except PictureError as error:
            print(f"{image}: {error}", file=sys.stderr)
            refused = True
            continue
        started = time.perf_counter()
        dice = reader.read(picture, kinds=wanted, north=north)
        milliseconds = round((time.perf_counter() - started) * 1000, 1)
        advice = advise(picture, dice)
        if as_json:
            found = [as_die(die).to_json() | {"size": round(float(die.size), 1)} for die in dice]
            print(json.dumps({"image": image, "ms": milliseconds, "dice": found, "advice": advice}), flush=True)
        else:
            print(f"{image}: {'  '.join(map(name_of, dice)) or 'no dice'}", *_doubts(dice), *advice, sep="\n  ")
        if annotate:
            target = _unused(annotate, Path(image).stem, written)
            target.write_bytes(jpeg(annotated(picture, dice, name_of, ANNOTATED_PIXELS), 90))
    if refused:
        raise typer.Exit(1)


def _doubts(dice: "list[Reading]") -> Iterator[str]:
    from drivers.camera.events import as_die

    for die in (as_die(reading) for reading in dice if not reading.sure):
        why = f" ({die.doubt})" if die.doubt else ""
        others = " or ".join(map(str, die.runners_up[:2]))
        yield f"Unsure of {die}{why}" + (f": it may be {others}." if others else ".")


def _unused(folder: Path, stem: str, written: set[Path]) -> Path:
    """Pictures from different folders may share a name."""
    target, copy = folder / f"{stem}-read.jpg", 1
    while target in written:
        copy += 1
        target = folder / f"{stem}-read-{copy}.jpg"
    written.add(target)
    return target


def camera(
    source: Annotated[str, typer.Argument(help="A camera's number such as 0, a stream's URL, or a video file.")],
    print_events: Print = False,
    broker: Broker = None,
    table: TableName = "main",
    data: Data = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="This source's name.")] = None,
    kinds: Kinds = None,
    north: North = 0.0,
    tray: Annotated[
        str | None, typer.Option(metavar="L,T,R,B", help="Count only throws within these fractions of the picture.")
    ] = None,
    stand_in: Annotated[
        str | None, typer.Option(metavar="OUTER,INNER", help="Two colours of ordinary dice that make one double die.")
    ] = None,
    save: Save = None,
) -> None:
    """Watch a camera, a stream or a video, and publish one event for each throw."""
    from drivers.camera.devices import live_address
    from drivers.camera.driver import load_reader
    from drivers.camera.sighting import Keeper
    from drivers.camera.tutor import Tutor
    from drivers.stations.camera import Camera, frames_of
    from drivers.stations.camera_choice import Choice

    pieces = {"tray": tray, "stand_in": stand_in}
    listed = {flag: _words(text) for flag, text in pieces.items() if text is not None}
    choice = Choice().changed({**listed, "north": _north(north), "kinds": kinds_in(kinds)})
    frames, address = frames_of(source, printing=print_events), live_address(source)
    usual_name = "video" if address is None else f"camera-{address}" if isinstance(address, int) else "stream"

    def start(stations: "Stations") -> None:
        reader = load_reader(data_folder(data))
        tutor = None if print_events else Tutor(data_folder(data), reader.networks.fingerprint)
        keepers: list[Keeper] = [*filter(None, [album_in(save), tutor])]
        station = stations.open(table, usual_name if name is None else name, "camera")
        Camera(station, reader, choice, keepers, timed=print_events and address is None).watch(frames)

    run_source(start, print_events, broker, data)


def album_in(folder: Path | None) -> "Album | None":
    if folder is None:
        return None
    from drivers.camera.album import Album

    return Album(folder)


def kinds_in(option: list[str] | None) -> tuple[str, ...] | None:
    from drivers.text import shown
    from vision.reading import KINDS

    kinds = tuple(word.replace("-", "_") for word in _words(",".join(option or [])))
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise Refusal(f"The camera reads no kind called {shown(unknown[0])}. It reads {', '.join(KINDS)}.")
    return kinds or None


def _north(degrees: float) -> float:
    if not math.isfinite(degrees):
        raise Refusal("--north takes degrees, clockwise from the top of the picture.")
    return degrees % 360


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;/]+", text.lower())
