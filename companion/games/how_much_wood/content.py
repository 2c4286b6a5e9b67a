"""The wood, the islands' names and the lists, as content.toml gives them."""

from dataclasses import dataclass

ACTIONS = 2
STEPS = 2
MOST_CARRIED = 3
MOST_SWIMMING = 1
WILDS = 5
FULL_STACK = 5
STACKS_PER_WOOD = 4
STACKS_PER_ISLAND = 2
ISLANDS_AT_THE_END = 3


@dataclass(frozen=True)
class Content:
    woods: tuple[str, ...]
    islands: tuple[str, ...]
    lists: tuple[tuple[int, ...], ...]

    def values(self, wish_list: int) -> dict[str, int]:
        """What each wood is worth on a list, the best first."""
        return dict(sorted(zip(self.woods, self.lists[wish_list], strict=True), key=lambda entry: -entry[1]))
