"""A play-by-post site on one log: it signs groups up, tells players when it is their turn, and erases one.

uvicorn --factory play_by_post:site

It takes the header X-User for whoever is signed in. A real site has its own sessions, and sends real mail.
"""

import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

import roundlog
from roundlog import Log, Refusal, Seat, hosting, seats


def sign_up(log: Log, request: Request, body: dict) -> object:
    """Whoever signs a group up is its GM. Another group may have the same title."""
    return {"group": hosting.create_campaign(log, body["title"], person=user_of(request)).id}


def invite(log: Log, request: Request, body: dict) -> object:
    group = gm_of(log, request).campaign
    seats.add(log, body["name"], plays=body["plays"], campaign=group, person=body["user"])
    return {}


def start(log: Log, request: Request, body: dict) -> object:
    """With the form's id, a fight file that is sent twice starts one fight."""
    seat = seat_of(log, request)
    return {"fight": log.start(body["file"] | {"campaign": seat.campaign}, id=body["id"], seat=seat).id}


def post(log: Log, request: Request, body: dict) -> object:
    """The seat limits what its user may do. With the form's fight and id, a repeated post counts once."""
    seat = seat_of(log, request)
    fight = log.fight(body["fight"], campaign=seat.campaign)
    status = fight.do(body["line"], id=body["id"], seat=seat).status
    return {"entry": status.entry, "asked": [prompt.question for prompt in status.prompts]}


def story(log: Log, request: Request, body: dict) -> object:
    """The group's latest fight, as this user may see it."""
    seat = seat_of(log, request)
    fight = log.fight(campaign=seat.campaign)
    asked = [prompt.question for prompt in fight.status(viewer=seat).prompts]
    return {"fight": fight.id, "story": [blow.text for blow in fight.blows(viewer=seat)], "asked": asked}


def erase(log: Log, request: Request, body: dict) -> object:
    return {"erased": hosting.erase_campaign(log, gm_of(log, request).campaign).title}


async def body_of(request: Request, fields: dict[str, type]) -> dict:
    try:
        body = await request.json()
    except (ValueError, RecursionError):
        body = None
    for name, kind in fields.items():
        if not (isinstance(body, dict) and isinstance(body.get(name), kind)):
            raise HTTPException(400, f"Send a JSON object whose `{name}` is a {kind.__name__}.")
    return body


def user_of(request: Request) -> str:
    if not (user := request.headers.get("x-user")):
        raise HTTPException(401)
    return user


def seat_of(log: Log, request: Request) -> Seat:
    if not (booking := seats.of_person(log, user_of(request), request.path_params["group"])):
        raise HTTPException(404)
    return booking.seat


def gm_of(log: Log, request: Request) -> Seat:
    if (seat := seat_of(log, request)).role != "gm":
        raise HTTPException(403)
    return seat


def announce(log: Log, after: int, mail: Callable[[str, str], object]) -> None:
    """It runs until the log closes. To carry on after a restart, keep each `move.number` as `after`."""
    told: dict[str, dict[str | None, set[str]]] = {}  # each user's prompts, by fight
    for move in hosting.follow(log, after):
        known = told.get(move.fight, {})
        for seat in move.waiting:
            is_new = set(seat.prompts) - known.get(seat.person, set())
            if is_new and seat.person and not seat.sent_last:  # whoever has just posted is on the page
                mail(seat.person, f"It is your turn: /groups/{move.campaign}")
        told[move.fight] = {seat.person: set(seat.prompts) for seat in move.waiting}


def site(mail: Callable[[str, str], object] = print) -> Starlette:
    log = roundlog.open(os.environ.get("ROUNDLOG_LOG", "groups.db"))

    def route(
        method: str, path: str, handler: Callable[[Log, Request, dict], object], **fields: type
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await body_of(request, fields) if fields else {}
            try:
                return JSONResponse(await run_in_threadpool(handler, log, request, body))
            except Refusal as refusal:
                return JSONResponse({"error": refusal.message, "hint": refusal.hint}, 400)

        return Route(f"/groups{path}", endpoint, methods=[method])

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with log:
            threading.Thread(target=announce, args=(log, hosting.last_move(log), mail), daemon=True).start()
            yield

    routes = [
        route("POST", "", sign_up, title=str),
        route("POST", "/{group}/players", invite, name=str, plays=list, user=str),
        route("POST", "/{group}/fights", start, file=dict, id=str),
        route("POST", "/{group}/posts", post, fight=str, line=str, id=str),
        route("GET", "/{group}", story),
        route("DELETE", "/{group}", erase),
    ]
    return Starlette(routes=routes, lifespan=lifespan)
