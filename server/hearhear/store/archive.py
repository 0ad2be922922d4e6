"""What is kept of one meeting: its final events, and the media of those who agreed.

Each meeting has its own database, so that rewriting it for a strike is quick and delays no other.
"""

import errno
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import delete, insert, select

from hearhear.events import EVENT, Event, Utterance
from hearhear.signals import Picture, Pixels, Samples
from hearhear.store.catalogue import Catalogue
from hearhear.store.database import Database, create_private
from hearhear.store.film import FRAME_SECONDS, append_piece, encode_piece
from hearhear.store.shelf import Shelf
from hearhear.store.sound import write_sound
from hearhear.store.tables import EventRow, MeetingRow, SeatRow

RESERVED_BYTES = 50 * 10**6  # media stop short of a full disk, which leaves room for the events


class Archive:
    """It opens its file on first use, and has to be closed."""

    def __init__(self, catalogue: Catalogue, meeting: MeetingRow) -> None:
        self._catalogue = catalogue
        self._meeting = meeting
        self._folder = catalogue.folder_of(meeting.id)
        self._file = self._folder / "events.db" if self._folder else None
        self._database: Database | None = None
        self._filmed: dict[str, float] = defaultdict(float)

    def keep(self, events: Sequence[Event]) -> None:
        self._keep_events([event for event in events if self._is_kept(event)])

    def record_sound(self, sounds: Sequence[tuple[str, float, Samples]]) -> None:
        with self._recording() as (shelf, seats):
            for seat in seats:
                if pieces := [(time, samples) for who, time, samples in sounds if who == seat.name]:
                    write_sound(shelf.sound(seat.id), pieces)

    def record_film(self, sights: Sequence[tuple[str, float, Picture]]) -> None:
        frames = {name: self._thinned(name, sights) for name in {who for who, _, _ in sights}}
        pieces = {name: encode_piece(own) for name, own in frames.items() if own}
        with self._recording() as (shelf, seats):
            for seat in seats:
                if seat.name in pieces:
                    append_piece(shelf.film(seat.id), pieces[seat.name])

    def rewrite(self, events: Sequence[Event]) -> None:
        """Replaces all of the events at once, and leaves no trace of the old ones."""
        rows = [_row(e.model_copy(update={"seq": n})) for n, e in enumerate(events, start=1)]
        with self._opened().transaction() as session:
            session.execute(delete(EventRow))
            if rows:
                session.execute(insert(EventRow), rows)
        self._opened().scrub()

    def events(self, type: str | None = None) -> list[Event]:
        if not (self._file and self._file.exists()):
            return []
        query = select(EventRow.body).order_by(EventRow.seq)
        with self._opened().transaction() as session:
            bodies = list(session.scalars(query.filter_by(type=type) if type else query))
        return [EVENT.validate_json(body) for body in bodies]

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _opened(self) -> Database:
        self._database = self._database or Database(self._file, "archive")
        return self._database

    def _is_kept(self, event: Event) -> bool:
        # Even where nothing is kept, a restart must not put a meeting back on the record.
        if not self._meeting.retention_days:
            return event.type == "chair"
        return getattr(event, "final", True)

    @contextmanager
    def _recording(self) -> Iterator[tuple[Shelf, list[SeatRow]]]:
        """Where to write, and who agrees to it now."""
        assert self._file, "a server with no data folder does not record"
        create_private(self._file)
        if shutil.disk_usage(self._file).free < RESERVED_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        # Whoever withdraws their consent waits, so that no write can follow the erasure.
        with self._catalogue.lock(self._meeting.id, "media"):
            seats = [s for s in self._catalogue.seats(self._meeting.id) if s.recording_consent]
            yield self._catalogue.shelf(self._meeting.id), seats

    def _thinned(
        self, name: str, sights: Sequence[tuple[str, float, Picture]]
    ) -> list[tuple[float, Pixels]]:
        frames = []
        for who, time, picture in sights:
            if who == name and time - self._filmed[name] >= FRAME_SECONDS:
                self._filmed[name] = time
                frames.append((time, picture()))
        return frames

    def _keep_events(self, events: list[Event]) -> None:
        if not events:
            return
        reworded = []
        with self._opened().transaction() as session:
            for event in events:
                key = event.type, event.id
                if isinstance(event, Utterance) and session.get(EventRow, key) is not None:
                    reworded.append(event)
                session.execute(insert(EventRow).prefix_with("OR REPLACE"), _row(event))
        for struck in (each for each in reworded if not each.text and each.end > each.start):
            self._strike(struck)
        if reworded:
            self._opened().scrub()

    def _strike(self, struck: Utterance) -> None:
        for seat in self._catalogue.seats(self._meeting.id) if self._folder else ():
            if seat.name == struck.speaker:
                with self._catalogue.lock(self._meeting.id, "media"):
                    self._catalogue.shelf(self._meeting.id).strike(
                        seat.id, struck.start, struck.end
                    )


def _row(event: Event) -> dict[str, object]:
    return {"type": event.type, "id": event.id, "seq": event.seq, "body": event.model_dump_json()}
