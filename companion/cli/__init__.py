"""The `doubledice` command. Each module here adds a few sub-commands and loads what they need only when they run."""

import io
import logging
import os
import sys

import typer

from companion.cli import (
    camera,
    do,
    doctor,
    games,
    history,
    importing,
    own_games,
    rolls,
    saved,
    sensors,
    serve,
    standings,
    teach,
)
from drivers.refusal import Refusal

app = typer.Typer(
    help="A table companion for games played with double dice. With no command, it runs `serve`.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(serve.serve)
app.command()(serve.demo)
app.command()(camera.read)
app.command()(camera.camera)
app.command()(teach.teach)
app.command()(sensors.ble)
app.command()(sensors.serial)
app.command()(sensors.decode)
app.command()(doctor.doctor)
app.command()(rolls.roll)
app.command(context_settings={"ignore_unknown_options": True})(do.do)  # So that -5 is a number.
app.command()(history.log)
app.command("import")(importing.import_file)
app.command()(importing.imports)
app.command()(history.stats)
app.command()(standings.standings)
app.command()(saved.backup)
app.command()(saved.restore)
app.command()(games.games)
app.command()(own_games.check)
app.command()(games.referee)
app.command()(games.simulate)


def main() -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has a code page that lacks most names.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "serve")
    try:
        app(arguments, prog_name="doubledice")
    except BrokenPipeError:
        # The reader of a pipe has had enough, as `head` does. Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Refusal as refusal:
        sys.exit(str(refusal))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
