"""A run's test items, and their scores as a whole."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import Any

from seq2seq.data.examples import Alignment, Corpus, Example, Prediction
from seq2seq.data.units import SENTENCE_UNITS
from seq2seq.evaluation.edits import ERROR_KINDS, error_kinds
from seq2seq.evaluation.metrics import Match, calibration_error, languages_to_copy, match, score
from seq2seq.evaluation.old_correspondences import LIKELY_COGNATE
from seq2seq.evaluation.sentences import sentence_scores
from seq2seq.evaluation.sigtyp import sigtyp_scores

Aligner = Callable[[list[Example]], list[Alignment] | None]
TOP_K = (3, 5)


@dataclass
class Item:
    """A test example with the model's answers, best first."""

    example: Example
    candidates: list[Prediction]
    copied_language: str


@dataclass
class ScoredItem(Item):
    """An item whose gold is known."""

    prediction: Match
    copy: Match
    errors: list[str]
    cognacy: float | None = None


def judge(corpus: Corpus, predictions: list[list[Prediction]], align: Aligner) -> list[Item]:
    """Compare each test example's answer, and its copied source, with the gold if it has one."""
    copied = languages_to_copy(corpus.test, corpus.train)
    items = [_judge_one(*parts) for parts in zip(corpus.test, predictions, copied, strict=True)]
    scored = [item for item in items if isinstance(item, ScoredItem)]
    # Cognacy is judged on the gold nearest the source, so the prediction has no say in it.
    pairs = [replace(item.example, targets=(item.copy.gold,)) for item in scored]
    if pairs and (alignments := align(pairs)):
        for item, alignment in zip(scored, alignments, strict=True):
            item.cognacy = alignment.cognacy
    return items


def _judge_one(example: Example, candidates: list[Prediction], language: str) -> Item:
    if not example.targets:
        return Item(example, candidates, language)
    prediction = match(candidates[0].word, example.targets)
    copy = match(example.sources[language], example.targets)
    errors = error_kinds(prediction.gold, prediction.word)
    return ScoredItem(example, candidates, language, prediction, copy, errors)


def score_languages(items: Sequence[ScoredItem]) -> dict[str, dict[str, float]]:
    """Score each target language apart."""
    groups = defaultdict(list)
    for item in items:
        groups[item.example.language].append(item)
    return {
        language: _word_scores(group) | sigtyp_scores([item.prediction for item in group])
        for language, group in groups.items()
    }


def score_test_set(
    items: Sequence[ScoredItem], languages: dict[str, dict[str, float]], unit: str
) -> dict[str, Any]:
    """The "test" block of metrics.json. Scores in `languages`, if any, are averaged over them."""
    if not items:
        return {"count": 0}
    scores: dict[str, Any] = _word_scores(items)
    if languages:
        names = next(iter(languages.values()))
        scores = {name: fmean(each[name] for each in languages.values()) for name in names}
        scores["count"] = len(items)
    if unit in SENTENCE_UNITS:
        golds = [item.example.targets for item in items]
        scores |= sentence_scores([item.prediction.word for item in items], golds, unit)
    scores["calibration_error"] = calibration_error(
        [item.candidates[0].confidence for item in items],
        [item.prediction.distance == 0 for item in items],
    )
    errors = Counter(kind for item in items for kind in item.errors)
    return scores | _cognacy_scores(items) | {f"{kind}s": errors[kind] for kind in ERROR_KINDS}


def _word_scores(items: Sequence[ScoredItem]) -> dict[str, float]:
    scores = asdict(score([item.prediction for item in items], [item.copy for item in items]))
    for k in TOP_K:
        scores[f"top_{k}_accuracy"] = fmean(
            any(each.word in item.example.targets for each in item.candidates[:k]) for item in items
        )
    return scores


def _cognacy_scores(items: Sequence[ScoredItem]) -> dict[str, float]:
    groups = defaultdict(list)
    for item in items:
        if item.cognacy is not None:
            groups["cognate" if item.cognacy >= LIKELY_COGNATE else "non_cognate"].append(item)
    return {
        f"{prefix}_{name}": value
        for prefix, group in sorted(groups.items())
        for name, value in _word_scores(group).items()
        if name in ("count", "edit_distance", "copy_edit_distance", "accuracy")
    }
