"""Jobs pooled by pair and setting, and the tests between them.

The unit of every interval and test is the test item. Seeds answer the same items, so they are
averaged first; folds answer different items, so they add to them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from statistics import fmean, stdev

import numpy as np

from seq2seq.evaluation.significance import (
    SIGNIFICANCE_LEVEL,
    bootstrap_interval,
    holm,
    paired_test,
)
from seq2seq.report.jobs import Job
from seq2seq.report.naming import Pair

ItemKey = tuple[str, str, str, int]  # target language, concept, source, and which such row
MAX_SETTINGS_ALL_AGAINST_ALL = 8  # with more, each is compared with the best alone


@dataclass
class Difference:
    """One side's edit distance less the other's, on the items that both answered."""

    mean: float
    p_value: float

    @property
    def outcome(self) -> str:
        if self.p_value >= SIGNIFICANCE_LEVEL:
            return "unclear"
        return "better" if self.mean < 0 else "worse"


@dataclass
class Result:
    """The scored jobs of one pair and one setting."""

    pair: Pair
    setting: str
    jobs: list[Job]
    distances: dict[ItemKey, float] = field(default_factory=dict)
    interval: tuple[float, float] | None = None
    against_copy: Difference | None = None

    def values(self, metric: str) -> list[float]:
        return [job.scores[metric] for job in self.jobs if metric in job.scores]

    def mean(self, metric: str = "edit_distance") -> float | None:
        return fmean(values) if (values := self.values(metric)) else None

    def spread(self, metric: str) -> float | None:
        return stdev(values) if len(values := self.values(metric)) > 1 else None

    @property
    def gain(self) -> float | None:
        """The percentage of copying's edit distance that the model saves."""
        model, copy = self.mean(), self.mean("copy_edit_distance")
        return 100 * (1 - model / copy) if model is not None and copy else None

    @property
    def outcome(self) -> str:
        return self.against_copy.outcome if self.against_copy else "unclear"


@dataclass
class Comparison:
    """Two settings on one pair."""

    first: Result
    second: Result
    items: int
    difference: Difference


@dataclass
class Analysis:
    by_pair: dict[Pair, list[Result]]  # each pair's results, best first
    settings: list[str]  # best first
    comparisons: list[Comparison]

    @property
    def results(self) -> list[Result]:
        return [result for results in self.by_pair.values() for result in results]


def analyse(jobs: Sequence[Job], pairs: Sequence[Pair], settings: Sequence[str]) -> Analysis:
    groups = defaultdict(list)
    for job, pair, setting in zip(jobs, pairs, settings, strict=True):
        if "edit_distance" in job.scores:
            groups[pair, setting].append(job)
    results = [_pool(pair, setting, group) for (pair, setting), group in groups.items()]
    by_pair: dict[Pair, list[Result]] = {}
    for result in sorted(results, key=lambda result: (result.pair, result.mean())):
        by_pair.setdefault(result.pair, []).append(result)
    comparisons = [each for results in by_pair.values() for each in _compare(results)]
    _correct([result.against_copy for result in results if result.against_copy], len(results))
    # The best was picked from the data, so even the comparisons left out count.
    possible = sum(comb(len(results), 2) for results in by_pair.values())
    _correct([comparison.difference for comparison in comparisons], possible)
    return Analysis(by_pair, _rank_settings(by_pair), comparisons)


def _pool(pair: Pair, setting: str, jobs: list[Job]) -> Result:
    answers = defaultdict(list)
    for job in jobs:
        seen: Counter[tuple[str, str, str]] = Counter()
        for row in job.scored_rows():
            item = row.get("target_language", ""), row.get("concept", ""), row["source"]
            seen[item] += 1
            answer = int(row["edit_distance"]), int(row["copy_edit_distance"])
            answers[(*item, seen[item])].append(answer)
    if not answers:
        return Result(pair, setting, jobs)
    model, copy = (
        np.array([sum(answer[side] for answer in each) / len(each) for each in answers.values()])
        for side in (0, 1)
    )
    weights = _weights(list(answers))
    distances = dict(zip(answers, model.tolist(), strict=True))
    against_copy = Difference(*paired_test(model - copy, weights))
    return Result(pair, setting, jobs, distances, bootstrap_interval(model, weights), against_copy)


def _weights(items: list[ItemKey]) -> np.ndarray:
    """Each target language counts the same, as it does in a run's score."""
    sizes = Counter(item[0] for item in items)
    return np.array([1 / sizes[item[0]] for item in items])


def _compare(results: list[Result]) -> Iterator[Comparison]:
    best, *others = results
    few = len(results) <= MAX_SETTINGS_ALL_AGAINST_ALL
    for first, second in combinations(results, 2) if few else ((best, each) for each in others):
        if items := [item for item in first.distances if item in second.distances]:
            gaps = np.array([first.distances[item] - second.distances[item] for item in items])
            difference = Difference(*paired_test(gaps, _weights(items)))
            yield Comparison(first, second, len(items), difference)


def _correct(differences: list[Difference], family_size: int) -> None:
    corrected = holm([difference.p_value for difference in differences], family_size)
    for difference, p_value in zip(differences, corrected, strict=True):
        difference.p_value = p_value


def _rank_settings(by_pair: dict[Pair, list[Result]]) -> list[str]:
    """Order settings by how many others they lead, less how many they trail, over all pairs."""
    lead: Counter[str] = Counter()
    for results in by_pair.values():
        for rank, result in enumerate(results):
            lead[result.setting] += len(results) - 1 - 2 * rank
    return [setting for setting, _ in lead.most_common()]
