"""A video of drawn dice goes through `camera`, with the real reader, and fills in a sheet at one tap a turn."""

from dataclasses import replace

import cv2
import pytest

from companion.store import plays
from companion.store.opening import reading
from companion.tracker.match import Match
from tests.drivers.camera.parts import write_video
from tests.support import Server, doubledice
from tests.vision.watching.staging import Drawn, Stage

SIZE, ROUNDING = 56, 18


class Plain(Drawn):
    def draw(self, picture):
        """With rounded corners and a shadow."""
        for shift, colour in ((4, (35, 60, 20)), (0, (228, 235, 238))):
            corners = cv2.boxPoints(((self.x + shift, self.y + shift), (SIZE - ROUNDING,) * 2, self.turn)).round()
            cv2.fillConvexPoly(picture, corners.astype(int), colour, cv2.LINE_AA)
            cv2.polylines(picture, [corners.astype(int)], True, colour, ROUNDING, cv2.LINE_AA)
        self._face(picture, self.outer, 0.9 * SIZE, None, (25, 25, 25))


def thrown(faces, turn):
    """Scattered over the top of the table, in other places for each `turn`."""
    return [
        Plain(int(face), 0, 70 + 110 * n + turn % 3 * 25, 70 + (n + turn) % 3 * 85, 17 * n + 29 * turn)
        for n, face in enumerate(faces)
    ]


def aside(dice, first=0):
    return [replace(die, x=90 + 95 * n, y=400) for n, die in enumerate(dice, first)]


def picture_of(felt, dice):
    picture = felt.copy()
    for die in dice:
        die.draw(picture)
    return cv2.GaussianBlur(picture, (0, 0), 0.8)


def match_at(db):
    return Match.resume(db, plays.on_table(db, "main"))


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data", "--game", "five-dice", "--players", "Ann,Bo") as server:
        yield server


def test_dice_set_aside_are_kept_and_the_box_is_the_only_tap(server, tmp_path):
    first, second, bo = thrown("55126", 0), thrown("534", 1), thrown("12346", 0)
    two, three = aside(first[:2]), aside(first[:2]) + aside(second[:1], 2)
    anns_turn = [[], first, two + first[2:], two, two + second, three + second[1:], three, three + thrown("22", 2)]
    bos_turn = [[], bo, bo[:4], bo[:4] + aside(thrown("5", 1))]
    felt = Stage().felt
    for scenes, box in ((anns_turn, "full-house"), (bos_turn, "large-straight")):
        video = write_video(tmp_path / f"{box}.mp4", [(picture_of(felt, dice), 0.8) for dice in scenes])
        assert doubledice("camera", video, "--data", server.data).returncode == 0
        with reading(server.data) as db:
            match = match_at(db)
        server.post(
            "/api/do", {"id": box, "do": "answer", "ask": match.ask_token(match.play.table.active), "choice": box}
        )
    with reading(server.data) as db:
        assert [score.total for score in match_at(db).stored.progress.scores] == [25, 40]
    assert [len(roll["dice"]) for roll in server.log()] == [5, 3, 2, 5, 1]
