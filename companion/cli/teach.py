"""`doubledice teach`: learn one's own dice from a folder of pictures."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.options import Data, Json, data_folder
from drivers.refusal import Refusal

if TYPE_CHECKING:
    from vision.training.teaching import Report


def teach(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Pictures with a labels.jsonl. Without it, what was shown before."),
    ] = None,
    data: Data = None,
    as_json: Json = False,
    forget: Annotated[bool, typer.Option("--forget", help="Forget all that was taught.")] = False,
) -> None:
    """Teach the camera your dice."""
    from drivers.camera.driver import taught_in
    from vision.reader import ModelError
    from vision.training import teaching
    from vision.training.saved import FolderError

    home = taught_in(data_folder(data))
    if forget and folder:
        raise Refusal("Give either a folder to learn from, or --forget.")
    if forget:
        pictures = teaching.shown(home)
        teaching.forget(home)
        print(json.dumps({"forgotten": pictures}) if as_json else "The camera has forgotten all that it was taught.")
        return
    if folder is None and not teaching.shown(home):
        raise Refusal("Name a folder of pictures to learn from, or choose Teach it my dice on the camera page.")
    try:
        report = teaching.teach(home, folder)
    except (FolderError, ModelError) as error:
        raise Refusal(str(error)) from None
    print(json.dumps(asdict(report)) if as_json else _in_words(report))


def _in_words(report: "Report") -> str:
    before, after = report.before, report.after
    rows = [
        ("", "Untaught", "Taught"),
        ("Right", before.right, after.right),
        ("Right without asking", before.sure_and_right, after.sure_and_right),
        ("Wrong without asking", before.sure_and_wrong, after.sure_and_wrong),
    ]
    lines = [
        f"{report.pictures} pictures. Each of {after.dice} dice was read without having learnt from its picture:",
        *(f"  {name:<20} {was:>8} {now:>8}" for name, was, now in rows),
        "That is better, so it is kept." if report.kept else "That is no better, so the camera reads untaught.",
    ]
    return "\n".join([*lines, *report.notes])
