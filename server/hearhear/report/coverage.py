"""Who was there, who was not, and what else the record lacks."""

from collections import defaultdict

from hearhear.events import Attendance, Chair, Gap, Seat, Stance
from hearhear.report.record import Record, clock
from hearhear.spelling import searchable


def present(record: Record) -> list[str]:
    ticked = (name for each in record.all(Attendance) for name in each.present)
    voters = (seat.speaker for seat in record.all(Seat) if seat.vote_only)
    return sorted({*record.talk, *ticked, *voters}, key=searchable)


def absent(record: Record) -> list[str]:
    """Those who were expected at the table, unless the facilitator has made a list."""
    expected = [e.absent for e in record.all(Attendance)] or [e.seating for e in record.all(Chair)]
    came = set(map(searchable, present(record)))
    names = (name for listed in expected for name in listed if searchable(name) not in came)
    return sorted(names, key=searchable)


def notes(record: Record) -> list[str]:
    """What a reader should know is missing, and when."""
    _ = record.translation.gettext
    spans: dict[str, list[str]] = defaultdict(list)
    for gap in sorted(record.all(Gap), key=lambda gap: gap.start):
        span = _("{start} to the end") if gap.end is None else _("{start} to {end}")
        span = span.format(start=clock(gap.start), end=clock(gap.end or 0))
        is_throughout = gap.start == 0 and gap.end is None
        spans[record.translation.retold(gap.message)] += [] if is_throughout else [span]
    found = [f"{what} ({', '.join(when)})" if when else what for what, when in spans.items()]
    unowned = _(
        "Speech with no clear owner is shown as from Unknown speaker. It gives nobody a stance or "
        "talk time."
    )
    unrecorded = _(
        "An earlier release stored this meeting. It did not record whether a confirmed stance came "
        "from the person or from the facilitator."
    )
    is_unrecorded = any(stance.source == "unrecorded" for stance in record.all(Stance))
    has_unowned = 0 < len(record.talk) < len(record.voices)
    return found + [unowned] * has_unowned + [unrecorded] * is_unrecorded
