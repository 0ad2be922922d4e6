"""What follows the minutes on request: key statements, the timeline, talk time and transcript."""

from collections.abc import Iterator
from itertools import groupby

from hearhear.events import Utterance
from hearhear.meeting.verdicts import Gettext
from hearhear.report.document import Block, Entries, Entry, Heading, Line, Table, Timeline
from hearhear.report.outcomes import certainty
from hearhear.report.record import Point, Record, clock
from hearhear.spelling import joined


def appendix(record: Record, _: Gettext) -> Iterator[Block]:
    yield Heading(_("Appendix"))
    caveat = _(
        "Captions, key statements and every stance marked estimated come from a model, and can be "
        "wrong. A stance marked confirmed is the person's own vote or correction."
    )
    yield Line(caveat)
    if points := [point for point in record.points if point.tally.key]:
        yield Heading(_("Key statements"), 3)
        yield Entries(tuple(_statement(point, record, _) for point in points))
    yield Heading(_("Timeline"), 3)
    legend = {"key": _("key statement"), "support": _("support"), "oppose": _("opposition")}
    yield Timeline(record, _("Who spoke, supported and opposed when"), legend)
    yield Heading(_("Talk time"), 3)
    whole = sum(record.talk.values()) or 1
    rows = ((name, clock(time), f"{time / whole:.0%}") for name, time in record.talk.items())
    yield Table((_("Person"), _("Time"), _("Share")), tuple(rows))
    yield Heading(_("Transcript"), 3)
    yield from (_paragraph(lines, record, _) for lines in paragraphs(record))


def paragraphs(record: Record) -> Iterator[list[Utterance]]:
    def first(line: Utterance) -> tuple[float, str]:
        id = line.paragraph or line.id
        return starts.setdefault(id, line.start), id

    starts: dict[str, float] = {}
    for __, lines in groupby(sorted(record.said.values(), key=first), key=first):
        yield list(lines)


def _paragraph(lines: list[Utterance], record: Record, _: Gettext) -> Line:
    marks = [clock(lines[0].start), *[_("edited")] * any(line.edited for line in lines)]
    marks += [_("chat")] * lines[0].chat
    return Line(
        joined(line.text for line in lines),
        f"{record.name_of(lines[0].speaker)}:",
        ", ".join(marks),
    )


def _statement(point: Point, record: Record, _: Gettext) -> Entry:
    templates = {
        "support": _("{name} supports ({certainty})"),
        "oppose": _("{name} opposes ({certainty})"),
        "neutral": _("{name} abstains ({certainty})"),
    }
    details = []
    for each, reply in point.sides:
        side = templates[each.label].format(name=each.speaker, certainty=certainty(each.source, _))
        if reply:
            side = _("{what}: “{words}”").format(what=side, words=reply.text)
        details.append(Line(side))
    if point.tally.erased:
        details.append(
            Line(_("Erased, and not counted: {number}.").format(number=point.tally.erased))
        )
    marks = [clock(point.start), *[_("edited")] * point.is_edited]
    return Entry(
        Line(point.text, f"{record.name_of(point.tally.speaker)}:", ", ".join(marks)),
        tuple(details),
    )
