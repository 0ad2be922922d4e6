"""Decides which utterances are key. Every view shows what is decided here, and nothing else."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from hearhear.events import Importance
from hearhear.meeting.deadlines import deadline
from hearhear.meeting.log import Score
from hearhear.meeting.transcript import Transcript
from hearhear.spelling import spoken_length

KEY_SHARE = 0.15
"""The largest share of a meeting's letters that is key, at the default sensitivity."""
_LEAST_ALLOWANCE = 900  # a minute of talk, so that a meeting's first decision has room
# At either end of the sensitivity, the share is multiplied or divided by the first of these, and a
# score's log odds are shifted by the second.
_SHARE_REACH = 3.0
_SCORE_REACH = 2.0
_REQUIRED, _DECISION, _OTHER = range(3)


class _Rank(NamedTuple):
    tier: int
    doubt: float
    id: str
    size: int


class KeyLines:
    """Flags the best lines that fit in the allowance, so a better line can displace an older one.

    The flags depend only on the current state, and not on the order of the updates, because a
    restart and playback apply them in another order than the live meeting did.
    """

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._scores: dict[str, Score] = {}
        self._sensitivity = 0.5
        self._sizes: dict[str, int] = {}
        self._said = 0
        self._required: set[str] = set()
        self._ranks: dict[str, _Rank] = {}
        self._ranked: list[_Rank] = []
        self._flagged = 0  # how many of the top ranked lines are flagged
        self._used = 0

    def add(self, score: Score) -> None:
        self._scores[score.id] = score

    def set_sensitivity(self, value: float) -> list[str]:
        """Gives the utterances whose flags this may change."""
        before, self._sensitivity = set(self._ranked[: self._flagged]), value
        for id in self._sizes:
            self._place(id)
        self._fit()
        return sorted(rank.id for rank in before ^ set(self._ranked[: self._flagged]))

    def review(self, utterances: Sequence[str], *, must_be_key: bool) -> list[str]:
        """Takes in a statement that has changed, and gives the utterances that this may affect.

        One that is firmly contested or voted on has a key line, whatever its scores.
        """
        self._required.difference_update(utterances)
        if must_be_key and (standing := list(filter(self._transcript.stands, utterances))):
            self._required.add(min(standing, key=self._merit))
        for id in utterances:
            size = spoken_length(self._transcript.captions[id].text)
            self._said += size - self._sizes.get(id, 0)
            self._sizes[id] = size
            self._place(id)
        return self._fit()

    def importance(self, id: str) -> Importance:
        """A line keeps its tag when it is not key, so that no item is lost for want of room."""
        scored = self._scores.get(id) or Score(id=id, score=0, threshold=1)
        is_key = id in self._ranks and bisect_left(self._ranked, self._ranks[id]) < self._flagged
        plain = Importance(id=id, score=scored.score, important=is_key, topic=scored.topic)
        if not (scored.tag and self._transcript.stands(id)):
            return plain
        item = scored.model_dump(include={"tag", "firm", "outcome", "settles", "owner"})
        if scored.tag == "action":
            item["due"] = deadline(self._transcript.captions[id].text)
        return plain.model_copy(update=item)

    def is_scored(self, utterance: str) -> bool:
        return utterance in self._scores

    def _merit(self, id: str) -> tuple[int, float]:
        scored = self._scores.get(id)
        if not scored:
            return _OTHER, 0
        return _DECISION if scored.tag == "decision" else _OTHER, -scored.score

    def _place(self, id: str) -> None:
        if old := self._ranks.pop(id, None):
            place = bisect_left(self._ranked, old)
            del self._ranked[place]
            if place < self._flagged:
                self._flagged -= 1
                self._used -= old.size
        if id in self._required or (self._sizes[id] and self._is_worthy(id)):
            tier, doubt = self._merit(id)
            is_required = id in self._required or not self._scores[id].rationed
            new = _Rank(_REQUIRED if is_required else tier, doubt, id, self._sizes[id])
            place = bisect_left(self._ranked, new)
            self._ranked.insert(place, new)
            self._ranks[id] = new
            if place < self._flagged:
                self._flagged += 1
                self._used += new.size

    def _fit(self) -> list[str]:
        """Flags as many top lines as the allowance holds, and returns those that changed."""
        scale = _SHARE_REACH ** (2 * self._sensitivity - 1)
        allowance, moved = scale * max(KEY_SHARE * self._said, _LEAST_ALLOWANCE), []
        while self._used > allowance and (last := self._ranked[self._flagged - 1]).tier > _REQUIRED:
            self._flagged -= 1
            self._used -= last.size
            moved.append(last.id)
        while self._flagged < len(self._ranked):
            best = self._ranked[self._flagged]
            if self._used + best.size > allowance and best.tier > _REQUIRED:
                break
            self._flagged += 1
            self._used += best.size
            moved.append(best.id)
        return moved

    def _is_worthy(self, id: str) -> bool:
        if not (scored := self._scores.get(id)):
            return False
        reach, usual = _SCORE_REACH, scored.threshold
        if self._sensitivity < 0.5 and usual and scored.key_moment:
            reach = _log_odds(scored.key_moment) - _log_odds(usual)
        boost = math.exp(reach * (2 * self._sensitivity - 1))
        is_decision = scored.rationed and scored.tag == "decision"
        return is_decision or boost * scored.score * (1 - usual) >= usual * (1 - scored.score)


def _log_odds(chance: float) -> float:
    return math.log(chance / max(1 - chance, 1e-6))
