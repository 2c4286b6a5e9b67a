"""What the first release offered is still there. The lists beside this file only ever grow.

In names.txt, `name=` is an argument that may be left out, and those after `*` are given by name.
"""

import inspect
import pkgutil
import re
from pathlib import Path
from unittest.mock import Mock

import pytest
import typer
from starlette.routing import Match

from companion import cli
from companion.web.app import STATIC, make_app
from vision.training.__main__ import main as training


def released(what):
    return Path(__file__).with_name(f"{what}.txt").read_text().splitlines()


def fault_in_arguments(function, arguments):
    """Why some call that the release took would now fail, or would mean something else."""
    signature = inspect.signature(function)
    names = [argument.removesuffix("=") for argument in arguments]
    in_order = names[: names.index("*")] if "*" in names else names
    fewest = {name: name for name in names if name != "*" and name in arguments}
    try:
        signature.bind(**fewest)
        given = signature.bind(*in_order, **{name: name for name in names[len(in_order) + 1 :]})
    except TypeError as error:
        return str(error)
    return next((f"{value} now lands in {name}" for name, value in given.arguments.items() if name != value), None)


def test_every_name_is_there_and_takes_its_arguments():
    faults = {}
    for line in released("names"):
        name, is_called, arguments = line.partition("(")
        thing = pkgutil.resolve_name(re.sub(r"^(\w+\.\w+)\.", r"\1:", name))
        if is_called and (fault := fault_in_arguments(thing, re.findall(r"[\w*]+=?", arguments))):
            faults[name] = fault
    assert not faults


@pytest.mark.parametrize(
    "changed",
    [lambda a, c=0, b=0: 0, lambda a, b: 0, lambda a, b=0, *, c: 0, lambda a, *, b=0: 0, lambda z, b=0: 0],
    ids=["inserted", "now needed", "added and needed", "by name only", "renamed"],
)
def test_the_check_sees_a_break(changed):
    assert fault_in_arguments(changed, ["a", "b="])
    assert not fault_in_arguments(lambda a, b=0, c=0: 0, ["a", "b="])


def test_every_command_has_its_flags():
    commands = typer.main.get_command(cli.app).commands
    for name, *flags in map(str.split, released("commands")):
        assert set(flags) <= {flag for option in commands[name].params for flag in option.opts}, name


def test_training_has_its_commands_and_flags(capsys):
    for name, *flags in map(str.split, released("training")):
        with pytest.raises(SystemExit, match="0"):
            training([name, "--help"])
        assert set(flags) <= set(capsys.readouterr().out.split()), name


def test_every_route_and_page_is_served(tmp_path):
    app = make_app(Mock(table="main", data=tmp_path))

    def is_served(method, path):
        if method == "PAGE":
            return (STATIC / f"{path[1:]}.html").is_file()
        kind = "websocket" if method == "WEBSOCKET" else "http"
        scope = {"type": kind, "method": method, "path": re.sub(r"\{\w+\}", "1", path), "headers": []}
        return any(route.matches(scope)[0] is Match.FULL for route in app.routes)

    assert not is_served("GET", "/api/nothing") and not is_served("PUT", "/api/do")
    assert [line for line in released("routes") if not is_served(*line.split())] == []
