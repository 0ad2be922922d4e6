"""How one item or vote reads in the minutes."""

from collections.abc import Iterator

from hearhear.events import FACILITATOR, Item, ItemPosition, Position, Source, Vote
from hearhear.meeting import verdicts
from hearhear.meeting.verdicts import Gettext
from hearhear.meeting.votes import choice_of
from hearhear.report.document import Entry, Line
from hearhear.report.record import Record, clock
from hearhear.spelling import joined


def item_entry(item: Item, record: Record, _: Gettext) -> Entry:
    votes = [vote for vote in record.votes if vote.id in item.votes]
    details = [*_ballots(votes[-1], record, _)] if votes else []
    for earlier in votes[:-1]:
        words = _("An earlier vote, on “{question}”: {verdict}.")
        verdict = verdicts.vote_verdict(earlier, _)
        details.append(Line(words.format(question=earlier.text, verdict=verdict)))
    if item.conclusion:
        details.append(Line(_("It ended with: “{words}”").format(words=item.conclusion)))
    if not votes and (heard := _heard(item, _)):
        details.append(Line(_("{sentence}.").format(sentence=heard)))
    details += _dissent(item, _)
    verdict = verdicts.verdict(item, votes[-1] if votes else None, _)
    lead = _("Closed") if item.done and item.kind == "question" else verdict
    return Entry(Line(item.text, lead and f"{lead}:", _origin(item, record, _)), tuple(details))


def vote_entry(vote: Vote, record: Record, _: Gettext) -> Entry:
    line = Line(vote.text, f"{verdicts.vote_verdict(vote, _)}:", clock(vote.opened))
    return Entry(line, tuple(_ballots(vote, record, _)))


def action_entry(item: Item, record: Record, _: Gettext) -> Entry:
    lead = ", ".join(filter(None, [item.owner or _("No owner"), item.due, _("done") * item.done]))
    titles = (t.text for t in record.topics if t.id == item.topic and t.source != "estimated")
    aside = "; ".join(filter(None, [*titles, _origin(item, record, _)]))
    return Entry(Line(item.text, f"{lead}:", aside))


def _origin(item: Item, record: Record, _: Gettext) -> str:
    """Whose words they are and when, unless they were typed."""
    said = (
        []
        if item.speaker == FACILITATOR
        else [record.name_of(item.speaker or ""), clock(item.start)]
    )
    stands_out = not (item.reviewed or item.votes) and any(each.reviewed for each in record.items)
    return ", ".join(filter(None, [*said, _("a suggestion") * stands_out]))


def _counts(position: ItemPosition, item: Item) -> bool:
    """Whether the minutes show a position. Signing adds none that the signer was not shown."""
    return position.firm or (item.reviewed and not item.by_signing)


def _heard(item: Item, _: Gettext) -> str:
    """Unreviewed, it counts firm stances, but never claims "none against" over a doubtful one."""
    counted = [each for each in item.positions if _counts(each, item)]
    is_doubted = any(each.label == "oppose" and each not in counted for each in item.positions)
    return "" if is_doubted else verdicts.heard(counted, _)


def _dissent(item: Item, _: Gettext) -> Iterator[Line]:
    for each in item.positions:
        if each.label != "oppose" or not _counts(each, item):
            continue
        if each.text:
            words = _("{name} objected: “{reason}”").format(name=each.speaker, reason=each.text)
            yield Line(words, aside=certainty(each.source, _) if each.source != "estimated" else "")
        elif not item.votes:
            yield Line(
                _("{name} was against.").format(name=each.speaker), aside=certainty(each.source, _)
            )


def certainty(source: Source, _: Gettext) -> str:
    return {
        "estimated": _("estimated"),
        "own": _("confirmed"),
        "facilitator": _("recorded by the facilitator"),
        "unrecorded": _("confirmed"),
    }[source]


def _ballots(vote: Vote, record: Record, _: Gettext) -> Iterator[Line]:
    choices: dict[int | None, str] = dict(enumerate(vote.options or (_("For"), _("Against"))))
    choices[None] = _("Abstained")
    counts, hands = [*vote.counts, vote.abstentions], [*vote.hands, vote.hands_abstained]
    sides = []
    for place, (choice, label) in enumerate(choices.items() if vote.counts else ()):
        names = [_voter(each, _) for each in vote.positions if choice_of(each) == choice]
        if vote.hands and hands[place]:
            names.append(_("{number} by show of hands").format(number=hands[place]))
        if counts[place] or choice is not None:
            side = _("{choice}: {count} ({names}).") if names else _("{choice}: {count}.")
            sides.append(side.format(choice=label, count=counts[place], names=", ".join(names)))
    if vote.secret:
        sides.insert(0, _("The ballot was secret."))
    if vote.unanswered and not (vote.hands or vote.secret):
        sides.append(_("No vote from {names}.").format(names=", ".join(vote.unanswered)))
    elif missing := vote.electorate - vote.turnout:
        sides.append(_("Not voting: {number}.").format(number=missing))
    if vote.erased:
        sides.append(_("Erased, and not counted: {number}.").format(number=vote.erased))
    yield Line(joined(sides))
    captions = (point.caption for point in record.points if point.tally.id == vote.statement)
    if vote.edited and (caption := next(captions, "")):
        words = _("Edited after it was put. The caption now reads “{caption}”")
        yield Line(words.format(caption=caption))


def _voter(ballot: Position, _: Gettext) -> str:
    if ballot.source == "facilitator":
        return _("{name} as recorded by the facilitator").format(name=ballot.speaker)
    return ballot.speaker
