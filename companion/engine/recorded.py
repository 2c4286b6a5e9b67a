"""A play that notes where each input stood, and holds it to that place when it is played again."""

from typing import Any

from companion.engine.inputs import Context, Input, as_played
from companion.engine.menu import MENU, PASS
from companion.engine.play import Play, Runner, Snapshot, roll_awaited
from companion.engine.prompts import PickOne, Prompt, Refused, Seat


class RecordedPlay(Play):
    """At a dice-only table an entry stands alone: it ends what the last one left open, and keeps its seat and luck."""

    def _start(self, snapshot: Snapshot | None) -> None:
        self._mover: Seat = snapshot.table.get("mover") if snapshot else None
        """Whose turn it was at the last input, unless a struck one shows that the turn has passed since."""
        super()._start(snapshot)

    def _take_snapshot(self) -> None:
        super()._take_snapshot()
        self.snapshot.table["mover"] = self._mover
        self.is_between_turns = True

    def fits(self, given: Input) -> bool:
        """Whether this input answers the question now open."""
        try:
            self._accept_in_place(given)
        except Refused:
            return False
        return True

    def _accept(self, given: Input) -> Any:
        if given.struck_by:
            return None
        if not (given.context and self._is_out_of_place(given.context)):
            return self._accept_in_place(given)
        snapshot, earlier = self.snapshot, self.since_snapshot
        try:
            self.make_way(given.context.active)
            # A stored snapshot must follow from the inputs before it alone, so those taken on the way are not kept.
            self.snapshot, self.since_snapshot = snapshot, earlier
            return self._accept_in_place(given)
        except Exception:
            self._go_back(snapshot, earlier)
            raise

    def _accept_in_place(self, given: Input) -> Any:
        given.dice = as_played(given.dice)
        answer = super()._accept(given)
        was = given.context
        if was and (was.joins != self._joins(given) or bool(was.opens) != self._opens(given)):
            raise Refused("That answered another question.")
        return answer

    def _is_out_of_place(self, was: Context) -> bool:
        if was.opens is None or self.table.result:
            return False
        is_open_to_it = self.is_between_turns or (was.opens == "menu" and self._menu() is not None)
        return not is_open_to_it or self.table.active != was.active

    def make_way(self, seat: Seat) -> None:
        """Begin a turn, as this seat's."""
        if not self.is_between_turns:
            self._runner.close()
            self._opened = True
            self._runner = Runner(self.table, self._whole_game())
        # Passing lets the rules do what they do at a turn's end. A turn that now ends too soon is just handed back.
        for _ in self.table.seats if seat not in (None, self._mover) else ():
            menu = self._menu()
            if menu and menu.seat not in (None, seat) and any(option.value == PASS for option in menu.options):
                self._runner.answer(menu.seat, PASS)
        if self.table.active != seat and not self.table.result:
            said = self.table.said
            self._start(Snapshot(self.position, self.snapshot.state, self.snapshot.table | {"active": seat}))
            self.table.said = said

    @property
    def is_mid_entry(self) -> bool:
        """Whether another entry, begun now, would cut one short."""
        return self.setup.has_entries and not self.is_between_turns and self._menu() is None

    def _menu(self) -> PickOne | None:
        prompt = next(iter(self.waiting.values()), None)
        return prompt if isinstance(prompt, PickOne) and prompt.key == MENU else None

    def _opens(self, given: Input) -> bool:
        if not self.setup.has_entries:
            return False
        if self.is_between_turns or given.changes_seats:
            return True
        menu = self._menu()
        return menu is not None and not any(o.follow_up and o.value == given.choice for o in menu.options)

    def _joins(self, given: Input) -> Any:
        roll = roll_awaited(self.waiting[given.seat]) if given.action == "roll" else None
        return roll and ("die" if roll.goes_on else "roll" if roll.thrown else None)

    def _apply(self, given: Input, answer: Any) -> None:
        table, was = self.table, given.context
        if given.struck_by:
            self.position += 1
            self.since_snapshot.append(given)
            if self.together:
                self._runner.secret_inputs.append((self.position, given))
            if was and was.active != self._mover:
                self._mover = None
            return
        now = Context(joins=self._joins(given), active=table.active, secret=self.together is not None)
        if self._opens(given):
            now.opens = was.opens if was else "turn" if self.is_between_turns else "menu"
        if given.action in ("choose", "roll"):
            _put_in_words(now, self.waiting[given.seat], answer if given.action == "choose" else None)
        if was and was.chance is not None:
            table.chance.state = was.chance
        chance, table.fixed_before, table.fixed_now = table.chance.state, was.fixed if was else (), []
        self.is_between_turns, self._mover = False, table.active
        super()._apply(given, answer)
        if self.setup.has_entries:
            now.chance, now.fixed = None if table.chance.state == chance else chance, tuple(table.fixed_now)
        given.context = now


def _put_in_words(context: Context, prompt: Prompt, answer: Any) -> None:
    if answer is None:
        context.question, context.secret = (roll_awaited(prompt) or prompt).text, prompt.secret
        return
    is_secret_option = isinstance(prompt, PickOne) and any(o.secret and o.value == answer for o in prompt.options)
    context.question, context.answer = prompt.text, prompt.in_words(answer)
    context.secret = prompt.secret or is_secret_option
