"""The rooms that a server holds, and who may enter each."""

import asyncio
import logging
import secrets
from dataclasses import dataclass, field

from hearhear.errors import UserError
from hearhear.live.room import Room
from hearhear.pipeline import Models
from hearhear.web.messages import RoomInfo, RoomLinks
from hearhear.web.tokens import new_token

log = logging.getLogger(__name__)

MOST_ROOMS = 50


@dataclass(frozen=True)
class HostedRoom:
    name: str
    room: Room
    running: asyncio.Task[None]
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    invite_token: str = field(default_factory=new_token)
    facilitator_token: str = field(default_factory=new_token)

    def info(self) -> RoomInfo:
        return RoomInfo(id=self.id, name=self.name, clock=self.room.clock())

    def links(self) -> RoomLinks:
        return RoomLinks(
            **self.info().model_dump(),
            invite_token=self.invite_token,
            facilitator_token=self.facilitator_token,
        )


class Rooms:
    def __init__(self, models: Models) -> None:
        self._models = models
        self.by_id: dict[str, HostedRoom] = {}

    async def open(self, name: str) -> HostedRoom:
        if sum(not hosted.running.done() for hosted in self.by_id.values()) >= MOST_ROOMS:
            raise UserError(f"The server has {MOST_ROOMS} meetings open. End one first.")
        room = Room(self._models)
        hosted = HostedRoom(name, room, asyncio.create_task(_run(room)))
        self.by_id[hosted.id] = hosted
        return hosted

    async def end_all(self) -> None:
        for hosted in self.by_id.values():
            hosted.room.end()
        await asyncio.gather(*(hosted.running for hosted in self.by_id.values()))


async def _run(room: Room) -> None:
    try:
        await room.run()
    except Exception:
        log.exception("A room failed. The others go on.")
