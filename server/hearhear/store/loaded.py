"""A cache of recently corrected meetings, so that each step of a review need not reload one."""

from threading import Lock
from typing import NamedTuple

from hearhear.events import Event
from hearhear.meeting import Meeting

_MOST = 3


class Loaded(NamedTuple):
    """Only whoever holds the meeting's lock may touch `meeting`. Anyone may read the rest."""

    meeting: Meeting
    events: list[Event]
    erased_names: list[str]

    @classmethod
    def of(cls, meeting: Meeting) -> "Loaded":
        return cls(meeting, meeting.events(), list(meeting.state.erased_names))


class LoadedMeetings:
    def __init__(self) -> None:
        self._loaded: dict[str, Loaded] = {}
        self._lock = Lock()

    def get(self, id: str) -> Loaded | None:
        return self._loaded.get(id)

    def put(self, id: str, meeting: Meeting) -> Loaded:
        loaded = Loaded.of(meeting)
        with self._lock:
            others = [pair for pair in self._loaded.items() if pair[0] != id]
            self._loaded = dict([*others, (id, loaded)][-_MOST:])
        return loaded

    def forget(self, id: str) -> None:
        with self._lock:
            self._loaded.pop(id, None)
