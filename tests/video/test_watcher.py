import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from hearhear.video.pose import POINTS, Pose, head_pose
from hearhear.video.speed import Speedometer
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


def test_a_direction_that_is_no_longer_seen_is_withdrawn_though_no_other_holds():
    def pose_at(time):
        return (0, 0) if time < 4 else (0, 30) if time % 0.5 < 0.25 else None

    gazes = [event for event in watch(pose_at) if event.type == "gaze"]
    assert [(gaze.direction, round(gaze.start)) for gaze in gazes] == [("front", 0), (None, 4)]


ANGLES = st.tuples(*[st.floats(-35, 35)] * 3)


@given(start=ANGLES, turn=ANGLES)
def test_the_composite_speed_is_the_length_of_the_angular_velocity(start, turn):
    face = np.array([(-1, 0, 0)] * 4 + [(1, 0, 0)] * 4 + [(0, -1, 0)] * 4 + [(0, 1, 0)] * 3)
    assert len(face) == len(POINTS)
    first, step = (Rotation.from_rotvec(np.radians(each) / 1.5) for each in (start, turn))
    speedometer = Speedometer()
    assert np.isnan(speedometer.update(1, head_pose(first.apply(face))))
    speed = speedometer.update(1.1, head_pose((step * first).apply(face)))
    assert speed == pytest.approx(np.linalg.norm(turn) / 1.5 / 0.1, abs=0.01)


@needs_shared
@pytest.mark.parametrize(
    ("take", "kind"), [("nodding", "nod"), ("turning", "shake"), ("stationary", None)]
)
@pytest.mark.parametrize("rate", [10, 12, 30])
def test_real_takes_are_told_apart(take, kind, rate):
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
    poses = [*map(Pose, pitch, yaw), None]
    for frame in [*np.arange(0, len(pitch), 30 / rate).astype(int), len(pitch)]:
        for event in watcher.see(frame / 30, poses[frame]):
            if event.type == "gesture":
                seen[round(event.start * 30) : round(event.end * 30)] = event.kind
    assert np.mean(seen == kind) >= 0.9
