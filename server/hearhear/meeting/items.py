"""Items: proposals, decisions, actions and open questions, followed through the talk.

Items are derived from the fold's other events and from reviews, in whatever order those came. Marks
are regrouped when one changes, and an item is recomputed only when its group, or a statement that
it depends on, has changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hearhear.events import Event, Importance, Item, ItemKind, Statement, Vote
from hearhear.meeting import verdicts
from hearhear.meeting.deadlines import deadline
from hearhear.meeting.item_groups import Group, Grouping, Mark
from hearhear.meeting.item_positions import Positions
from hearhear.meeting.item_wording import word
from hearhear.meeting.log import Reviewed, Ticked
from hearhear.meeting.phrasing import gives_to_another, is_thin
from hearhear.meeting.sentences import REACH, Quote
from hearhear.meeting.tally import Tally
from hearhear.meeting.topics import Topics
from hearhear.meeting.transcript import Transcript


class Items:
    def __init__(
        self,
        transcript: Transcript,
        tally: Tally,
        statements: Mapping[str, Statement],
        topics: Topics,
    ) -> None:
        self._transcript = transcript
        self._topics = topics
        self._statements = statements
        self._positions = Positions(transcript, tally, statements)
        self._rated: dict[str, Importance] = {}
        self._takes_a_side: dict[str, bool] = {}
        self._marks: dict[str, list[Mark]] = {}  # by statement
        self._votes: dict[str, Vote] = {}
        self._reviews: dict[str, tuple[int, Reviewed]] = {}
        self._done: dict[str, bool] = {}
        self._ticked: set[str] = set()
        self._referred_to: set[str | None] = set()  # by a decision or a review
        self._grouping = Grouping(transcript, (), (), ())
        self._must_regroup = False
        self._items: dict[str, Item] = {}
        self._readers: dict[str | None, set[str]] = defaultdict(set)  # by statement

    def add_review(self, seq: int, review: Reviewed) -> None:
        """An older review can come again after a redaction. It must not replace a newer one."""
        if seq >= self._reviews.get(review.id, (0,))[0]:
            self._reviews[review.id] = seq, review
        self._referred_to.update(review.lines)
        self._must_regroup = True

    def tick(self, ticked: Ticked) -> None:
        self._done[ticked.item] = ticked.done
        self._ticked.add(ticked.item)

    def __iter__(self) -> Iterator[Item]:
        return iter(sorted(self._items.values(), key=lambda item: (item.start, item.id)))

    def find(self, id: str) -> tuple[Item, Group] | None:
        """Finds an item by its own id, or by that of any of its lines."""
        group = self._grouping.groups.get(id) or self._grouping.of_line.get(id)
        return (self._items[group.id], group) if group else None

    def follow(self, events: Iterable[Event]) -> list[Event]:
        """Gives the topics and items that these events change."""
        touched, reworded = self._take_in(events)
        lines = (self._transcript.captions[id] for id in reworded)
        near = {each.id for line in lines for each in self._transcript.around(line, 2 * REACH)}
        topics = self._topics.refresh(near)
        for id in touched & self._statements.keys():
            if (marks := list(self._marks_in(self._statements[id]))) != self._marks.get(id, []):
                self._marks[id], self._must_regroup = marks, True
        touched.update(filter(None, map(self._transcript.statement_of, near)))
        stale = {item for id in touched for item in self._readers.pop(id, ())}
        if self._must_regroup or not self._referred_to.isdisjoint(reworded):
            stale |= self._regroup()
        stale, self._ticked = stale | self._ticked, set()
        if topics is not None:
            stale |= {id for id, i in self._items.items() if i.topic != self._topic(id, i.start)}
        for id in stale:
            self._items.pop(id, None)
            if group := self._grouping.groups.get(id):
                self._items[id] = self._item(group)
        return [*(topics or ()), *(self._items.get(id) or Item(id=id) for id in sorted(stale))]

    def _take_in(self, events: Iterable[Event]) -> tuple[set[str], list[str]]:
        """Gives the statements that are touched, and the utterances that have new words."""
        touched, reworded = set(), []
        for event in events:
            if event.type == "utterance" and self._transcript.statement_of(event.id):
                reworded.append(event.id)
            elif event.type == "importance":
                self._rated[event.id] = event
                self._topics.follow(event)
                self._referred_to.add(event.settles)
            elif event.type == "stance" and event.response:
                self._takes_a_side[event.response] = event.label != "neutral"
                touched.add(self._transcript.statement_of(event.response) or "")
            elif event.type == "statement":
                touched.add(event.id)
            elif event.type == "vote":
                self._votes[event.id], self._must_regroup = event, True
        return touched, reworded

    def _marks_in(self, statement: Statement) -> Iterator[Mark]:
        """Yields a statement's tagged lines.

        With none, a contested statement that is not itself a reply counts as an open question.
        """
        lines = [self._rated[id] for id in statement.utterances]
        tagged = [rated for rated in lines if rated.tag]
        key = [rated for rated in lines if rated.important]
        is_reply = any(map(self._takes_a_side.get, statement.utterances))
        for rated in tagged or (key if statement.opponents and not is_reply else ()):
            line = self._transcript.captions[rated.id]
            yield Mark(
                line.start,
                line.id,
                line.end,
                line.speaker,
                statement.id,
                rated.tag or "question",
                is_thin(line.text),
                **rated.model_dump(include={"firm", "score", "outcome", "settles", "owner", "due"}),
            )

    def _regroup(self) -> set[str]:
        before, self._must_regroup = self._grouping.groups, False
        self._grouping = Grouping(
            self._transcript,
            (mark for marks in self._marks.values() for mark in marks),
            (review for _, review in sorted(self._reviews.values(), key=lambda each: each[0])),
            sorted(self._votes.values(), key=lambda vote: (vote.opened, len(vote.id), vote.id)),
        )
        now = self._grouping.groups
        changed = {id for id in before | now if before.get(id) != now.get(id)}
        return changed | (self._reviews.keys() - now.keys())

    def _item(self, group: Group) -> Item:
        captions, review = self._transcript.captions, group.review
        vote = group.votes[-1] if group.votes else None
        ids = {*group.held, *(mark.id for mark in group.marks)}
        lines = sorted((captions[id] for id in ids), key=lambda line: (line.start, line.id))
        wording = word(group, self._transcript)
        quote, words = wording.quote, wording.about
        text = quote.text
        fields = self._task(group, quote) if _is_task(group) else self._settlement(group)
        # Supporting "so we drop it" does not mean supporting the proposal.
        settling = group.settling if fields.get("outcome") != "accepted" else []
        about = [*words, *(line for line in lines if all(line.id != m.id for m in settling))]
        own = [line.statement for line in about if line.statement]
        positions, read = self._positions.on(own, words[0].speaker, group.open_until)
        used = (*lines, *words, *wording.words)
        for statement in read.union(line.statement for line in used if line.statement):
            self._readers[statement].add(group.id)
        deciding = group.settling or [mark for mark in group.marks if mark.kind != "question"]
        is_firm = any(mark.firm for mark in deciding) and wording.is_clear and not group.is_in_doubt
        if not deciding:
            is_firm = any(each.firm and each.label == "oppose" for each in positions)
        item = Item(
            id=group.id,
            text=review.text if review and review.text and not vote else text,
            speaker=quote.speaker,
            conclusion=wording.conclusion,
            start=quote.start,
            topic=self._topic(group.id, quote.start),
            utterances=tuple(line.id for line in lines),
            quoted=quote.lines,
            firm=is_firm or bool(review or vote),
            reviewed=bool(review) and fields.get("basis") != "estimated",
            by_signing=bool(review and review.by_signing),
            dismissed=bool(review and review.dismissed and not vote),
            votes=tuple(each.id for each in group.votes),
            positions=tuple(sorted(positions, key=lambda each: each.speaker)),
            heard=verdicts.heard(positions),
            done=self._done.get(group.id, False),
            **fields,
        )
        shown = {"verdict": verdicts.verdict(item, vote), "minuted": _is_minuted(item)}
        return item.model_copy(update=shown)

    def _topic(self, item: str, start: float) -> str | None:
        given = self._reviews[item][1].topic if item in self._reviews else None
        return given if given in self._topics.shown else self._topics.at(start)

    def _task(self, group: Group, quote: Quote) -> dict[str, Any]:
        marks = sorted(group.marks, key=lambda mark: (not mark.is_thin, mark.weight), reverse=True)
        owner = next((mark.owner for mark in marks if mark.owner), None)
        if owner == quote.speaker and gives_to_another(quote.text):
            owner = None
        due = next((mark.due for mark in marks if mark.due), None) or deadline(quote.text)
        if not (review := group.review):
            return {"kind": "action", "owner": owner, "due": due}
        due = due if review.due is None else review.due
        return {"kind": "action", "owner": review.owner, "due": due or None}

    def _settlement(self, group: Group) -> dict[str, Any]:
        """A vote overrules what the facilitator recorded, and that overrules the estimates."""
        review, vote = group.review, group.votes[-1] if group.votes else None
        is_proposed = vote or any(mark.kind != "question" for mark in group.marks)
        kind: ItemKind = "proposal" if is_proposed else "question"
        if review and not vote and review.kind != "decision":
            kind = review.kind
        if vote:
            kind = "decision" if vote.outcome else kind
            return {"kind": kind, "outcome": vote.outcome, "basis": "vote"}
        if review and review.outcome:
            if review.outcome == "open":
                return {"kind": "proposal" if review.kind == "decision" else kind}
            return {"kind": "decision", "outcome": review.outcome, "basis": "facilitator"}
        if group.settling and kind != "note":
            return {"kind": "decision", "outcome": group.outcome, "basis": "estimated"}
        return {"kind": kind}


def _is_minuted(item: Item) -> bool:
    """Whether the minutes show it.

    Unless a person has acted on it, they show only firm decisions, firm actions and firm proposals
    with a firm objection.
    """
    if item.reviewed or item.votes or item.dismissed:
        return not item.dismissed
    is_disputed = any(each.firm and each.label == "oppose" for each in item.positions)
    is_answered = any(each.source != "estimated" for each in item.positions)
    is_outcome = item.kind in ("decision", "action")
    return is_answered or (item.firm and (is_outcome or (item.kind == "proposal" and is_disputed)))


def _is_task(group: Group) -> bool:
    if group.votes:
        return False
    return (group.review or group.marks[0]).kind == "action"
