"""The model: an encoder that reads passages, and a head that sets each line among its neighbours.

The encoder's own weights stay frozen. Low-rank adapters (LoRA, Hu et al. 2021) are learnt beside
them, which takes two thirds of the time and leaves only a few megabytes to ship.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from hearhear.bundles.manifest import LABELS, MARKS, OUTCOMES
from hearhear.estimates.features import FEATURE_COUNT, TARGET
from hearhear.estimates.passages import ROLES, Piece
from hearhear.models.export.text import first_position

_RANK = 32
_WIDTH = 192
_HEADS = 4
_NEVER = -1e4
_RARE = -2.5  # the log odds that marks and sides start from


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.frozen(x)
        return y.addmm_(x @ self.down.T, self.up.T.to(y.dtype))


def _attention(queries: Tensor, keys: Tensor, values: Tensor, seen: Tensor) -> Tensor:
    """On a CPU this takes 60% of the time of torch's own."""
    scores = queries / queries.shape[-1] ** 0.5 @ keys.mT
    weights: Tensor = scores.masked_fill_(~seen, _NEVER).softmax(-1)
    return weights @ values


class Encoder(nn.Module):
    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        pretrained.requires_grad_(False)
        self.config = pretrained.config
        self.embeddings, self.encoder = pretrained.embeddings, pretrained.encoder
        self.roles = nn.Parameter(torch.zeros(ROLES, self.config.hidden_size))
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, _Adapted(module))

    def forward(self, passages: Sequence[Sequence[Piece]]) -> Tensor:
        """A vector for each line: the mean of its tokens, beside that of its closing mark."""
        pieces = [piece for passage in passages for piece in passage]
        device, sizes = self.roles.device, [[len(p.tokens) for p in each] for each in passages]
        tokens = torch.tensor([each for piece in pieces for each in piece.tokens], device=device)
        roles = torch.tensor([each for piece in pieces for each in piece.roles], device=device)
        order = [torch.repeat_interleave(torch.tensor(each, device=device)) for each in sizes]
        masks = [each[:, None] >= each for each in order]
        positions = torch.cat([torch.arange(len(each), device=device) for each in order])
        x = self.embeddings.LayerNorm(
            self.embeddings.word_embeddings(tokens)
            + self.embeddings.position_embeddings(positions + first_position(self.config.to_dict()))
            + self.embeddings.token_type_embeddings.weight[0]
        )
        x = x + self.roles[roles].to(x.dtype)
        for layer in self.encoder.layer:
            joining, output = layer.attention.output, layer.output
            x = joining.LayerNorm(x + joining.dense(self._attend(layer.attention.self, x, masks)))
            x = output.LayerNorm(x + output.dense(layer.intermediate(x)))
        rows = x.split([len(piece.tokens) for piece in pieces])
        is_line = [place > 0 for passage in passages for place in range(len(passage))]
        vectors = torch.stack([torch.cat([each.mean(0), each[-1]]) for each in rows])
        return vectors[torch.tensor(is_line, device=device)]

    def _attend(self, attention: Any, x: Tensor, masks: Sequence[Tensor]) -> Tensor:
        shape, lengths = (1, len(x), self.config.num_attention_heads, -1), list(map(len, masks))
        parts = (
            project(x).view(shape).transpose(1, 2).split(lengths, 2)
            for project in (attention.query, attention.key, attention.value)
        )
        mixed = list(map(_attention, *parts, masks))
        return torch.cat(mixed, 2).transpose(1, 2).reshape(len(x), -1)


def _perceptron(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, _WIDTH))


class _Block(nn.Module):
    """The target alone attends to its slots, so that each line costs one row of attention."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _HEADS * _WIDTH))
        self.nearness = nn.Linear(FEATURE_COUNT, _HEADS)
        self.join = nn.Linear(_HEADS * _WIDTH, _WIDTH)
        self.think = nn.Sequential(nn.LayerNorm(_WIDTH), _perceptron(_WIDTH, 2 * _WIDTH))

    def forward(self, x: Tensor, slots: Tensor, features: Tensor, present: Tensor) -> Tensor:
        queries = self.query(x).unflatten(1, (_HEADS, _WIDTH)) / _WIDTH**0.5
        scores = queries @ slots.transpose(1, 2) + 4 * self.nearness(features).transpose(1, 2)
        weights = scores.masked_fill(~present[:, None], _NEVER).softmax(-1)
        x = x + self.join((weights @ slots).flatten(1))
        return torch.add(x, self.think(x))


class _Pointer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH))
        self.prior = nn.Linear(_WIDTH, 1)

    def forward(self, x: Tensor, slots: Tensor, allowed: Tensor) -> Tensor:
        scores = slots @ self.query(x)[..., None] / _WIDTH**0.5 + self.prior(slots)
        return torch.where(allowed, scores[..., 0], _NEVER)


class Head(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * encoder_width, _WIDTH))
        self.relation = _perceptron(FEATURE_COUNT, _WIDTH // 2)
        self.norm = nn.LayerNorm(_WIDTH)
        self.blocks = nn.ModuleList([_Block(), _Block()])
        self.statement, self.subject, self.owner = _Pointer(), _Pointer(), _Pointer()
        self.compare = _perceptron(2 * _WIDTH, 2 * _WIDTH)
        self.finish = nn.LayerNorm(_WIDTH)
        self._sizes = [len(LABELS), len(MARKS), len(OUTCOMES), 1]
        self.answers = nn.Linear(_WIDTH, sum(self._sizes))
        with torch.no_grad():
            self.answers.bias[: len(LABELS) + len(MARKS)] = _RARE
            self.answers.bias[LABELS.index("neutral")] = 0

    def forward(
        self, vectors: Tensor, lines: Tensor, features: Tensor, present: Tensor, candidates: Tensor
    ) -> dict[str, Tensor]:
        """Log odds, in a row for each target. The owner's last column is for nobody present."""
        slots = self.norm(self.narrow(vectors)[lines] + self.relation(features))
        x = slots[:, TARGET]
        for block in self.blocks:
            x = block(x, slots, features, present)
        statement = self.statement(x, slots, candidates)
        answered = ((statement.softmax(-1) * candidates)[:, None] @ slots)[:, 0]
        x = self.finish(x + self.compare(torch.cat([x, answered], -1)))
        stance, marks, outcome, nobody = self.answers(x).split(self._sizes, -1)
        return {
            "stance": stance,
            "marks": marks,
            "outcome": outcome,
            "statement": statement,
            "subject": self.subject(x, slots, present),
            "owner": torch.cat([self.owner(x, slots, present), nobody], -1),
        }

    def chances(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {
            name: odds.sigmoid() if name == "marks" else odds.softmax(-1)
            for name, odds in self(*inputs).items()
        }


class Network(nn.Module):
    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        self.encoder = Encoder(pretrained)
        self.head = Head(pretrained.config.hidden_size)

    def learnt(self) -> dict[str, Tensor]:
        """The server merges the encoder's part in, and further training starts from all of it."""
        return {name: each.data for name, each in self.named_parameters() if each.requires_grad}
