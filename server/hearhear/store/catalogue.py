"""Finds, changes and erases hosts, rooms, meetings and seats."""

import logging
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any, Literal
from weakref import WeakValueDictionary

from sqlalchemy import case, delete, select, update

from hearhear.store.database import Database
from hearhear.store.disk import DiskFullError, Reserve
from hearhear.store.loaded import LoadedMeetings
from hearhear.store.media.files import MediaFiles
from hearhear.store.tables import (
    DAY_SECONDS,
    ErasureRow,
    HostRow,
    JobRow,
    LimitRow,
    MeetingRow,
    OpenItemRow,
    RoomRow,
    SeatRow,
)

log = logging.getLogger(__name__)

_FAILED_JOB_SECONDS = 7 * DAY_SECONDS  # time for its host to come back and read why


class Catalogue(Database):
    """The server's database. With no folder, nothing outlasts a meeting and nobody is recorded."""

    def __init__(self, folder: Path | None) -> None:
        super().__init__(folder / "catalogue.db" if folder else None, "catalogue")
        self.reserve = Reserve(folder) if folder else None
        self.loaded = LoadedMeetings()
        self._folder = folder
        self._locks: WeakValueDictionary[tuple[str, str], Lock] = WeakValueDictionary()
        self._lock_of_locks = Lock()

    def close(self) -> None:
        if self.reserve:
            self.reserve.close()  # first, since closing a database writes its log into it
        super().close()

    def is_disk_full(self) -> bool:
        return bool(self.reserve and self.reserve.is_needed())

    def folder_of(self, meeting_id: str) -> Path | None:
        return self._folder / "meetings" / meeting_id if self._folder else None

    @property
    def work_folder(self) -> Path | None:
        return self._folder / "work" if self._folder else None

    def media_files(self, meeting_id: str) -> MediaFiles:
        folder = self.folder_of(meeting_id)
        assert folder, "a server with no data folder does not record"
        return MediaFiles(folder)

    def lock(self, meeting_id: str, part: Literal["events", "media"] = "events") -> Lock:
        """Held while that part of a meeting is rewritten, copied or erased. Events come first."""
        with self._lock_of_locks:
            return self._locks.setdefault((meeting_id, part), Lock())

    def limits(self) -> dict[str, Any]:
        return {row.id: row.value for row in self.all(select(LimitRow))}

    def set_limits(self, limits: Mapping[str, object]) -> None:
        with self.transaction() as session:
            for name, value in limits.items():
                session.merge(LimitRow(id=name, value=value))

    def hosts(self) -> list[HostRow]:
        return self.all(select(HostRow).order_by(HostRow.created))

    def host_with(self, token_hash: str) -> HostRow | None:
        return self.first(select(HostRow).filter_by(token_hash=token_hash))

    def rooms(self, host_id: str | None = None) -> list[RoomRow]:
        """One host's rooms, or all rooms, newest first."""
        rooms = select(RoomRow).order_by(RoomRow.created.desc())
        return self.all(rooms.filter_by(host_id=host_id) if host_id else rooms)

    def meetings(self, room_id: str) -> list[MeetingRow]:
        """Newest first. An import is as new as the time at which it was imported."""
        listed = case((MeetingRow.imported, MeetingRow.last_active), else_=MeetingRow.started)
        return self.all(select(MeetingRow).filter_by(room_id=room_id).order_by(listed.desc()))

    def latest(self, room_id: str) -> MeetingRow | None:
        """The room's last live meeting, if it is still kept. Imports do not count."""
        held = select(MeetingRow).filter_by(room_id=room_id, imported=False, superseded=False)
        return self.first(held.order_by(MeetingRow.started.desc()))

    def make_latest(self, meeting: MeetingRow) -> None:
        others = update(MeetingRow).filter_by(room_id=meeting.room_id, imported=False)
        with self.transaction() as session:
            session.execute(others.where(MeetingRow.id != meeting.id).values(superseded=True))

    @contextmanager
    def adding(self, meeting: MeetingRow, seats: Iterable[SeatRow]) -> Iterator[None]:
        """Write the meeting's folder within this context. It is then added whole, or not at all."""
        try:
            with self.lock(meeting.id):
                self.add(ErasureRow(id=meeting.id))
                yield
                with self.transaction() as session:
                    session.add(meeting)
                    session.flush()
                    session.add_all(seats)
                    session.execute(delete(ErasureRow).filter_by(id=meeting.id))
                    session.execute(delete(JobRow).filter_by(id=meeting.id))
        except BaseException:
            self.finish_erasures()
            raise

    def seats(self, meeting_id: str) -> list[SeatRow]:
        seats = select(SeatRow).filter_by(meeting_id=meeting_id)
        return self.all(seats.order_by(SeatRow.analysis_consent))

    def erase_media(self, seat: SeatRow) -> None:
        with self.lock(seat.meeting_id, "media"):
            self.media_files(seat.meeting_id).remove(seat.id)

    def seat_with(self, token_hash: str, room_id: str) -> SeatRow | None:
        seats = select(SeatRow).filter_by(token_hash=token_hash)
        return self.first(seats.join(MeetingRow).filter_by(room_id=room_id))

    def change(
        self, row: RoomRow | MeetingRow | SeatRow | JobRow | OpenItemRow, **values: object
    ) -> None:
        with self.transaction() as session:
            session.execute(update(type(row)).filter_by(id=row.id).values(values))
        for name, value in values.items():
            setattr(row, name, value)

    def erase(
        self, row: HostRow | RoomRow | MeetingRow | SeatRow | JobRow, *, has_expired: bool = False
    ) -> None:
        """A room goes with its meetings, and they with their open items unless they expired.

        A host's rooms pass to the admin. One commit decides it. If the rest is cut short,
        `finish_erasures` does it later.
        """
        within = self.meetings(row.id) if isinstance(row, RoomRow) else []
        meetings = [row] if isinstance(row, MeetingRow) else within

        def unlist() -> None:
            with self.transaction() as session:
                session.execute(delete(type(row)).filter_by(id=row.id))
                for meeting in meetings:
                    session.merge(ErasureRow(id=meeting.id))
                    if not has_expired:
                        session.execute(delete(OpenItemRow).filter_by(meeting_id=meeting.id))

        try:
            unlist()
        except DiskFullError:  # deleting a meeting is how a host makes room
            for meeting in meetings:
                self._remove_folder(meeting.id)
            unlist()
        if meetings:
            self.finish_erasures()
        else:
            self.scrub()

    def finish_erasures(self) -> None:
        """Remove what is left of meetings that were being erased, or never were fully added."""
        for erasure in (erasures := self.all(select(ErasureRow))):
            self._remove_folder(erasure.id, unless_listed=True)
        if erasures:
            self.scrub()
            with self.transaction() as session:
                ids = [erasure.id for erasure in erasures]
                session.execute(delete(ErasureRow).where(ErasureRow.id.in_(ids)))

    def recover(self) -> None:
        """Run at start-up, to finish any erasure that a crash interrupted."""
        unrecorded = select(SeatRow).filter_by(recording_consent=None)
        seats = self.all(unrecorded.join(MeetingRow).filter_by(ended=False)) if self._folder else []
        for seat in seats:
            self.erase_media(seat)
        with suppress(DiskFullError):
            self.scrub()

    def end_abandoned(self, running: Mapping[str, float], idle_seconds: float) -> list[MeetingRow]:
        """Ends the meetings that nobody rejoined after a restart.

        `running` has the clocks of those that are running.
        """
        now, meetings = time.time(), update(MeetingRow).filter_by(ended=False)
        with self.transaction() as session:
            for id, clock in running.items():
                session.execute(meetings.filter_by(id=id).values(last_active=now, clock=clock))
            idle = meetings.where(MeetingRow.last_active < now - idle_seconds)
            return list(session.scalars(idle.values(ended=True).returning(MeetingRow)))

    def erase_expired(self, longest_days: int) -> None:
        now = time.time()
        for meeting in self.all(select(MeetingRow).filter_by(ended=True)):
            if meeting.expiry(longest_days) <= now:
                _log_expiry(meeting, longest_days)
                self.erase(meeting, has_expired=True)
        for job in self.all(select(JobRow).where(JobRow.created < now - _FAILED_JOB_SECONDS)):
            self.erase(job)
        if self.reserve:
            self.reserve.fill()

    def _remove_folder(self, meeting_id: str, *, unless_listed: bool = False) -> None:
        with self.lock(meeting_id), self.lock(meeting_id, "media"):
            if unless_listed and self.get(MeetingRow, meeting_id):  # it was still being added
                return
            self.loaded.forget(meeting_id)
            if (folder := self.folder_of(meeting_id)) and folder.exists():
                shutil.rmtree(folder)


def _log_expiry(meeting: MeetingRow, longest_days: int) -> None:
    """Called before the erasure, so that no crash can leave one out of the log."""
    days = min(meeting.retention_days, longest_days)
    about = {"room_id": meeting.room_id, "meeting_id": meeting.id, "retention_days": days}
    if days < meeting.retention_days:
        log.warning("A meeting expired early, because --retention-days was lowered.", extra=about)
    else:
        log.info("A meeting expired.", extra=about)
