"""One person's traces in other people's data."""

import numpy as np
import pytest

from hearhear.events import UNKNOWN_SPEAKER, Gap
from hearhear.recordings.erasures import erase_person
from hearhear.recordings.meeting import StoredMeeting
from hearhear.recordings.training import export_for_training
from hearhear.report.pseudonyms import without_names
from hearhear.signals import SAMPLE_RATE
from hearhear.store.catalogue import Catalogue
from hearhear.store.media.sound import read_sound, write_sound
from hearhear.store.tables import MeetingRow, RoomRow, SeatRow
from tests.report.meetings import meeting as held
from tests.report.meetings import said, written


@pytest.fixture
def kept(tmp_path):
    catalogue = Catalogue(tmp_path / "data")
    room = RoomRow(
        host_id=None,
        settings={"seating": ["ana lee", "Ben"]},
        invite_token="i",
        facilitator_token="f",
    )
    row = MeetingRow(
        room_id=catalogue.add(room).id, terms={}, retention_days=1, title="Ana Lee, Ben", ended=True
    )
    meeting = StoredMeeting(catalogue, catalogue.add(row))
    consents = {"analysis_consent": 1, "recording_consent": 1, "training_consent": 1}
    seat = catalogue.add(SeatRow(meeting_id=row.id, name="Ana Lee", token_hash="a", **consents))
    meeting.rewrite(held(more=[said("u9", UNKNOWN_SPEAKER, 10, 12, "Whose is this?")]))
    write_sound(
        meeting.media_files.sound(seat.id), [(0, np.full(15 * SAMPLE_RATE, 0.5, np.float32))]
    )
    yield meeting
    catalogue.close()


def test_speech_with_no_owner_is_not_trained_on_since_nobody_agreed_for_it(kept, tmp_path):
    meeting = export_for_training(kept, tmp_path / "corpus", "train", "en")
    assert {line.speaker for line in meeting.utterances} == {"Ana Lee"}
    sound = tmp_path / "corpus" / meeting.people[0].audio.path
    assert read_sound(sound, 1, 5).all()
    assert not read_sound(sound, 10, 12).any()


def test_an_erased_person_leaves_the_seating_and_what_others_looked_at(kept):
    erase_person(kept, kept.seats()[0])
    events = kept.record().events
    assert {"chair", "gaze"} <= {event.type for event in events}
    assert not [event for event in events if "Ana Lee" in event.model_dump_json()]
    assert kept.record().title == "someone, Ben"
    assert kept.settings()["seating"] == ["Ben"]


def test_an_erasure_takes_what_may_be_theirs_keeps_the_ballots_and_says_so_once(kept):
    (seat,) = kept.seats()
    for _ in range(2):
        erase_person(kept, seat)
    record = kept.record()
    assert "u9" not in record.said
    assert [(vote.text, vote.supporters) for vote in record.votes] == [("[struck]", ("Cleo",))]
    assert len(record.all(Gap)) == 1
    assert "One person's part was erased, with 1 lines that had no clear" in written(record)


def test_what_others_called_an_erased_person_stays_but_not_in_an_export_without_names(kept):
    erase_person(kept, kept.seats()[0])
    assert kept.record().said["u2"].text == "Yes, Ana is right."
    assert without_names(kept.record()).said["u2"].text == "Yes, someone is right."
