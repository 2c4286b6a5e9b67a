"""A whole `five-dice` sheet from videos of ray-traced dice, at one tap a turn. It needs a C compiler.

python -m tests.benchmarks.sheet_by_camera
"""

import math
import tempfile
from pathlib import Path
from statistics import mode

import numpy as np

from companion.store.opening import reading
from tests.drivers.camera.parts import write_video
from tests.support import Server, doubledice
from tests.test_a_hand_under_the_camera import match_at
from vision.training.generator import dice, scene, studio, surfaces
from vision.training.generator.chance import Chance

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
LOWER = ("three-of-a-kind", "four-of-a-kind", "full-house", "small-straight", "large-straight", "five-of-a-kind")
FELT = surfaces.felt(Chance(2), np.array([0.05, 0.2, 0.08]))


def picture(lying):
    """Each die is its face, place and turn."""
    stage = studio.aim((640, 480), 3.2, 400, math.radians(8), np.zeros(2), 0)
    studio.light(Chance(5), stage)
    scene.lay_texture(stage, 170, 0, (0.25, 0.25))
    built = [
        dice.build(Chance(1), dice.Order("d6", face, colour="white", size=16, pristine=True), np.array(place), turn)
        for face, place, turn in lying
    ]
    return studio.develop(scene.shoot(stage, built, [], FELT)[0], np.full(3, 1.1), 0.7)


def turn_of(chance):
    """The scenes of a turn in which the commonest face is slid aside and the rest thrown again, and the hand."""

    def throw(count):
        return [(chance.whole(1, 6), (36.0 * n - 72, chance.between(-10, 55)), chance.angle()) for n in range(count)]

    first = throw(5)
    best = mode(face for face, *_ in first)
    kept = [(face, (x, -52.0), turn) for face, (x, _), turn in first if face == best][:4]
    rest = [die for die in first if die[1][0] not in [place[0] for _, place, _ in kept]]
    second = throw(len(rest))
    return [[], first, kept + rest, kept, kept + second], [face for face, *_ in kept + second]


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data", "--game", "five-dice", "--players", "Ann") as server,
    ):
        expected, asked = {}, 0
        for number, box in enumerate((*UPPER, "chance", *LOWER)):
            scenes, hand = turn_of(Chance(3, number))
            video = write_video(Path(folder) / "turn.mp4", [(picture(lying), 0.6) for lying in scenes])
            assert doubledice("camera", video, "--data", server.data).returncode == 0
            last = server.log()[-1]
            if any(die.get("sure") is False for die in last["dice"]):
                confirmed = " ".join(str(die["outer"]) for die in last["dice"])
                server.post("/api/v1/tables/main/commands", {"do": "correct", "roll": last["id"], "dice": confirmed})
                asked += 1
            with reading(server.data) as db:
                match = match_at(db)
            server.post("/api/do", {"id": box, "do": "answer", "ask": match.ask_token(0), "choice": box})
            if box not in LOWER:
                expected[box] = sum(face for face in hand if box == "chance" or face == number + 1)
        with reading(server.data) as db:
            match = match_at(db)
        rolls = server.log()
    cells = {row.id: row.cells[0] for row in match.sheet()}
    print(f"{13 + asked} taps; finished: {bool(match.play.table.result)}; {len(rolls)} rolls for 26 throws")
    print(f"Boxes that hold the sum of the true dice: {sum(cells[box] == n for box, n in expected.items())} of 7")


if __name__ == "__main__":
    main()
