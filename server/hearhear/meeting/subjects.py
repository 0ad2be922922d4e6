"""Where the estimates say that the subject changes, and a title from the words said there."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hearhear.events import Importance
from hearhear.meeting.log import Caption
from hearhear.meeting.sentences import sentences
from hearhear.meeting.titles import title
from hearhear.meeting.transcript import Transcript

_SAME_START_LINES = 3
_TITLE_LINES = 3  # "We move on to…" is often cut from what follows


class Subject(NamedTuple):
    start: float
    title: str
    marked: tuple[str, ...]
    quoted: tuple[str, ...]


class Subjects:
    def __init__(self, transcript: Transcript) -> None:
        self.found: dict[str, Subject] = {}
        self._transcript = transcript
        self._marked: set[str] = set()
        self._changed: set[str] = set()

    def follow(self, rated: Importance) -> None:
        if (rated.topic and self._transcript.stands(rated.id)) != (rated.id in self._marked):
            self._marked ^= {rated.id}
            self._changed.add(rated.id)

    def refresh(self, near_new_words: Collection[str]) -> bool:
        """Returns whether any subject may have changed."""
        stale, self._changed = self._changed | self._marked.intersection(near_new_words), set()
        if not stale:
            return False
        before, self.found = self.found, {}
        for lines in self._clusters():
            known, ids = before.get(lines[0].id), tuple(line.id for line in lines)
            is_current = known and known.marked == ids and stale.isdisjoint(ids)
            self.found[ids[0]] = known if known and is_current else self._subject(lines)
        return True

    def _clusters(self) -> Iterator[list[Caption]]:
        lines = (self._transcript.captions[id] for id in self._marked)
        cluster: list[Caption] = []
        for line in sorted(lines, key=lambda line: (line.start, line.id)):
            if cluster and line not in self._transcript.around(cluster[-1], _SAME_START_LINES):
                yield cluster
                cluster = []
            cluster.append(line)
        if cluster:
            yield cluster

    def _subject(self, marked: list[Caption]) -> Subject:
        first, lines = marked[0], list(marked)
        for line in marked:
            near = self._transcript.around(line, _TITLE_LINES)
            lines += (c for c in near[near.index(line) :] if c.text and c.speaker == line.speaker)
        named = title(sentences(self._transcript, lines))
        text, quoted = (named.text, named.lines) if named else ("", ())
        return Subject(first.start, text, tuple(line.id for line in marked), quoted)
