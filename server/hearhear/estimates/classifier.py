"""What the meeting needs from its models."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

from hearhear.estimates.timeline import ContextWindow, Turn
from hearhear.events import Evidence, Label, Outcome, Tag

Indicator = Literal["stance", "importance", "nonverbal importance"]
"""What may be on in one language and off in another. Captions, gestures and gaze are always on."""


def primary_language(code: str) -> str:
    """Bundles name languages without a region: "en" stands for "en-GB" too."""
    return code.split("-")[0].lower()


class Thresholds(BaseModel):
    """Where probabilities become labels. The trainer chooses them on the dev meetings."""

    model_config = ConfigDict(frozen=True)

    support: float = 0.5
    oppose: float = 0.5
    response: float = 0.1
    link: float = 0.0
    """A neutral utterance gets a stance only with these chances of a side and of its statement."""
    early_support: float | None = None
    early_oppose: float | None = None
    important: float | None = None
    key_moment: float | None = None
    """The score that is still flagged at the lowest sensitivity."""
    tags: dict[Tag, float] = {}
    topic: float | None = None
    firm: dict[str, float] = {}
    """For each side and tag, the chance from which nine in ten such marks are right."""

    def label(self, p_support: float, p_oppose: float) -> Label:
        if p_oppose >= self.oppose and p_oppose > p_support:
            return "oppose"
        return "support" if p_support >= max(self.support, p_oppose) else "neutral"

    def is_response(self, p_support: float, p_oppose: float, p_link: float) -> bool:
        likely = p_support + p_oppose >= self.response and p_link >= self.link
        return likely or self.label(p_support, p_oppose) != "neutral"

    def is_firm(self, kind: Label | Tag, chance: float) -> bool:
        return kind in self.firm and chance >= self.firm[kind]

    def is_sure_early(self, p_support: float, p_oppose: float) -> bool:
        """Whether sound alone is clear enough to show a side before the words arrive."""
        label = self.label(p_support, p_oppose)
        if label == "support":
            return self.early_support is not None and p_support >= self.early_support
        return label == "oppose" and self.early_oppose is not None and p_oppose >= self.early_oppose

    def tag(self, chances: Mapping[Tag, float]) -> Tag | None:
        """The tag that is furthest past its threshold, if any reaches it."""
        margins = {tag: chances.get(tag, 0) - least for tag, least in self.tags.items()}
        best = max(margins, key=margins.__getitem__, default=None)
        return best if best and margins[best] >= 0 else None


@dataclass(frozen=True, slots=True)
class Prediction:
    statement: Turn | None = None
    p_support: float = 0
    p_oppose: float = 0
    evidence: tuple[Evidence, ...] = ()
    p_link: float = 1
    importance: float | None = None
    tags: Mapping[Tag, float] = field(default_factory=dict)
    topic: float = 0
    """The chance that a new subject begins here."""
    subject: Turn | None = None
    outcome: Outcome | None = None
    """If it is a decision: what it settles, and how."""
    owner: str | None = None
    """If it is an action: whose."""


FAILED = Prediction()
"""Stands for a prediction that could not be made. What was estimated before then holds."""


class Classifier(Protocol):
    def backchannels(self, language: str) -> tuple[str, ...]:
        """Words such as "yeah" that may mean no more than "I am listening"."""

    def indicators(self, language: str) -> tuple[Indicator, ...]: ...

    def thresholds(self, language: str) -> Thresholds: ...

    def predict(self, window: ContextWindow, language: str) -> Prediction:
        """The statement is one of the window's candidates, or None."""
