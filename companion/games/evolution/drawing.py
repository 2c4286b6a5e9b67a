"""Evolution on screen and on paper."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.engine import Board, Card, Fact, Panel, Setting, Sheet, Space, Token, View, counted, hex_centre
from companion.games.evolution import traits
from companion.games.evolution.content import HEXES, Content, card_spot, gene_spot, germ_spot, space_spot
from companion.games.evolution.state import Sight
from companion.games.evolution.traits import TOP_LEVEL, TRAITS, Levels

GERM_COLOURS = {"Red": "#c8372d", "Blue": "#2563b8", "Yellow": "#d99a06", "Purple": "#7b46a8"}
TRAIT_COLOURS = dict(zip(TRAITS, ("#b8860b", "#3c8d4a", "#b23a2e", "#d9731a", "#7b46a8"), strict=True))
CONTESTED = "#d92d20"
HEX_SIZE = 1.5


def draw(setting: Setting[Content], sight: Sight) -> View:
    content = setting.content
    tokens = [
        Token(gene_spot(gene), space_spot(space), gene, f"The {gene.title()} gene", size=0.58)
        for space, genes in sight.genes.items()
        for gene in genes
    ]
    for seat, colony in enumerate(sight.colonies):
        for space, count in colony.germs.items():
            name = f"{counted(count, 'germ')} of {setting.names[seat]}'s"
            tokens.append(
                Token(germ_spot(seat, space), space_spot(space), "germs", name, seat, badge=str(count), size=0.68)
            )

    def requirement(card: int, seat: int) -> Card:
        whereabouts = {gene: content.place(space) for space, genes in sight.genes.items() for gene in genes}
        for holder, colony in enumerate(sight.colonies):
            whereabouts |= dict.fromkeys(colony.genes, "✓" if holder == seat else setting.names[holder])
        return _requirement(content, card, whereabouts)

    panels = []
    if sight.shown is not None:
        panels.append(Panel("Evolving with", [requirement(sight.shown, sight.active)]))
    if sight.seat is not None:
        panels.append(Panel("Your requirements", [requirement(card, sight.seat) for card in sight.hand], private=True))
    for seat, colony in enumerate(sight.colonies):
        genes = [_gene(gene) for gene in colony.genes]
        panels.append(Panel("", genes, level_facts(colony.levels), small=True, seat=seat))
    panels.append(Panel("Evolution cards: first, second, third", facts=chart(setting.options)))
    board = Board(_spaces(content, sight.contested), tokens=tokens, backdrop="none")
    return View(board, panels, f"{counted(sight.actions, 'action')} left")


def level_facts(levels: Levels) -> list[Fact]:
    return [Fact(trait.title(), "●" * levels[trait] + "○" * (TOP_LEVEL - levels[trait]), trait) for trait in TRAITS]


def chart(options: Mapping[str, Any]) -> list[Fact]:
    def steps(values: Sequence[int]) -> str:
        return "/".join(map(str, values[1:]))

    return [
        Fact("Genes needed", "1/2/3", "requirement"),
        Fact("Victory", "the third wins", "victory"),
        Fact("Germs on the board", steps(traits.GERMS), "germs"),
        Fact("Strength: outer die", steps(traits.OUTER), "strength"),
        Fact("Vitality: actions", steps(traits.ACTIONS), "vitality"),
        Fact("Mutation: genes saved", steps([traits.discount(options, n) for n in range(TOP_LEVEL + 1)]), "mutation"),
    ]


def _spaces(content: Content, contested: int | None, *, labelled: bool = False) -> list[Space]:
    spaces = [Space("dish", 0, 0, "circle", 6.4 * HEX_SIZE, "deep", "The dish", border="#b9dbe3")]
    for space, place in enumerate(HEXES):
        island = content.island_at.get(space)
        spaces.append(
            Space(
                space_spot(space),
                *hex_centre(place, HEX_SIZE),
                "hex",
                HEX_SIZE,
                "sand" if island else "water",
                name=island.name if island else "Open water",
                label=island.name if island and labelled else "",
                icon=island.id if island else None,
                border=CONTESTED if space == contested else None,
            )
        )
    return spaces


def _gene(gene: str) -> Card:
    return Card(gene_spot(gene), gene.title(), gene)


def _requirement(content: Content, card: int, whereabouts: Mapping[str, str]) -> Card:
    facts = [Fact(gene.title(), whereabouts.get(gene, ""), gene) for gene in content.requirements[card]]
    return Card(card_spot(card), "Requirement", facts=facts)


def printables(content: Content) -> list[Sheet]:
    as_written = {"quick_mutation": False}
    germs = [
        Card(f"germ {name} {n}", name, "germs", colour=colour)
        for name, colour in GERM_COLOURS.items()
        for n in range(traits.GERMS[-1])
    ]
    evolutions = [
        Card(
            f"{trait} {level} {name}",
            f"{trait.title()} {level}",
            trait,
            f"Needs {counted(level, 'gene')}. Gives {traits.effect(as_written, trait, level)}.",
            colour=TRAIT_COLOURS[trait],
        )
        for name in GERM_COLOURS
        for trait in TRAITS
        for level in range(1, TOP_LEVEL + 1)
    ]
    actions = [
        Fact("Move", 1),
        Fact("Evolve", 1),
        Fact("Put down a gene", 1),
        Fact("Pick up a gene", "1 per gene held"),
    ]
    start = "Before any card: 3 germs, outer die 2, 3 actions. Strength is outer die + inner die + germs."
    references = [
        card
        for name in GERM_COLOURS
        for card in (
            Card(f"actions {name}", "Actions", text=start, facts=actions),
            Card(f"chart {name}", "Evolving", facts=chart(as_written)),
        )
    ]
    return [
        Sheet(
            "The dish",
            Board(_spaces(content, None, labelled=True), backdrop="none"),
            note="Put two random genes on each island.",
        ),
        Sheet("Requirement cards", cards=[_requirement(content, n, {}) for n in range(len(content.requirements))]),
        Sheet("Evolution cards", cards=evolutions, note="Each player has a set of fifteen."),
        Sheet("Reference cards", cards=references),
        Sheet("Genes and germs", counters=[*map(_gene, content.genes), *germs]),
    ]
