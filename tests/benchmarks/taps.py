"""Counts the taps of a scripted dice-only game of each of the nine, with the dice read by a camera.

    python -m tests.benchmarks.taps [GAME...] [--seeds N] [--browser [--phone] [--pictures FOLDER]]

"Earlier" is the page of the first release: a question at a time, amounts by steps, a curtain before each secret.
"Now" lists the very buttons to tap. With --browser they are tapped in Chromium, and must give the scripted game.
"""

import argparse
import tempfile
from dataclasses import replace
from itertools import product, takewhile
from pathlib import Path

from companion.engine import PickOne
from companion.engine.ahead import upcoming
from companion.engine.menu import MENU
from companion.engine.prompts import Order, PickSeveral, Split
from drivers.dice import dice_text
from tests.benchmarks.tap_scripts import NAMES, SCRIPTS, new_play, scripted
from tests.browser.clicking import Hand, as_the_page_writes, having
from tests.browser.parts import PHONE_SIZE, Site, prepare
from tests.support import chromium, eventually

MOST_NUMBER_KEYS, MOST_QUICK_KEYS, KEYS_IN_A_ROW, KEYS_IN_A_LINE, MOST_WAYS = 16, 60, 7, 10, 35
DONE, MORE = ".prompt .confirm", ".prompt .more summary"
BATTLES = ("battle", "absorb", "wipe-out", "log-rolling", "raid", "naval", "race", "shouting", "showdown", "attack")
TABLET = {"width": 1024, "height": 768}


def asked(play):
    return next(iter(play.waiting.values()))


def earlier_taps(game, seed, inputs):
    play, taps = new_play(game, seed), 0
    for given in inputs:
        if given.action == "choose":
            taps += asked(play).secret + _earlier_form(asked(play), given.choice)
        play.submit(replace(given))
    return taps


def _earlier_form(prompt, choice):
    if isinstance(prompt, PickOne) or _has_number_keys(prompt):
        return 1
    if isinstance(prompt, PickSeveral):
        return 1 if list(choice) == list(prompt.suggested or ()) else len(choice) + 1
    if not isinstance(prompt, Split):
        # The first line has the focus once the curtain is open.
        return len(choice)

    def steps(held):
        return sum(min(abs(amount - held[key]), 1 + len(str(amount))) for key, amount in choice.items())

    cleared = {part.key: max(part.least, 0) for part in prompt.parts}
    after_clear = [1 + steps(cleared)] if len(cleared) > 2 else []
    return 1 + min([steps(cleared | dict(prompt.suggested or {})), *after_clear])


def _has_number_keys(prompt, most=MOST_NUMBER_KEYS):
    return isinstance(prompt, Split) and len(prompt.parts) == 1 and prompt.most - prompt.least < most


def _has_ways(prompt):
    parts = prompt.parts
    if prompt.most == sum(p.most for p in parts) or len({p.icon for p in parts if p.least >= 0} - {None}) < len(parts):
        return False
    ways = product(*(range(part.least, part.most + 1) for part in parts))
    return sum(prompt.least <= sum(way) <= prompt.most for way in ways) <= MOST_WAYS


def screens(game, seed, inputs):
    """For each screen, the selectors to tap (after an = comes text to type), and the inputs that they give."""
    play, last_answers = new_play(game, seed), {}

    def last_answer(prompt):
        return last_answers.get((prompt.seat, prompt.key, prompt.text))

    while rest := inputs[play.position :]:
        taps, taken = ([], 1) if rest[0].action == "roll" else _screen(play, rest, last_answer)
        yield taps, rest[:taken]
        for given in rest[:taken]:
            prompt = asked(play)
            answer = (last_answer(prompt) or {}) | given.choice if isinstance(prompt, Split) else given.choice
            last_answers[prompt.seat, prompt.key, prompt.text] = answer
            play.submit(replace(given))


def _screen(play, rest, last_answer):
    prompt, ahead = asked(play), upcoming(play, {}, last_answer)
    if prompt.key == MENU and not (ahead and ahead[0].answer == rest[0].choice):
        return _from_the_menu(prompt, rest)
    if prompt.chips and not prompt.chips[0].tallies:
        if chip := _chip([chip.answers for row in prompt.chips for chip in row.chips], rest):
            return chip
        if not (ahead and isinstance(prompt, Split)):
            return [MORE, *_form(play, prompt, rest[0].choice)], 1
        return [MORE, *_amounts(prompt, ahead[0].answer, rest[0].choice), DONE], 1
    is_one_tap = not isinstance(prompt, Split) or len(prompt.parts) == 1 or _has_ways(prompt)
    if len(ahead) > 1 or (ahead and not is_one_tap):
        return _on_one_screen(play, rest, last_answer)
    return _form(play, prompt, rest[0].choice), 1


def _from_the_menu(menu, rest):
    option = next(option for option in menu.options if option.value == rest[0].choice)
    chips = [chip["answers"] for chip in option.chips()] if option.chips else []
    return _chip(chips, rest) or ([*([MORE] if option.tucked_away else []), _button(option.value)], 1)


def _chip(chips, rest):
    """The one that gives the most of the next answers, and no other."""
    entry = rest[: next((n for n, given in enumerate(rest) if n and given.key == MENU), len(rest))]
    for answers in sorted(chips, key=len, reverse=True):
        answered = list(takewhile(lambda given, answers=answers: given.key in answers, entry[: len(answers)]))
        is_whole = len(answered) == len(answers) or not any(given.key in answers for given in entry[len(answered) :])
        if answered and is_whole and all(_is_same(answers[given.key], given) for given in answered):
            return [having("data-chip", as_the_page_writes(answers))], len(answered)
    return None


def _is_same(offered, given):
    if not isinstance(offered, list):
        return offered == given.choice
    return offered == list(given.choice) if given.key == "list" else sorted(offered) == sorted(given.choice)


def _on_one_screen(play, rest, last_answer):
    ahead, drafted, taps, tallied = upcoming(play, {}, last_answer), {}, [], set()
    while (place := len(drafted)) < len(ahead):
        each, choice = ahead[place], rest[place].choice
        prompt, within = each.prompt, having("data-question", each.name) + " "
        if each.answer is None:
            chips = [chip.answers for row in prompt.chips for chip in row.chips]
            more = [MORE] if chips else []
            last, taken = _chip(chips, rest[place:]) or ([*more, *_form(play, prompt, choice)], 1)
            return [*taps, *(within + tap.removeprefix(".prompt ") for tap in last)], place + taken
        if prompt.chips and prompt.chips[0].tallies:
            tallied = set(prompt.chips[0].chips[0].answers) - {prompt.key}
            taps += [tap if tap[0] == "=" else within + tap for tap in _tallies(prompt, each.answer, rest[place:])]
        elif prompt.key in tallied:
            pass
        elif isinstance(prompt, Split):
            taps += [tap if tap[0] == "=" else within + tap for tap in _amounts(prompt, each.answer, choice)]
        elif choice != each.answer:
            taps.append(within + _button(choice))
        drafted[each.name] = choice
        ahead = upcoming(play, drafted, last_answer)
    return [*taps, DONE], len(drafted)


def _tallies(prompt, held, rest):
    wanted = {given.key: given.choice for given in takewhile(lambda given: given.seat == prompt.seat, rest)}

    def is_in(chip, answers):
        return all(
            answers.get(key, {}).get(part, 0) == some[part] for key, some in chip.answers.items() for part in some
        )

    for chip in (chip for row in prompt.chips for chip in row.chips):
        if is_in(chip, wanted) and not is_in(chip, {prompt.key: held}):
            held = held | chip.answers[prompt.key]
            yield having("data-chip", as_the_page_writes(chip.answers))
    if others := list(_amounts(prompt, held, rest[0].choice)):
        yield from [MORE.removeprefix(".prompt "), *others]


def _form(play, prompt, choice):
    is_blind = play.together.blind if play.together else True
    curtain = [f'[data-look="{prompt.seat}"]'] if prompt.secret and not is_blind else []
    if isinstance(prompt, PickOne):
        spot = next(option.spot for option in prompt.options if option.value == choice)
        return [*curtain, having("data-spot", spot) if spot else _button(choice)]
    if isinstance(prompt, Order):
        return [_button(value) for value in choice[:-1]]
    if isinstance(prompt, PickSeveral):
        return [*map(_button, sorted(set(choice) ^ set(prompt.suggested or ()))), DONE]
    if not isinstance(prompt, Split):
        return [*curtain, f"= {choice[0]}", DONE]
    if _has_number_keys(prompt, MOST_QUICK_KEYS):
        return [having("data-number", str(*choice.values()))]
    if _has_ways(prompt):
        return [*curtain, having("data-way", ",".join(map(str, choice.values())))]
    held = {part.key: max(part.least, 0) for part in prompt.parts} | dict(prompt.suggested or {})
    return [*curtain, *_amounts(prompt, held, choice), DONE]


def _amounts(prompt, held, choice):
    has_room = len(prompt.parts) == 2 and all(part.most - part.least < KEYS_IN_A_LINE for part in prompt.parts)
    for part in prompt.parts:
        amount, wanted, row = held[part.key], choice[part.key], f".stepper:has({having('data-part', part.key)})"
        nearest_key = min(wanted, part.least + (KEYS_IN_A_LINE if has_room else KEYS_IN_A_ROW) - 1)
        if abs(wanted - amount) > 1 + len(str(wanted)) and wanted - nearest_key > len(str(wanted)):
            yield having("data-part", part.key)
            yield from (f"= {digit}" for digit in str(wanted))
            continue
        if part.least >= 0 and amount != wanted and not nearest_key <= amount < wanted:
            yield having("data-amount", f"{part.key} {(amount := nearest_key)}")
        yield from [f'{row} [aria-label$="one {"more" if wanted > amount else "fewer"}"]'] * abs(wanted - amount)


def counted(taps):
    """A digit counts as a tap. Words are typed alike on both pages, and do not."""
    return sum(not tap.startswith("= ") or tap[2:].isdigit() for tap in taps)


def _button(value):
    return having("data-choice", as_the_page_writes(value))


def tap_through(site, table, game, seed, inputs, size=TABLET, pictures=None):
    """Play these inputs on the page of a game that has just begun. Returns the number of taps."""
    hand, count = Hand(site.open("/", table, viewport=size)), 0
    for taps, given in screens(game, seed, inputs):
        before = site.play(table)
        hand.page.wait_for_selector(having("data-version", before.version), state="attached")
        if given[0].action == "roll":
            site.do(table, "roll", dice=dice_text(given[0].dice))
        for tap in taps:
            selector, _, line = tap.partition("= ")
            if selector:
                hand.page.wait_for_selector(f"{selector}:not(:disabled)")
            if pictures and tap is taps[-1] and not (path := pictures / f"{game}-{given[-1].key}.png").exists():
                hand.page.screenshot(path=path)
            if selector:
                hand.tap(selector)
            hand.page.keyboard.type(line)
        count += counted(taps)
        hand.has_acted()
        hand.page.wait_for_selector(having("data-version", before.version), state="detached")
        goal = before.play.position + len(given)
        eventually(lambda goal=goal: site.play(table).play.position == goal)
    played = site.play(table).play
    assert played.scores() == replayed(game, seed, inputs).scores()
    return count


def replayed(game, seed, inputs):
    play = new_play(game, seed)
    for given in inputs:
        play.submit(replace(given))
    return play


def mean_taps(game, seeds):
    """On the first release's page, and on this one."""
    scripts = {seed: scripted(game, seed) for seed in range(seeds)}
    earlier = sum(earlier_taps(game, seed, inputs) for seed, inputs in scripts.items())
    now = sum(counted(taps) for seed, inputs in scripts.items() for taps, _ in screens(game, seed, inputs))
    return earlier / seeds, now / seeds


def battle_taps(game, seed):
    """For each battle or contest, the taps up to its first throw."""
    count = None
    for taps, given in screens(game, seed, scripted(game, seed)):
        if given[0].action == "roll" and count is not None:
            yield count
        if given[0].action == "roll" or given[0].key == MENU:
            count = 0 if given[0].choice in BATTLES else None
        count = None if count is None else count + counted(taps)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=list(SCRIPTS))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--phone", action="store_true", help="with --browser, at a phone's size")
    parser.add_argument("--pictures", type=Path, help="with --browser, a folder for a picture of each kind of screen")
    options = parser.parse_args()
    print("| Game | Earlier | Now | Share | Battles in five taps | Most |\n|---|---|---|---|---|---|")
    for game in options.games:
        earlier, now = mean_taps(game, options.seeds)
        battles = [count for seed in range(options.seeds) for count in battle_taps(game, seed)]
        quick = f"{sum(count <= 5 for count in battles) / len(battles):.0%} | {max(battles)}" if battles else "| "
        print(f"| `{game}` | {earlier:.0f} | {now:.0f} | {now / earlier:.0%} | {quick} |")
    if options.browser:
        with tempfile.TemporaryDirectory() as data, chromium() as browser:
            for game in options.games:
                prepare(data, game, game, lambda _: True, names=NAMES, seed=0, dice_only=True)
            with Site(browser, Path(data)) as site:
                for game in options.games:
                    size = PHONE_SIZE if options.phone else TABLET
                    count = tap_through(site, game, game, 0, scripted(game, 0, own_rolls=True), size, options.pictures)
                    assert site.play(game).play.table.result and not site.errors
                    print(f"{game}: played to its end on the page, in {count} taps", flush=True)
                    site.close_pages()


if __name__ == "__main__":
    main()
