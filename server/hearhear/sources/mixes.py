"""Finds a track that only repeats the others: their mix, or a copy of one."""

from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from hearhear.signals import SAMPLE_RATE, Samples
from hearhear.sources.media import Track, audio_frames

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


def repeats(tracks: list[Track], *, copies: bool) -> set[int]:
    """The indices of the tracks that repeat others. Of two copies, the first stays."""
    suspects = set(range(len(tracks))) if len(tracks) > (1 if copies else 2) else set()
    frames = [audio_frames(track, _STEP) for track in tracks]
    steps = zip_longest(*frames, fillvalue=np.zeros(_STEP, np.float32))
    products = np.zeros((len(tracks), len(tracks)))
    for _ in range(_LOOKS):
        if not (suspects and (look := list(islice(steps, _STEPS_PER_LOOK)))):
            break
        sound = np.clip(np.concatenate(look, axis=1), -1, 1)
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
