"""Finds overwritten samples in uncompressed sound, where any bytes at all can be played."""

import numpy as np

from hearhear.signals import Samples
from hearhear.sources.packets import Decoded

_FULL_SCALE = {"s16": 2.0**15, "s32": 2.0**31, "flt": 1.0, "dbl": 1.0}
_RANDOM_STEP = 0.55  # from one sample to the next: 0.67 for random bytes, and far less for a shout
_LEAST_RANDOM_POWER = 0.05  # random bytes have a third of full scale, and this is quick to check
_HOLE_SECONDS = 0.5
# A noise gate leaves many holes, and a person's own track may be mostly digital silence.
_MOST_HOLES, _MOST_SILENT_SHARE = 2, 1 / 3
_EDGE_SAMPLES = 32
_MID_WORD = 0.03  # of full scale
_SECTOR_BYTES = 512
_STRAY_ZERO_BYTES = 4


class PcmDamage:
    """Zeros are damage if they cut into a word, or fill whole sectors. Others may be a mute."""

    def __init__(self) -> None:
        self._holes: list[tuple[float, float, int, int, bool]] = []
        self._bytes = self._sound_bytes = 0
        self._seconds = self._sound_seconds = self._silent_seconds = 0.0
        self._edge: Samples = np.zeros(1, np.float32)

    def is_noise(self, each: Decoded, time: float) -> bool:
        """Give it every frame, with its time."""
        if not (scale := _FULL_SCALE.get(each.frame.format.name)):
            return False
        samples = each.frame.to_ndarray()[0]
        if samples.dtype.kind == "f":
            samples = np.nan_to_num(samples).clip(-scale, scale)
        samples = np.multiply(samples, 1 / scale, dtype=np.float32)
        if len(heard := (samples != 0).nonzero()[0]):
            first, last = int(heard[0]), int(heard[-1]) + 1
            seconds, width = each.seconds / len(samples), each.size // len(samples)
            start, end = self._sound_seconds, time + first * seconds
            if start and end - start >= _HOLE_SECONDS:
                is_cut = _is_loud(self._edge) or _is_loud(samples[first:][:_EDGE_SAMPLES])
                self._holes.append(
                    (start, end, self._sound_bytes, self._bytes + first * width, is_cut)
                )
            self._sound_seconds = time + last * seconds
            self._sound_bytes = self._bytes + last * width
            self._edge = samples[:last][-_EDGE_SAMPLES:]
        else:
            self._silent_seconds += each.seconds
        self._bytes, self._seconds = self._bytes + each.size, time + each.seconds
        if samples @ samples < len(samples) * _LEAST_RANDOM_POWER:
            return False
        steps = np.diff(samples[:: each.frame.layout.nb_channels])
        return len(steps) >= _EDGE_SAMPLES and float(np.abs(steps).mean()) > _RANDOM_STEP

    def zeroed(self, first_byte: int) -> list[tuple[float, float]]:
        """The stretches that were zeroed. Call it last. The samples began at `first_byte`."""
        is_gated = self._silent_seconds > _MOST_SILENT_SHARE * self._seconds
        if is_gated or len(self._holes) > _MOST_HOLES:
            return []
        return [
            (start, end)
            for start, end, first, last, is_cut in self._holes
            if is_cut or (_is_at_sector(first_byte + first) and _is_at_sector(first_byte + last))
        ]


def _is_loud(samples: Samples) -> bool:
    return bool(np.abs(samples).max() > _MID_WORD)


def _is_at_sector(byte: int) -> bool:
    return (byte + _STRAY_ZERO_BYTES) % _SECTOR_BYTES <= 2 * _STRAY_ZERO_BYTES
