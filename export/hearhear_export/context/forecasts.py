"""A network's answers for whole meetings in large batches, for choosing thresholds quickly."""

import numpy as np
import torch
from torch import Tensor

from hearhear.meeting.features import BEFORE
from hearhear_export.context.examples import Track
from hearhear_export.context.learning import Learner
from hearhear_export.context.network import NEVER
from hearhear_export.context.scenes import Moment, assemble, stretch
from hearhear_export.corpus.spelling import Spelling
from hearhear_export.fitting import half_precision
from hearhear_export.scoring.outcomes import Answers

_BATCH = 512


@torch.no_grad()
def logits_for(learner: Learner, track: Track, spelling: Spelling) -> dict[str, Tensor]:
    """Stances when they would become final, and importance as it would be revised."""
    moments: tuple[Moment, ...] = "complete", "hindsight"
    parts = []
    for first in range(0, len(track), _BATCH):
        targets = np.arange(len(track))[first : first + _BATCH]
        views = [stretch(track, targets, [moment] * len(targets), spelling) for moment in moments]
        texts, scenes = assemble(views)
        with half_precision(learner.network.reader.encoder.device):
            logits = learner.network(learner.packer(texts), scenes)
        revised = {"importance", "tags"}
        parts.append({task: each.chunk(2)[task in revised].cpu() for task, each in logits.items()})
    return {task: torch.cat([part[task] for part in parts]) for task in parts[0]}


def answers_from(learner: Learner, logits: dict[str, Tensor]) -> Answers:
    chances = {task: each.numpy() for task, each in learner.network.head.chances(logits).items()}
    link = logits["link"].max(-1)
    answerable = (link.values > NEVER).numpy()
    statement = np.arange(len(answerable)) + link.indices.numpy() - BEFORE
    return Answers(
        p_support=chances["stance"][:, 0] * answerable,
        p_oppose=chances["stance"][:, 1] * answerable,
        statement=np.where(answerable, statement, -1),
        p_link=chances["link"].max(-1),
        importance=chances["importance"],
        tags=chances["tags"],
    )
