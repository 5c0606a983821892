"""Symbol vectors."""

import torch
from torch import Tensor, nn

from seq2seq.config.schema import ModelSettings
from seq2seq.data.phonetics import features
from seq2seq.data.vocabulary import SPECIALS


class Embedding(nn.Module):
    """A symbol's own vector, plus those of its phonetic features."""

    features: Tensor | None  # [V, features]

    def __init__(self, settings: ModelSettings, symbols: int, features: Tensor | None) -> None:
        super().__init__()
        members, size = settings.members, settings.embedding_size
        if settings.one_hot:
            identity = torch.eye(symbols).repeat(members, 1, 1)
            self.own = nn.Parameter(identity, requires_grad=False)
        else:
            self.own = nn.Parameter(torch.randn(members, symbols, size) / size**0.5)
        self.size = self.own.size(-1)
        self.register_buffer("features", features)
        if features is not None:
            self.shared = nn.Parameter(torch.randn(members, features.size(1), size) / size**0.5)

    def forward(self) -> Tensor:
        """The table, [M, V, E]."""
        return self.own if self.features is None else self.own + self.features @ self.shared


def look_up(table: Tensor, ids: Tensor) -> Tensor:
    """table [M, V, E], ids [...] -> [M, ..., E]"""
    offsets = torch.arange(len(table), device=ids.device)[:, None] * table.size(1)
    rows = table.flatten(0, 1).index_select(0, (offsets + ids.flatten()).flatten())
    return rows.view(len(table), *ids.shape, -1)


def feature_matrix(symbols: list[str]) -> Tensor:
    """Which features each symbol has; rows have length 1, or 0 for the specials."""
    owned = [set() if symbol in SPECIALS else features(symbol) for symbol in symbols]
    names = sorted(set().union(*owned))
    matrix = torch.tensor([[float(name in own) for name in names] for own in owned])
    return nn.functional.normalize(matrix, dim=1)
