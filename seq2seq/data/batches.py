"""Examples as padded tensors, grouped by length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from seq2seq.data.examples import Example, Word
from seq2seq.data.vocabulary import EOS, PAD, UNKNOWN, Vocabulary


class Item(NamedTuple):
    """An example with one target, as ids."""

    sources: list[tuple[int, list[int]]]  # the language and the word, the closest first
    language: int
    target: list[int]

    @classmethod
    def encode(cls, vocabulary: Vocabulary, example: Example, target: Word = ()) -> "Item":
        sources = [(at, vocabulary.encode(word)) for at, word in vocabulary.sources_of(example)]
        outputs = [
            each if each < vocabulary.output_size else UNKNOWN for each in vocabulary.encode(target)
        ]
        return cls(sources, vocabulary.target_of(example), outputs)

    @property
    def length(self) -> int:
        return max(len(self.target), *(len(word) for _, word in self.sources))


class Batch(NamedTuple):
    sources: Tensor  # [B, K, S]; a missing source is all padding
    source_languages: Tensor  # [B, K]
    languages: Tensor  # [B]
    targets: Tensor  # [B, T]

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))

    def mirrored(self) -> "Batch":
        return self._replace(sources=mirror(self.sources), targets=mirror(self.targets))


def collate(
    items: Sequence[Item], source_padding: str = "left", target_padding: str = "right"
) -> Batch:
    count = max(len(item.sources) for item in items)
    sources = [source for item in items for source in (item.sources + [(0, [])] * count)[:count]]
    return Batch(
        pad([word for _, word in sources], source_padding).view(len(items), count, -1),
        torch.tensor([language for language, _ in sources]).view(len(items), count),
        torch.tensor([item.language for item in items]),
        pad([item.target for item in items], target_padding),
    )


def pad(words: Sequence[list[int]], side: str) -> Tensor:
    width = max(map(len, words))
    padded = [
        [PAD] * (width - len(word)) + word if side == "left" else word + [PAD] * (width - len(word))
        for word in words
    ]
    return torch.from_numpy(np.array(padded, dtype=np.int64))


def padding_last(ids: Tensor) -> Tensor:
    """With the padding moved to the right, where no later step of a decoder reads it."""
    return ids.gather(-1, (ids == PAD).to(torch.uint8).argsort(dim=-1, stable=True))


def mirror(ids: Tensor) -> Tensor:
    """Each word backwards, with EOS and padding where they were."""
    spelled = ids > EOS
    to_the_right = spelled.sum(-1, keepdim=True) - spelled.cumsum(-1)
    to_the_left = spelled.cumsum(-1) - 1
    places = torch.arange(ids.size(-1), device=ids.device)
    return ids.gather(-1, places + (to_the_right - to_the_left) * spelled)


def group(lengths: Sequence[float], tokens: int) -> list[list[int]]:
    """Indices in batches of like length, each within `tokens` when padded. A sequence far longer
    than the others gets a batch of its own, instead of widening theirs."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        last, length = batches[-1] if batches else [], int(lengths[index])
        if not last or (len(last) + 1) * length > tokens or length > 2 * lengths[last[0]] + 16:
            batches.append([])
        batches[-1].append(index)
    return batches
