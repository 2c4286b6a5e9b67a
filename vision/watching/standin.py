"""Two ordinary dice of chosen colours, taken as the shell and the inner die of one double die."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.reading import COLOURS, SURE_FROM, Faces, Reading


@dataclass(frozen=True)
class StandIn:
    outer: str
    inner: str

    @classmethod
    def of(cls, colours: Sequence[str]) -> "StandIn":
        if len(colours) != 2 or len(set(colours) & set(COLOURS)) != 2:
            raise ValueError(
                f"Stand-in dice are two different colours, outer first, such as red,white: {', '.join(COLOURS)}."
            )
        return cls(*colours)

    def pair(self, thrown: Sequence[Reading], lying: Sequence[Reading] = ()) -> tuple[list[Reading], str | None]:
        """The throw with its pair made one die, or unchanged and with the reason why not.

        `lying` are dice that may serve as the outer half without being thrown, as in a shake.
        """
        outers, inners = _plain(thrown, self.outer), _plain(thrown, self.inner)
        if not outers and not inners:
            return list(thrown), None
        outers = outers or _plain(lying, self.outer)
        for colour, halves in ((self.outer, outers), (self.inner, inners)):
            if len(halves) != 1:
                count = f"{len(halves)} {colour} dice were" if halves else f"No {colour} die was"
                cure = f"Throw one {self.outer} and one {self.inner} die together."
                return list(thrown), f"{count} thrown, so this is no double die. {cure}"
        rest = [die for die in thrown if die is not outers[0] and die is not inners[0]]
        return [_joined(outers[0], inners[0]), *rest], None

    def without_outer(self, dice: Sequence[Reading]) -> list[Reading]:
        return [die for die in dice if die not in _plain(dice, self.outer)]


def _plain(dice: Sequence[Reading], colour: str) -> list[Reading]:
    return [die for die in dice if die.faces.kind == "d6" and die.colour == colour]


def _joined(outer: Reading, inner: Reading) -> Reading:
    def double(shell: Faces, core: Faces) -> list[Faces]:
        both_plain = shell.kind == core.kind == "d6"
        return [Faces("double_d6", shell.outer, (core.outer,))] if both_plain and isinstance(core.outer, int) else []

    other_outers = [faces for shell in outer.runners_up for faces in double(shell, inner.faces)]
    other_inners = [faces for core in inner.runners_up for faces in double(outer.faces, core)]
    # The crop and the first runners-up belong to the half that is more in doubt.
    weaker = min(outer, inner, key=lambda die: (die.sure, die.confidence))
    confidence = outer.confidence * inner.confidence
    return replace(
        weaker,
        faces=double(outer.faces, inner.faces)[0],
        colour=outer.colour,
        confidence=confidence,
        sure=weaker.sure and confidence >= SURE_FROM["double_d6"],
        runners_up=tuple(other_outers + other_inners if weaker is outer else other_inners + other_outers),
    )
