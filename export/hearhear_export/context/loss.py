"""How far the network's answers to a batch are from its labels."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hearhear.bundles.manifest import LABELS, MARKS
from hearhear.corpus_layout import Lines
from hearhear.estimates.features import Flags, Slots, relate
from hearhear.estimates.passages import passages, pieces
from hearhear.signals import Vectors
from hearhear_export.context.network import Network
from hearhear_export.context.sampler import Example
from hearhear_export.context.targets import Targets

_USUAL_LINES = 100  # a fixed divisor, so that a line weighs the same in any batch
_POINTER_WEIGHT = 0.5
_HINDSIGHT_SHARE = 0.6


def loss_of(network: Network, batch: Sequence[Example]) -> Tensor:
    read = [pieces(each.lines, passage) for each in batch for passage in passages(each.lines)]
    vectors = network.encoder(read).split([len(each.lines) for each in batch])
    terms = [term for pair in zip(batch, vectors, strict=True) for term in _terms(network, *pair)]
    return torch.stack(terms).sum() / _USUAL_LINES


def _terms(network: Network, example: Example, vectors: Tensor) -> Iterator[Tensor]:
    """Each labelling counts alike, so that a case on which they differ is learnt as doubtful."""
    count = len(example.lines)
    hindsight = (torch.rand(count) < _HINDSIGHT_SHARE).numpy()
    slots = relate(example.lines, np.arange(count), hindsight)
    answers = network.head(vectors, *(torch.as_tensor(s, device=vectors.device) for s in slots))
    said = {name: each.float() for name, each in answers.items()}
    for targets in example.targets:
        yield from (term / len(example.targets) for term in _errors(said, example, targets, slots))


def _errors(
    said: Mapping[str, Tensor], example: Example, targets: Targets, slots: Slots
) -> Iterator[Tensor]:
    first = example.first
    rows = slice(first, first + len(example.lines))

    def tensor(values: object) -> Tensor:
        return torch.as_tensor(values, device=said["stance"].device)

    stance_weights, mark_weights = map(tensor, line_weights(said, targets, rows))
    wrong = functional.cross_entropy(said["stance"], tensor(targets.stance[rows]), reduction="none")
    yield (wrong * stance_weights).sum()
    yield functional.binary_cross_entropy_with_logits(
        said["marks"], tensor(targets.marks[rows]), mark_weights, reduction="sum"
    )
    yield functional.cross_entropy(said["outcome"], tensor(targets.outcome[rows]), reduction="sum")
    rights = {
        "statement": _pointed_at(targets.statement, slots, first) & slots.candidates,
        "subject": _pointed_at(targets.subject, slots, first) & slots.present,
        "owner": _owners(targets.owner, example, slots),
    }
    for name, right in rights.items():
        known = tensor(right.any(1))
        chances = said[name][known].log_softmax(-1).masked_fill(~tensor(right)[known], -torch.inf)
        yield -_POINTER_WEIGHT * chances.logsumexp(-1).sum()


def line_weights(
    said: Mapping[str, Tensor], targets: Targets, rows: slice
) -> tuple[Vectors, Vectors]:
    """The line of each case that the network finds clearest gets the case's whole weight."""
    stances, marks = targets.stance_weight[rows].copy(), targets.mark_weights[rows].copy()
    odds = torch.cat([said["stance"].log_softmax(-1), said["marks"]], -1).detach().cpu().numpy()
    for kind, lines, weight in targets.cases:
        if shown := [line - rows.start for line in lines if rows.start <= line < rows.stop]:
            clearest = shown[odds[shown, (*LABELS, *MARKS).index(kind)].argmax()]
            weights = stances if kind in LABELS else marks[:, MARKS.index(kind)]
            weights[clearest] = max(weights[clearest], weight)
    return stances, marks


def _pointed_at(labels: Mapping[int, Lines], slots: Slots, first: int) -> Flags:
    rows = enumerate(slots.lines + first, first)
    return np.array([np.isin(row, labels.get(line, ())) for line, row in rows])


def _owners(owners: Mapping[int, str | None], example: Example, slots: Slots) -> Flags:
    """The slots that the owner speaks, or else the last column."""
    speakers = np.array([line.speaker for line in example.lines])
    right = np.zeros((len(speakers), slots.lines.shape[1] + 1), bool)
    for row, own in enumerate(right):
        if example.first + row in owners:
            owner = owners[example.first + row]
            own[:-1] = slots.present[row] & (speakers[slots.lines[row]] == owner)
            own[-1] = not own.any()
    return right
