"""What the per-person stages tell the meeting."""

from dataclasses import dataclass

from hearhear.events import Gesture
from hearhear.meeting.commands import Command
from hearhear.signals import Vectors


@dataclass(frozen=True, slots=True)
class Joined:
    speaker: str


@dataclass(frozen=True, slots=True)
class Left:
    speaker: str


@dataclass(frozen=True, slots=True)
class Speech:
    """An utterance as known so far.

    It comes first at its onset with no text, then with each partial caption, and last as final.
    A final one with no text was noise or a neighbour's voice.
    """

    id: str
    speaker: str
    start: float
    end: float
    text: str = ""
    final: bool = False
    audio: Vectors | None = None
    video: Vectors | None = None


@dataclass(frozen=True, slots=True)
class Sound:
    """The pooled audio of a short utterance that has just paused, ahead of its words."""

    id: str
    speaker: str
    start: float
    end: float
    audio: Vectors


Observation = Joined | Left | Speech | Sound | Gesture | Command
