"""One prediction from those of several sources."""

import torch
from torch import Tensor, nn

from seq2seq.config.schema import ModelSettings
from seq2seq.model.layers import Dropout, Linear
from seq2seq.model.readouts import Scorer

AGREEMENT = 0.25  # certainty grows as the number of sources to this power: relatives say much alike


class SourcePooling(nn.Module):
    """Halfway between a product and a mixture of the sources' distributions, weighed anew at each
    step. The product rewards agreement; the mixture keeps one misled source from having a veto."""

    def __init__(self, settings: ModelSettings, size: int) -> None:
        super().__init__()
        members, hidden = settings.members, settings.hidden_size
        self.mix = Linear(members, size + hidden, hidden)
        self.gates = Linear(members, hidden, 2)
        self.dropout = Dropout(settings.dropout)
        self.joint = settings.joint_sources
        if self.joint:
            self.compare = Linear(members, 2 * hidden, hidden)
            layers = Linear(members, hidden, hidden), Linear(members, hidden, size)
            self.together = nn.Sequential(layers[0], nn.ReLU(), self.dropout, layers[1])

    def forward(
        self, experts: Tensor, contexts: Tensor, hidden: Tensor, present: Tensor, score: Scorer
    ) -> Tensor:
        """log probabilities [M, B, K, T, V], contexts [M, B, K, T, E], hidden [M, B, 1, T, H],
        present [1, B, K] -> logits [M, B, T, V]"""
        both = torch.cat([contexts, hidden.expand(*contexts.shape[:-1], -1)], -1)
        views = self.dropout(self.mix(both).relu())
        present = present[..., None, None]
        if self.joint:
            mean = (views * present).sum(2, keepdim=True) / present.sum(2, keepdim=True)
            views = views + self.compare(torch.cat([views, mean.expand_as(views)], -1)).relu()
        trust, certainty = self.gates(views).chunk(2, -1)
        shares = trust.masked_fill(~present, -torch.inf).softmax(2)
        powers = shares * 2 * certainty.sigmoid() * present.sum(2, keepdim=True) ** AGREEMENT
        mixture = (experts.exp() * shares).sum(2).log()
        logits = ((experts * powers).sum(2) + mixture) / 2
        return logits + score(self.together((views * shares).sum(2))) if self.joint else logits
