"""The decoder: a GRU that starts from the encoder's final state, and a readout on top of it.

    s[0] = tanh(bridge(encoder's final state))
    s[t] = GRU(embedding of y[t-1], s[t-1])
    P(y[t] | y[:t], source) = softmax(readout(s[t], encoder's outputs))

Training passes all steps at once, and search one at a time.
"""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from seq2seq.config.schema import ModelSettings
from seq2seq.model.alignment import Aligned
from seq2seq.model.embedding import look_up
from seq2seq.model.encoder import Encoded
from seq2seq.model.layers import Dropout, Linear, project, tanh
from seq2seq.model.readouts import Attention, Prepared, Readout, Scorer, Sizes
from seq2seq.model.recurrent import CELLS

READOUTS = {"baseline": Readout, "attention": Attention, "aligned": Aligned}

State = tuple[Tensor, Tensor]
"""The GRU's state and the readout's, each [M, B, W, ...]."""


class Memory(NamedTuple):
    """What stays the same while a batch is decoded."""

    table: Tensor  # target embeddings [M, V, E]
    language: Tensor  # the target language's tag [M, B, 1, 1, E]
    score: Scorer
    readout: Prepared

    def select(self, rows: Tensor) -> "Memory":
        """For only these examples of the batch."""
        readout = tuple(each[:, rows] for each in self.readout)
        return self._replace(language=self.language[:, rows], readout=readout)


class Decoder(nn.Module):
    def __init__(self, settings: ModelSettings, sizes: Sizes, final: int, symbols: int) -> None:
        super().__init__()
        self.residual = settings.residual
        self.cell = CELLS[settings.cell](settings.members, sizes.embedding, settings.hidden_size)
        self.bridge = Linear(settings.members, final, self.cell.state_size)
        self.readout = READOUTS[settings.name](settings, sizes)
        self.output_bias = nn.Parameter(torch.zeros(settings.members, 1, symbols))
        self.dropout = Dropout(settings.dropout)

    def start(self, encoded: Encoded, table: Tensor, language: Tensor) -> tuple[Memory, State]:
        """Before the first symbol. The embeddings in `table` are the output layer too."""
        table = table[:, : self.output_bias.size(-1)]
        score = partial(project, weight=table.mT, bias=self.output_bias)
        prepared, state = self.readout.prepare(encoded, score)
        first = tanh(self.bridge(self.dropout(encoded.final)))
        memory = Memory(table * table.size(-1) ** 0.5, language, score, prepared)
        return memory, (first[:, :, None], state[:, :, None])

    def forward(self, previous: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        """Read the `previous` symbols [B, W, T], and score what may follow: [M, B, W, T, V]."""
        hidden, last = self.recur(previous, memory, state[0])
        logits, read = self.readout(hidden, previous, memory.readout, state[1], memory.score)
        return logits, (last, read)

    def recur(self, previous: Tensor, memory: Memory, state: Tensor) -> tuple[Tensor, Tensor]:
        """The GRU's state after each symbol [M, B, W, T, H], and after the last."""
        embedded = self.dropout(look_up(memory.table, previous) + memory.language)
        hidden, last = self.cell(embedded.flatten(1, 2), state.flatten(1, 2))
        hidden, last = (each.unflatten(1, previous.shape[:2]) for each in (hidden, last))
        hidden = self.dropout(hidden)
        if self.residual and hidden.shape == embedded.shape:
            hidden = hidden + embedded.to(hidden.dtype)
        return hidden, last
