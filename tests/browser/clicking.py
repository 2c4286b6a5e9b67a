"""Plays a game by clicking. The game's own bot says what to do; this finds it on the page, as a player must."""

import json
import time

from companion.engine import Chance
from companion.engine.bots import bot_input
from companion.engine.menu import MENU
from companion.engine.play import roll_awaited
from companion.engine.prompts import Order, PickOne, PickSeveral, Split

DOUBLE_TAP_SECONDS = 0.4
"""The page takes a second tap on the same place within this time for part of the first."""
NEAR = 40

# The middle of a spot may lie under a token that can be tapped too, or under the question on a phone.
POINT_ON = """element => {
  for (const block of ["nearest", "start", "center"]) {
    element.scrollIntoView({ block, inline: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    for (const across of [0.5, 0.3, 0.7, 0.15, 0.85]) {
      for (const down of [0.5, 0.3, 0.7, 0.15, 0.85]) {
        const point = [x + width * across, y + height * down];
        if (element.contains(document.elementFromPoint(...point))) return point;
      }
    }
  }
}"""


def as_the_page_writes(value):
    def numbers_first(pairs):
        return dict(sorted(pairs, key=lambda pair: (0, int(pair[0])) if pair[0].isdecimal() else (1, 0)))

    value = json.loads(json.dumps(value), object_pairs_hook=numbers_first)  # JavaScript orders an object's keys so.
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def having(attribute, text):
    return f"[{attribute}={json.dumps(text, ensure_ascii=False)}]"


class Hand:
    """One finger on one page."""

    def __init__(self, page):
        self.page, self._last, self._acted = page, (0, 0, 0.0), (0, 0, 0.0)
        self.dice_only = False

    def tap(self, selector):
        point = self.page.locator(selector).first.evaluate(POINT_ON)
        assert point, f"something covers {selector}"
        x, y, when = self._acted
        if abs(point[0] - x) < NEAR and abs(point[1] - y) < NEAR:
            time.sleep(max(0.0, when + DOUBLE_TAP_SECONDS - time.monotonic()))
        self.page.mouse.click(*point)
        self._last = (*point, time.monotonic())

    def uncover(self, selector):
        """A tap that brings up other buttons, after which the page guards against a double tap too."""
        self.tap(selector)
        self.has_acted()

    def has_acted(self):
        self._acted = self._last

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def give(self, prompt, given):
        if prompt.chips and not prompt.chips[0].tallies:
            self.tap(".prompt .more summary")  # Any answer can be given on the form that lies under the chips.
        if given.action == "roll":
            self._type_roll(prompt, given.dice)
        elif self.has(".one-screen") and prompt.key != MENU:
            self._first_on_one_screen(prompt, prompt.accept(given.choice))
        elif isinstance(prompt, PickOne):
            self._pick_one(next(option for option in prompt.options if option.value == prompt.accept(given.choice)))
        elif isinstance(prompt, PickSeveral):
            self._pick_several(prompt, prompt.accept(given.choice))
        elif isinstance(prompt, Split):
            self._split(prompt.accept(given.choice))
        else:
            self._write([given.choice] if prompt.lines is None else given.choice[: prompt.lines])
        self._acted = self._last

    def _type_roll(self, prompt, dice):
        self.uncover(".throwing button")
        if len(dice) == 1 and len(dice[0].inner) <= 1 and len(roll_awaited(prompt).kinds) == 1:
            self.tap(f'dialog .faces [aria-label^="{str(dice[0]).rpartition(":")[2]},"]')
        else:
            self.page.fill("dialog [name=throw]", " ".join(map(str, dice)))
            self.page.press("dialog [name=throw]", "Enter")
        self.page.wait_for_selector("dialog", state="detached")

    def _first_on_one_screen(self, prompt, answer):
        """The later questions keep the answers that they start with, or get the first that is offered."""
        first = ".one-screen > :first-child "
        if self.has(first + ".more"):
            self.tap(first + ".more summary")
            self._set_amounts(answer, first)
        elif prompt.chips and prompt.chips[0].tallies:
            for row, part in zip(prompt.chips, prompt.parts, strict=True):
                chip = next(chip for chip in row.chips if chip.answers[prompt.key] == {part.key: answer[part.key]})
                self.tap(first + having("data-chip", as_the_page_writes(chip.answers)))
        elif isinstance(prompt, Split):
            self._set_amounts(answer, first)
        else:
            self.tap(first + having("data-choice", as_the_page_writes(answer)))
        self.page.wait_for_load_state("networkidle")
        ask = having("data-ask", self.page.locator(".prompt").get_attribute("data-ask"))
        while self.has(ask):
            self.uncover(".prompt :is(.confirm:enabled, .last [aria-pressed=false], .last button:not([aria-pressed]))")
            time.sleep(DOUBLE_TAP_SECONDS)

    def _pick_one(self, option):
        button = having("data-choice", as_the_page_writes(option.value))
        if self.has(f".more:not([open]) {button}"):
            self.tap(".more summary")
        if self.has(button):
            self.tap(button)
            return
        spot = having("data-spot", option.spot)
        opens_a_choice = self.has(f"{spot}[aria-pressed]")
        self.tap(spot)
        if opens_a_choice:
            self.tap(button)

    def _pick_several(self, prompt, values):
        sends_itself = isinstance(prompt, Order) and self.dice_only and len(values) > 1
        if self.dice_only and not isinstance(prompt, Order):
            ticked = prompt.suggested or ()
            values = [value for value in (*ticked, *values) if (value in ticked) != (value in values)]
        for value in values[:-1] if sends_itself else values:
            button = having("data-choice", as_the_page_writes(value))
            spot = next(option.spot for option in prompt.options if option.value == value)
            self.tap(button if self.has(button) else having("data-spot", spot))
        if not sends_itself:
            self.tap(".prompt .confirm")

    def _split(self, amounts):
        if self.has("[data-number]"):
            self.tap(having("data-number", str(*amounts.values())))
            return
        if self.has(".shares"):
            self.tap(having("data-way", ",".join(map(str, amounts.values()))))
            return
        if self.has(".prompt details:not([open])"):
            self.tap(".prompt summary")
        self._set_amounts(amounts)
        self.tap(".prompt .confirm")

    def _set_amounts(self, amounts, within=""):
        for key, amount in amounts.items():
            number, field = within + having("data-amount", f"{key} {amount}"), within + having("data-part", key)
            if self.has(number):
                self.tap(number)
            elif self.has(field) and self.page.input_value(field) != str(amount):
                self.page.fill(field, str(amount))

    def _write(self, lines):
        for place, line in enumerate(lines):
            self.page.locator(".lines input").nth(place).fill(line)
        self.tap(".prompt .confirm")


class Group:
    """The people at one table: a table screen, and a phone for some of the seats."""

    def __init__(self, site, table, screen, phones=None, seed=1):
        self.site, self.table, self.chance = site, table, Chance(seed)
        self.screen = Hand(screen)
        self.phones = {seat: Hand(page) for seat, page in (phones or {}).items()}
        self.moves = 0

    def move(self, choose=bot_input):
        """Make the next move that a person must make. Returns False once the game is over."""
        match = self.site.play(self.table)
        if not match.play.waiting:
            return False
        bots = {seat for seat, chair in enumerate(match.chairs) if chair.bot}
        if any(seat in bots or getattr(asked, "by_companion", False) for seat, asked in match.play.waiting.items()):
            time.sleep(0.05)
            return True
        seat, prompt = next(iter(match.play.waiting.items()))
        hand, given = self.phones.get(seat, self.screen), choose(match.play, seat, self.chance)
        hand.page.wait_for_selector(having("data-version", match.version), state="attached")
        question = having("data-ask", match.ask_token(seat))
        if hand is self.screen:
            self._mind_the_curtain(seat, prompt, given, question, alone=len(bots) + 1 == len(match.chairs))
        hand.page.wait_for_selector(question)
        hand.dice_only = match.play.setup.dice_only
        hand.give(prompt, given)
        hand.page.wait_for_selector(question, state="detached")
        self.moves += 1
        return True

    def _mind_the_curtain(self, seat, prompt, given, question, alone):
        page = self.screen.page
        if alone:
            page.wait_for_selector(".player.own")
            return
        if not self.screen.has(question):
            # Either the curtain is being drawn, or the last player was told something and must draw it.
            page.evaluate("document.querySelector('[data-look=nobody]')?.click()")
            page.wait_for_selector(".uncovered", state="detached")
        options = getattr(prompt, "options", ())
        is_in_hand = any(option.secret and option.value == given.choice for option in options)
        spots = [option.spot for option in options if option.spot]
        if seat is not None and (prompt.secret or is_in_hand or spots) and self.screen.has(f'[data-look="{seat}"]'):
            self.screen.uncover(f'[data-look="{seat}"]')
            page.wait_for_selector(".uncovered")

    def play_on(self, moves=None, choose=bot_input):
        goal = None if moves is None else self.moves + moves
        while self.moves != goal and self.move(choose):
            pass
