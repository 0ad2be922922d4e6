import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.video.pose import Pose
from hearhear.video.watcher import Watcher
from tests.scenes import SHARED, needs_shared


def watch(pose_at, *, rate=15, seed=0):
    """Eight seconds of unevenly timed frames, with the jitter of real landmarks."""
    random, watcher = np.random.default_rng(seed), Watcher("Ana")
    events = []
    for time in (np.arange(8 * rate) + random.uniform(-0.3, 0.3, 8 * rate)) / rate:
        angles = pose_at(time)
        events += watcher.see(time, angles and Pose(*(angles + random.normal(0, 0.25, 2))))
    return events


def gestures(events):
    return [event.kind for event in events if event.type == "gesture"]


def swing(time, degrees, hertz=2):
    return degrees * np.sin(2 * np.pi * hertz * (time - 3)) * (3 < time < 4.5)


@given(
    rate=st.integers(10, 30),
    degrees=st.floats(4, 15),
    hertz=st.floats(1.4, 2.5),
    seed=st.integers(0, 99),
)
def test_a_nod_and_a_shake_are_each_seen_once(rate, degrees, hertz, seed):
    nod = watch(lambda time: (10 + swing(time, degrees, hertz), 5), rate=rate, seed=seed)
    shake = watch(lambda time: (10, 5 + swing(time, degrees, hertz)), rate=rate, seed=seed)
    assert (gestures(nod), gestures(shake)) == (["nod"], ["shake"])


@pytest.mark.parametrize(
    "pose_at",
    [
        pytest.param(lambda time: (0, 0), id="still"),
        pytest.param(
            lambda time: (np.interp(time, [2, 2.3, 4, 4.3], [0, 20, 20, 0]), 0), id="notes"
        ),
        pytest.param(lambda time: (0, 30 * np.sin(time * 2)), id="looking about"),
        pytest.param(
            lambda time: (8 * (int(time * 2) % 2), 0) if time % 0.5 < 0.3 else None, id="lost"
        ),
    ],
)
def test_other_movement_is_no_gesture(pose_at):
    assert gestures(watch(pose_at)) == []


def test_gaze_is_taken_against_the_resting_pose_and_is_null_with_no_face():
    poses = [(15, -20)] * 4 + [(15, 10), (35, -20), (15, -50), None, None]
    gazes = [event for event in watch(lambda time: poses[int(time)]) if event.type == "gaze"]
    assert [gaze.direction for gaze in gazes] == ["front", "left", "down", "right", None]
    assert [gaze.start for gaze in gazes] == pytest.approx([0, 4, 5, 6, 7], abs=0.15)


@needs_shared
@pytest.mark.parametrize(
    ("take", "kind"), [("nodding", "nod"), ("turning", "shake"), ("stationary", None)]
)
def test_real_takes_are_told_apart(take, kind):
    """The takes have six flat points, so the pose is read from the nose against the ears."""
    takes = np.load(SHARED / "faces" / "landmarks.npz")
    point = dict(zip(takes["feature_names"], takes[take].T, strict=True))
    reach = 0.7 * np.abs(point["LEFT_EAR_X"] - point["RIGHT_EAR_X"]).mean()
    pitch, yaw = (
        np.degrees(np.arctan(aspect * (point[f"NOSE_{axis}"] - middle) / reach))
        for axis, aspect in (("Y", 0.75), ("X", 1))
        for middle in [(point[f"LEFT_EAR_{axis}"] + point[f"RIGHT_EAR_{axis}"]) / 2]
    )
    watcher, seen = Watcher("Ana"), np.full(len(pitch), None)
    for frame, pose in enumerate([*map(Pose, pitch, yaw), None]):
        for event in watcher.see(frame / 30, pose):
            if event.type == "gesture":
                seen[round(event.start * 30) : round(event.end * 30)] = event.kind
    assert np.mean(seen == kind) >= 0.9
