"""What tells one language from another, in a model that has several."""

import torch
from torch import Tensor, nn

from seq2seq.data.batches import Batch
from seq2seq.data.vocabulary import Vocabulary
from seq2seq.model.embedding import look_up

# Few examples reach any one row of these tables. Scaled up, a row is learned in time.
OFFSET_SCALE, GAIN_SCALE = 3, 5


class LanguageTags(nn.Module):
    """A vector for each language, added to its symbols' embeddings."""

    def __init__(self, members: int, languages: int, size: int) -> None:
        super().__init__()
        spread = 0.6 if languages > 1 else 0
        self.tags = nn.Parameter(torch.randn(members, languages, size) * spread)

    def forward(self, languages: Tensor) -> Tensor:
        return look_up(self.tags, languages)


class Adapter(nn.Module):
    """Fits the one shared encoder to each pair of languages. Untrained, it changes nothing."""

    def __init__(self, members: int, vocabulary: Vocabulary, inputs: int, outputs: int) -> None:
        super().__init__()
        sources, targets = len(vocabulary.source_languages), len(vocabulary.target_languages)
        # [M, source languages, V, E], [M, source languages, target languages, E], and so on
        self.symbols = nn.Parameter(torch.zeros(members, sources, len(vocabulary.symbols), inputs))
        self.pairs = nn.Parameter(torch.zeros(members, sources, targets, inputs))
        self.gains = nn.Parameter(torch.zeros(members, targets, outputs))

    def before(self, embedded: Tensor, batch: Batch) -> Tensor:
        """Adds what a symbol means in its own language, and a tag for the pair of languages."""
        languages = batch.source_languages[..., None]
        symbols = _entries(self.symbols, languages, batch.sources)
        pairs = _entries(self.pairs, languages, batch.languages[:, None, None])
        return embedded + OFFSET_SCALE * (symbols + pairs)

    def after(self, outputs: Tensor, batch: Batch) -> Tensor:
        """Rescales each of the encoder's outputs for the target language."""
        return outputs * (1 + GAIN_SCALE * look_up(self.gains, batch.languages[:, None, None]))


def _entries(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    return look_up(table.flatten(1, 2), rows * table.size(2) + columns)
