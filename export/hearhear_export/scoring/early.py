"""How often a stance from sound alone is shown, and how often the words overturn it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hearhear.bundles.manifest import LABELS
from hearhear.corpus_layout import SHORT_SECONDS, Meeting
from hearhear.events import Event, Stance
from hearhear_export.corpus.cuts import Finder
from hearhear_export.scoring.measures import Figures, share
from hearhear_export.scoring.outcomes import Table, block


def commonness(meeting: Meeting, voiced: Sequence[int]) -> NDArray[np.float32]:
    """A sampling weight for each utterance with audio, where only some short ones have any."""
    finder = Finder(meeting.utterances)
    labelled = {index for pair in meeting.responses for index in finder.covered(pair.response)}
    short = {
        i for i, said in enumerate(meeting.utterances) if said.end - said.start < SHORT_SECONDS
    }
    each = len(short - labelled) / max(len(set(voiced) - labelled), 1)
    return np.array([1 if index in labelled else each for index in voiced], np.float32)


def early_outcomes(meeting: Meeting, voiced: Sequence[int], events: Sequence[Event]) -> Table:
    stances = [event for event in events if isinstance(event, Stance)]
    early = {each.id: each.label for each in stances if "words" not in each.evidence}
    final = {each.id: each.label for each in stances}
    finder = Finder(meeting.utterances)
    sided = {
        index
        for pair in meeting.responses
        if pair.label != "neutral"
        for index in finder.covered(pair.response)[:1]
    }
    return {
        "block": np.array([block(meeting, meeting.utterances[index].start) for index in voiced]),
        "commonness": commonness(meeting, voiced),
        "sided": np.array([index in sided for index in voiced]),
        "early": np.array([early.get(str(index), "") for index in voiced]),
        "final": np.array([final.get(str(index), "") for index in voiced]),
    }


def early_figures(table: Table) -> Figures:
    shown, weight = table["early"] != "", table["commonness"]
    overturned, called = table["early"] != table["final"], np.isin(table["final"], LABELS[:2])
    return {
        "labelled short supports and objections shown early": share(shown[table["sided"]]),
        "of those, overturned": share(overturned[shown & table["sided"]]),
        "all short final supports and objections shown early": (
            weight[shown & called].sum() / weight[called].sum() if called.any() else np.nan
        ),
        "all early stances overturned": (
            weight[shown & overturned].sum() / weight[shown].sum() if shown.any() else np.nan
        ),
    }
