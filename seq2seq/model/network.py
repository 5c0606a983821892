"""The encoder-decoder. Training and search both go through `decode`."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from seq2seq.data.batches import Batch, padding_last
from seq2seq.data.vocabulary import EOS, PAD, Vocabulary
from seq2seq.model.alignment import START, UNRELATED, Aligned
from seq2seq.model.embedding import Embedding, look_up
from seq2seq.model.encoder import Encoder
from seq2seq.model.languages import Adapter, LanguageTags
from seq2seq.model.layers import Dropout, Linear, project, tanh
from seq2seq.model.readouts import Attention, Prepared, Readout, Scorer, Sizes
from seq2seq.model.recurrent import CELLS
from seq2seq.model.settings import Settings

READOUTS = {"baseline": Readout, "attention": Attention, "aligned": Aligned}

State = tuple[Tensor, Tensor]
"""The decoder's state and the readout's, each [M, B, W, ...]."""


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


class Network(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        members = settings.members
        self.source_embedding = self.target_embedding = Embedding(settings, vocabulary.symbols)
        if not settings.shared_embeddings:
            self.target_embedding = Embedding(settings, vocabulary.symbols)
        size, sources = self.source_embedding.size, len(vocabulary.source_languages)
        self.scale = size**0.5  # the tables are also the output layer, which wants short rows
        self.source_tags = LanguageTags(members, sources, size)
        self.target_tags = LanguageTags(members, len(vocabulary.target_languages), size)
        self.encoder = Encoder(settings, size)
        outputs = self.encoder.output_size
        self.adapter = Adapter(members, vocabulary, size, outputs) if sources > 1 else None
        self.decoder = CELLS[settings.cell](members, size, settings.hidden_size)
        self.bridge = Linear(members, self.encoder.final_size, self.decoder.state_size)
        self.readout = READOUTS[settings.name](settings, Sizes(size, outputs, sources))
        self.output_bias = nn.Parameter(torch.zeros(members, 1, vocabulary.output_size))
        self.dropout = Dropout(settings.dropout)

    @property
    def device(self) -> torch.device:
        return self.output_bias.device

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        language = self.target_tags(batch.languages[:, None, None])
        tags = self.source_tags(batch.source_languages[..., None]) + language
        embedded = look_up(self.source_embedding() * self.scale, batch.sources) + tags
        embedded = self.adapter.before(embedded, batch) if self.adapter else embedded
        encoded = self.encoder(batch.sources, self.dropout(embedded))
        outputs = self.adapter.after(encoded.outputs, batch) if self.adapter else encoded.outputs
        encoded = encoded._replace(outputs=self.dropout(outputs))
        table = self.target_embedding()[:, : self.output_bias.size(-1)]
        score = partial(project, weight=table.mT, bias=self.output_bias)
        prepared, state = self.readout.prepare(encoded, score)
        start = tanh(self.bridge(self.dropout(encoded.final)))
        memory = Memory(table * self.scale, language, score, prepared)
        return memory, (start[:, :, None], state[:, :, None])

    def decode(self, previous: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        """Read the `previous` symbols [B, W, T], and score what may follow: [M, B, W, T, V]."""
        hidden, last = self._recur(previous, memory, state[0])
        logits, read = self.readout(hidden, previous, memory.readout, state[1], memory.score)
        return logits, (last, read)

    def forward(self, batch: Batch, words: Tensor) -> Tensor:
        """Teacher forcing: the logits at each symbol of `words` [B, W, T], padded on the right."""
        memory, start = self.encode(batch)
        first, second = (each.expand(-1, -1, words.size(1), *each.shape[3:]) for each in start)
        return self.decode(pad(words[..., :-1], (1, 0), value=EOS), memory, (first, second))[0]

    def loss(self, batch: Batch, label_smoothing: float) -> Tensor:
        """Cross-entropy, summed over symbols and members: each member learns on its own."""
        targets = padding_last(batch.targets)
        return cross_entropy(
            self(batch, targets[:, None]).flatten(0, -2).float(),
            targets.flatten().repeat(self.settings.members),
            ignore_index=PAD,
            reduction="sum",
            label_smoothing=label_smoothing,
        )

    @torch.no_grad()
    def align(self, batch: Batch) -> list[tuple[tuple[int, ...], float]]:
        """For pairs with one source: each target symbol's position, and the chance of cognacy."""
        assert isinstance(self.readout, Aligned)
        memory, (start, state) = self.encode(batch)
        previous = pad(batch.targets[:, None], (1, 0), value=EOS)
        hidden, _ = self._recur(previous, memory, start)
        posteriors = self.readout.posteriors(hidden, previous, memory.readout, state, memory.score)
        posteriors = posteriors.mean(0)[:, 1:]
        columns = posteriors[..., :START].unflatten(-1, (-1, 2)).sum(-1).argmax(-1)
        positions = ((batch.sources[:, 0] != PAD).cumsum(-1) - 1).clamp(min=0).gather(1, columns)
        lengths = (batch.targets != PAD).sum(-1) - 1
        cognacy = (1 - posteriors[:, 0, UNRELATED]).clamp(0, 1)
        rows = (each.tolist() for each in (positions.cummax(-1).values, lengths, cognacy))
        return [(tuple(row[:length]), chance) for row, length, chance in zip(*rows, strict=True)]

    def _recur(self, previous: Tensor, memory: Memory, state: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self.dropout(look_up(memory.table, previous) + memory.language)
        hidden, last = self.decoder(embedded.flatten(1, 2), state.flatten(1, 2))
        hidden, last = (each.unflatten(1, previous.shape[:2]) for each in (hidden, last))
        hidden = self.dropout(hidden)
        if self.settings.residual and hidden.shape == embedded.shape:
            hidden = hidden + embedded.to(hidden.dtype)
        return hidden, last


def combine(logits: Tensor) -> Tensor:
    """An ensemble's log probabilities: those of its members' mean probability."""
    if len(logits) == 1:
        return logits[0].log_softmax(-1)
    return logits.softmax(-1).mean(0).clamp_(min=1e-30).log_()
