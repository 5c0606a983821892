"""One prediction from those of several sources."""

import torch
from torch import Tensor, nn

from seq2seq.model.layers import Dropout, Linear
from seq2seq.model.settings import Settings

AGREEMENT = 0.25  # certainty grows as the number of sources to this power: relatives say much alike


class SourcePooling(nn.Module):
    """A weighted product of the sources' distributions. Each step weighs them anew."""

    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__()
        members, hidden = settings.members, settings.hidden_size
        self.mix = Linear(members, size + hidden, hidden)
        self.gates = Linear(members, hidden, 2)
        self.dropout = Dropout(settings.dropout)

    def forward(self, experts: Tensor, contexts: Tensor, hidden: Tensor, present: Tensor) -> Tensor:
        """log probabilities [M, B, K, T, V], contexts [M, B, K, T, E], hidden [M, B, 1, T, H],
        present [1, B, K] -> logits [M, B, T, V]"""
        both = torch.cat([contexts, hidden.expand(*contexts.shape[:-1], -1)], -1)
        views = self.dropout(self.mix(both).relu())
        trust, certainty = self.gates(views).chunk(2, -1)
        present = present[..., None, None]
        shares = trust.masked_fill(~present, -torch.inf).softmax(2)
        powers = shares * 2 * certainty.sigmoid() * present.sum(2, keepdim=True) ** AGREEMENT
        return (experts * powers).sum(2)
