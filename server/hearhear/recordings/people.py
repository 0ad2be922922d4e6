"""One person's part of a kept meeting, as a copy for them."""

import json
import zipfile
from pathlib import Path

from hearhear.events import Event
from hearhear.recordings.meeting import StoredMeeting
from hearhear.recordings.playback import playable_video
from hearhear.report.exports import as_webvtt
from hearhear.report.record import Record
from hearhear.store.tables import SeatRow

_CONSENTS = "analysis_consent", "recording_consent", "training_consent"
_SHARED = "statement", "item"  # they hold other people's stances


def export_person(kept: StoredMeeting, seat: SeatRow, path: Path) -> None:
    """Writes a zip of all that is kept about them, without anyone else's words or stances."""
    record = kept.record()
    own = [e for e in record.events if _is_by(e, seat.name, record) and e.type not in _SHARED]
    ballots = [
        {"vote": vote.text, "options": vote.options} | ballot.model_dump()
        for vote in record.votes
        for ballot in vote.positions
        if ballot.speaker == seat.name
    ]
    about: dict[str, object] = {
        "name": seat.name,
        "meeting": record.title,
        "started": kept.row.started,
    }
    about |= {name: getattr(seat, name) for name in _CONSENTS} | {"ballots": ballots}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("about.json", json.dumps(about, indent=2, ensure_ascii=False))
        archive.writestr("events.jsonl", "".join(f"{event.model_dump_json()}\n" for event in own))
        archive.writestr("words.vtt", as_webvtt(Record(own)))
        for person in kept.recording().people:
            if person.name == seat.name and person.audio:
                archive.write(person.audio.path, "sound.wav")
            if person.name == seat.name and person.video:
                archive.write(playable_video(kept, person.video), "camera.mp4", zipfile.ZIP_STORED)


def _is_by(event: Event, name: str, record: Record) -> bool:
    about = record.said[event.id] if event.type == "importance" else event
    return getattr(about, "speaker", None) == name
