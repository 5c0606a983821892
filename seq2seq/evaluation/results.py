"""The tables that a run leaves in its folder, and its closing summary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabulate import tabulate

from seq2seq.data.examples import Alignment, Corpus, Prediction
from seq2seq.data.units import join
from seq2seq.evaluation.edits import ERROR_KINDS
from seq2seq.evaluation.items import (
    Aligner,
    Item,
    ScoredItem,
    judge,
    score_languages,
    score_test_set,
)
from seq2seq.evaluation.old_cognacy import judge_by_the_others
from seq2seq.evaluation.old_correspondences import Occurrence, find_correspondences
from seq2seq.readers.tables import read_records, write_table

Row = dict[str, Any]
NOTHING = "∅"
EXAMPLES = 3  # words shown for a correspondence, and for its exceptions
SAMPLES = 5  # predictions shown when a run ends
SUMMARY_LABELS = {
    "edit_distance": "edit distance",
    "normalized_edit_distance": "normalized edit distance",
    "accuracy": "exact match",
    "top_5_accuracy": "gold in the top 5",
    "token_accuracy": "token accuracy",
    "b_cubed_f": "B-cubed F",
    "bleu": "BLEU",
    "chrf": "chrF",
    "calibration_error": "calibration error",
}


def write_results(
    folder: Path, corpus: Corpus, predictions: list[list[Prediction]], align: Aligner
) -> dict[str, Any]:
    """Write what the model predicted and learned, and return its scores on the test set."""
    items = judge(corpus, predictions, align)
    scored = [item for item in items if isinstance(item, ScoredItem)]
    several_targets = len({each.language for each in corpus.train + corpus.test}) > 1
    several_sources = len({name for each in corpus.train for name in each.sources}) > 1
    languages = score_languages(scored) if several_targets else {}
    rows = [_prediction_row(item, corpus, several_sources or several_targets) for item in items]
    _write(folder / "predictions.tsv", rows)
    _write(folder / "candidates.tsv", _candidate_rows(items, corpus))
    _write(folder / "languages.tsv", ({"language": name} | languages[name] for name in languages))
    pairs = [replace(each, targets=(gold,)) for each in corpus.train for gold in each.targets]
    if alignments := align(pairs):
        groups = defaultdict(list)
        for index, alignment in enumerate(alignments):
            groups[alignment.source_language, pairs[index].language].append(index)
        by_languages, cognates = {}, []
        for key, indices in groups.items():
            by_languages[key] = judge_by_the_others([alignments[index] for index in indices])
            for index, alignment in zip(indices, by_languages[key], strict=True):
                row = _cognate_row(alignment, pairs[index].language, corpus)
                cognates.append(_with_info(row, pairs[index].info))
        _write(folder / "cognates.tsv", cognates)
        _write(folder / "correspondences.tsv", _correspondence_rows(by_languages, corpus))
    return score_test_set(scored, languages, corpus.target_unit)


def summary(folder: Path, metrics: Mapping[str, Any]) -> str:
    """The scores beside those of copying, and a few predictions. `metrics` is metrics.json."""
    test = metrics["test"]
    scores = [
        (label, test[name], test.get(f"copy_{name}"))
        for name, label in SUMMARY_LABELS.items()
        if name in test
    ]
    for group, label in (("cognate", "likely cognates"), ("non_cognate", "others")):
        if count := test.get(f"{group}_count"):
            distances = test[f"{group}_edit_distance"], test[f"{group}_copy_edit_distance"]
            scores.append((f"edit distance, {count} {label}", *distances))
    parts = ["The test set has no gold answers, so nothing was scored."]
    if scores:
        parts = [tabulate(scores, [f"{test['count']} test items", "model", "copy"], floatfmt=".3f")]
    if "bleu" in test:
        parts.append(f"BLEU {test['bleu_signature']}\nchrF {test['chrf_signature']}")
    if (folder / "predictions.tsv").exists():
        records = read_records(folder / "predictions.tsv")
        header = ["source", "target", "prediction", "confidence"]
        samples = records[:: max(len(records) // SAMPLES, 1)][:SAMPLES]
        cells = [[record[name] for name in header] for record in samples]
        parts.append(tabulate(cells, header, disable_numparse=True))
    return "\n\n".join(parts)


def _prediction_row(item: Item, corpus: Corpus, name_languages: bool) -> Row:
    example, best = item.example, item.candidates[0]
    row: Row = {
        "source": join(example.sources[item.copied_language], corpus.source_unit),
        "target": "",
        "prediction": join(best.word, corpus.target_unit),
        "confidence": best.confidence,
        "log_probability": best.log_probability,
    }
    if isinstance(item, ScoredItem):
        row["target"] = join(item.prediction.gold, corpus.target_unit)
        row["edit_distance"] = item.prediction.distance
        row["copy_edit_distance"] = item.copy.distance
        row["errors"] = " ".join(kind for kind in ERROR_KINDS if kind in item.errors)
        if item.cognacy is not None:
            row["cognacy"] = item.cognacy
    row = _with_info(row, example.info)
    if name_languages:
        row |= {"source_language": item.copied_language, "target_language": example.language}
        for language, word in example.sources.items():
            row[f"source:{language}"] = join(word, corpus.source_unit)
    return row


def _candidate_rows(items: list[Item], corpus: Corpus) -> Iterator[Row]:
    for item in items:
        for rank, candidate in enumerate(item.candidates, start=1):
            row = {
                "source": join(item.example.sources[item.copied_language], corpus.source_unit),
                "rank": rank,
                "prediction": join(candidate.word, corpus.target_unit),
                "log_probability": candidate.log_probability,
                "confidence": candidate.confidence,
                "target_language": item.example.language,
            }
            yield _with_info(row, item.example.info)


def _cognate_row(alignment: Alignment, language: str, corpus: Corpus) -> Row:
    return {
        "source": join(alignment.source, corpus.source_unit),
        "target": join(alignment.target, corpus.target_unit),
        "cognacy": alignment.cognacy,
        "source_language": alignment.source_language,
        "target_language": language,
    }


def _correspondence_rows(
    by_languages: Mapping[tuple[str, str], list[Alignment]], corpus: Corpus
) -> Iterator[Row]:
    def words(occurrences: list[Occurrence]) -> str:
        pairs = dict.fromkeys(each.pair for each in occurrences[: 4 * EXAMPLES])
        return "; ".join(
            f"{join(pair.source, corpus.source_unit)} → {join(pair.target, corpus.target_unit)}"
            for pair in list(pairs)[:EXAMPLES]
        )

    for (source_language, target_language), alignments in by_languages.items():
        for rule in find_correspondences(alignments):
            yield {
                "source": rule.source or NOTHING,
                "target": rule.target or NOTHING,
                "condition": rule.condition,
                "count": len(rule.examples),
                "out_of": len(rule.examples) + len(rule.exceptions),
                "examples": words(rule.examples),
                "exceptions": words(rule.exceptions),
                "source_language": source_language,
                "target_language": target_language,
            }


def _with_info(row: Row, info: Mapping[str, str]) -> Row:
    return row | {name: value for name, value in info.items() if name not in row}


def _write(path: Path, rows: Iterable[Row]) -> None:
    """Write rows whose columns may differ. No rows, no file."""
    rows = list(rows)
    header = list(dict.fromkeys(name for row in rows for name in row))
    if rows:
        write_table(path, header, ([_cell(row.get(name)) for name in header] for row in rows))


def _cell(value: object) -> object:
    return f"{value:.4f}" if isinstance(value, float) else value
