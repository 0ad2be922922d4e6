"""Fits the network's probabilities and thresholds to the dev meetings."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np
import torch
from rich.progress import track as with_progress
from torch import Tensor
from torch.nn import functional

from hearhear.bundles.manifest import LABELS
from hearhear.meeting.judge import Thresholds
from hearhear_export.context.examples import Track, balance
from hearhear_export.context.forecasts import answers_from, logits_for
from hearhear_export.context.kinds import leaning
from hearhear_export.context.learning import Learner
from hearhear_export.corpus.layout import Meeting
from hearhear_export.progress import CONSOLE
from hearhear_export.scoring.measures import stance_figures
from hearhear_export.scoring.outcomes import Table, importance_outcomes, stacked, stance_outcomes
from hearhear_export.scoring.tuning import labelled, stance_thresholds, with_importance

Forecast = tuple[Track, dict[str, Tensor]]
_BACKCHANNEL_COUNTS = 0.3, 0.5, 0.8
_TALK_COUNTS = 0.1, 0.2


def calibrate(learner: Learner, dev: Sequence[Meeting]) -> Thresholds:
    by_source: dict[str, list[Forecast]] = defaultdict(list)
    for meeting in with_progress(dev, "Calibrating", console=CONSOLE):
        track = Track(meeting, acts=())
        by_source[meeting.source].append((track, logits_for(learner, track, "reference")))
    for group in by_source.values():
        balance([track for track, _ in group])
    forecasts = [forecast for group in by_source.values() for forecast in group]
    head = learner.network.head
    head.temperature = _best_temperature(forecasts)

    def tables_under(counts: tuple[float, float], boost: float = 1) -> list[Table]:
        head.leaning = torch.tensor(leaning(*counts)) * torch.tensor([boost, 1, 1])
        tables = (
            stacked([stance_outcomes(t.meeting, answers_from(learner, z)) for t, z in group])
            for group in by_source.values()
        )
        return [table for table in tables if table]

    def weakest_accuracy(counts: tuple[float, float]) -> float:
        tables = tables_under(counts)
        thresholds = stance_thresholds(tables)
        return min(stance_figures(labelled(table, thresholds))["accuracy"] for table in tables)

    best = max(product(_BACKCHANNEL_COUNTS, _TALK_COUNTS), key=weakest_accuracy)
    boost = _best_boost(tables_under(best))
    thresholds = stance_thresholds(tables_under(best, boost))
    votes = stacked(
        [
            importance_outcomes(track.meeting, answers_from(learner, logits))
            for track, logits in forecasts
            if track.meeting.train_on_votes
        ]
    )
    return with_importance(thresholds, votes) if votes else thresholds


def _best_temperature(forecasts: Sequence[Forecast]) -> float:
    logits = torch.cat([each["stance"] for _, each in forecasts])
    truth = torch.from_numpy(np.concatenate([track.stance for track, _ in forecasts]))
    weight = torch.from_numpy(np.concatenate([track.weight for track, _ in forecasts]))

    def misfit(temperature: float) -> float:
        return float(
            functional.cross_entropy(logits / temperature, truth, reduction="none") @ weight
        )

    return min((step / 20 for step in range(14, 60)), key=misfit)


def _best_boost(tables: Sequence[Table]) -> float:
    """The factor on the odds of support under which they fit the labelled responses best."""

    def misfit(boost: float) -> float:
        total = 0.0
        for table in tables:
            rows = np.isin(table["kind"], LABELS)
            chance = table["p_support"][rows]
            boosted = boost * chance / (boost * chance + 1 - chance)
            total += np.square(boosted - (table["kind"][rows] == "support")).mean()
        return total

    return min((1.2**step for step in range(-6, 9)), key=misfit)
