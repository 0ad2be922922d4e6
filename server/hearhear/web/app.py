"""The routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request, WebSocket, WebSocketDisconnect
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from hearhear import shipped
from hearhear.errors import UserError
from hearhear.events import EVENT
from hearhear.pipeline import Models
from hearhear.web.messages import Answer, NewRoom, Offer, RoomInfo, RoomLinks, Subscription
from hearhear.web.rooms import HostedRoom, Rooms
from hearhear.web.tokens import matches

Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]

_SUBSCRIBE_SECONDS = 10
_POLICY_VIOLATION = 1008
_BAD_LINK = "This link does not open a room. Ask the host for a new one."


def create_app(models: Models, admin_token: str) -> FastAPI:
    rooms = Rooms(models)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await rooms.end_all()

    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="hearhear",
        version=version("hearhear"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )

    def admin(bearer: Bearer) -> None:
        if not matches(bearer.credentials, admin_token):
            raise HTTPException(401, "The admin token is wrong.")

    def opened_by(room_id: str, token: str, *, invited: bool = False) -> HostedRoom:
        hosted = rooms.by_id.get(room_id)
        if hosted is None or not (
            matches(token, admin_token, hosted.facilitator_token)
            or (invited and matches(token, hosted.invite_token))
        ):
            raise HTTPException(404, _BAD_LINK)
        return hosted

    @app.exception_handler(UserError)
    async def refuse(_: Request, error: UserError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/events.schema.json")
    async def event_schema() -> dict[str, object]:
        return EVENT.json_schema(mode="serialization")

    @app.post("/api/rooms", dependencies=[Depends(admin)], status_code=201)
    async def open_room(new: NewRoom) -> RoomLinks:
        return (await rooms.open(new.name)).links()

    @app.get("/api/rooms/{room_id}")
    async def describe_room(room_id: str, bearer: Bearer) -> RoomInfo:
        return opened_by(room_id, bearer.credentials, invited=True).info()

    @app.post("/api/rooms/{room_id}/participants", status_code=201)
    async def join(room_id: str, offer: Offer, bearer: Bearer) -> Answer:
        room = opened_by(room_id, bearer.credentials, invited=True).room
        return Answer(sdp=await room.join(offer.name, offer.sdp))

    @app.post("/api/rooms/{room_id}/end", status_code=204)
    async def end(room_id: str, bearer: Bearer) -> None:
        opened_by(room_id, bearer.credentials).room.end()

    @app.websocket("/api/rooms/{room_id}/events")
    async def events(room_id: str, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                request = await asyncio.wait_for(socket.receive_text(), _SUBSCRIBE_SECONDS)
                subscription = Subscription.model_validate_json(request)
                room = opened_by(room_id, subscription.token).room
            except (TimeoutError, KeyError, ValidationError, HTTPException):
                return await socket.close(_POLICY_VIOLATION, _BAD_LINK)
            async for event in room.events(subscription.after):
                await socket.send_text(event.model_dump_json())
            return await socket.close()

    app.mount("/", StaticFiles(directory=shipped.folder("client"), html=True))
    return app
