import numpy as np

from hearhear.audio.endpointing import Clip
from hearhear.diarisation.diariser import KnownSpeakers, Said
from hearhear.diarisation.turns import Audio
from hearhear.signals import SAMPLE_RATE


def test_unbroken_talk_that_is_cut_by_length_and_by_speaker_keeps_each_sample_once():
    audio = Audio(np.arange(20 * SAMPLE_RATE, dtype=np.float32), end=20)
    speakers = KnownSpeakers([Said(1, 9, "Ana"), Said(9, 17, "Ben"), Said(17, 19, "Ana")])
    clips = [
        Clip("closed", 1, 16, audio.between(0.75, 16), 0, lead=0.25),
        Clip("closed", 16, 19, audio.between(16, 19.25), 0),
    ]
    parts = [part for clip in clips for part in speakers.follow(clip, audio)]
    closed = [part for part in parts if part.stage == "closed"]
    assert [part.speaker for part in closed] == ["Ana", "Ben", "Ben", "Ana"]
    assert np.array_equal(np.concatenate([p.samples for p in closed]), audio.between(0.75, 19.25))
