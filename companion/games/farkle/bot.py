"""The bot plays each turn for the most points on average, and a last turn for the best chance of the lead."""

from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting
from companion.games.farkle.odds import STEP, chance_of_gaining, expected
from companion.games.farkle.scoring import Faces, Scoring, best_keeps, best_worth, left_to_throw, scoring_of, worth
from companion.games.farkle.turn import BANK, Standing, set_aside


def bot(setting: Setting[Scoring], state: Standing, prompt: Prompt, chance: Chance) -> Any:
    hand = getattr(prompt, "hand", None)
    if hand is None or prompt.seat is None or not isinstance(prompt, PickOne):
        return None
    scoring, totals, throw = scoring_of(setting), state.totals, hand.faces
    least = 0 if state.is_on_the_board(prompt.seat) else setting.options["opening"]
    held = set_aside(scoring, hand.aside)
    in_hand = held + best_worth(scoring, throw)
    to_lead = 0 if state.closer is None else max(least, max(totals) + STEP - totals[prompt.seat])

    def going_on(kept: Faces) -> float:
        points, dice = held + worth(scoring, kept), left_to_throw(throw, kept)
        if in_hand < to_lead:
            return chance_of_gaining(scoring, to_lead - points, dice)
        return expected(scoring, points, dice, least)

    kept = max(best_keeps(scoring, throw), key=going_on)
    wins_now = setting.options["sudden_end"] and totals[prompt.seat] + in_hand >= setting.options["goal"]
    is_last_to_play = (prompt.seat + 1) % len(totals) == state.closer
    is_enough = in_hand >= max(least, to_lead) and (wins_now or is_last_to_play or in_hand >= going_on(kept))
    return BANK if is_enough and any(option.value == BANK for option in prompt.options) else hand.keep(kept)
