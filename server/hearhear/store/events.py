"""One meeting's log, and the `seq` under which each of its events was last sent.

Each meeting has its own database, so that rewriting it for a strike is quick and delays no other.
"""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, insert, select

from hearhear.events import Event, Participant
from hearhear.meeting.core import Change, Meeting
from hearhear.meeting.log import Caption, Entry, Settings
from hearhear.store.catalogue import Catalogue
from hearhear.store.database import Database
from hearhear.store.media.files import WHOLE_ROOM
from hearhear.store.seats import seat_by_name, unseat_voice
from hearhear.store.tables import EntryRow, MeetingRow, PublishedRow

RESERVED_BYTES = 50 * 10**6  # media stop short of a full disk, which leaves room for the events

_PUT_ENTRY = insert(EntryRow).prefix_with("OR REPLACE")
_DROP_ENTRY = delete(EntryRow).where(EntryRow.seq == bindparam("superseded"))
_PUT_PUBLISHED = insert(PublishedRow).prefix_with("OR REPLACE")


class EventStore:
    """One meeting's database. It opens its file on first use, and has to be closed."""

    def __init__(self, catalogue: Catalogue, meeting: MeetingRow) -> None:
        self._catalogue = catalogue
        self._meeting = meeting
        self._folder = catalogue.folder_of(meeting.id)
        self._file = self._folder / "events.db" if self._folder else None
        self._database: Database | None = None
        self._voices: set[str] = set()

    def load(self, last_seq: int = 0) -> Meeting:
        """Loads the log. A meeting that ended while no server ran it gets its end logged here."""
        log, published = self._entries(), {}
        if log:
            with self._opened().engine.connect() as connection:
                rows = connection.execute(select(PublishedRow.__table__))
                published = {(row.type, row.id): row.seq for row in rows}
        meeting = Meeting(log, published, last_seq)
        if self._meeting.ended and meeting.state.ended is None:
            if self._meeting.clock is not None:  # format 1 logged no end, and had no clock
                meeting.interrupt(self._meeting.seconds)
            meeting.end(self._meeting.seconds)
        return meeting

    def captions(self) -> list[Caption]:
        """The current captions. No fold is needed, because an edit rewrites the caption's entry."""
        facts = (entry.fact for entry in self._entries("caption"))
        return [each for each in facts if isinstance(each, Caption) and each.final and each.text]

    def keep(self, change: Change) -> None:
        entries, events = change.entries, change.events
        self._seat_voices([event for event in events if isinstance(event, Participant)])
        if not self._meeting.retention_days:
            # Even where nothing is kept, a restart must not put a meeting back on the record.
            entries = {n: e for n, e in entries.items() if e and isinstance(e.fact, Settings)}
            events = []
        if not (entries or events):
            return
        # The sound goes first, so that a caption is never struck while it can still be heard.
        for struck in (each for each in change.struck if not (each.typed or each.chat)):
            self._strike(struck)
        with self._opened().engine.begin() as connection:
            _put(connection, filter(None, entries.values()), events)
            if superseded := [{"superseded": seq} for seq in entries if not entries[seq]]:
                connection.execute(_DROP_ENTRY, superseded)
        if change.redacts:
            self._opened().scrub()

    def rewrite(self, meeting: Meeting) -> None:
        """Replaces all of it at once, and leaves no trace of what was there."""
        self._catalogue.loaded.forget(self._meeting.id)
        with self._opened().engine.begin() as connection:
            connection.execute(delete(EntryRow))
            connection.execute(delete(PublishedRow))
            _put(connection, meeting.log, meeting.events())
        self._opened().scrub()

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _opened(self) -> Database:
        self._database = self._database or Database(self._file, "events", self._catalogue.reserve)
        return self._database

    def _entries(self, type: str | None = None) -> list[Entry]:
        if not (self._file and self._file.exists()):
            return []
        query = select(EntryRow.body).order_by(EntryRow.seq)
        with self._opened().engine.connect() as connection:
            bodies = list(connection.scalars(query.filter_by(type=type) if type else query))
        return [Entry.model_validate_json(body) for body in bodies]

    def _seat_voices(self, people: list[Participant]) -> None:
        """A voice has a seat so that it can be erased, and so that no stranger takes its name."""
        for person in people:
            if not person.speaker:
                unseat_voice(self._catalogue, self._meeting.id, person.id)
                self._voices.discard(person.id)
            elif person.voice and person.id not in self._voices:
                seat_by_name(self._catalogue, self._meeting.id, person.id)
                self._voices.add(person.id)

    def _strike(self, struck: Caption) -> None:
        if not self._folder:
            return
        seats = self._catalogue.seats(self._meeting.id)
        seen_in = [WHOLE_ROOM, *(seat.id for seat in seats if seat.name == struck.speaker)]
        with self._catalogue.lock(self._meeting.id, "media"):
            self._catalogue.media_files(self._meeting.id).strike(seen_in, struck.start, struck.end)


def _put(connection: Connection, entries: Iterable[Entry], events: Iterable[Event]) -> None:
    if rows := [{"seq": e.seq, "type": e.fact.type, "body": e.model_dump_json()} for e in entries]:
        connection.execute(_PUT_ENTRY, rows)
    if rows := [{"type": event.type, "id": event.id, "seq": event.seq} for event in events]:
        connection.execute(_PUT_PUBLISHED, rows)
