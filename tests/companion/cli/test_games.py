import json

from typer.testing import CliRunner

from companion.cli import app

GAME = """
format = 2
title = "Debt"
dice = "d6"

[[house_rule]]
id = "stake"
values = [1, -5]

[[house_rule]]
id = "doubling"
values = ["always", "no"]

[[trigger]]
points = "stake if doubling == 'no' else 2 * stake"

[end]
rounds = 1
"""


def test_a_house_rule_may_be_a_negative_number_or_the_word_no(tmp_path):
    (file := tmp_path / "debt.toml").write_text(GAME)
    rules = ["--rule", "stake=-5", "--rule", "doubling=no"]
    ran = CliRunner().invoke(app, ["simulate", str(file), "--games", "1", *rules, "--json"])
    assert ran.exception is None
    assert json.loads(ran.stdout)["score"]["max"] == -5
