"""What is kept of one meeting: its final events, and the sound of those who agreed."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from hearhear.events import EVENT, Event, Utterance
from hearhear.signals import Samples
from hearhear.store.database import Database
from hearhear.store.sound import silence, write_sound
from hearhear.store.tables import EventRow, MeetingRow, SeatRow

_STRIKE_MARGIN_SECONDS = 0.25  # a word's soft edges, and its echo in the other microphones


class Archive:
    def __init__(self, database: Database, meeting: MeetingRow) -> None:
        self._database = database
        self._meeting = meeting

    def keep(self, events: Sequence[Event], sounds: Sequence[tuple[str, float, Samples]]) -> None:
        # Sound first, so that a strike reaches all of it. A strike must not wait on a full disk.
        try:
            self._keep_sounds(sounds)
        finally:
            self._keep_events([event for event in events if self._is_kept(event)])

    def events(self) -> list[Event]:
        rows = select(EventRow.body).filter_by(meeting_id=self._meeting.id).order_by(EventRow.seq)
        with self._database.transaction() as session:
            bodies = list(session.scalars(rows))
        return [EVENT.validate_json(body) for body in bodies]

    def sound_file(self, seat: SeatRow) -> Path:
        return self._folder / f"{seat.id}.wav"

    def erase_sound(self) -> None:
        if self._database.folder and self._folder.exists():
            shutil.rmtree(self._folder)

    @property
    def _folder(self) -> Path:
        assert self._database.folder, "a server with no data folder does not record"
        return self._database.folder / "recordings" / self._meeting.id

    def _is_kept(self, event: Event) -> bool:
        # Even where nothing is kept, a restart must not put a meeting back on the record.
        if not self._meeting.retention_days:
            return event.type == "chair"
        return getattr(event, "final", True)

    def _keep_sounds(self, sounds: Sequence[tuple[str, float, Samples]]) -> None:
        pieces = defaultdict(list)
        for speaker, time, samples in sounds:
            pieces[speaker].append((time, samples))
        if pieces:
            seats = select(SeatRow).filter_by(meeting_id=self._meeting.id)
            agreed = seats.where(SeatRow.name.in_(pieces), SeatRow.recording_consent.is_not(None))
            for seat in self._database.all(agreed):
                write_sound(self.sound_file(seat), pieces[seat.name])

    def _keep_events(self, events: list[Event]) -> None:
        if not events:
            return
        reworded = []
        with self._database.transaction() as session:
            for event in events:
                if isinstance(event, Utterance) and self._is_stored(session, event):
                    reworded.append(event)
                key = {"meeting_id": self._meeting.id, "type": event.type, "id": event.id}
                row = key | {"seq": event.seq, "body": event.model_dump_json()}
                session.execute(insert(EventRow).prefix_with("OR REPLACE"), row)
        if reworded:
            self._database.scrub()
        for struck in (each for each in reworded if not each.text and each.end > each.start):
            # Neighbours' microphones heard it too.
            for file in self._folder.glob("*.wav") if self._database.folder else ():
                margin = _STRIKE_MARGIN_SECONDS
                silence(file, struck.start - margin, struck.end + margin)

    def _is_stored(self, session: Session, utterance: Utterance) -> bool:
        return session.get(EventRow, (self._meeting.id, "utterance", utterance.id)) is not None
