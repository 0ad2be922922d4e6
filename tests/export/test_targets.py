"""What a labelled meeting teaches."""

import pytest
import torch

from hearhear.bundles.manifest import LABELS, MARKS
from hearhear.corpus_layout import Labelling, Meeting, Person, StanceCase, Utterance
from hearhear_export.context.loss import line_weights
from hearhear_export.context.sampler import Sampler
from hearhear_export.context.targets import targets_of

OBJECTION = Labelling(stances=[StanceCase(label="oppose", lines=(1, 2, 3), on=(0,))], key=(0,))


def meeting(*labellings, votes=({},) * 4):
    said = [
        Utterance(speaker=speaker, start=line, end=line + 1, text="Words.", votes=votes[line])
        for line, speaker in enumerate("ABBB")
    ]
    about = {"id": "m", "source": "s", "group": "g", "split": "train", "language": "en"}
    people = [Person(name=name) for name in "AB"]
    return Meeting(**about, people=people, utterances=said, labellings=labellings)


def test_each_labelling_gives_its_own_targets():
    first, second = targets_of(meeting(OBJECTION, Labelling()))
    assert [LABELS[each.stance[1].argmax()] for each in (first, second)] == ["oppose", "neutral"]


@pytest.mark.parametrize("clearest", [1, 2, 3])
def test_the_line_that_gives_a_case_away_counts_most(clearest):
    (targets,) = targets_of(meeting(OBJECTION))
    said = {"stance": torch.zeros(4, len(LABELS)), "marks": torch.zeros(4, len(MARKS))}
    said["stance"][clearest, LABELS.index("oppose")] = 1
    weights, _ = line_weights(said, targets, slice(0, 4))
    others = [weights[line] for line in (1, 2, 3) if line != clearest]
    assert others == pytest.approx([weights[clearest] / 3] * 2)


def test_peoples_votes_count_beside_a_labelling():
    (targets,) = targets_of(meeting(OBJECTION, votes=[{"x": True}, {"x": True}, {"x": False}, {}]))
    assert targets.marks[:, MARKS.index("key")].tolist() == [1, 0.5, 0, 0]


def test_a_corpus_with_few_labels_still_has_steps_to_train():
    sampler = Sampler([meeting(Labelling())], tokenize=lambda text: [0])
    assert sampler.steps_an_epoch > 0
    assert sampler.sources.keys() == {"s"}
