"""`doubledice log`."""

import json
from typing import Annotated, Literal

import typer

from companion.cli.options import Data, data_folder


def log(
    form: Annotated[Literal["jsonl"], typer.Option("--format")] = "jsonl",
    table: Annotated[str | None, typer.Option(metavar="NAME", help="Only this table's rolls.")] = None,
    data: Data = None,
) -> None:
    """Write the roll log, oldest first."""
    from companion.store import rolls
    from companion.store.database import reading

    with reading(data_folder(data)) as db:
        for row in db.execute("SELECT * FROM rolls WHERE ?1 IS NULL OR table_name = ?1 ORDER BY seq", (table,)):
            print(json.dumps(rolls.from_row(row).to_json()))
