"""Ordering a beam's candidates."""

from seq2seq.data.batches import Batch, pad
from seq2seq.data.vocabulary import EOS, PAD
from seq2seq.decoding.search import Hypothesis
from seq2seq.model.network import Network, combine

Beams = list[list[Hypothesis]]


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
    scores = combine(mirror(batch.mirrored(), ids)).gather(-1, ids[..., None])[..., 0]
    return (scores * (ids != PAD)).sum(-1).tolist()
