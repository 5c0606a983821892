"""Readouts turn the decoder's states and the encoder's outputs into the next symbol's scores."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from seq2seq.config.schema import ModelSettings
from seq2seq.data.vocabulary import PAD
from seq2seq.model.encoder import Encoded
from seq2seq.model.layers import Dropout, Linear, normalize
from seq2seq.model.recurrent import CELLS

Scorer = Callable[[Tensor], Tensor]
"""The output layer: [M, ..., E] -> [M, ..., V]."""

Prepared = tuple[Tensor, ...]
"""What a readout needs of the sources, each [M or 1, B, ...]."""


class Sizes(NamedTuple):
    embedding: int
    encoder: int
    sources: int  # languages


class Readout(nn.Module):
    """The plain readout looks at the decoder alone. Others override both methods."""

    def __init__(self, settings: ModelSettings, sizes: Sizes) -> None:
        super().__init__()
        self.output = Linear(settings.members, settings.hidden_size, sizes.embedding)

    def prepare(self, encoded: Encoded, score: Scorer) -> tuple[Prepared, Tensor]:
        """The memory for `forward`, worked out once; and its first state [M, B, ...]."""
        return (), encoded.final[..., :0]

    def forward(
        self, hidden: Tensor, previous: Tensor, memory: Prepared, state: Tensor, score: Scorer
    ) -> tuple[Tensor, Tensor]:
        """hidden [M, B, W, T, H], previous symbols [B, W, T], state [M, B, W, ...]
        -> the next symbols' logits [M, B, W, T, V], and the state after the last step."""
        return score(self.output(hidden)), state


class Attention(Readout):
    """Soft attention over all sources, in two looks. A recurrent layer between them remembers what
    was seen, which does the job of input feeding without a loop over attention in training."""

    HEADS = 4

    def __init__(self, settings: ModelSettings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        members, size = settings.members, settings.hidden_size
        inner = -(-size // self.HEADS) * self.HEADS
        self.keys_and_values = Linear(members, sizes.encoder, 2 * inner)
        self.queries = nn.ModuleList(Linear(members, size, inner) for _ in range(2))
        self.merges = nn.ModuleList(Linear(members, inner, size) for _ in range(2))
        self.cell = CELLS[settings.cell](members, size, size)
        self.dropout = Dropout(settings.dropout)

    def prepare(self, encoded: Encoded, score: Scorer) -> tuple[Prepared, Tensor]:
        projected = self.keys_and_values(normalize(encoded.outputs)).flatten(2, 3)
        keys, values = (self._heads(each).contiguous() for each in projected.chunk(2, -1))
        mask = torch.where(encoded.ids == PAD, -torch.inf, 0).flatten(1)[None, :, None, None]
        state = projected.new_zeros(*projected.shape[:2], self.cell.state_size)
        return (keys, values, mask), state

    def forward(
        self, hidden: Tensor, previous: Tensor, memory: Prepared, state: Tensor, score: Scorer
    ) -> tuple[Tensor, Tensor]:
        hidden = normalize(hidden)
        hidden = normalize(hidden + self._look(0, hidden, *memory))
        recalled, state = self.cell(hidden.flatten(1, 2), state.flatten(1, 2))
        hidden = normalize(hidden + self.dropout(normalize(recalled)).view_as(hidden))
        hidden = normalize(hidden + self._look(1, hidden, *memory))
        return score(self.output(hidden)), state.unflatten(1, previous.shape[:2])

    def _look(
        self, look: int, hidden: Tensor, keys: Tensor, values: Tensor, mask: Tensor
    ) -> Tensor:
        queries = self._heads(self.queries[look](hidden).flatten(2, 3))
        weights = (queries @ keys.mT * keys.size(-1) ** -0.5 + mask).softmax(-1)
        context = (weights @ values).transpose(2, 3).flatten(3)
        return self.dropout(self.merges[look](context)).view_as(hidden)

    def _heads(self, values: Tensor) -> Tensor:
        return values.unflatten(-1, (self.HEADS, -1)).transpose(2, 3)
