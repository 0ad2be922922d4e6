"""One BERT reads `[CLS] text [SEP] audio [SEP] video`, and two layers compare two readings."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hearhear_export.pretrained import pretrained_text_encoder

Inputs = dict[str, Tensor]
"""One utterance's "tokens", then its "audio" and "video" if the model uses them."""
_SEGMENTS = {"tokens": 0, "audio": 1, "video": 2}


class PaperNetwork(nn.Module):
    def __init__(self, encoder: str, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.encoder = pretrained_text_encoder(encoder)
        embeddings, hidden = self.encoder.embeddings, self.encoder.config.hidden_size
        # BERT has two segments and RoBERTa one, so the others start as copies of the last.
        segments = embeddings.token_type_embeddings.weight.data
        rows = torch.arange(len(_SEGMENTS)).clamp(max=len(segments) - 1)
        embeddings.token_type_embeddings = nn.Embedding(len(rows), hidden, _weight=segments[rows])
        self.adapters = nn.ModuleDict({name: nn.Linear(n, hidden) for name, n in widths.items()})
        self.head = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, 2))

    def forward(self, statements: Sequence[Inputs], responses: Sequence[Inputs]) -> Tensor:
        """The logits of other and of support."""
        logits: Tensor = self.head(torch.cat([self._read(statements), self._read(responses)], 1))
        return logits

    def read_one(self, utterance: Inputs) -> dict[str, Tensor]:
        embeddings, segments = self._sequence(utterance)
        states = self.encoder(inputs_embeds=embeddings[None], token_type_ids=segments[None])
        return {"vector": states.last_hidden_state[0, 0]}

    def compare_one(self, statement: Tensor, response: Tensor) -> dict[str, Tensor]:
        return {
            "support": self.head(torch.cat([statement, response])[None, None]).softmax(-1)[0, 0, 1]
        }

    def _read(self, utterances: Sequence[Inputs]) -> Tensor:
        embeddings, segments = map(list, zip(*map(self._sequence, utterances), strict=True))
        states: Tensor = self.encoder(
            inputs_embeds=pad_sequence(embeddings, batch_first=True),
            token_type_ids=pad_sequence(segments, batch_first=True),
            attention_mask=pad_sequence([torch.ones_like(s) for s in segments], batch_first=True),
        ).last_hidden_state
        return states[:, 0]

    def _sequence(self, utterance: Inputs) -> tuple[Tensor, Tensor]:
        device = self.encoder.device
        words = self.encoder.get_input_embeddings()(utterance["tokens"].to(device))
        parts = [("tokens", words)]
        for name, adapter in self.adapters.items():
            if len(parts) > 1:
                parts.append((parts[-1][0], words[-1:]))  # the tokenizer's own [SEP]
            parts.append((name, adapter(utterance[name].to(device)).float()))
        segments = [torch.full_like(part[:, 0], _SEGMENTS[name]).long() for name, part in parts]
        return torch.cat([part for _, part in parts]), torch.cat(segments)
