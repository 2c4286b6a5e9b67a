"""Two small games with a hand: one keeps dice for a box, and one sets them aside for points."""

from collections import Counter
from dataclasses import dataclass

from companion.engine import Game, Hand, Option, Row, Rules, Score, View, leaders
from companion.engine.game import Box

BOXES = {"ones": lambda f: f.count(1), "fives": lambda f: 5 * f.count(5), "chance": sum, "scratch": lambda _: 0}


@dataclass
class Written:
    boxes: list[dict[str, int]]
    turn: int = 0


@dataclass
class Nothing:
    pass


def _box_turn(table, state):
    seat = state.turn % len(table.names)
    table.begin_turn(seat)
    hand, written = Hand(table, seat, 5, throws=3), state.boxes[seat]

    def boxes(faces, aside):
        worths = {box: worth(faces) for box, worth in BOXES.items() if box not in written}
        return [Option(box, f"{box}: {worth}", spot=box, badge=str(worth)) for box, worth in worths.items()]

    yield from hand.fill("Throw five dice")
    while (box := (yield from hand.ask("Choose a box", boxes))) is None:
        pass
    written[box] = BOXES[box](hand.faces)
    table.say(f"{table.names[seat]} scores {written[box]}.")
    state.turn += 1
    if state.turn == len(BOXES) * len(table.names):
        table.finish(leaders([sum(each.values()) for each in state.boxes]), "the last box")


def _points(faces):
    return sum(100 * face if n >= 3 else n * {1: 100, 5: 50}.get(face, 0) for face, n in Counter(faces).items())


def _objection(kept):
    return next((f"A {face} does not score." for face in kept if face not in (1, 5) and kept.count(face) < 3), None)


def _aside_turn(table, state):
    hand = Hand(table, 0, 6, sets_aside=True, objection=_objection, likely=_points)

    def bank(faces, aside):
        return [Option("bank", f"Bank {sum(map(_points, (*aside, faces)))}")]

    yield from hand.fill("Throw six dice")
    while _points(hand.faces):
        if (yield from hand.ask("Set aside and throw, or bank", bank)):
            state.boxes[0][str(state.turn)] = sum(map(_points, (*hand.aside, hand.faces)))
            break
    state.turn += 1
    if state.turn == 4:
        table.finish([0], "four turns")


def _game(name, turn):
    rules = Rules(
        state=Written,
        set_up=lambda table: Written([{} for _ in table.seats]),
        turn=turn,
        scores=lambda _, state: [Score(sum(each.values())) for each in state.boxes],
        see=lambda *_: None,
        draw=lambda *_: View(),
        sheet=lambda _, state: [Row(box, [each.get(box) for each in state.boxes], box) for box in BOXES],
    )
    box = Box(lambda: "{}", dict, lambda: "<svg/>")
    about = {"id": name, "title": name, "blurb": "", "players": (1, 12), "minutes": (1, 2), "dice": {"d6": 5}}
    return Game(**about, box=box, content=Nothing, full=rules, dice_only=rules)


BOX_GAME, ASIDE_GAME = _game("boxes", _box_turn), _game("aside", _aside_turn)
