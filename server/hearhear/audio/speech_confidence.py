"""A penalty on the recogniser's confidence, for sound that is unlike its speaker's voice."""

from hearhear.audio.crosstalk import Verdict

_USUAL_DECAY_DB = 0.002  # 6 dB a minute, so that one shout or a moved microphone is forgotten
_SOFT_SPEECH_DB = 10
_DB_PER_PENALTY = 20
_LEAST_VOICED_SHARE = 0.3  # of its energy: creaky speech has about this much, and breath a tenth


class ConfidencePenalty:
    """0 for ordinary speech, and about 1 for breath or for talk 30 dB under the speaker's own."""

    def __init__(self, *, mixed: bool) -> None:
        self._mixed = mixed  # a mix has several people, some of them far fainter than others
        self._usual = float("-inf")
        self.restart()

    def restart(self) -> None:
        self.peak = float("-inf")
        self._energy = self._voiced_energy = 0.0

    def add(self, verdict: Verdict) -> None:
        self._usual -= _USUAL_DECAY_DB
        energy = 10 ** (verdict.level / 10)
        self._energy += energy * verdict.sounding
        if verdict.voiced:
            self._voiced_energy += energy
            self.peak = max(self.peak, verdict.level)

    def measure(self) -> float:
        self._usual = max(self._usual, self.peak)
        faint = (self._usual - self.peak - _SOFT_SPEECH_DB) / _DB_PER_PENALTY
        breathy = 1 - self._voiced_energy / self._energy / _LEAST_VOICED_SHARE
        return (0 if self._mixed else max(faint, 0)) + max(breathy, 0)
