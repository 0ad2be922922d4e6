import numpy as np
import pytest

from hearhear.audio.voice import FRAME_SAMPLES, FRAME_SECONDS
from hearhear.live.channel import Channel

PACKETS = 1500
SPOKEN = [number for number in range(PACKETS) if number % 100 >= 60]


def received(arrival):
    """Where each packet of speech lands. The room reads each frame 150 ms after its time.

    `arrival` gives when a packet comes from the time it was sent, or None if it is lost.
    """
    arrivals = [(arrival((n + 1) * FRAME_SECONDS), n) for n in range(PACKETS)]
    queue = [(time, number) for time, number in arrivals if time is not None]
    channel, landed = Channel(0), {}
    for position in range(PACKETS + 400):
        while queue and queue[0][0] <= (position + 1) * FRAME_SECONDS + 0.15:
            time, number = queue.pop(0)
            level = 1000 + number if number in SPOKEN else 0.01
            channel.write(np.full(FRAME_SAMPLES, level, np.float32), number * FRAME_SECONDS, time)
        if (middle := channel.read()[FRAME_SAMPLES // 2]) >= 1000:
            landed[int(middle) - 1000] = position * FRAME_SECONDS
    return landed


def lateness(landed):
    return {number: time - number * FRAME_SECONDS for number, time in landed.items()}


def test_jitter_moves_nothing():
    random = np.random.default_rng(0)
    landed = received(lambda sent: sent + (sent > 0.1) * random.uniform(0, 0.03))
    assert list(landed) == SPOKEN
    assert max(map(abs, lateness(landed).values())) < 0.03


def test_lost_packets_leave_holes_and_the_rest_keep_their_times():
    landed = received(lambda sent: None if 5 < sent < 9 or round(sent * 50) % 10 == 0 else sent)
    assert len(landed) > 0.7 * len(SPOKEN)
    assert max(map(abs, lateness(landed).values())) < 0.01


def test_speech_held_up_by_a_stall_is_all_kept_and_the_channel_catches_up():
    landed = received(lambda sent: 10 if 5 < sent < 10 else sent)
    assert list(landed) == SPOKEN
    assert lateness(landed)[SPOKEN[-1]] < 0.07


@pytest.mark.parametrize("rate", [0.99, 1.01])
def test_a_drifting_clock_is_followed(rate):
    landed = received(lambda sent: sent * rate)
    assert list(landed) == SPOKEN
    assert landed[SPOKEN[-1]] == pytest.approx(SPOKEN[-1] * FRAME_SECONDS * rate, abs=0.08)
