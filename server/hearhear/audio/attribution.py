"""Decides whose an utterance is, when more than one microphone may have heard it.

Open laptops at one table, or a loudspeaker, make several microphones hear one voice alike. One copy
is then passed on as the unknown speaker's, and the others are dropped. The voice of a neighbour
whose own microphone is off also goes to the unknown speaker. A late echo is dropped.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from hearhear.audio.channel import COMPARED_FRAMES, ECHO_SECONDS, Channel
from hearhear.audio.channel_similarity import compare
from hearhear.audio.crosstalk import GATED_DB, LOOKAHEAD_FRAMES
from hearhear.audio.echo import LATEST_FRAMES
from hearhear.audio.endpointing import Clip
from hearhear.audio.vad import FRAME_SECONDS, NOTHING_DB, Frame
from hearhear.events import UNKNOWN_SPEAKER

_LEAST_SECONDS = 0.4  # a shorter clip is too short to compare, unless it is the whole utterance
_CHANCE = 2.5  # divided by the frame count, a margin for short clips, which match by chance
_WORD_FRAMES = 15
_MEMORY_SECONDS = 120
_GAIN_DB = 3  # how far microphones' gains usually differ
_PLAIN_LEAD_DB = 22  # so much louder here that no comparison is needed
_APART_DB = 20  # the least sum of two headsets' level advantages over each other
_LOUDER_THAN_USUAL_DB = 8
_ONE_ROOM_FRAMES = 25  # a copy with a longer delay has been through a call


@dataclass(frozen=True, slots=True)
class _Bar:
    """Two microphones hear one voice at this similarity, unless one is `lead_db` louder."""

    similarity: float
    lead_db: float


# A laptop hears its owner up to 10 dB louder than its neighbour does. With headsets the difference
# is larger, unless two people talk at once.
_FIRST_TIME, _AGAIN = _Bar(similarity=0.38, lead_db=8), _Bar(similarity=0.25, lead_db=12)


class Attribution:
    def __init__(self, new_id: Callable[[], str]) -> None:
        self._new_id = new_id
        self._pairs: dict[frozenset[str], float] = {}  # when each last shared a voice

    def hearing_each_other(self, time: float) -> set[str]:
        if self._pairs:
            self._pairs = {p: at for p, at in self._pairs.items() if time - at < _MEMORY_SECONDS}
        return set().union(*self._pairs)

    def forget(self, name: str) -> None:
        self._pairs = {pair: at for pair, at in self._pairs.items() if name not in pair}

    def attribute(
        self, clip: Clip, own: Channel, others: list[Channel], time: float
    ) -> Iterator[Clip]:
        """Give the clip its id and speaker. `others` are the microphones that now give sound."""
        if self._is_echo(clip, own, others, time):
            yield from own.withdraw()
            own.segmenter.drop()
            return
        is_overheard = _is_overheard(clip, own, others, time)
        if clip.stage == "closed" and not is_overheard:
            _learn_levels(clip, own, others, time)
        if own.is_shared and not (is_overheard or self._pairs) and _is_within_reach(clip):
            # It began as faint as leakage, but turned out to be the owner's.
            yield from own.withdraw()
        if own.is_shared:
            yield from self._tell(own, clip, UNKNOWN_SPEAKER)
            return
        if is_overheard:
            rivals = others
        elif rivals := [other for other in others if self._are_alike(clip, own, other, time)]:
            self._pairs |= {frozenset([own.name, rival.name]): time for rival in rivals}
        else:
            yield from self._tell(own, clip, own.name)
            return
        yield from own.withdraw()
        copies = {rival: copy for rival in rivals if (copy := rival.shares(clip))}
        if any(copy.start < clip.start + ECHO_SECONDS for copy in copies.values()):
            own.segmenter.drop()
            return
        for rival in copies:
            yield from rival.withdraw()
            rival.segmenter.drop()
        yield from self._tell(own, clip, UNKNOWN_SPEAKER)

    def _is_echo(self, clip: Clip, own: Channel, others: list[Channel], time: float) -> bool:
        first, last = _span(clip, time)
        is_whole = _is_within_reach(clip) and not _is_brief(clip)
        for other in others if is_whole or clip.stage == "closed" else ():
            heard = own.between(first, last)
            source = other.voice_between(first + LATEST_FRAMES, last)
            echo = own.echoes[other.name].find(heard, source, learn=clip.stage == "closed")
            if echo and is_whole:
                if echo.delay <= _ONE_ROOM_FRAMES and abs(echo.louder_db) < _FIRST_TIME.lead_db:
                    other.lags[own.name] = echo.delay
                return True
        return False

    def _tell(self, own: Channel, clip: Clip, speaker: str) -> Iterator[Clip]:
        if own.told and own.is_open:
            own.told = replace(clip, id=own.told.id, speaker=speaker)
        else:
            own.told = replace(clip, id=self._new_id(), speaker=speaker)
            if clip.stage != "opened":
                yield replace(own.told, stage="opened")
        yield own.told

    def _are_alike(self, clip: Clip, own: Channel, other: Channel, time: float) -> bool:
        lags = {0, own.lags.get(other.name, 0)}
        return any(self._are_alike_at(lag, clip, own, other, time) for lag in lags)

    def _are_alike_at(
        self, lag: int, clip: Clip, own: Channel, other: Channel, time: float
    ) -> bool:
        is_known = frozenset([own.name, other.name]) in self._pairs
        if _is_brief(clip) and not is_known:
            return False
        said, heard = _frames(clip, own, other, time, lag)
        if not said or _peak(said) - _peak(heard) > _PLAIN_LEAD_DB:
            return False
        similarity, bar = compare(said, heard), _AGAIN if is_known else _FIRST_TIME
        there, back = own.usual_lead(other), other.usual_lead(own)
        are_apart = there + back > _APART_DB  # whatever the gains, as they cancel
        if are_apart:
            chance = _CHANCE / len(said)
        else:
            chance = 0 if is_known else _CHANCE / max(len(said), _WORD_FRAMES)
        if similarity.score < bar.similarity + chance:
            return False
        if are_apart:
            return abs(similarity.louder_db - (there - back) / 2) < _FIRST_TIME.lead_db
        # Room noise reaches both alike, so their noise floors show their gains, unless one is
        # gated.
        floors = said[-1].floor, heard[-1].floor
        lead = similarity.louder_db - (floors[0] - floors[1] if min(floors) > GATED_DB else 0)
        if other.shares(clip):
            return min(lead, similarity.louder_db) < bar.lead_db
        return abs(lead) < bar.lead_db and abs(similarity.louder_db) < bar.lead_db + _GAIN_DB


def _is_brief(clip: Clip) -> bool:
    return clip.stage in ("opened", "grown") and clip.end - clip.start < _LEAST_SECONDS


def _is_within_reach(clip: Clip) -> bool:
    """Whether all of it is compared, and not only its end."""
    return clip.end - clip.start <= COMPARED_FRAMES * FRAME_SECONDS


def _is_overheard(clip: Clip, own: Channel, others: list[Channel], time: float) -> bool:
    """Whether the clip is as faint as the usual leakage from someone now muted or gone."""
    absent = own.peaks.keys() - {own.name, *(other.name for other in others)}
    leaks = [peak for name in absent if (peak := own.usual_peak(name)) is not None]
    if not leaks or _is_brief(clip) or not (own.is_shared or _is_within_reach(clip)):
        return False
    usual = own.usual_peak(own.name)
    loudest = max(leaks) + _LOUDER_THAN_USUAL_DB
    if usual is not None:
        loudest = min(loudest, (usual + max(leaks)) / 2)
    return _peak(own.between(*_span(clip, time))) < loudest


def _learn_levels(clip: Clip, own: Channel, others: list[Channel], time: float) -> None:
    peak = _peak(own.between(*_span(clip, time)))
    if not own.is_shared:
        own.peaks[own.name].append(peak)
    for other in others:
        said, heard = _frames(clip, own, other, time)
        there = _peak(heard)
        # A microphone that is gated, or whose owner is speaking, does not show its leakage.
        if there > GATED_DB and not other.speaks_during(clip):
            # The peak there may be a noise of its own, so a copy that can be found is used instead.
            copy = compare(said, heard)
            is_found = copy.score > _FIRST_TIME.similarity
            own.leads[other.name].append(copy.louder_db if is_found else peak - there)
            if not own.is_shared:
                other.peaks[own.name].append(there)


def _span(clip: Clip, time: float) -> tuple[int, int]:
    """The end of the clip, in frames backwards from now."""
    last = max(round((time - clip.end) / FRAME_SECONDS), LOOKAHEAD_FRAMES)
    return min(round((time - clip.start) / FRAME_SECONDS), last + COMPARED_FRAMES), last


def _frames(
    clip: Clip, own: Channel, other: Channel, time: float, lag: int = 0
) -> tuple[list[Frame], list[Frame]]:
    """The clip's last frames on both microphones, with extra ones on the other for any delay."""
    first, last = _span(clip, time)
    last = max(last, lag + LOOKAHEAD_FRAMES)
    if first <= last:
        return [], []
    heard = other.between(first - lag + LOOKAHEAD_FRAMES, last - lag - LOOKAHEAD_FRAMES)
    return own.between(first, last), heard


def _peak(frames: list[Frame]) -> float:
    return max((frame.level for frame in frames), default=NOTHING_DB)
