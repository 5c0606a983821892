"""The encoder: every source of every example, in both directions, in one recurrent pass.

forward[i] = GRU(x[i], forward[i - 1])      backward[i] = GRU'(x[i], backward[i + 1])
outputs[i] = forward[i] and backward[i], side by side
final      = the last of forward and the first of backward, side by side
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from seq2seq.config.schema import ModelSettings
from seq2seq.data.vocabulary import PAD
from seq2seq.model.layers import Dropout
from seq2seq.model.recurrent import CELLS


class Encoded(NamedTuple):
    ids: Tensor  # [B, K, S]
    outputs: Tensor  # [M, B, K, S, output_size]
    final: Tensor  # [M, B, final_size], averaged over the sources present


class Encoder(nn.Module):
    def __init__(self, settings: ModelSettings, inputs: int) -> None:
        super().__init__()
        self.directions = 2 if settings.bidirectional else 1
        # To the cell, the backward direction is just more members.
        members = self.directions * settings.members
        self.cell = CELLS[settings.cell](members, inputs, settings.hidden_size)
        self.output_size = self.directions * settings.hidden_size
        self.final_size = self.directions * self.cell.state_size
        self.upper = nn.ModuleList(
            CELLS[settings.cell](members, self.output_size, settings.hidden_size)
            for _ in range(settings.encoder_layers - 1)
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, ids: Tensor, embedded: Tensor) -> Encoded:
        padding = (ids == PAD).flatten(0, 1)
        outputs, final = self._read(self.cell, embedded.flatten(1, 2), padding)
        for cell in self.upper:  # each further layer adds to what the one below found
            more, last = self._read(cell, self.dropout(outputs), padding)
            outputs, final = outputs + more, final + last
        present = (ids != PAD).any(-1).sum(-1, keepdim=True)  # a missing source ends in zeros
        final = final.unflatten(1, ids.shape[:2]).sum(2) / present
        return Encoded(ids, outputs.unflatten(1, ids.shape[:2]), final)

    def _read(self, cell: Any, inputs: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        padding = padding.expand(inputs.shape[:-1])
        if self.directions == 2:
            inputs, padding = (torch.cat([each, each.flip(2)]) for each in (inputs, padding))
        outputs, final = cell(inputs, inputs.new_zeros(*inputs.shape[:2], cell.state_size), padding)
        if self.directions == 1:
            return outputs, final
        forward, backward = outputs.chunk(2)
        return torch.cat([forward, backward.flip(2)], -1), torch.cat(final.chunk(2), -1)
