"""The whole network: embeddings, the encoder and the decoder, and the loss that trains them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from seq2seq.config.schema import ModelSettings
from seq2seq.data.batches import Batch, padding_last
from seq2seq.data.vocabulary import EOS, PAD, Vocabulary
from seq2seq.model.alignment import START, Aligned
from seq2seq.model.decoder import Decoder, Memory, State
from seq2seq.model.embedding import Embedding, look_up
from seq2seq.model.encoder import Encoder
from seq2seq.model.languages import Adapter, LanguageTags
from seq2seq.model.layers import Dropout
from seq2seq.model.readouts import Sizes


class Network(nn.Module):
    def __init__(
        self, settings: ModelSettings, vocabulary: Vocabulary, features: Tensor | None
    ) -> None:
        super().__init__()
        self.members = members = settings.members
        symbols, sources = len(vocabulary.symbols), len(vocabulary.source_languages)
        self.source_embedding = self.target_embedding = Embedding(settings, symbols, features)
        if not settings.shared_embeddings:
            self.target_embedding = Embedding(settings, symbols, features)
        size = self.source_embedding.size
        self.source_tags = LanguageTags(members, sources, size)
        self.target_tags = LanguageTags(members, len(vocabulary.target_languages), size)
        self.encoder = Encoder(settings, size)
        sizes = Sizes(size, self.encoder.output_size, sources)
        self.adapter = Adapter(members, vocabulary, size, sizes.encoder) if sources > 1 else None
        self.decoder = Decoder(settings, sizes, self.encoder.final_size, vocabulary.output_size)
        self.dropout = Dropout(settings.dropout)

    @property
    def device(self) -> torch.device:
        return self.decoder.output_bias.device

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        """Read the sources, and make the decoder ready for the first symbol."""
        language = self.target_tags(batch.languages[:, None, None])
        tags = self.source_tags(batch.source_languages[..., None]) + language
        scale = self.source_embedding.size**0.5  # rows are short, as the output layer wants them
        embedded = look_up(self.source_embedding() * scale, batch.sources) + tags
        embedded = self.adapter.before(embedded, batch) if self.adapter else embedded
        encoded = self.encoder(batch.sources, self.dropout(embedded))
        outputs = self.adapter.after(encoded.outputs, batch) if self.adapter else encoded.outputs
        encoded = encoded._replace(outputs=self.dropout(outputs))
        return self.decoder.start(encoded, self.target_embedding(), language)

    def forward(self, batch: Batch, words: Tensor) -> Tensor:
        """Teacher forcing: the logits at each symbol of `words` [B, W, T], padded on the right."""
        memory, start = self.encode(batch)
        first, second = (each.expand(-1, -1, words.size(1), *each.shape[3:]) for each in start)
        return self.decoder(pad(words[..., :-1], (1, 0), value=EOS), memory, (first, second))[0]

    def loss(self, batch: Batch, label_smoothing: float) -> Tensor:
        """Cross-entropy, summed over symbols and members: each member learns on its own."""
        targets = padding_last(batch.targets)
        return cross_entropy(
            self(batch, targets[:, None]).flatten(0, -2).float(),
            targets.flatten().repeat(self.members),
            ignore_index=PAD,
            reduction="sum",
            label_smoothing=label_smoothing,
        )

    @torch.no_grad()
    def align(self, batch: Batch) -> list[list[int]]:
        """For each target symbol, the position in the first source that it is likeliest read at."""
        readout = self.decoder.readout
        assert isinstance(readout, Aligned)
        memory, (start, state) = self.encode(batch)
        previous = pad(batch.targets[:, None], (1, 0), value=EOS)
        hidden, _ = self.decoder.recur(previous, memory, start)
        posteriors = readout.posteriors(hidden, previous, memory.readout, state, memory.score)
        columns = posteriors.mean(0)[:, 1:, :START].unflatten(-1, (-1, 2)).sum(-1).argmax(-1)
        positions = ((batch.sources[:, 0] != PAD).cumsum(-1) - 1).clamp(min=0).gather(1, columns)
        lengths = ((batch.targets != PAD).sum(-1) - 1).tolist()
        return [row[:length] for row, length in zip(positions.tolist(), lengths, strict=True)]


def combine(logits: Tensor) -> Tensor:
    """An ensemble's log probabilities: those of its members' mean probability."""
    if len(logits) == 1:
        return logits[0].log_softmax(-1)
    return logits.softmax(-1).mean(0).clamp_(min=1e-30).log_()
