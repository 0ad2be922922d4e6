"""Who may take a name in a meeting."""

from collections.abc import Iterable

from sqlalchemy import delete, select

from hearhear.errors import UserError
from hearhear.events import FACILITATOR
from hearhear.meeting.log import Answered, Chose, Entry
from hearhear.store.catalogue import Catalogue
from hearhear.store.tables import NO_TOKEN, SeatRow
from hearhear.wording import N_

MOST_SEATS = 100
MOST_VOTERS = 500  # people who join only to vote, on top of MOST_SEATS


class WouldEraseError(UserError):
    """Someone who has been recorded is taking their seat back without that consent."""


def take_seat(
    catalogue: Catalogue, seat: SeatRow, earlier_token_hash: str, *, may_erase: bool = True
) -> bool:
    """A name stays taken when its owner leaves, or a stranger could see their indicators.

    Its owner can take it back with other consents. Gives whether they were being recorded.
    """
    with catalogue.transaction() as session:
        seats = session.scalars(select(SeatRow).filter_by(meeting_id=seat.meeting_id)).all()
        namesake = next((s for s in seats if s.name.casefold() == seat.name.casefold()), None)
        alike = sum(s.vote_only == seat.vote_only for s in seats if s is not namesake)
        if seat.vote_only and alike >= MOST_VOTERS:
            raise UserError(f"This meeting has had {MOST_VOTERS} voters, and takes no more.")
        if not seat.vote_only and alike >= MOST_SEATS:
            raise UserError(f"This meeting has had {MOST_SEATS} people, and takes no more.")
        if namesake and namesake.token_hash not in (earlier_token_hash, seat.token_hash):
            raise UserError(
                N_(
                    "Someone called {name} has already joined this meeting. If that was "
                    "you, use the same device and browser. If not, add an initial to your name."
                ).format(name=seat.name)
            )
        if namesake and namesake.removed:
            raise UserError("The facilitator removed you from this meeting.")
        if namesake and namesake.kind != seat.kind:
            raise UserError(f"{seat.name} joined with other sound before. Use another name.")
        was_recorded = bool(namesake and namesake.recording_consent)
        if was_recorded and not (seat.recording_consent or may_erase):
            raise WouldEraseError("Joining like this would erase your recording so far.")
        if namesake:
            seat.id, seat.name = namesake.id, namesake.name
        session.merge(seat)
    return was_recorded


def seat_by_name(catalogue: Catalogue, meeting_id: str, name: str) -> None:
    """For someone who has no page. A host exports and erases people by their seats."""
    namesake = select(SeatRow).filter_by(meeting_id=meeting_id, name=name)
    with catalogue.transaction() as session:
        if not session.scalar(namesake):
            session.add(SeatRow.without_token(meeting_id, name))


def seat_those_answered_for(catalogue: Catalogue, meeting_id: str, log: Iterable[Entry]) -> None:
    """Call it once the meeting has ended. Until then, they may yet join under that name."""
    acts = (entry.fact for entry in log if entry.by == FACILITATOR)
    for name in {act.speaker for act in acts if isinstance(act, Answered | Chose)}:
        seat_by_name(catalogue, meeting_id, name)


def unseat_voice(catalogue: Catalogue, meeting_id: str, name: str) -> None:
    seat = delete(SeatRow).filter_by(meeting_id=meeting_id, name=name)
    with catalogue.transaction() as session:
        session.execute(seat.where(SeatRow.token_hash.startswith(NO_TOKEN)))
