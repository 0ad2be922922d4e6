"""The kinds of utterance that the stance head tells apart, and how they become three labels.

Annotators pass over many real responses, so unlabelled talk is not simply neutral. The head
learns what each utterance is in the corpus. How much each kind counts is chosen afterwards.
"""

from typing import NamedTuple

from hearhear.bundles.manifest import LABELS
from hearhear.events import Label
from hearhear_export.corpus.layout import BACKCHANNEL


class Kind(NamedTuple):
    label: Label
    mass: float
    """What all its examples in one corpus weigh in the loss."""


KINDS = {
    "support": Kind("support", 1.0),
    "oppose": Kind("oppose", 0.4),
    "neutral": Kind("neutral", 0.8),
    "reply support": Kind("support", 0.6),
    "reply oppose": Kind("oppose", 0.3),
    BACKCHANNEL: Kind("neutral", 0.8),
    "remark": Kind("neutral", 0.4),
    "talk": Kind("neutral", 1.5),
}
HINTS = "statement", "amid an argument", "reply support", "reply oppose"
"""Side tasks with many more examples than the stance labels."""


def leaning(backchannel: float = 0.5, talk: float = 0.1) -> list[list[float]]:
    """For each kind, how much it counts towards each label."""
    counts = {"reply support": 0.3, "reply oppose": 0.3, "remark": 0.1}
    counts |= {BACKCHANNEL: backchannel, "talk": talk}
    return [
        [counts.get(name, 1.0) * (kind.label == label) for label in LABELS]
        for name, kind in KINDS.items()
    ]
