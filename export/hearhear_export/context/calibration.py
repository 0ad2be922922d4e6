"""Chooses a bundle's thresholds from its own int8 answers on the dev meetings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rich.progress import track

from hearhear.bundles.context import ContextModel
from hearhear.bundles.manifest import TAGS
from hearhear.corpus_layout import Labelling, Meeting
from hearhear.estimates.classifier import Thresholds
from hearhear.estimates.features import HINDSIGHT_SECONDS, Numbers
from hearhear.estimates.observations import Speech
from hearhear.estimates.timeline import Timeline
from hearhear.meeting.key_lines import KEY_SHARE
from hearhear.spelling import spoken_length
from hearhear_export.context.targets import first_labelling
from hearhear_export.corpus.mishearing import misheard
from hearhear_export.progress import CONSOLE
from hearhear_export.scoring.findings import SIDES, Marked, finding_outcomes

_GRID = np.arange(0.1, 0.99, 0.02).round(2)
_SMOOTHING = np.hanning(9)  # dev has few cases, so a lucky threshold must not win alone
_RECALL_WEIGHT = 0.5  # beside precision's 1, since a wrong mark misleads more than a missing one
# A wrong support or topic does little harm, and a missed decision much.
_EVENLY_WEIGHED = "support", "topic", "decision"
_FIRM_PRECISION = 0.9
_FEWEST_FIRM = 5
_LEAST_FIRM_CHANCE = 0.8  # what holds on dev below this fails in other kinds of meeting
_WORTHY_SHARE = 1.5 * KEY_SHARE  # so that a meeting with modest scores still fills its allowance
_MARKED: dict[str, Marked] = {
    **{str(side): Marked(label=side) for side in SIDES},
    **{str(tag): Marked(tag=tag) for tag in TAGS},
    "topic": Marked(topic=True),
}


class _Read(NamedTuple):
    meeting: Meeting
    labellings: Sequence[Labelling]
    chances: Mapping[str, Numbers]


def calibrate(model: ContextModel, dev: Sequence[Meeting], *, is_early: bool) -> Thresholds:
    """Where some meetings are labelled completely, those alone are used.

    They are also read as live captions would give them, since one threshold serves both.
    """
    distinct = list({(each.source, each.id): each for each in dev}.values())
    complete = [meeting for meeting in distinct if meeting.labellings]
    chosen = [*complete, *map(misheard, complete)] or distinct
    reads = [_read(model, meeting) for meeting in track(chosen, "Calibrating", console=CONSOLE)]
    shown, firm = {}, {}
    for kind in _MARKED:
        found, right, due, caught = _counts(reads, kind)
        if (sources := due[:, 0] > 0).any():
            precision, recall = right / np.maximum(found, 1), caught / np.maximum(due, 1)
            shown[kind] = _best(precision[sources], recall[sources], kind)
            is_firm = ((precision >= _FIRM_PRECISION) | (found < _FEWEST_FIRM)).all(0)
            is_firm &= (found.sum(0) >= _FEWEST_FIRM) & (
                max(shown[kind], _LEAST_FIRM_CHANCE) <= _GRID
            )
            if is_firm.any() and kind != "topic":
                firm[kind] = float(_GRID[is_firm.argmax()])
    support, oppose = (shown.get(side, 0.5) for side in SIDES)
    return Thresholds(
        support=support,
        oppose=oppose,
        link=0.5,
        early_support=support if is_early else None,
        early_oppose=oppose if is_early else None,
        important=_key_threshold(reads),
        tags={tag: shown[tag] for tag in TAGS if tag in shown},
        topic=shown.get("topic"),
        firm=firm,
    )


def _read(model: ContextModel, meeting: Meeting) -> _Read:
    timeline = Timeline()
    chances: dict[str, list[float]] = defaultdict(list)
    turns = [
        timeline.update(Speech(str(line), said.speaker, said.start, said.end, said.text, True))
        for line, said in enumerate(meeting.utterances)
    ]
    for turn in turns:
        live = model.predict(timeline.window(turn))
        later = model.predict(timeline.window(turn, HINDSIGHT_SECONDS))
        for side, chance in zip(SIDES, (live.p_support, live.p_oppose), strict=True):
            chances[side].append(chance if live.statement else 0)
        for tag, chance in later.tags.items():
            chances[tag].append(chance)
        chances["topic"].append(later.topic)
        chances["key"].append(later.importance or 0)
    labellings = meeting.labellings or [first_labelling(meeting)]
    return _Read(meeting, labellings, {kind: np.array(each) for kind, each in chances.items()})


def _counts(reads: Sequence[_Read], kind: str) -> Numbers:
    """Findings, right findings, due cases and caught ones, each by source and threshold."""
    sources = list(dict.fromkeys(_source(read.meeting) for read in reads))
    counts = np.zeros((4, len(sources), len(_GRID)))
    for meeting, labellings, chances in reads:
        for column, threshold in enumerate(_GRID):
            marks = [_MARKED[kind] if shown else Marked() for shown in chances[kind] >= threshold]
            if table := finding_outcomes(meeting, labellings, marks, [kind]):
                found, hit = table["role"] == "found", table["hit"]
                rows = found, found & hit, ~found, ~found & hit
                counts[:, sources.index(_source(meeting)), column] += np.sum(rows, axis=1)
    return counts


def _source(meeting: Meeting) -> str:
    """One corpus in five languages counts once, or it would outvote the others."""
    return meeting.credit or meeting.source


def _best(precision: Numbers, recall: Numbers, kind: str) -> float:
    """By the mean F-score of the sources, each of which has a row."""
    weight = 1 if kind in _EVENLY_WEIGHED else _RECALL_WEIGHT
    merit = (precision * recall / np.maximum(weight * precision + recall, 1e-9)).mean(0)
    merit = np.convolve(np.pad(merit, len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
    return float(np.median(_GRID[np.isclose(merit, merit.max())]).round(2))


def _key_threshold(reads: Sequence[_Read]) -> float | None:
    """A floor that idle talk stays below. Above it, each meeting's own allowance chooses."""
    if not any(labelling.key for read in reads for labelling in read.labellings):
        return None
    scores = np.concatenate([read.chances["key"] for read in reads])
    sizes = [spoken_length(said.text) for read in reads for said in read.meeting.utterances]
    return round(float(np.quantile(np.repeat(scores, sizes), 1 - _WORTHY_SHARE)), 3)
