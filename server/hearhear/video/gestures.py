"""Nods and shakes: quick swings of the head to and fro about one axis."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from hearhear.video.pose import Pose

Kind = Literal["nod", "shake"]

_SWING_DEGREES: dict[Kind, float] = {"nod": 3.2, "shake": 4}  # clear of the landmarks' jitter
_SINGLE_NOD_DEGREES = 10  # one dip and back is a nod only if it is this deep
# A swing that takes longer is a look or a change of posture, unless it is wide enough to be brisk.
_SWING_SECONDS = 0.45
_WIDE_SWING_SECONDS = 0.9
_BRISK_DEGREES_PER_SECOND = 35
_REST_SECONDS = 0.3
_SMOOTHING_SECONDS = 0.06
_LONGEST_SECONDS = 3  # a gesture that goes on is reported in parts
_LONGEST_GAP_SECONDS = 0.35  # a whole swing could hide in more
_DOMINANCE = 1.5
_MOST_DRIFT = 0.45  # of the distance moved: a gesture returns, and a change of posture does not
_STILL_DEGREES = 0.5


@dataclass(frozen=True, slots=True)
class Movement:
    kind: Kind
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class _Point:
    time: float
    angle: float
    other_angle: float


def _is_slow(start: _Point, end: _Point) -> bool:
    brisk_seconds = abs(end.angle - start.angle) / _BRISK_DEGREES_PER_SECOND
    return end.time - start.time > min(max(_SWING_SECONDS, brisk_seconds), _WIDE_SWING_SECONDS)


class _Swings:
    """Follows the turning points about one axis."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._turns: list[_Point] = []  # the last is the furthest point of the swing under way
        self._recent: list[_Point] = []

    def update(self, point: _Point) -> Movement | None:
        turns, threshold = self._turns, _SWING_DEGREES[self._kind]
        if not turns:
            self._await_swing(point, threshold)
            return None
        onward = (point.angle - turns[-1].angle) * (1 if turns[-1].angle > turns[-2].angle else -1)
        if onward > _STILL_DEGREES:
            turns[-1] = point
        elif onward < -threshold:
            turns.append(point)
            if turns[-2].time - turns[0].time > _LONGEST_SECONDS:
                self._turns = turns[-2:]
                return self._judge(turns[:-1])
        if _is_slow(*turns[-2:]):
            turns.pop()
            return self.stop()
        return self.stop() if point.time - turns[-1].time > _REST_SECONDS else None

    def stop(self) -> Movement | None:
        turns, self._turns, self._recent = self._turns, [], []
        return self._judge(turns)

    def _await_swing(self, point: _Point, threshold: float) -> None:
        self._recent = [p for p in self._recent if point.time - p.time < _REST_SECONDS]
        origins = [p for p in self._recent if abs(point.angle - p.angle) > threshold]
        if origins:
            self._turns = [origins[-1], point]
        self._recent.append(point)

    def _judge(self, turns: list[_Point]) -> Movement | None:
        pairs = list(pairwise(turns))
        swings = [after.angle - before.angle for before, after in pairs]
        sideways = sum(abs(after.other_angle - before.other_angle) for before, after in pairs)
        single_nod = (
            self._kind == "nod"
            and len(swings) == 2
            and min(swings[0], -swings[1]) > _SINGLE_NOD_DEGREES
        )
        travel = sum(map(abs, swings))
        is_steady = travel > _DOMINANCE * sideways and abs(sum(swings)) < _MOST_DRIFT * travel
        if (len(swings) > 2 or single_nod) and is_steady:
            return Movement(self._kind, turns[0].time, turns[-1].time)
        return None


class GestureDetector:
    def __init__(self) -> None:
        self._nods, self._shakes = _Swings("nod"), _Swings("shake")
        self._last_seen = float("-inf")
        self._smooth = Pose(0, 0)

    def update(self, time: float, pose: Pose | None) -> list[Movement]:
        """The gestures that have just ended. None is a lost face, which ends any under way."""
        found = []
        gap = time - self._last_seen
        if pose is None or not 0 < gap <= _LONGEST_GAP_SECONDS:
            found += [self._nods.stop(), self._shakes.stop()]
        if pose:
            kept = math.exp(-abs(gap) / _SMOOTHING_SECONDS)
            pose = Pose(
                pose.pitch + kept * (self._smooth.pitch - pose.pitch),
                pose.yaw + kept * (self._smooth.yaw - pose.yaw),
            )
            self._last_seen, self._smooth = time, pose
            found.append(self._nods.update(_Point(time, pose.pitch, pose.yaw)))
            found.append(self._shakes.update(_Point(time, pose.yaw, pose.pitch)))
        return [movement for movement in found if movement]
