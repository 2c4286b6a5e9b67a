"""`doubledice serve` and `demo`."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.camera import Kinds, Save, album_in, kinds_in
from companion.cli.games import HouseRules, house_rules
from companion.cli.options import Broker, Data, data_folder
from drivers.refusal import Refusal

if TYPE_CHECKING:
    from companion.bridges.webhooks.hook import Hook
    from companion.tracker.taps.seating import Start

PORT, MQTT_PORT = 8634, 1883

Port = Annotated[int | None, typer.Option(min=0, max=65535, help=f"The page's port. [default: {PORT}]")]
MqttPort = Annotated[
    int | None, typer.Option(min=0, max=65535, help=f"The built-in broker's port. [default: {MQTT_PORT}]")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]
Lan = Annotated[bool, typer.Option("--lan", help="Let phones and other computers in, with a secret.")]
Speak = Annotated[bool, typer.Option("--speak", help="Announce with this computer's own voice.")]
Tables = Annotated[list[str] | None, typer.Option("--table", metavar="NAME", help="Take only this table. Repeatable.")]
Webhook = Annotated[
    list[str] | None, typer.Option(envvar="DOUBLEDICE_WEBHOOK", metavar="URL", help="Post each event here. Repeatable.")
]
Discord = Annotated[
    list[str] | None,
    typer.Option(envvar="DOUBLEDICE_DISCORD", metavar="URL", help="Post events here in Discord's form. Repeatable."),
]
WebhookEvents = Annotated[str | None, typer.Option(metavar="ROLL,FINISH", help="Post only these types of event.")]


def _webhooks(plain: list[str], discord: list[str], events: str | None) -> tuple["Hook", ...]:
    from companion.bridges.webhooks import MAX_WEBHOOKS
    from companion.bridges.webhooks.hook import Hook
    from companion.tracker.events import EVENT_TYPES

    if events is not None and not (plain or discord):
        raise Refusal("--webhook-events needs --webhook or --discord.")
    if len(plain) + len(discord) > MAX_WEBHOOKS:
        raise Refusal(f"There can be at most {MAX_WEBHOOKS} webhooks.", reason="too_much")
    types = EVENT_TYPES if events is None else events.replace(",", " ").split()
    return *(Hook.checked(url, None, types) for url in plain), *(Hook.checked(url, "discord", types) for url in discord)


def _start(data: Path, game_id: str, players: str, dice_only: bool, rules: list[str] | None = None) -> "Start":
    from companion.shelf import check_own_id, find_game, new_setup
    from companion.shelf.own_games import folder
    from companion.tracker.taps.seating import Start

    names = [name.strip() for name in players.split(",") if name.strip()]
    file = Path(game_id).expanduser() if game_id.lower().endswith(".toml") else None
    game = folder.load(file) if file else find_game(game_id, data)
    options = house_rules(rules, game.house_rules)
    new_setup(game, names, dice_only=dice_only, options=options)  # Refuse before anything starts.
    game_id = game.id
    if file:
        check_own_id(game_id)
        game_id = folder.copy_in(data, file, _may_replace)
        print(f"{game.title} is on the shelf as {game_id}.")
    return Start(do="start", game=game_id, players=[*names], dice_only=dice_only, options=options)


def _may_replace(saved: Path) -> bool:
    """With nobody there to ask, both games are kept."""
    question = f"{saved} holds another version, or another game. Replace it? If not, both are kept"
    return sys.stdin is not None and sys.stdin.isatty() and typer.confirm(question)


def serve(
    data: Data = None,
    broker: Broker = None,
    tables: Tables = None,
    port: Port = None,
    mqtt_port: MqttPort = None,
    no_browser: NoBrowser = False,
    lan: Lan = False,
    camera: Annotated[str | None, typer.Option(metavar="SOURCE", help="A camera's number, a URL or a file.")] = None,
    kinds: Kinds = None,
    save: Save = None,
    game: Annotated[
        str | None, typer.Option(metavar="ID", help="Open this game or .toml file, unless one is under way.")
    ] = None,
    players: Annotated[str, typer.Option(metavar="ANN,BO,CY", help="Its players, clockwise.")] = "",
    dice_only: Annotated[bool, typer.Option("--dice-only", help="The board is on the table, not on screen.")] = False,
    rules: HouseRules = None,
    speak: Speak = False,
    home_assistant: Annotated[
        bool, typer.Option("--home-assistant", help="Offer each table to Home Assistant, by MQTT discovery.")
    ] = False,
    commands: Annotated[
        bool, typer.Option("--commands", help="Obey the command topic on an outside broker too.")
    ] = False,
    webhook: Webhook = None,
    discord: Discord = None,
    webhook_events: WebhookEvents = None,
) -> None:
    """Run the tracker, the table screen and, without --broker, the built-in broker."""
    from companion.server import serving
    from drivers.mqtt import BrokerAddress
    from drivers.stations.camera_choice import CameraFlags
    from drivers.tasks import run
    from drivers.topics import checked_name

    if game is None and (players or dice_only or rules):
        raise Refusal("--players, --dice-only and --rule need --game. `doubledice games` lists the games.")
    settings = serving.Settings(
        data=data_folder(data),
        port=PORT if port is None else port,
        mqtt_port=MQTT_PORT if mqtt_port is None else mqtt_port,
        broker=BrokerAddress.parse(broker) if broker else None,
        tables=tuple(dict.fromkeys(checked_name(name, "table") for name in tables or ())),
        lan=lan,
        browser=not no_browser and _has_a_screen(),
        camera=CameraFlags(camera, kinds_in(kinds), album_in(save)),
        home_assistant=home_assistant,
        commands=commands,
        webhooks=_webhooks(webhook or [], discord or [], webhook_events),
        speak=speak,
        start=None if game is None else _start(data_folder(data), game, players, dice_only, rules),
    )
    run(serving.serve(settings))


def demo(
    data: Data = None,
    broker: Broker = None,
    tables: Tables = None,
    port: Port = None,
    mqtt_port: MqttPort = None,
    no_browser: NoBrowser = False,
    lan: Lan = False,
    speak: Speak = False,
) -> None:
    """Watch sample throws go through the camera driver into a game. Needs no hardware, and keeps nothing."""
    from companion.server import serving
    from drivers.mqtt import BrokerAddress
    from drivers.tasks import run
    from drivers.topics import checked_name

    with tempfile.TemporaryDirectory(prefix="doubledice-demo-", ignore_cleanup_errors=True) as scratch:
        settings = serving.Settings(
            data=Path(scratch),
            port=PORT if port is None else port,
            mqtt_port=MQTT_PORT if mqtt_port is None else mqtt_port,
            broker=BrokerAddress.parse(broker) if broker else None,
            tables=tuple(checked_name(name, "table") for name in tables or ()),
            lan=lan,
            browser=not no_browser and _has_a_screen(),
            speak=speak,
            start=_start(Path(scratch), "lowly-tale", "Ann,Bo,Cy", dice_only=True),
            demo=True,
            any_free_port=port is None and mqtt_port is None,
        )
        left = run(serving.serve(settings))
    if left:
        # The person chose "Use my camera": carry on at the same address, with their own data.
        run(serving.serve(replace(left, data=data_folder(data), demo=False, start=None, browser=False)))


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this very terminal."""
    is_linux = os.name == "posix" and os.uname().sysname != "Darwin"
    return not is_linux or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
