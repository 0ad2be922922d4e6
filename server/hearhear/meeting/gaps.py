"""The stretches in which the record is incomplete: when, why and for whom."""

from collections.abc import Iterator, Mapping

from hearhear.events import Gap, Health, Seat
from hearhear.meeting.log import Entry, Erased, Settings
from hearhear.wording import N_

OUTAGE = "room"
"""The id of the health event that lasts while no room is running."""

_ERASED = N_("One person's part was erased. No count includes them.")
_ERASED_WITH_MORE = N_(
    "One person's part was erased, with {number} lines that had no clear owner. No count includes "
    "them."
)


class Gaps:
    def __init__(self, seats: Mapping[str, Seat]) -> None:
        self._seats = seats  # as they were before the entry
        self._open: dict[str, Gap] = {}  # by cause

    def follow(self, entry: Entry) -> Iterator[Gap]:
        """Yields the gaps that the entry opens or closes."""
        id, start = f"gap{entry.seq}", entry.at
        match fact := entry.fact:
            case Settings(on_record=bool(on)):
                cause, lasts = "record", not on
                about = {"kind": "off the record", "message": N_("The meeting was off the record.")}
            case Seat(speaker=name):
                earlier = self._seats.get(name)
                if (
                    fact.vote_only
                    or not earlier
                    or fact.connection in (earlier.connection, "connecting")
                ):
                    return
                cause, lasts = f"seat:{name}", fact.connection == "lost"
                about = {
                    "kind": "offline",
                    "speaker": name,
                    "message": N_("{name} was offline.").format(name=name),
                }
            case Health():
                cause, lasts = f"health:{fact.id}", fact.state != "ok" and not self._is_meant(fact)
                about = _described(fact)
                start = entry.at if fact.since is None else min(fact.since, entry.at)
            case Erased(unowned=unowned):
                message = (_ERASED_WITH_MORE if unowned else _ERASED).format(number=unowned)
                yield Gap(id=id, kind="erasure", start=0, message=message)
                return
            case _:
                return
        gap = self._open.get(cause)
        if gap and lasts and gap.message == about["message"]:
            return
        if gap and lasts and start <= gap.start:  # it says more of the same stretch
            id = gap.id
        elif gap:
            yield self._open.pop(cause).model_copy(update={"end": entry.at})
        if lasts:
            self._open[cause] = Gap.model_validate({"id": id, "start": start} | about)
            yield self._open[cause]

    def _is_meant(self, health: Health) -> bool:
        """Whether a silence is intended, as it is when muted or off the record."""
        seat = self._seats.get(health.speaker or "")
        is_unheard = "record" in self._open or bool(seat and seat.muted)
        return is_unheard and health.id.startswith("microphone:")


def _described(health: Health) -> dict[str, str]:
    if health.id == OUTAGE:
        return {"kind": "outage", "message": N_("The server was down, and nobody was heard.")}
    about = {"kind": "shed" if health.state == "shed" else "fault", "message": health.message}
    return about | ({"speaker": health.speaker} if health.speaker else {})
