"""A model's answers to the dev or test examples, and their scores as a whole."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

from seq2seq.data.examples import Example, Prediction, Word
from seq2seq.data.units import SENTENCE_UNITS
from seq2seq.evaluation.cognacy import LIKELY_COGNATE
from seq2seq.evaluation.edits import ERROR_KINDS, error_kinds
from seq2seq.evaluation.metrics import Match, calibration_error, match, score
from seq2seq.evaluation.sentences import sentence_scores
from seq2seq.evaluation.sigtyp import sigtyp_scores


@dataclass
class Answer:
    """An example with the model's candidates, best first."""

    example: Example
    candidates: list[Prediction]
    copied: str  # the source language that the copy baseline takes

    @property
    def source(self) -> Word:
        return self.example.sources[self.copied]


@dataclass
class ScoredAnswer(Answer):
    """One whose gold is known."""

    cognacy: float | None = None
    baselines: dict[str, int] = field(default_factory=dict)  # edit distances, by the score's name
    log_probabilities: dict[str, float] = field(default_factory=dict)  # of `prediction.gold`

    def __post_init__(self) -> None:
        self.prediction: Match = match(self.candidates[0].word, self.example.targets)
        self.copy: Match = match(self.source, self.example.targets)
        self.errors = error_kinds(self.prediction.gold, self.prediction.word)


def score_languages(answers: Sequence[ScoredAnswer]) -> dict[str, dict[str, float]]:
    """Score each target language apart."""
    groups = defaultdict(list)
    for answer in answers:
        groups[answer.example.language].append(answer)
    return {
        language: _word_scores(group) | sigtyp_scores([each.prediction for each in group])
        for language, group in groups.items()
    }


def score_all(
    answers: Sequence[ScoredAnswer], languages: dict[str, dict[str, float]], unit: str
) -> dict[str, Any]:
    """A block of metrics.json. Scores in `languages`, if any, are averaged over them."""
    scores: dict[str, Any] = _word_scores(answers)
    if languages:
        names = next(iter(languages.values()))
        scores = {name: fmean(each[name] for each in languages.values()) for name in names}
        scores["count"] = len(answers)
    if unit in SENTENCE_UNITS:
        golds = [each.example.targets for each in answers]
        scores |= sentence_scores([each.prediction.word for each in answers], golds, unit)
    scores["calibration_error"] = calibration_error(
        [each.candidates[0].confidence for each in answers],
        [each.prediction.distance == 0 for each in answers],
    )
    errors = Counter(kind for each in answers for kind in each.errors)
    return scores | _cognacy_scores(answers) | {f"{kind}s": errors[kind] for kind in ERROR_KINDS}


def _word_scores(answers: Sequence[ScoredAnswer]) -> dict[str, float]:
    scores = asdict(score([each.prediction for each in answers], [each.copy for each in answers]))
    for k in (3, 5):
        scores[f"top_{k}_accuracy"] = fmean(
            any(it.word in each.example.targets for it in each.candidates[:k]) for each in answers
        )
    for name in answers[0].baselines:
        scores[name] = fmean(each.baselines[name] for each in answers)
    segments = sum(len(each.prediction.gold) + 1 for each in answers)  # the end is one
    for name in answers[0].log_probabilities:
        total = sum(each.log_probabilities[name] for each in answers)
        scores[name] = -total / math.log(2) / segments
    return scores


def _cognacy_scores(answers: Sequence[ScoredAnswer]) -> dict[str, float]:
    groups = defaultdict(list)
    for each in answers:
        if each.cognacy is not None:
            groups["cognate" if each.cognacy >= LIKELY_COGNATE else "non_cognate"].append(each)
    return {
        f"{prefix}_{name}": value
        for prefix, group in sorted(groups.items())
        for name, value in _word_scores(group).items()
        if name in ("count", "edit_distance", "copy_edit_distance", "accuracy")
    }
