"""The games on offer, and the games that have been played."""

import asyncio
import logging
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Response

from companion.engine import Game, Refused
from companion.engine.game import adapter
from companion.engine.play import read_content
from companion.engine.stand_ins import STAND_INS
from companion.records.history.bgstats import bgstats_link
from companion.records.sums import sums_of
from companion.shelf import box_of, find_game, game_of_play, games_at, groups_at
from companion.shelf.groups import START_HERE, place_of
from companion.shelf.guides import lessons_of, worked_turn
from companion.store import lines, plays, rolls
from companion.store.plays import StoredPlay
from companion.tracker.state import public_state
from companion.web.hub import Hub
from companion.web.replies import qr_code, reply
from drivers.dice import KINDS

PLAYS_LISTED = 200
NAMES_REMEMBERED = 24
HISTORY_LINES = 5000

log = logging.getLogger(__name__)


def _card(game: Game[Any]) -> dict[str, Any]:
    return {
        **{name: getattr(game, name) for name in ("id", "title", "blurb", "colour", "players", "minutes")},
        "age": game.age,
        "difficulty": game.difficulty,
        "has_steps": bool(lessons_of(game).steps),
        "language": game.language,
        "phrases": game.phrases,
        "full": game.full is not None,
        "dice_only": game.dice_only is not None,
        "own": not game.package,
        "dice": [
            {"kind": kind, "label": KINDS[kind].label, "count": count, "stand_in": STAND_INS.get(kind)}
            for kind, count in game.dice.items()
        ],
        "house_rules": [
            {
                **{name: getattr(rule, name) for name in ("id", "label", "preselected", "full_game_only")},
                "recommended": rule.recommended is not None,
                "choices": [{"value": value, "label": label} for value, label in rule.choices.items()],
            }
            for rule in game.house_rules
        ],
        "minigames": {
            name: {"title": minigame.title, "colour": minigame.colour, "sound": minigame.sound}
            | {"entrance": getattr(minigame, "entrance", True)}
            for name, minigame in game.triggers.items()
        },
    }


def _summary(play: StoredPlay) -> dict[str, Any]:
    return {
        **{name: getattr(play, name) for name in ("id", "table", "game", "title", "started", "updated")},
        "players": play.setup.names,
        "dice_only": play.setup.dice_only,
        "result": play.progress.result,
        "scores": play.progress.scores,
        "open": play.is_open,
        "discarded": play.progress.discarded,
    }


def router(hub: Hub) -> APIRouter:
    routes, db = APIRouter(prefix="/api"), hub.tracker.db

    @routes.get("/games")
    def games() -> Response:
        shelf = games_at(hub.data).values()
        groups = groups_at(hub.data, shelf)

        def standing(game_id: str) -> dict[str, Any]:
            start_here = None if groups[game_id] == "own" else START_HERE.get(game_id)
            return {"group": groups[game_id], "place": place_of(game_id), "start_here": start_here}

        return reply([_card(game) | standing(game.id) for game in shelf])

    async def named_game(game_id: str, play: int = 0) -> Game[Any]:
        """As that play has it, or else the shelf. A game that has left the shelf is as it was last played."""
        kept = plays.find(db, play)
        if kept is None or kept.game != game_id:
            try:
                return await asyncio.to_thread(find_game, game_id, hub.data)
            except Refused:
                if not (kept := next((old for old in plays.latest(db, PLAYS_LISTED) if old.game == game_id), None)):
                    raise
        return game_of_play(game_id, kept.setup)

    @routes.get("/games/{game_id}")
    def card(game: Annotated[Game[Any], Depends(named_game)]) -> Response:
        return reply(_card(game))

    @routes.get("/games/{game_id}/guide")
    def guide(game: Annotated[Game[Any], Depends(named_game)]) -> Response:
        return reply(box_of(game).guide())

    @routes.get("/games/{game_id}/example")
    def example(game: Annotated[Game[Any], Depends(named_game)]) -> Response:
        try:
            return reply(worked_turn(game))
        except Refused as refusal:  # The rest of the guide is still worth reading.
            log.warning("The worked turn of %s is left out. %s", game.title, refusal)
            return reply(None)

    @routes.get("/games/{game_id}/art.svg")
    def art(game: Annotated[Game[Any], Depends(named_game)]) -> Response:
        return Response(box_of(game).art(), media_type="image/svg+xml")

    @routes.get("/games/{game_id}/sheets")
    def sheets(game: Annotated[Game[Any], Depends(named_game)]) -> Response:
        return reply(game.printables(read_content(adapter(game.content), box_of(game).content())))

    # The routes below are async so that they run on the tracker's own thread, which its connection belongs to.

    @routes.get("/names")
    async def names() -> Response:
        people = (
            name
            for play in plays.latest(db, NAMES_REMEMBERED)
            for name, chair in zip(play.setup.names, play.progress.chairs, strict=True)
            if not chair.bot
        )
        return reply(list(dict.fromkeys(people))[:NAMES_REMEMBERED])

    @routes.get("/plays")
    async def list_plays() -> Response:
        return reply([_summary(play) for play in plays.latest(db, PLAYS_LISTED)])

    @routes.get("/plays/{play_id}")
    async def look_back(play_id: int) -> Response:
        if (play := plays.find(db, play_id)) is None:
            raise HTTPException(404, "There is no such game.")
        totals = [*plays.totals_by_turn(db, play_id), [score.total for score in play.progress.scores]]
        seats = len(totals[-1])  # A latecomer has no score in the earlier turns.
        chart = [{"turn": turn, "totals": [*row, *[None] * (seats - len(row))]} for turn, row in enumerate(totals)]
        history = [line.to_json() for line in lines.latest(db, play_id, None, HISTORY_LINES)]
        match = hub.tracker.look_at(play.table).match if play.table in hub.tracker.tables else None
        sheet = match.sheet() if match and match.stored.id == play_id else play.progress.sheet
        link = bgstats_link(play, plays.starting_seat(db, play_id))
        details = {"chart": chart, "history": history, "sheet": sheet, "bgstats": link}
        return reply(_summary(play) | details)

    @routes.get("/plays/{play_id}/sums")
    async def histograms(play_id: int) -> Response:
        if plays.find(db, play_id) is None:
            raise HTTPException(404, "There is no such game.")
        return reply(sums_of(db, play_id))

    @routes.get("/plays/{play_id}/bgstats.svg")
    async def bgstats_code(play_id: int) -> Response:
        play = plays.find(db, play_id)
        if play is None or (link := bgstats_link(play, plays.starting_seat(db, play_id))) is None:
            raise HTTPException(404, "There is no such finished game.")
        try:
            return await asyncio.to_thread(qr_code, link)
        except ValueError:
            raise HTTPException(404, "These names are too long for a QR code. Use the link.") from None

    @routes.get("/tables")
    async def tables() -> Response:
        def row(name: str) -> dict[str, Any]:
            state = public_state(hub.tracker.look_at(name))
            last = next((roll.at for roll in rolls.latest(db, name, 1)), None)
            awaiting = state["awaiting"] and state["awaiting"]["text"]
            standing = {"title": state.get("title"), "players": state["players"], "turn": state["turn"]}
            return {"name": name, **standing, "awaiting": awaiting, "rolls_at": last}

        return reply([row(name) for name in sorted(hub.tracker.tables) if not hub.tracker.held_elsewhere(name)])

    return routes
