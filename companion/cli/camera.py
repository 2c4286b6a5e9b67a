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

from companion.cli.options import Broker, Data, Json, Print, TableName, broker_address, data_folder
from drivers.refusal import Refusal

if TYPE_CHECKING:
    from drivers.camera.album import Album
    from drivers.camera.driver import CameraDriver, Setup
    from drivers.camera.frames import Source
    from drivers.publisher import Publisher
    from vision.reading import Reading

Kinds = Annotated[
    list[str] | None, typer.Option("--kinds", metavar="KIND,…", help="Read only these kinds, such as d6,double_d6.")
]
North = Annotated[
    float, typer.Option("--north", metavar="DEGREES", help="For sonar dice: clockwise from the top of the picture.")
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
    data: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Read the dice in pictures."""
    from drivers.camera.driver import load_reader
    from drivers.camera.events import as_die, name_of
    from vision.pictures import PictureError, jpeg, open_picture
    from vision.reader.advice import advise
    from vision.reader.overlay import annotated

    wanted, north = _kinds(kinds), _north(north)
    if annotate:
        annotate.mkdir(parents=True, exist_ok=True)
    reader = load_reader()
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
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each throw's picture, readings and corrections here.")
    ] = None,
) -> None:
    """Watch a camera, a stream or a video, and publish one event for each throw."""
    from drivers.camera.album import Album
    from drivers.camera.devices import live_address
    from drivers.camera.driver import CameraDriver, load_reader
    from drivers.camera.live import LiveCamera
    from drivers.camera.video import VideoFile
    from drivers.publisher import Printer, Publisher
    from drivers.tasks import run
    from drivers.topics import checked_name

    setup = _setup(tray, north, stand_in, kinds)
    address = live_address(source)
    frames: Source
    if address is None:
        frames, usual_name = VideoFile(Path(source), paced=not print_events), "video"
    else:
        frames = LiveCamera(address, must_open=print_events)
        usual_name = f"camera-{address}" if isinstance(address, int) else "stream"
    name = checked_name(usual_name if name is None else name, "source")
    album = Album(save) if save else None
    if print_events:
        CameraDriver(load_reader(), Printer(name), setup, album=album, timed=address is None).run(frames)
    else:
        publisher = Publisher(broker_address(broker, data), table, name, data_folder(data))
        run(_publish(CameraDriver(load_reader(), publisher, setup, album=album), frames, publisher, album))


async def _publish(driver: "CameraDriver", frames: "Source", publisher: "Publisher", album: "Album | None") -> None:
    import asyncio

    publisher.on_correction = album.correct if album else None
    async with publisher:
        watching = asyncio.create_task(asyncio.to_thread(driver.run, frames))
        try:
            await asyncio.wait([watching])
        finally:
            driver.stop()
            await asyncio.wait([watching])
        # A video that breaks off is refused only now, once the throws before the break are safe.
        await publisher.drained()
        watching.result()


def _setup(tray: str | None, north: float, stand_in: str | None, kinds: list[str] | None) -> "Setup":
    from drivers.camera.driver import Setup
    from vision.watching.standin import StandIn
    from vision.watching.tray import WHOLE_PICTURE, Tray

    try:
        area = WHOLE_PICTURE if tray is None else Tray.of(_words(tray))
        return Setup(area, _north(north), None if stand_in is None else StandIn.of(_words(stand_in)), _kinds(kinds))
    except ValueError as error:
        raise Refusal(str(error)) from None


def _kinds(option: list[str] | None) -> tuple[str, ...] | None:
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
