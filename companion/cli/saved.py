"""`doubledice backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import Data, data_folder
from drivers.refusal import Refusal


def backup(
    target: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="By default, in the data folder.")] = None,
    data: Data = None,
) -> None:
    """Copy every roll, game and setting to one file, even while a game is running."""
    from companion.store.backup import back_up

    print(back_up(data_folder(data), target))


def restore(
    source: Annotated[Path | None, typer.Argument(metavar="FILE", help="A backup.")] = None, data: Data = None
) -> None:
    """Go back to a backup, even while a game is running. What is replaced is kept."""
    from companion.store import recovery
    from companion.store.backup import backups
    from companion.store.running import is_served

    folder = data_folder(data)
    if source is None:
        newest = "".join(f"\n  {path}" for path in backups(folder)[:10])
        raise Refusal(
            f"Name the backup to restore. The newest are:{newest}" if newest else "Name the backup to restore."
        )
    kept = recovery.restore(folder, source)
    print(f"Restored {source}.{f' What it replaced is kept as {kept}' if kept else ''}")
    if is_served(folder):
        print("Games follow at once. Start doubledice again for the camera's and the dice's settings.")
