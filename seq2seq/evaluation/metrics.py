"""How far predictions are from the gold, and how far copying the source would be."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from seq2seq.data.examples import Example, Word, by_row, source_languages

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Scores:
    """Means over the scored items. Distances count symbols, to the nearest gold."""

    count: int
    edit_distance: float
    copy_edit_distance: float
    normalized_edit_distance: float
    copy_normalized_edit_distance: float
    accuracy: float
    copy_accuracy: float


class Match(NamedTuple):
    """A word beside the gold that is nearest to it."""

    word: Word
    gold: Word
    distance: int

    @property
    def normalized_distance(self) -> float:
        return self.distance / max(len(self.word), len(self.gold), 1)


def match(word: Word, golds: Iterable[Word]) -> Match:
    """Find the nearest gold; of equally near ones, the first."""
    matches = (Match(word, gold, Levenshtein.distance(word, gold)) for gold in golds)
    return min(matches, key=lambda candidate: candidate.distance)


def score(predictions: Sequence[Match], copies: Sequence[Match]) -> Scores:
    return Scores(
        count=len(predictions),
        edit_distance=fmean(each.distance for each in predictions),
        copy_edit_distance=fmean(each.distance for each in copies),
        normalized_edit_distance=fmean(each.normalized_distance for each in predictions),
        copy_normalized_edit_distance=fmean(each.normalized_distance for each in copies),
        accuracy=fmean(each.distance == 0 for each in predictions),
        copy_accuracy=fmean(each.distance == 0 for each in copies),
    )


def languages_to_copy(examples: Sequence[Example], known: Sequence[Example]) -> list[str]:
    """Name, for each example, its source language that is closest to the target in `known`."""
    if all(len(example.sources) == 1 for example in examples):
        return [next(iter(example.sources)) for example in examples]
    sources = {name: n for n, name in enumerate(source_languages([*known, *examples]))}
    totals = defaultdict[str, np.ndarray](lambda: np.zeros(len(sources)))  # by target language
    counts = totals.copy()
    for row, group in by_row(known):
        columns = np.array([sources[language] for language in row])
        golds = [gold for example in group for gold in example.targets]
        starts = np.cumsum([0, *(len(example.targets) for example in group[:-1])])
        distances = cdist(golds, list(row.values()), scorer=Levenshtein.distance)
        for example, nearest in zip(group, np.minimum.reduceat(distances, starts), strict=True):
            totals[example.language][columns] += nearest
            counts[example.language][columns] += 1

    @cache
    def closest_first(language: str) -> list[str]:
        total, count = totals[language], counts[language]
        means = np.where(count, total / count.clip(1), np.inf)
        return sorted(sources, key=lambda name: means[sources[name]])

    return [next(filter(it.sources.__contains__, closest_first(it.language))) for it in examples]


def calibration_error(confidences: Sequence[float], correct: Sequence[bool]) -> float:
    """Expected calibration error: how far confidence is from accuracy, in bins of equal width."""
    excess = [0.0] * CALIBRATION_BINS
    for confidence, right in zip(confidences, correct, strict=True):
        excess[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - right
    return sum(map(abs, excess)) / len(confidences)
