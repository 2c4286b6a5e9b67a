import pytest

from companion.engine import Refused
from tests.companion.games.sitting import Sitting


def table(players=2, **options):
    return Sitting("antiquarium", players, dice_only=True, **options)


def test_the_sonar_is_read_without_a_tap():
    game = table().roll("DOT/2@W,3@N,5@N", "DOT/1@S,1@E,6@NE")
    assert "Sonar: 5 north and 2 west." in game.heard and "Sonar: 6 north-east, 1 east and 1 south." in game.heard


def test_stacks_are_worked_out_on_request():
    game = table().roll("DOT/2@W,3@N,5@S").choose("stacks", ["N"], {"number": 6})
    assert "No room north. Placed: 5 south and 1 west." in game.heard


def test_a_whole_game():
    game = table(3).roll("DOT/2@W,3@N,5@S").choose("shark", 2, True)
    assert game.prompt.seat == 0
    game.choose("lore", True, "octopus", 0, True, False, "octopus", 1, False)
    assert game.triggers == ["shark", "octopus", "octopus"]
    assert all(line in game.heard for line in ("Cy fails, and Ann keeps", "Ann passes", "Bo passes"))
    game.choose("end", {"crown": 1, "key": 1}, {"crown": 2})
    with pytest.raises(Refused, match="Bronze Key"):
        game.choose({"key": 2})
    game.choose({"key": 1}, {"key": 1}, {})
    assert (game.totals, game.result.winners) == ([4, 2, 0], (0,))
