"""Follows the face of a camera's owner, and no other."""

import math
from itertools import cycle

from hearhear.models.face import Region, find_faces, read_face
from hearhear.signals import Pixels
from hearhear.video.pose import POINTS, Pose, head_pose

_SEARCH_SECONDS = 0.3
_SURVEY_SECONDS = 2  # how often others are looked for while the owner is in view
_STRANGER_SECONDS = 10  # one who is out of sight for longer is forgotten
_SAME_PLACE = 0.6  # of a face's region
_CLEARLY_NEARER = 1.3


class FaceTracker:
    """Faces are told apart by their place alone. The owner is at first the only or nearest one.

    Whoever is seen beside the owner is a stranger, and stays one when the owner leaves.
    """

    def __init__(self) -> None:
        self._place: Region | None = None
        self._is_following = False
        self._strangers: dict[Region, float] = {}  # when each was last seen
        self._searched = -math.inf
        self._other_ways = cycle([1, 3, 2])
        self._quarters = 0

    def pose(self, time: float, pixels: Pixels) -> Pose | None:
        found = None
        if self._place and self._is_following:
            found = read_face(pixels, self._place, POINTS)
            self._place = found[1] if found else self._place
        self._is_following = found is not None
        if time - self._searched >= (_SURVEY_SECONDS if found else _SEARCH_SECONDS):
            self._searched = time
            self._search(time, pixels)
        return head_pose(found[0]) if found else None

    def _search(self, time: float, pixels: Pixels) -> None:
        faces = self._faces(pixels, self._quarters)
        if not (faces or self._is_following):  # a phone may be sideways without reporting it
            quarters = (self._quarters + next(self._other_ways)) % 4
            if faces := self._faces(pixels, quarters):
                self._quarters = quarters
        strangers = {}
        for place, seen in self._strangers.items():
            nearest = min(faces, key=place.distance, default=None)
            if nearest and place.distance(nearest) < _SAME_PLACE:
                faces.remove(nearest)
                strangers[nearest] = time
            elif time - seen < _STRANGER_SECONDS:
                strangers[place] = seen
        if not self._is_following and (owner := self._owner_among(faces)):
            self._place, self._is_following = owner, True
            faces.remove(owner)
        self._strangers = strangers | dict.fromkeys(faces if self._is_following else (), time)

    def _faces(self, pixels: Pixels, quarters: int) -> list[Region]:
        """The faces in the picture, apart from the one that is being followed."""
        regions = find_faces(pixels, quarters)
        if self._is_following:
            regions = [region for region in regions if not self._is_owners_place(region)]
        return [face for region in regions if (face := _confirmed(pixels, region))]

    def _owner_among(self, faces: list[Region]) -> Region | None:
        faces = list(filter(self._is_owners_place, faces)) or faces
        largest = max(faces, key=lambda face: face.side, default=None)
        others = (face for face in faces if face is not largest)
        is_clear = largest and all(largest.side > _CLEARLY_NEARER * face.side for face in others)
        return largest if is_clear else None

    def _is_owners_place(self, region: Region) -> bool:
        return self._place is not None and self._place.distance(region) < _SAME_PLACE


def _confirmed(pixels: Pixels, region: Region) -> Region | None:
    """The detector takes prints on shirts for faces, and an upside-down face for an upright one."""
    for turn in 0, math.pi:
        if found := read_face(pixels, region._replace(radians=region.radians + turn), ()):
            return found[1]
    return None
