"""Tells a person's own voice from the neighbours' voices that leak into their microphone.

While someone has the floor we learn, band by band, how loudly each other microphone hears them.
A frame is a person's own when that leak does not explain it. The leak is a ratio between two
microphones, so it holds whatever their gains are, and a "no" said over someone else survives.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearhear.audio.vad import BANDS, NOTHING, NOTHING_DB, Frame

# Over a network a leak can arrive before its source as well as after, and rooms reverberate.
LOOKAHEAD_FRAMES = 7
_LOOKBACK_FRAMES = 11
_NOW = _LOOKBACK_FRAMES
_SPAN = _LOOKBACK_FRAMES + 1 + LOOKAHEAD_FRAMES
_BITS = 1 << np.arange(1 + LOOKAHEAD_FRAMES)

_ASSUMED_LEAK_DB = -15  # until we have heard the person speak
_MARGIN_DB = 5
_UNEXPLAINED_SHARE = 0.4
# Too high an estimate silences a real voice, so only the first steps down are large.
_STEP_DB, _FIRST_STEP_DOWN_DB = 0.15, 6
# The exception is a channel that plainly echoes the talker during their first second of voice.
_EARLY_LESSONS = 50
_ECHO_SIMILARITY = 0.9
_CONTOUR_DB = 25
# At each delay, the frames that two channels have in common. The rest repeat the last of them.
_DELAYS, _FRAMES = np.arange(-LOOKAHEAD_FRAMES, LOOKAHEAD_FRAMES + 1), np.arange(_SPAN)[:, None]
_SHIFTED = np.maximum(_DELAYS, 0) + np.minimum(_FRAMES, _SPAN - 1 - abs(_DELAYS))
_OVERLAPS = (abs(_DELAYS) + _FRAMES < _SPAN)[..., None, None].astype(float)

GATED_DB = -96  # a floor under this is a noise gate, and says nothing of gain
_GATED_FLOOR_DB = -80
_AUDIBLE_SHARE = 0.8
_HIGHEST_FLOOR_DB = -50  # a higher noise floor is speech that has had no pause yet
_USUAL_HEADROOM_DB = 40
_PEAK_DECAY_DB = 0.001  # per frame, which is 3 dB a minute
_HOLD_DECAY_DB = 0.4  # slow, or a late leak would take the floor as its source fades
_SHARED_DB = 10
_OTHER_PITCH = 0.4  # 98% of leaked frames match their source's harmonics better than this
# A person is in mid-speech after this many frames of their own voice, and a pause uses them up.
_MID_SPEECH_FRAMES, _MOST_MOMENTUM, _PAUSE_COST = 12, 30, 0.4
_TRUST_IN_GAIN = 0.8  # under 1, so that the louder microphone wins a tie

Levels = NDArray[np.float64]
Flags = int
"""A bit for the frame being judged, which is the lowest, and one for each frame since."""


class Verdict(NamedTuple):
    """The decision on the frame LOOKAHEAD_FRAMES ago, and a provisional one on those since."""

    level: float
    sounding: bool
    voiced: bool
    alone: bool  # nobody else has a voice
    sounding_ahead: bool
    voiced_ahead: int  # how many frames ahead the latest voiced frame is, or 0


@dataclass(slots=True)
class _Microphone:
    """One microphone's recent levels. Plain numbers are faster than NumPy for so few."""

    frames: list[Frame] = field(default_factory=lambda: [NOTHING] * _SPAN)
    active: Flags = 0
    voiced: Flags = 0
    since_voice: int = _SPAN
    momentum: float = 0
    peak: float = NOTHING_DB
    hold: float = NOTHING_DB

    @property
    def has_voice(self) -> bool:
        return self.since_voice < _SPAN

    def add(self, frame: Frame) -> None:
        self.frames = [*self.frames[1:], frame]
        self.active = self.active >> 1 | frame.active << LOOKAHEAD_FRAMES
        self.voiced = self.voiced >> 1 | frame.voiced << LOOKAHEAD_FRAMES
        self.since_voice = 0 if frame.voiced else self.since_voice + 1
        self.peak = max(self.peak - _PEAK_DECAY_DB, frame.level if frame.voiced else NOTHING_DB)
        self.hold -= _HOLD_DECAY_DB

    def gain(self) -> float:
        """Estimates the gain, up to a constant, from the noise floor and the loudest voice."""
        floor = self.frames[-1].floor
        floor = _GATED_FLOOR_DB if floor < GATED_DB else min(floor, _HIGHEST_FLOOR_DB)
        return _TRUST_IN_GAIN * (floor + max(self.peak, floor + _USUAL_HEADROOM_DB)) / 2


class Crosstalk:
    """Channels are indexed in the order of adding. Removing one shifts the later ones down."""

    def __init__(self) -> None:
        self._microphones: list[_Microphone] = []
        self._bands = np.empty((0, _SPAN, BANDS))
        self._lessons = np.empty((0, 0))  # frames learnt from, by source and listener
        self._leaks = np.empty((0, 0, BANDS))
        self._audible = np.empty((0, 0))  # how many of those the listener had sound in

    def add(self) -> None:
        self._microphones.append(_Microphone())
        self._bands = np.pad(self._bands, [(0, 1), (0, 0), (0, 0)], constant_values=NOTHING_DB)
        self._lessons = np.pad(self._lessons, (0, 1))
        self._audible = np.pad(self._audible, (0, 1))
        self._leaks = np.pad(self._leaks, [(0, 1), (0, 1), (0, 0)])

    def remove(self, channel: int) -> None:
        others = np.arange(len(self._microphones)) != channel
        del self._microphones[channel]
        self._bands = self._bands[others]
        self._lessons = self._lessons[others][:, others]
        self._audible = self._audible[others][:, others]
        self._leaks = self._leaks[others][:, others]

    def judge(self, frames: Sequence[Frame], shared: Sequence[bool]) -> list[Verdict]:
        """A `shared` channel carries a voice that others hear as well, and so keeps the floor."""
        microphones = self._microphones
        self._bands[:, :-1] = self._bands[:, 1:]
        self._bands[:, -1] = [frame.bands for frame in frames]
        for microphone, frame in zip(microphones, frames, strict=True):
            microphone.add(frame)
        sounding = [each.active for each in microphones]
        if len(frames) > 1 and any(each.has_voice for each in microphones):
            sounding = self._without_leaks(sounding, shared)
        voiced = [own & each.voiced for own, each in zip(sounding, microphones, strict=True)]
        voices, verdicts = sum(map(bool, voiced)), []
        for each, sound, voice in zip(microphones, sounding, voiced, strict=True):
            step = 1 if voice & 1 else -_PAUSE_COST
            each.momentum = min(max(each.momentum + step, 0), _MOST_MOMENTUM)
            level, is_alone = each.frames[_NOW].level, voices == bool(voice)
            ahead = sound > 1, (voice >> 1).bit_length()
            verdicts.append(Verdict(level, bool(sound & 1), bool(voice & 1), is_alone, *ahead))
        return verdicts

    def _without_leaks(self, active: list[Flags], shared: Sequence[bool]) -> list[Flags]:
        loudest, gains = self._bands.max(axis=1), self._gains()
        talker = self._find_talker(loudest, gains, shared)
        if not self._lessons.all():
            assumed = _ASSUMED_LEAK_DB - np.subtract.outer(gains, gains)
            self._leaks = np.where(self._lessons[..., None] > 0, self._leaks, assumed[..., None])
        if self._microphones[talker].frames[_NOW].voiced:
            self._learn(talker, loudest)
        if not any(own for channel, own in enumerate(active) if channel != talker):
            return active

        powers = 10 ** (self._bands[:, _NOW:] / 10)
        leaked = 10 ** ((self._expected_leak(talker, loudest) + _MARGIN_DB) / 10)
        unexplained = np.maximum(powers - leaked[:, None], 0).sum(axis=2)
        is_own = unexplained > _UNEXPLAINED_SHARE * powers.sum(axis=2)
        sounding: list[Flags] = (is_own @ _BITS & active).tolist()
        for channel, each in enumerate(self._microphones):
            drowned = each.voiced & ~sounding[channel]
            if drowned and channel != talker and each.momentum > _MID_SPEECH_FRAMES:
                sounding[channel] |= drowned & self._has_own_pitch(channel, talker)
        return sounding

    def _find_talker(self, loudest: Levels, gains: list[float], shared: Sequence[bool]) -> int:
        claims = []
        for each, bands, gain, is_shared in zip(
            self._microphones, loudest.tolist(), gains, shared, strict=True
        ):
            each.hold = max(each.hold, max(bands) if each.has_voice else NOTHING_DB)
            claims.append(each.hold - gain + _SHARED_DB * is_shared)
        return claims.index(max(claims))

    def _has_own_pitch(self, channel: int, talker: int) -> Flags:
        """Which frames have another pitch than the talker's, and so are overlapping speech."""
        theirs, own = self._microphones[talker].frames, self._microphones[channel].frames[_NOW:]
        likeness = np.array([f.ripple for f in own]) @ np.array([f.ripple for f in theirs]).T
        # Their faint frames cannot be the source, and may be this very person's leak.
        leaks = (self._bands[talker] + self._leaks[talker, channel]).max(axis=1) + 2 * _MARGIN_DB
        could_be_source = leaks > self._bands[channel, _NOW:].max(axis=1, keepdims=True)
        return int(((likeness * could_be_source).max(axis=1) < _OTHER_PITCH) @ _BITS)

    def _expected_leak(self, talker: int, loudest: Levels) -> Levels:
        """The most that the others add to each channel and band."""
        leaks = loudest[:, None] + self._leaks
        for source, each in enumerate(self._microphones):
            is_leaking = each.has_voice or source == talker  # whose creak and consonants leak too
            leaks[source, source if is_leaking else slice(None)] = NOTHING_DB
        leaks[:, talker] = NOTHING_DB
        return np.asarray(leaks.max(axis=0))

    def _gains(self) -> list[float]:
        gains = [each.gain() for each in self._microphones]
        # With no noise to go by, a microphone that hears the others faintly is a quiet one.
        return [
            min(gain, max(self._implied_gains(channel, gains), default=gain))
            if each.frames[-1].floor < GATED_DB
            else gain
            for channel, (each, gain) in enumerate(zip(self._microphones, gains, strict=True))
        ]

    def _implied_gains(self, listener: int, gains: list[float]) -> Iterator[float]:
        for source, gain in enumerate(gains):
            at = source, listener
            least = max(_AUDIBLE_SHARE * self._lessons.item(at), _EARLY_LESSONS)
            if source != listener and self._audible.item(at) > least:
                yield gain + self._leaks[at].sum() / BANDS - _ASSUMED_LEAK_DB

    def _learn(self, talker: int, loudest: Levels) -> None:
        """Step towards the median ratio, which a listener's occasional words do not move."""
        lessons, leaks = self._lessons[talker], self._leaks[talker]
        lessons += 1
        levels = self._bands[:, _NOW].max(axis=1)
        self._audible[talker] += levels > GATED_DB
        if lessons.min() < _EARLY_LESSONS:
            similarity, ratios = _compare(self._bands, talker)
            down = np.maximum(_FIRST_STEP_DOWN_DB / lessons, _STEP_DB)
            steps = np.where(ratios > leaks, _STEP_DB, -down[:, None])
            echoes = (similarity > _ECHO_SIMILARITY) & (lessons < _EARLY_LESSONS)
            steps = np.where(echoes[:, None], (ratios - leaks) / 2, steps)
        else:
            steps = np.where(loudest - loudest[talker] > leaks, _STEP_DB, -_STEP_DB)
        # A muted or lost channel says nothing of how well it would have heard.
        leaks += steps * (levels > NOTHING_DB)[:, None]


def _compare(bands: Levels, talker: int) -> tuple[NDArray[np.float64], Levels]:
    """How closely each channel rises and falls with the talker's, and how much louder it is.

    Both are taken at the delay that fits the channel best.
    """
    shifted = bands.swapaxes(0, 1)[_SHIFTED]  # by frame, delay, channel and band
    peaks = shifted.max(axis=0)
    # Each band's changes over time, which ignore gain, timbre and noise.
    top = np.maximum(shifted, peaks.max(axis=2, keepdims=True) - _CONTOUR_DB) * _OVERLAPS
    changes = (top - top.sum(axis=0) / _OVERLAPS.sum(axis=0)) * _OVERLAPS
    sizes = np.sqrt(np.einsum("fdcb,fdcb->dc", changes, changes)) + 1e-9
    # With the delays reversed, the talker's frames are those that go with each delay.
    products = np.einsum("fdcb,fdb->dc", changes, changes[:, ::-1, talker])
    similarity = products / sizes / sizes[::-1, talker, None]
    best = similarity.argmax(axis=0), np.arange(len(bands))
    return similarity[best], (peaks - peaks[::-1, talker, None])[best]
