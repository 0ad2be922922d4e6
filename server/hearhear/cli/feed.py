"""`hearhear feed`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hearhear.cli import options
from hearhear.errors import UserError


def feed(
    path: Annotated[Path, Argument(help="A recording, in any layout that `replay` takes.")],
    server: Annotated[str, Option(metavar="URL")] = f"http://127.0.0.1:{options.DEFAULT_PORT}",
    rooms: Annotated[int, Option(min=1, help="Play it into this many rooms at once.")] = 1,
    token: Annotated[str, Option(envvar="HEARHEAR_ADMIN_TOKEN", help="The admin token.")] = "",
) -> None:
    """Play a recording into a new room over WebRTC, and print its events as JSON Lines.

    To trust a server's --lan certificate, set SSL_CERT_FILE to its certificate.pem.
    """
    import asyncio

    from hearhear.feeder.client import new_room
    from hearhear.rtc.ice import MediaNetwork
    from hearhear.rtc.sender import encode
    from hearhear.sources.names import printable
    from hearhear.sources.recording import open_recording
    from hearhear.web.messages import RoomSettings

    if not token:
        raise UserError(
            "Set HEARHEAR_ADMIN_TOKEN to the server's admin token. Unless the server was given "
            f"one, it is in {options.DEFAULT_DATA / 'admin-token'}."
        )
    MediaNetwork.towards(server)  # a wrong address is known before the encoding
    settings = RoomSettings(name=printable(path.resolve().stem)[:80] or "Recording")
    with open_recording(path) as found:
        recording = {person.name: encode(person) for person in found.people}
    if not recording:
        raise UserError(f"{path} is a transcript, and a room needs sound. Use `hearhear replay`.")

    async def feed_one() -> None:
        async with new_room(server, token, settings) as room, asyncio.TaskGroup() as group:
            group.create_task(room.report(lambda event: print(json.dumps(event), flush=True)))
            try:
                await room.play(recording)
            finally:
                await room.end()

    async def feed_all() -> None:
        async with asyncio.TaskGroup() as group:
            for _ in range(rooms):
                group.create_task(feed_one())

    asyncio.run(feed_all())
