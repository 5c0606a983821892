"""Ordering a beam's candidates, and how far to trust them."""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from seq2seq.data.examples import Prediction
from seq2seq.decoding.search import Hypothesis

MISS = 1  # the cost of being wrong at all, in edits: it keeps hedging from costing exact matches


def rank(beam: list[Hypothesis], rerank: bool, length_penalty: float) -> list[Hypothesis]:
    """Best first: by probability, or with `rerank` by the edit distance to expect."""
    scores = [each.log_probability / (len(each.ids) + 1) ** length_penalty for each in beam]
    if rerank and len(beam) > 2:
        words = ["".join(map(chr, each.ids)) for each in beam]
        distances = process.cdist(words, words, scorer=Levenshtein.distance)
        weights = np.exp(np.array(scores) - max(scores))
        scores = (-((distances + MISS * (distances > 0)) @ weights)).tolist()
    return [beam[index] for index in sorted(range(len(beam)), key=lambda index: -scores[index])]


def fit_sharpness(predictions: Sequence[Prediction], correct: Sequence[bool]) -> float:
    """The power of a prediction's probability that best foretells whether it is exactly right."""
    logs = np.array([min(each.log_probability, -1e-4) for each in predictions])

    def loss(power: float) -> float:
        likelihoods = np.where(correct, power * logs, np.log1p(-np.exp(power * logs)))
        return 10 * math.log(power) ** 2 - likelihoods.sum()  # few dev words leave it near 1

    return min(np.geomspace(0.1, 10, 101).tolist(), key=loss)
