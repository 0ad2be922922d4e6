"""One meeting, from its start until all of it has been saved."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field

from hearhear.recordings.succession import wind_up
from hearhear.rooms.session import Session
from hearhear.store.catalogue import Catalogue
from hearhear.store.disk import DiskFullError
from hearhear.store.tables import MeetingRow
from hearhear.web.signalling import Signalling

log = logging.getLogger(__name__)

_SAVE_AGAIN_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Running:
    """A meeting in memory. Once `over`, it stays only until it is saved or `dropped`."""

    row: MeetingRow
    session: Session
    signalling: Signalling = field(default_factory=Signalling)
    over: asyncio.Event = field(default_factory=asyncio.Event)
    dropped: asyncio.Event = field(default_factory=asyncio.Event)
    gone: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self, catalogue: Catalogue) -> None:
        row, session = self.row, self.session
        await session.run()
        row.ended, row.clock, row.last_active = session.ended, session.clock(), time.time()
        while not await self._save(catalogue):
            if self.dropped.is_set():
                log.error("Part of a meeting was never saved.", extra={"meeting_id": row.id})
                return
            self.over.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.dropped.wait(), _SAVE_AGAIN_SECONDS)

    async def _save(self, catalogue: Catalogue) -> bool:
        """Saves the meeting, and lists it as ended only once all of it is stored."""
        row, journal = self.row, self.session.journal
        await journal.save()
        if journal.is_saved:
            changes = {"ended": row.ended, "clock": row.clock, "last_active": row.last_active}
            with suppress(DiskFullError):
                if row.ended:
                    await asyncio.to_thread(wind_up, catalogue, row, self.session.meeting)
                await asyncio.to_thread(catalogue.change, row, **changes)
                return True
        return False
