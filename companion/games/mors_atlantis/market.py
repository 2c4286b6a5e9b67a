"""Elements changing hands: by trade (MA4), by a swap with the bank, or by force."""

from collections.abc import Mapping

from companion.engine import Flow, Option, Part, Table, counted, pick_one, split, yes_or_no
from companion.games.mors_atlantis.content import Content, in_words
from companion.games.mors_atlantis.state import Atlantis, Offer, Purse, bonus, move


def take_any(seat: int, key: str, text: str, source: Mapping[str, int], count: int) -> Flow[Purse]:
    """Choose `count` elements, or all there are. Nothing is asked if there is no choice."""
    stock = {element: min(amount, count) for element, amount in source.items() if amount}
    if len(stock) < 2 or sum(stock.values()) <= count:
        return stock
    if count == 1:
        options = [Option(element, element.capitalize(), icon=element) for element in stock]
        return {(yield from pick_one(seat, key, text, options)): 1}
    parts = [Part(element, element.capitalize(), most, icon=element) for element, most in stock.items()]
    return (yield from split(seat, key, text, parts, total=count))


def _parts(verb: str, purse: Mapping[str, int], most: int) -> list[Part]:
    return [Part(f"{verb} {e}", f"{verb.capitalize()} {e}", min(n, most), icon=e) for e, n in purse.items() if n]


def _as_offer(amounts: Mapping[str, int]) -> Offer:
    give, take = (
        {key.removeprefix(verb): n for key, n in amounts.items() if n and key.startswith(verb)}
        for verb in ("give ", "take ")
    )
    return Offer(give, take)


def swap_with_bank(table: Table[Content], atlantis: Atlantis, seat: int, most: int) -> Flow[int]:
    """Returns how many were swapped."""

    def objection(amounts: dict[str, int]) -> str | None:
        offer = _as_offer(amounts)
        return None if sum(offer.give.values()) == sum(offer.take.values()) else "Take as many as you give."

    purse = atlantis.players[seat].elements
    if not any(purse.values()):
        return 0
    parts = _parts("give", purse, most) + _parts("take", atlantis.bank, most)
    text, nothing = f"Swap up to {counted(most, 'element')} with the bank", {part.key: 0 for part in parts}
    amounts = yield from split(seat, "swap", text, parts, total=(0, 2 * most), objection=objection, suggested=nothing)
    offer = _as_offer(amounts)
    move(purse, atlantis.bank, offer.give)
    move(atlantis.bank, purse, offer.take)
    table.note(f"{table.names[seat]} gives the bank {in_words(offer.give)} for {in_words(offer.take)}.")
    return sum(offer.give.values())


def trade(table: Table[Content], atlantis: Atlantis) -> Flow[None]:
    """Each player in order makes any number of offers."""
    for seat in table.clockwise(atlantis.first):
        player = atlantis.players[seat]
        swaps, player.offers = bonus(table.content, player, "convert"), 0
        while True:
            options = [Option("done", "No more trades" if player.offers else "No trade")]
            if swaps and any(player.elements.values()):
                options.append(Option("bank", f"Swap {swaps} with the bank", icon="convert"))
            partners = {
                f"seat {other}": other
                for other in table.clockwise(seat)[1:]
                if any(player.elements.values()) or any(atlantis.players[other].elements.values())
            }
            options += [Option(key, f"Trade with {table.names[s]}", f"island {s}") for key, s in partners.items()]
            if len(options) == 1:
                break
            choice = yield from pick_one(seat, "trade", "To trade elements, tap a player's island", options)
            if choice == "done":
                break
            if choice == "bank":
                swaps -= yield from swap_with_bank(table, atlantis, seat, swaps)
            else:
                yield from _haggle(table, atlantis, seat, partners[choice])


def _haggle(table: Table[Content], atlantis: Atlantis, seat: int, partner: int) -> Flow[None]:
    own, other = atlantis.players[seat].elements, atlantis.players[partner].elements
    name, other_name, most = table.names[seat], table.names[partner], table.content.chips_per_element
    parts = _parts("give", own, most) + _parts("take", other, most)
    offer = _as_offer((yield from split(seat, "offer", f"What do you propose to {other_name}?", parts)))
    atlantis.players[seat].offers += 1
    if not offer.give and not offer.take:
        return
    terms, atlantis.offer = f"{in_words(offer.give)} for {in_words(offer.take)}", offer
    agreed = yield from yes_or_no(partner, "deal", f"{name} offers you {terms}", "Deal", "No deal")
    atlantis.offer = None
    if agreed:
        move(own, other, offer.give)
        move(other, own, offer.take)
        table.say(f"{name} gives {other_name} {terms}.")
    else:
        table.note(f"{other_name} turns down {name}'s offer of {terms}.")
