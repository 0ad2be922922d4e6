"""What is kept of one meeting: its final events, and the sound of those who agreed.

Each meeting has its own database, so that rewriting it for a strike is quick and delays no other.
"""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import insert, select

from hearhear.events import EVENT, Event, Utterance
from hearhear.signals import Samples
from hearhear.store.catalogue import Catalogue
from hearhear.store.database import Database
from hearhear.store.sound import silence, write_sound
from hearhear.store.tables import EventRow, MeetingRow

_STRIKE_MARGIN_SECONDS = 0.25  # a word's soft edges, and its echo in the other microphones


class Archive:
    """It opens its file on first use, and has to be closed."""

    def __init__(self, catalogue: Catalogue, meeting: MeetingRow) -> None:
        self._catalogue = catalogue
        self._meeting = meeting
        self._folder = catalogue.folder_of(meeting.id)
        self._file = self._folder / "events.db" if self._folder else None
        self._database: Database | None = None

    def keep(self, events: Sequence[Event], sounds: Sequence[tuple[str, float, Samples]]) -> None:
        # Sound first, so that a strike reaches all of it. A strike must not wait on a full disk.
        try:
            self._keep_sounds(sounds)
        finally:
            self._keep_events([event for event in events if self._is_kept(event)])

    def events(self) -> list[Event]:
        if not (self._file and self._file.exists()):
            return []
        with self._opened().transaction() as session:
            bodies = list(session.scalars(select(EventRow.body).order_by(EventRow.seq)))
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

    def _keep_sounds(self, sounds: Sequence[tuple[str, float, Samples]]) -> None:
        pieces = defaultdict(list)
        for speaker, time, samples in sounds:
            pieces[speaker].append((time, samples))
        for seat in self._catalogue.seats(self._meeting.id) if pieces else ():
            if seat.name in pieces and seat.recording_consent:
                write_sound(self._catalogue.sound_file(seat), pieces[seat.name])

    def _keep_events(self, events: list[Event]) -> None:
        if not events:
            return
        reworded = []
        with self._opened().transaction() as session:
            for event in events:
                key = event.type, event.id
                if isinstance(event, Utterance) and session.get(EventRow, key) is not None:
                    reworded.append(event)
                row = {"type": event.type, "id": event.id, "seq": event.seq}
                body = event.model_dump_json()
                session.execute(insert(EventRow).prefix_with("OR REPLACE"), row | {"body": body})
        for struck in (each for each in reworded if not each.text and each.end > each.start):
            # Neighbours' microphones heard it too.
            for file in self._folder.glob("*.wav") if self._folder else ():
                margin = _STRIKE_MARGIN_SECONDS
                silence(file, struck.start - margin, struck.end + margin)
        if reworded:
            self._opened().scrub()
