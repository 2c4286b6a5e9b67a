"""Times Tables: a double die sets the question."""

from companion.engine import DOUBLE_D6, DOUBLE_D10, Agreement, Call, Game, HouseRule, Rules, Score
from companion.games.times_tables import drawing, lesson

_QUESTIONS = {
    "product": "the product",
    "sum": "the sum",
    "difference": "the larger less the smaller",
    "mixed": "each of them in turn",
}
_DICE = {DOUBLE_D6: "double d6, for numbers up to 6", DOUBLE_D10: "double d10, for numbers up to 10"}

GAME = Game(
    id="times-tables",
    title="Times Tables",
    blurb="For the classroom: multiply, add or subtract the two numbers. It marks, and lists what to practise.",
    players=(1, 12),
    minutes=(5, 20),
    age=6,
    difficulty="easy",
    dice={DOUBLE_D6: 1},
    package=__name__,
    content=lesson.Content,
    house_rules=(
        HouseRule("question", "Ask for", "product", choices=_QUESTIONS),
        HouseRule("die", "Play with a", DOUBLE_D6, choices=_DICE),
        HouseRule("rounds", "Rounds", 10, choices={10: "10", 5: "5", 20: "20"}),
        HouseRule("second_try", "A wrong answer gets a second try"),
    ),
    full=Rules(
        state=lesson.Lesson,
        set_up=lesson.set_up,
        turn=lesson.turn,
        scores=lambda _, state: [Score(total) for total in state.totals],
        see=lambda _table, state, _seat: state,
        draw=drawing.draw,
        sheet=drawing.sheet,
        bot=lesson.bot,
        gives_hints=False,
        agreement=Agreement("End the lesson, with the scores as they stand", lesson.finish),
        seating=lesson.SEATING,
    ),
    dice_only=None,
    calls={"streak": Call("On a streak", "#2c7a52", "chime"), "full-marks": Call("Full marks", "#8a6116", "fanfare")},
    colour="#28584a",
)
