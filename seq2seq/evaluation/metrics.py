"""How far predictions are from the gold, and how far copying the source would be."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from seq2seq.data.examples import Example, Word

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
    distances = defaultdict(list)
    for example in known:
        for language, source in example.sources.items():
            distances[language, example.language].append(match(source, example.targets).distance)
    means = {pair: fmean(values) for pair, values in distances.items()}

    def closest(example: Example) -> str:
        return min(example.sources, key=lambda it: means.get((it, example.language), float("inf")))

    return [closest(example) for example in examples]


def calibration_error(confidences: Sequence[float], correct: Sequence[bool]) -> float:
    """Expected calibration error: how far confidence is from accuracy, in bins of equal width."""
    excess = [0.0] * CALIBRATION_BINS
    for confidence, right in zip(confidences, correct, strict=True):
        excess[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - right
    return sum(map(abs, excess)) / len(confidences)
