"""One microphone's recent past, and what has been learnt of how it hears the others."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import median

from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES, Verdict
from hearhear.audio.echo import LATEST_FRAMES, EchoPath
from hearhear.audio.endpointing import Clip, Segmenter
from hearhear.audio.vad import NOTHING, Frame
from hearhear.events import UNKNOWN_SPEAKER

ECHO_SECONDS = 0.3  # one copy may start or end this much later than another
COMPARED_FRAMES = 100
KEPT_FRAMES = COMPARED_FRAMES + LATEST_FRAMES + 100  # a monologue's cut lies up to 2 s back

_UTTERANCES_KEPT = 9


def _silence() -> deque[Frame]:
    return deque([NOTHING] * KEPT_FRAMES, KEPT_FRAMES)


def _by_name() -> defaultdict[str, deque[float]]:
    return defaultdict(lambda: deque(maxlen=_UTTERANCES_KEPT))


@dataclass(eq=False, slots=True)
class Channel:
    """`voice` has only the frames that were judged the owner's.

    `told` is the last clip that was passed on.
    `peaks` are how loud each person's latest utterances were here, the owner's among them.
    `lags` are the frames by which other microphones repeat this one at about its own level.
    """

    name: str
    segmenter: Segmenter
    frames: deque[Frame] = field(default_factory=_silence)
    voice: deque[Frame] = field(default_factory=_silence)
    told: Clip | None = None
    leads: dict[str, deque[float]] = field(default_factory=_by_name)
    peaks: dict[str, deque[float]] = field(default_factory=_by_name)
    echoes: dict[str, EchoPath] = field(default_factory=lambda: defaultdict(EchoPath))
    lags: dict[str, int] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.told is not None and self.told.stage not in ("closed", "withdrawn")

    @property
    def is_shared(self) -> bool:
        return self.is_open and self.told is not None and self.told.speaker == UNKNOWN_SPEAKER

    def add(self, frame: Frame, verdict: Verdict) -> None:
        self.frames.append(frame)
        self.voice.append(self.frames[-1 - LOOKAHEAD_FRAMES] if verdict.voiced else NOTHING)

    def between(self, first: int, last: int) -> list[Frame]:
        """The frames from `first` to `last`, which both count backwards from now."""
        return list(islice(self.frames, KEPT_FRAMES - first, KEPT_FRAMES - last))

    def voice_between(self, first: int, last: int) -> list[Frame]:
        now = KEPT_FRAMES + LOOKAHEAD_FRAMES
        return list(islice(self.voice, now - first, now - last))

    def speaks_during(self, clip: Clip) -> bool:
        told = self.told
        if told is None or told.speaker == UNKNOWN_SPEAKER or told.stage == "withdrawn":
            return False
        return self.is_open or told.end > clip.start

    def usual_lead(self, other: "Channel") -> float:
        """How many decibels louder its owner usually is on this microphone than on `other`."""
        return median(self.leads[other.name] or [float("-inf")])

    def usual_peak(self, speaker: str) -> float | None:
        return median(self.peaks[speaker]) if self.peaks[speaker] else None

    def shares(self, clip: Clip) -> Clip | None:
        """The unknown speaker's utterance on this microphone, if it lasts as long as `clip`."""
        told = self.told
        if told is None or told.speaker != UNKNOWN_SPEAKER or told.stage == "withdrawn":
            return None
        return told if self.is_open or clip.end < told.end + ECHO_SECONDS else None

    def withdraw(self) -> Iterator[Clip]:
        if self.told and self.is_open:
            self.told = replace(self.told, stage="withdrawn")
            yield self.told
