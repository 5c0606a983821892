"""Ordering a beam's candidates."""

import torch
from torch import Tensor

from seq2seq.data.batches import Batch, pad
from seq2seq.data.vocabulary import EOS, PAD
from seq2seq.decoding.search import Hypothesis
from seq2seq.model.network import Network, combine

Beams = list[list[Hypothesis]]
MIRROR_TOKENS = 40_000  # symbols of hypotheses at a time, counting each member and source


def rank(beams: Beams, batch: Batch, mirror: Network | None, length_penalty: float) -> Beams:
    """Each beam best first: by its own log probabilities, plus those of the `mirror`."""
    width = max(map(len, beams))
    if width == 1:
        return beams
    opinions = score_backwards(mirror, batch, beams) if mirror else [[0.0] * width] * len(beams)
    ranked = []
    for beam, opinion in zip(beams, opinions, strict=True):
        costs = [
            -(score + second) / (len(ids) + 1) ** length_penalty
            for (ids, score), second in zip(beam, opinion, strict=False)
        ]
        ranked.append([beam[index] for index in sorted(range(len(beam)), key=costs.__getitem__)])
    return ranked


def score_backwards(mirror: Network, batch: Batch, beams: Beams) -> list[list[float]]:
    width = max(map(len, beams))
    words = [[*each.ids[::-1], EOS] for beam in beams for each in (beam * width)[:width]]
    ids = pad(words, "right").view(len(beams), width, -1).to(mirror.device)

    def score(part: Tensor) -> Tensor:
        scores = combine(mirror(batch.mirrored(), part)).gather(-1, part[..., None])[..., 0]
        return (scores * (part != PAD)).sum(-1)

    each = mirror.members * batch.sources.size(1) * ids[:, 0].numel()
    return torch.cat([score(it) for it in ids.split(max(MIRROR_TOKENS // each, 1), 1)], 1).tolist()
