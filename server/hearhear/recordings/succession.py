"""What passes from one of a room's meetings to the next.

Anyone who opens the invite starts a meeting, even just after End. So until one has really been
held, the facilitator keeps the review of the last, and the room keeps its agenda.
"""

from hearhear.events import FACILITATOR
from hearhear.meeting import Meeting
from hearhear.meeting.log import AgendaSet
from hearhear.recordings.meeting import StoredMeeting
from hearhear.store.catalogue import Catalogue
from hearhear.store.open_items import carry_over, drop_ticked
from hearhear.store.seats import seat_those_answered_for
from hearhear.store.tables import MeetingRow, RoomRow

_LEAST_TALK_SECONDS = 60


def left_to_review(catalogue: Catalogue, room: RoomRow) -> str | None:
    """The meeting that the facilitator's link goes on opening, once another begins."""
    if not (last := catalogue.latest(room.id)):
        return None
    return last.earlier_id or (last.id if StoredMeeting(catalogue, last).captions() else None)


def wind_up(catalogue: Catalogue, row: MeetingRow, meeting: Meeting) -> None:
    """Passes on what an ended meeting leaves to its room. It is safe to call twice."""
    if _was_held(meeting):
        catalogue.change(row, earlier_id=None)
        drop_ticked(catalogue, row.room_id)
    elif (room := catalogue.get(RoomRow, row.room_id)) and not room.agenda:
        agenda = [topic.model_dump(exclude={"id"}) for topic in meeting.state.topics.agenda]
        catalogue.change(room, agenda=agenda)
    seat_those_answered_for(catalogue, row.id, meeting.log)
    carry_over(catalogue, row, meeting.state.items)


def _was_held(meeting: Meeting) -> bool:
    acts = (entry.fact for entry in meeting.log if entry.by == FACILITATOR)
    talk = sum(event.talk_seconds for event in meeting.events() if event.type == "participant")
    return talk >= _LEAST_TALK_SECONDS or any(not isinstance(act, AgendaSet) for act in acts)
