"""Turns the utterances of a mixed channel into those of its speakers."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby, pairwise

from hearhear.audio.endpointing import Clip
from hearhear.diarisation.turns import Audio, Segmentation
from hearhear.diarisation.voices import Voices
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.models.voices import VoiceModels

_LOOK_SECONDS = 0.9  # between two looks at an utterance that goes on
_FIRST_LOOK_SECONDS = 0.6
_GLANCE_SECONDS = 3  # enough to notice a change of speaker, for a quarter of the work
_SETTLED_SECONDS = 0.7  # the segmentation may still change its mind about less
_GUESSING_SECONDS = 2  # a name given from a turn's first word is checked again for this long


@dataclass(frozen=True, slots=True)
class Said:
    start: float
    end: float
    speaker: str


class _Cutter:
    """Follows one utterance of the channel. The first part of it keeps its id."""

    def __init__(self, clip: Clip) -> None:
        self.open = Said(clip.start, clip.start, UNKNOWN_SPEAKER)
        self._cuts = 0

    def cut(self, clip: Clip, audio: Audio, parts: list[Said]) -> Iterator[Clip]:
        """Closes all but the last part, which is as far on as the `clip`."""
        for part, following in pairwise(parts):
            yield replace(self._part(clip, audio, part), stage="closed")
            self._cuts += 1
            yield replace(self._part(clip, audio, following), stage="opened")
        self.open = parts[-1]
        yield self._part(clip, audio, parts[-1])

    def _part(self, clip: Clip, audio: Audio, part: Said) -> Clip:
        is_last = part.end >= clip.end
        if is_last and not self._cuts:
            return replace(clip, speaker=part.speaker)
        # Only the clip's own margins are kept, since it may itself be cut from unbroken talk.
        lead, clip_end = clip.lead * (not self._cuts), clip.start - clip.lead + clip.seconds
        samples = audio.between(part.start - lead, clip_end if is_last else part.end)
        id = f"{clip.id}-{self._cuts + 1}" if self._cuts else clip.id
        return replace(clip, **asdict(part), id=id, samples=samples, lead=lead)


class Diariser:
    """Uses nothing from the future. `name` gives a voice's number its name."""

    def __init__(self, models: VoiceModels, name: Callable[[int], str]) -> None:
        self._models, self._name = models, name
        self._voices = Voices()
        self._cutter: _Cutter | None = None
        self._next_look = 0.0

    def follow(self, clip: Clip, audio: Audio) -> list[Clip]:
        if clip.stage == "opened" or not self._cutter:
            self._cutter, self._next_look = _Cutter(clip), clip.start + _FIRST_LOOK_SECONDS
        so_far = replace(self._cutter.open, end=clip.end)
        is_due = clip.stage == "grown" and clip.end >= self._next_look
        parts = self._look(so_far, audio, clip) if is_due or clip.stage == "closed" else [so_far]
        return list(self._cutter.cut(clip, audio, parts))

    def _look(self, so_far: Said, audio: Audio, clip: Clip) -> list[Said]:
        if clip.stage == "closed":
            heard = Segmentation(self._models, audio, so_far.start, so_far.end)
            return self._learnt(heard, len(heard.spans))
        self._next_look = clip.end + _LOOK_SECONDS
        recent = max(so_far.start, audio.end - _GLANCE_SECONDS)
        heard = Segmentation(self._models, audio, recent, so_far.end, _GLANCE_SECONDS)
        if _settled(heard):
            heard = Segmentation(self._models, audio, so_far.start, so_far.end)
        settled = _settled(heard)
        is_sure = so_far.speaker != UNKNOWN_SPEAKER and clip.end - so_far.start > _GUESSING_SECONDS
        if not settled and is_sure:
            return [so_far]
        start = heard.spans[settled].start if settled else so_far.start
        parts = self._learnt(heard, settled)
        speaker = self._named(self._voices.guess(heard.turn(heard.spans[settled])))
        return _joined([*parts, Said(start, clip.end, speaker)])

    def _learnt(self, heard: Segmentation, spans: int) -> list[Said]:
        turns = map(heard.turn, heard.spans[:spans])
        return _joined([Said(t.start, t.end, self._named(self._voices.learn(t))) for t in turns])

    def _named(self, number: int | None) -> str:
        return UNKNOWN_SPEAKER if number is None else self._name(number)


class KnownSpeakers:
    """Cuts by who is already known to speak when. With no such knowledge, nobody is known."""

    def __init__(self, said: list[Said]) -> None:
        self._said = said

    def follow(self, clip: Clip, audio: Audio) -> list[Clip]:
        first = bisect_right(self._said, clip.start, key=lambda part: part.end)
        last = bisect_left(self._said, clip.end, key=lambda part: part.start)
        parts = _joined(self._said[first:last]) or [Said(clip.start, clip.end, UNKNOWN_SPEAKER)]
        if clip.stage != "closed":
            return [replace(clip, speaker=parts[0].speaker)]
        parts[0] = replace(parts[0], start=clip.start)
        parts[-1] = replace(parts[-1], end=clip.end)
        return list(_Cutter(clip).cut(clip, audio, parts))


def _settled(heard: Segmentation) -> int:
    """How many of its spans are over for certain."""
    return sum(span.end <= heard.spans[-1].end - _SETTLED_SECONDS for span in heard.spans)


def _joined(parts: list[Said]) -> list[Said]:
    runs = [list(run) for _, run in groupby(parts, key=lambda part: part.speaker)]
    return [replace(run[0], end=run[-1].end) for run in runs]
