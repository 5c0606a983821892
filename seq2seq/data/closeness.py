"""Which of several source languages are close to a target language, judged by training words."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from seq2seq.data.examples import Example

SAMPLE = 200  # examples of each target language
DOUBT = 3  # so many wholly unlike words are added, lest a source be judged by a lucky few


def closest_first(examples: Iterable[Example]) -> dict[str, list[str]]:
    """For each target language, its source languages by their mean normalised edit distance."""
    by_target = defaultdict(list)
    for example in examples:
        by_target[example.language].append(example)
    return {target: _ranked(group) for target, group in by_target.items()}


def _ranked(examples: list[Example]) -> list[str]:
    distances: dict[str, list[float]] = defaultdict(lambda: [1.0] * DOUBT)
    for example in examples[:: len(examples) // SAMPLE + 1]:
        for language, word in example.sources.items():
            distances[language].append(Levenshtein.normalized_distance(word, example.targets[0]))
    return sorted(distances, key=lambda name: (sum(distances[name]) / len(distances[name]), name))
