"""Ordering a beam's candidates, by the opinions of more than the search."""

from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from torch import Tensor

from seq2seq.config.schema import DecodingSettings
from seq2seq.data.batches import Batch, pad
from seq2seq.data.vocabulary import EOS, PAD
from seq2seq.decoding.search import Hypothesis
from seq2seq.model.network import Network, combine

MIRROR_TOKENS = 40_000  # symbols of hypotheses at a time, counting each member and source
COMPARED = 20  # of the best hypotheses, for the one with the fewest expected edits


class Beam(NamedTuple):
    hypotheses: list[Hypothesis]
    scores: np.ndarray  # what each is ranked by

    def order(self, decoding: DecodingSettings) -> list[int]:
        lengths = np.array([len(each.ids) + 1 for each in self.hypotheses])
        scores = self.scores / lengths**decoding.length_penalty
        order = np.argsort(-scores, kind="stable").tolist()
        if decoding.fewest_edits and decoding.rerank:
            words = [self.hypotheses[index].ids for index in order[:COMPARED]]
            distances = cdist(words, words, scorer=Levenshtein.distance)
            risks = distances @ np.exp(scores[order[:COMPARED]] - scores.max())
            order.insert(0, order.pop(risks.argmin()))
        return order

    def shared_out(self) -> np.ndarray:
        """The log probabilities, if the beam's whole probability is shared by the scores."""
        whole = np.logaddexp.reduce([each.log_probability for each in self.hypotheses])
        return whole + self.scores - np.logaddexp.reduce(self.scores)


def scored(found: list[list[Hypothesis]], batch: Batch, mirror: Network | None) -> list[Beam]:
    """By their log probabilities, averaged with those of the `mirror`."""
    beams = [Beam(each, np.array([it.log_probability for it in each])) for each in found]
    if mirror and (width := max(map(len, found))) > 1:
        words = [[*it.ids[::-1], EOS] for each in found for it in (each * width)[:width]]
        ids = pad(words, "right").view(len(found), width, -1).to(mirror.device)
        per_word = mirror.members * batch.sources.size(1) * ids[:, 0].numel()
        parts = ids.split(max(MIRROR_TOKENS // per_word, 1), 1)
        opinions = torch.cat([_word_scores(mirror, batch.mirrored(), it) for it in parts], 1)
        for beam, opinion in zip(beams, opinions.cpu().numpy(), strict=True):
            beam.scores[:] = (beam.scores + opinion[: len(beam.scores)]) / 2
    return beams


def _word_scores(network: Network, batch: Batch, words: Tensor) -> Tensor:
    """The log probability of each of `words` [B, W, T]."""
    scores = combine(network(batch, words)).gather(-1, words[..., None])[..., 0]
    return (scores * (words != PAD)).sum(-1)
