"""Topics: the agenda, where the facilitator says that each began, and the subjects in the talk."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from hearhear.events import Importance, Topic
from hearhear.meeting.log import AgendaSet, Planned, TopicSet
from hearhear.meeting.subjects import Subjects
from hearhear.meeting.titles import UNNAMED
from hearhear.meeting.transcript import Transcript

_SAME_START_SECONDS = 30
_SAME_SUBJECT_SECONDS = 240  # unless a new one is named


class Topics:
    """Once the facilitator moves the meeting from topic to topic, no more are estimated."""

    def __init__(self, transcript: Transcript) -> None:
        self.shown: dict[str, Topic] = {}
        self._subjects = Subjects(transcript)
        self._acts: dict[int, AgendaSet | TopicSet] = {}
        self._has_new_acts = False
        self._visits: list[tuple[float, str]] = []
        self._quoted: dict[str, tuple[str, ...]] = {}

    @property
    def agenda(self) -> list[Planned]:
        listed = sorted((t.place, t.id) for t in self.shown.values() if t.place is not None)
        return [Planned.model_validate(dict(self.shown[id])) for _, id in listed]

    def add(self, seq: int, act: AgendaSet | TopicSet) -> None:
        self._acts[seq], self._has_new_acts = act, True

    def follow(self, rated: Importance) -> None:
        self._subjects.follow(rated)

    def at(self, time: float) -> str | None:
        place = bisect_right(self._visits, time, key=lambda visit: visit[0])
        return self._visits[place - 1][1] if place else None

    def kept(self, id: str) -> dict[str, Any]:
        """The fields to copy into an act on a topic, in case its estimate later disappears."""
        topic = self.shown[id]
        text = topic.text if topic.source == "estimated" else None
        return {"id": id, "text": text, "quoted": self._quoted.get(id, ())}

    def refresh(self, near_new_words: Collection[str]) -> list[Topic] | None:
        """Returns the topics that changed, or None if there was nothing to recompute."""
        if not (self._subjects.refresh(near_new_words) | self._has_new_acts):
            return None
        before, self._has_new_acts = self.shown, False
        self._lay_out()
        now = {id: Topic(id=id) for id in before} | self.shown
        return [topic for id, topic in now.items() if topic != before.get(id)]

    def _lay_out(self) -> None:
        texts: dict[str, str] = {}
        starts: dict[str, list[float]] = defaultdict(list)
        agenda: tuple[Planned, ...] = ()
        self._quoted, chaired_from = {}, math.inf
        for act in self._acts.values():
            if isinstance(act, AgendaSet):
                agenda = act.topics
                texts |= {planned.id: planned.text for planned in agenda}
                continue
            self._quoted[act.id] = act.quoted
            if act.text is not None:
                texts[act.id] = act.text
            if act.start is not None:
                earlier = starts.pop(act.id, [])  # of two that begin at once, the later holds
                starts[act.id] = [*earlier, act.start] if act.is_live else [act.start]
                chaired_from = min(chaired_from, act.start) if act.is_live else chaired_from
        fields: dict[str, dict[str, Any]] = {
            id: {"text": texts[id], "source": "facilitator", "start": min(starts[id])}
            for id in starts
            if texts.get(id)
        }
        visits = [(start, id) for id in fields for start in starts[id]]
        given = [start for start, _ in visits]
        for place, planned in enumerate(each for each in agenda if texts[each.id]):
            about = {"text": texts[planned.id], "place": place, "motions": planned.motions}
            fields[planned.id] = fields.get(planned.id, {"source": "facilitator"}) | about
        named_at = -math.inf
        for id, subject in self._subjects.found.items():
            if subject.title == UNNAMED and subject.start - named_at < _SAME_SUBJECT_SECONDS:
                continue
            named_at = subject.start if subject.title else named_at
            is_near = any(abs(subject.start - start) < _SAME_START_SECONDS for start in given)
            if subject.title and not (id in texts or is_near or subject.start >= chaired_from):
                fields[id] = {"text": subject.title, "start": subject.start}
                visits.append((subject.start, id))
                self._quoted[id] = subject.quoted
        self._visits = sorted(visits, key=lambda visit: visit[0])
        current = self.at(math.inf)
        self.shown = {id: Topic(id=id, current=id == current, **fields[id]) for id in fields}
