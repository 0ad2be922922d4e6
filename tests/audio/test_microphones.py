import numpy as np

from hearhear.audio.microphones import Microphones


def test_a_dead_microphone_is_reported_once_and_a_quiet_one_never():
    microphones, hiss = Microphones(), np.full(320, 0.001, np.float32)
    news = [
        (second, health.speaker, health.state)
        for second in range(60)
        for health in microphones.check(second, {"Ana": hiss, "Ben": hiss * (second >= 40)})
    ]
    assert news == [(16, "Ben", "broken"), (40, "Ben", "ok")]
