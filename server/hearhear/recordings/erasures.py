"""Erases one person from a kept meeting, even if the server is killed or its disk is full."""

import re
import time
from collections.abc import Callable

from sqlalchemy import select

from hearhear.events import FACILITATOR
from hearhear.meeting import Meeting
from hearhear.meeting.commands import AgendaItem
from hearhear.meeting.log import Erased
from hearhear.meeting.redaction import speech_of, without_mentions, without_person
from hearhear.meeting.respelling import with_words
from hearhear.recordings.meeting import StoredMeeting
from hearhear.report.mentions import Mentions
from hearhear.report.pseudonyms import words_in
from hearhear.store.catalogue import Catalogue
from hearhear.store.media.files import WHOLE_ROOM
from hearhear.store.tables import MeetingRow, RoomRow, SeatRow
from hearhear.translations import ENGLISH, translation


def erase_person(kept: StoredMeeting, seat: SeatRow) -> None:
    """Their seat goes last, so that an erasure which fails part-way is run again."""
    catalogue, name = kept.catalogue, seat.name
    with catalogue.lock(kept.row.id), catalogue.lock(kept.row.id, "media"):
        if not catalogue.get(SeatRow, seat.id):
            return
        catalogue.change(seat, erasing=True, training_consent=None)
        meeting, language = kept.load(), kept.row.language or ENGLISH
        kept.media_files.remove(seat.id)
        kept.media_files.video(WHOLE_ROOM).unlink(missing_ok=True)  # it may show them anywhere
        kept.media_files.silence((line.start, line.end) for line in speech_of(meeting.log, name))
        kept.rewrite(erased(meeting, name, time.time() - kept.row.started, language))
        unname = _unnaming(meeting, name, language)
        catalogue.change(kept.row, title=unname(kept.row.title))
        if room := catalogue.get(RoomRow, kept.row.room_id):
            _leave_room(catalogue, room, name, unname)
        catalogue.erase(seat)


def finish_erasures(catalogue: Catalogue) -> None:
    catalogue.finish_erasures()
    for seat in catalogue.all(select(SeatRow).filter_by(erasing=True)):
        if meeting := catalogue.get(MeetingRow, seat.meeting_id):
            erase_person(StoredMeeting(catalogue, meeting), seat)


def erased(meeting: Meeting, name: str, at: float, language: str = ENGLISH) -> Meeting:
    """The meeting without them, and with a note wherever a count is now one short."""
    log = without_mentions(without_person(meeting.log, name), _unnaming(meeting, name, language))
    rest = Meeting(log, last_seq=meeting.seq)
    if rest.log == meeting.log:
        return meeting
    counts = [
        each
        for each in meeting.events()
        if each.type == "vote" or (each.type == "statement" and (each.key or each.tag))
    ]
    words = "\n".join(text for event in rest.events() for text in words_in(event))
    parts = re.findall(r"[^\W\d_]{2,}", name)
    note = Erased(
        counted_in={
            each.id: each.statement if each.type == "vote" else each.id
            for each in counts
            if any(position.speaker == name for position in each.positions)
        },
        unowned=sum(c.speaker != name and bool(c.text) for c in speech_of(meeting.log, name)),
        mentioned_as=tuple(part for part in parts if Mentions({part: ""}).replace(words) != words),
    )
    rest.append(note, at, FACILITATOR)
    return rest


def _unnaming(meeting: Meeting, name: str, language: str) -> Callable[[str], str]:
    _ = translation(language).gettext
    people = *meeting.state.people, *meeting.state.attendance.roll.absent
    others = (p for p in people if p.casefold() != name.casefold())
    return Mentions({name: _("someone")}, spared=others).replace


def _leave_room(
    catalogue: Catalogue, room: RoomRow, name: str, unname: Callable[[str], str]
) -> None:
    lists = {
        key: [each for each in room.settings.get(key, ()) if each.casefold() != name.casefold()]
        for key in ("seating", "vocabulary")
    }
    agenda = [with_words(AgendaItem(**each), unname).model_dump() for each in room.agenda or ()]
    catalogue.change(room, settings=room.settings | lists, agenda=agenda)
