"""What the minutes say, and in what order. Fixed wording goes through `_`, which is `gettext`."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from babel.dates import format_date

from hearhear.events import Item, Topic
from hearhear.meeting.titles import UNNAMED
from hearhear.meeting.verdicts import Gettext
from hearhear.report import appendix as appendices
from hearhear.report import coverage
from hearhear.report.document import Block, Document, Entries, Entry, Heading, Line
from hearhear.report.outcomes import action_entry, item_entry, vote_entry
from hearhear.report.record import Record, clock


def minutes(record: Record, *, appendix: bool = False) -> Document:
    _ = record.translation.gettext
    return [
        *_opening(record, _),
        *_outcomes(record, _),
        *_actions(record, _),
        *_closing(record, _),
        *(appendices.appendix(record, _) if appendix else ()),
    ]


def _opening(record: Record, _: Gettext) -> Iterator[Block]:
    yield Heading(record.title, 1, record.translation.language)
    if record.started:
        when = _("{date} at {time}, {length} long.")
        day, time = _date(record.started, record), f"{record.started:%H:%M}"
        yield Line(when.format(date=day, time=time, length=clock(record.seconds)))
    else:
        yield Line(_("{length} long.").format(length=clock(record.seconds)))
    if notice := _standing(record, _):
        yield Line(notice, is_notice=True)
    if left_out := _left_out(record, _):
        yield Line(left_out, is_notice=True)
    if not record.is_analysed:
        yield Line(_not_analysed(record, _), is_notice=True)
    present, absent = coverage.present(record), coverage.absent(record)
    for lead, names in (_("Present:"), present), (_("Absent:"), absent):
        if names:
            yield Line(", ".join(names), lead)
    if record.minutes.summary:
        yield Heading(_("Summary"))
        yield from map(Line, record.minutes.summary.splitlines())


def _date(day: datetime, record: Record) -> str:
    return format_date(day, "long", record.translation.locale)


def _not_analysed(record: Record, _: Gettext) -> str:
    code = record.language.partition("-")[0].lower()
    return _(
        "Not analysed: there is no model for {language}, so these minutes hold only the votes, and "
        "what the facilitator marked or typed."
    ).format(language=record.translation.locale.languages.get(code, code))


def _standing(record: Record, _: Gettext) -> str:
    if record.minutes.signed_by:
        return ""
    if any(item.reviewed for item in record.items) and all(
        item.reviewed or item.votes for item in record.minuted
    ):
        return _("These minutes have been reviewed, but not yet signed.")
    if not record.is_analysed:
        return ""
    if any(item.reviewed for item in record.items):
        return _(
            "These minutes are only partly reviewed. What is marked as a suggestion was picked out "
            "by a model, and may be wrong."
        )
    return _(
        "These minutes are unreviewed. Apart from any votes, they hold only a model's firm "
        "suggestions, in the speakers' words, and may be wrong or incomplete."
    )


def _left_out(record: Record, _: Gettext) -> str:
    """Counts the omitted suggestions, or "No decision was recorded" would mislead."""
    doubtful = [item for item in record.items if not (item.minuted or item.dismissed)]
    count = sum(item.kind in ("decision", "action") for item in doubtful)
    if not count or record.minutes.signed_by:
        return ""
    words = _("Less certain decisions and actions, left out until they are reviewed: {count}.")
    return words.format(count=count)


def _outcomes(record: Record, _: Gettext) -> Iterator[Block]:
    """Every vote that was put is here, also one whose words have since been struck."""
    timed: dict[str | None, list[tuple[float, Entry]]] = defaultdict(list)
    for item in record.minuted:
        if item.kind != "action":
            timed[item.topic].append((item.start, item_entry(item, record, _)))
    of_items = {id for item in record.items for id in item.votes}
    for vote in (each for each in record.votes if each.id not in of_items):
        timed[record.topic_at(vote.opened)].append((vote.opened, vote_entry(vote, record, _)))
    entries = {
        topic: Entries(tuple(entry for __, entry in sorted(found, key=lambda pair: pair[0])))
        for topic, found in timed.items()
    }
    yield Heading(_("Outcomes"))
    topics = [t for t in record.topics if t.id in entries or t.source == "facilitator"]
    if None in entries:
        yield entries[None]
    elif not topics:
        yield Line(_("No decision was recorded.") if record.is_analysed else _("Not analysed."))
    for topic in topics:
        yield Heading(_title(topic, _), 3)
        yield entries.get(topic.id) or Line(_nothing_under(topic, record, _))


def _title(topic: Topic, _: Gettext) -> str:
    if topic.text == UNNAMED:
        return _("From {time}").format(time=clock(topic.start or 0))
    return topic.text


def _nothing_under(topic: Topic, record: Record, _: Gettext) -> str:
    if topic.start is None and any(
        t.start is not None and t.place is not None for t in record.topics
    ):
        return _("This was not reached.")
    if topic.start is None:
        return _("Nothing was filed under this.")
    return _("No decision was recorded.") if record.is_analysed else _("Not analysed.")


def _actions(record: Record, _: Gettext) -> Iterator[Block]:
    actions: list[Item] = [item for item in record.minuted if item.kind == "action"]
    yield Heading(_("Actions"))
    if actions:
        yield Entries(tuple(action_entry(item, record, _) for item in actions))
    else:
        yield Line(_("No action was recorded.") if record.is_analysed else _("Not analysed."))


def _closing(record: Record, _: Gettext) -> Iterator[Block]:
    if notes := coverage.notes(record):
        yield Heading(_("Notes on the record"))
        yield Entries(tuple(Entry(Line(note)) for note in notes))
    if (name := record.minutes.signed_by) and record.started:
        signed = record.started + timedelta(seconds=record.minutes.signed_at or 0)
        words = _("Signed by {name} on {date}.").format(name=name, date=_date(signed, record))
        yield Line(lead=words)
    elif name:
        yield Line(lead=_("Signed by {name}.").format(name=name))
