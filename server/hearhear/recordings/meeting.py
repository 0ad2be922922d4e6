"""One kept meeting, as the record and the recording that the rest of the code reads."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hearhear.errors import UserError
from hearhear.events import Event
from hearhear.meeting import Meeting
from hearhear.meeting.log import Caption
from hearhear.report.record import Record
from hearhear.sources.folder import Person
from hearhear.sources.media import Track
from hearhear.sources.recording import Recording
from hearhear.store.catalogue import Catalogue
from hearhear.store.events import EventStore
from hearhear.store.loaded import Loaded
from hearhear.store.media.files import WHOLE_ROOM, MediaFiles
from hearhear.store.open_items import carry_over
from hearhear.store.seats import seat_those_answered_for
from hearhear.store.tables import MeetingRow, RoomRow, SeatRow
from hearhear.translations import ENGLISH
from hearhear.wording import N_


class BusyError(UserError):
    """Something else holds the meeting."""


@dataclass(frozen=True)
class StoredMeeting:
    """A meeting in the data folder. Every method blocks."""

    catalogue: Catalogue
    row: MeetingRow

    @property
    def media_files(self) -> MediaFiles:
        return self.catalogue.media_files(self.row.id)

    @property
    def recorded_seconds(self) -> float:
        return self.media_files.seconds() if self.catalogue.folder_of(self.row.id) else 0

    def settings(self) -> dict[str, object]:
        room = self.catalogue.get(RoomRow, self.row.room_id)
        own = {"language": self.row.language} if self.row.language else {}
        return (room.settings if room else {}) | own

    def seats(self) -> list[SeatRow]:
        return self.catalogue.seats(self.row.id)

    def load(self, last_seq: int = 0) -> Meeting:
        with self._store() as event_store:
            return event_store.load(last_seq)

    def captions(self) -> list[Caption]:
        with self._store() as event_store:
            return event_store.captions()

    @contextmanager
    def held(self, patience: float) -> Iterator[Meeting]:
        """Locks the meeting against other changes, waiting up to `patience` seconds for that."""
        lock = self.catalogue.lock(self.row.id)
        if not lock.acquire(timeout=patience):
            raise BusyError(N_("This meeting is being analysed again. Try when that has finished."))
        try:
            if not self.catalogue.get(MeetingRow, self.row.id):
                raise UserError("That meeting is no longer kept.")
            known = self.catalogue.loaded.get(self.row.id)
            yield known.meeting if known else self.load()
        finally:
            lock.release()

    def save(self, meeting: Meeting) -> None:
        """What has changed since it was `held`."""
        try:
            with self._store() as event_store:
                event_store.keep(change := meeting.commit())
        except BaseException:
            self.catalogue.loaded.forget(self.row.id)  # it is now ahead of what is stored
            raise
        self.catalogue.loaded.put(self.row.id, meeting)
        seat_those_answered_for(self.catalogue, self.row.id, filter(None, change.entries.values()))
        carry_over(self.catalogue, self.row, meeting.state.items)

    def events(self) -> list[Event]:
        return self._loaded().events if self.row.ended else self.load().events()

    def _loaded(self) -> Loaded:
        """It stays loaded for the corrections that may follow, unless a job has it."""
        if loaded := self.catalogue.loaded.get(self.row.id):
            return loaded
        with suppress(BusyError), self.held(patience=0) as meeting:
            return self.catalogue.loaded.put(self.row.id, meeting)
        return Loaded.of(self.load())

    def record(self, meeting: Meeting | None = None) -> Record:
        __, events, erased_names = Loaded.of(meeting) if meeting else self._loaded()
        return Record(
            events,
            self.row.title or str(self.settings().get("name", "Meeting")),
            self.row.seconds,
            erased_names,
            None if self.row.imported else datetime.fromtimestamp(self.row.started),
            language=self.row.language or ENGLISH,
            is_analysed=self.row.analysed,
        )

    def rewrite(self, meeting: Meeting) -> None:
        with self._store() as event_store:
            event_store.rewrite(meeting)
        carry_over(self.catalogue, self.row, meeting.state.items)

    def recording(self) -> Recording:
        people = [self._person(seat.name, seat.id) for seat in self.seats()]
        return Recording(list(filter(None, people)), room=self._person("Everyone", WHOLE_ROOM))

    def _store(self) -> closing[EventStore]:
        return closing(EventStore(self.catalogue, self.row))

    def _person(self, name: str, owner: str) -> Person | None:
        sound, video = _track(self.media_files.sound(owner)), _track(self.media_files.video(owner))
        return Person(name, sound, video, self.row.seconds) if sound or video else None


def _track(path: Path) -> Track | None:
    """A disk that filled may have left a file with nothing in it."""
    return Track(path) if path.exists() and path.stat().st_size > 1024 else None
