"""`doubledice roll`: a typed throw."""

from typing import Annotated

import typer

from companion.cli.options import Broker, Data, TableName, broker_address


def roll(
    dice: Annotated[list[str], typer.Argument(help="Such as 3/4, 5, d20:17, 5/1,2,3 or SEARCH/4.")],
    broker: Broker = None,
    table: TableName = "main",
    data: Data = None,
) -> None:
    """Publish one typed throw and wait until the tracker has logged it."""
    from drivers.dice import dice_text, parse_dice
    from drivers.event import RollEvent
    from drivers.publisher import send_one
    from drivers.tasks import run
    from drivers.topics import checked_name

    text = " ".join(dice)
    event = RollEvent(parse_dice(text), source="typed", text=text)
    run(send_one(broker_address(broker, data), checked_name(table, "table"), event))
    print(f"Logged {dice_text(event.dice)}.")
