"""Finds a track that only repeats the others: their mix, or a copy of one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from hearhear.signals import SAMPLE_RATE, Samples
from hearhear.sources.media import Track, audio_frames, joined

Products = NDArray[np.float64]
"""The sum of each track's samples times each other's."""

_STEP = SAMPLE_RATE // 10
_STEPS_PER_LOOK = 200
_LOOKS = 45  # 15 minutes
_QUIETEST_VOICE = 10 ** (-55 / 10)
_OVER_NOISE = 10 ** (15 / 10)
_UNDER_PEAK = 10 ** (-25 / 10)
# A mix is a weighted sum of the other tracks, apart from codec noise. Crosstalk is delayed,
# reverberant and much fainter, so such a sum explains little of it.
_OWN_SOUND = 0.6
_CODEC_NOISE = 0.2
_LEAST_GAIN = 0.7
_STEPS_PER_WORD = 2
_MOST_LAG = SAMPLE_RATE // 4
_ALIKE = 0.5


def repeats(tracks: list[Track], *, copies: bool) -> set[int]:
    """The indices of the tracks that repeat others. Of two copies, the first stays."""
    if (found := _in_step(tracks, copies=copies)) or len(tracks) < 3:
        return found
    at, lag = _likeliest_mix(tracks)
    moved = joined(replace(part, offset=part.offset + lag) for part in tracks[at].parts)
    if not (lag and moved):
        return set()
    # A late copy of one track may be a neighbour's microphone, so only a mix counts here.
    return _in_step([*tracks[:at], moved, *tracks[at + 1 :]], copies=False) & {at}


def differ(first: Track, second: Track) -> bool:
    """Whether they are two recordings, by how their loudness rises and falls."""
    steps = zip(audio_frames(first, _STEP), audio_frames(second, _STEP), strict=False)
    levels = np.array([[a.std(), b.std()] for a, b in islice(steps, 3 * _STEPS_PER_LOOK)])
    varies = len(levels) > 1 and levels.std(axis=0).all()
    return bool(varies and np.corrcoef(levels.T)[0, 1] < _ALIKE)


def _likeliest_mix(tracks: list[Track]) -> tuple[int, float]:
    """The track most like the sum of the others, and the seconds by which an encoder delayed it."""
    sound = next((look for look in _looks(tracks) if sum(_spoken(x).any() for x in look) > 2), None)
    if sound is None:
        return 0, 0
    spectra = np.fft.rfft(sound)
    lags, found = np.arange(-_MOST_LAG, _MOST_LAG), []
    for at, (own, rest) in enumerate(zip(spectra, spectra.sum(axis=0) - spectra, strict=True)):
        products = np.fft.irfft(own * rest.conj())[lags]
        scale = float(np.linalg.norm(own) * np.linalg.norm(rest)) or 1
        found.append((products.max() / scale, at, int(lags[products.argmax()])))
    _, at, lag = max(found)
    return at, lag / SAMPLE_RATE


def _looks(tracks: list[Track]) -> Iterator[Samples]:
    """Yields the recording's first stretches of sound, with a row for each track."""
    frames = [audio_frames(track, _STEP) for track in tracks]
    steps = zip_longest(*frames, fillvalue=np.zeros(_STEP, np.float32))
    for look in islice(iter(lambda: list(islice(steps, _STEPS_PER_LOOK)), []), _LOOKS):
        yield np.clip(np.concatenate(look, axis=1), -1, 1)


def _in_step(tracks: list[Track], *, copies: bool) -> set[int]:
    suspects = set(range(len(tracks))) if len(tracks) > (1 if copies else 2) else set()
    looks, products = _looks(tracks), np.zeros((len(tracks), len(tracks)))
    while suspects and (sound := next(looks, None)) is not None:
        products += (latest := (sound @ sound.T).astype(np.float64))
        spoken = [_spoken(each) for each in sound]
        if any(each.any() for each in spoken):
            suspects = {at for at in suspects if _is_explained(sound, latest, at, spoken[at])}
    kept = list(range(len(tracks)))
    for at in sorted(suspects, reverse=True):
        others = [each for each in kept if each != at]
        gains, rest = _fit(products, at, others)
        alone = min((_fit(products, at, [each])[1] for each in others), default=1)
        is_copy = alone <= 1.5 * rest + 0.005
        if rest < _CODEC_NOISE and gains.sum() >= _LEAST_GAIN and (copies or not is_copy):
            kept = others
    return set(range(len(tracks))) - set(kept)


def _powers(sound: Samples) -> Samples:
    return np.asarray(np.square(sound).reshape(-1, _STEP).mean(axis=1))


def _spoken(sound: Samples) -> NDArray[np.bool_]:
    powers = _powers(sound)
    noise = float(np.percentile(powers, 10))
    return powers > max(_QUIETEST_VOICE, noise * _OVER_NOISE, float(powers.max()) * _UNDER_PEAK)


def _is_explained(sound: Samples, products: Products, at: int, spoken: NDArray[np.bool_]) -> bool:
    gains, _ = _fit(products, at, [each for each in range(len(sound)) if each != at])
    own = _powers(sound[at] - gains.astype(np.float32) @ sound) > _OWN_SOUND * _powers(sound[at])
    return bool(spoken.any() and (own & spoken).sum() < _STEPS_PER_WORD)


def _fit(products: Products, at: int, others: list[int]) -> tuple[Products, float]:
    """The gains, none negative, that best make one track from others, and the share left over."""
    gains = np.zeros(len(products))
    while others:
        found = np.linalg.lstsq(products[np.ix_(others, others)], products[others, at], 1e-6)[0]
        if found.min() >= 0:
            gains[others] = found
            break
        others = [each for each in others if each != others[found.argmin()]]
    return gains, 1 - float(gains @ products[at]) / (products[at, at] or 1)
