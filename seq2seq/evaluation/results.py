"""A run's scores, and the tables behind them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from sys import intern

from pandas import DataFrame

from seq2seq.config.keys import Plain
from seq2seq.config.schema import Settings
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.units import join
from seq2seq.decoding.translator import Translator
from seq2seq.evaluation.answers import Answer, ScoredAnswer, score_all, score_languages
from seq2seq.evaluation.edits import ERROR_KINDS
from seq2seq.evaluation.kinship import Kinship
from seq2seq.evaluation.metrics import languages_to_copy
from seq2seq.evaluation.misfits import misfit_rows

CANDIDATES = 5  # kept for each item


def evaluate_run(
    model: Translator, corpus: Corpus, settings: Settings
) -> tuple[Plain, dict[str, DataFrame]]:
    """The blocks of metrics.json, and the tables by file name."""
    is_new = settings.trainer.max_epochs != 0
    saw_dev = is_new and settings.trainer.train_on_dev
    learned = replace(corpus, train=corpus.train + corpus.dev) if saw_dev else corpus
    kinship = Kinship(learned, model, is_new)
    answers, languages, scores = _evaluate(model, corpus.test, kinship)
    metrics = {"test": scores}
    if corpus.dev and not saw_dev:
        metrics["dev"] = _evaluate(model, corpus.wanted(corpus.dev), kinship)[2]
    named = len(model.source_languages) > 1 or len(model.target_languages) > 1
    rows = {
        "predictions": (_prediction_row(each, corpus, named) for each in answers),
        "candidates": _candidate_rows(answers, corpus),
        "languages": ({"language": name} | languages[name] for name in languages),
        "cognates": _cognate_rows(kinship),
        "correspondences": law_rows(kinship),
        "misfits": misfit_rows(corpus.cognate_sets, corpus.names),
    }
    wanted = {name: list(rows[name]) for name in rows if name not in settings.skip_tables}
    tables = {f"{name}.tsv": _table(wanted[name]) for name in wanted if wanted[name]}
    if corpus.outputs:
        for name, (header, *cells) in corpus.outputs([it.candidates[0] for it in answers]).items():
            tables[name] = DataFrame(cells, columns=header)
    return metrics, tables


def _evaluate(
    model: Translator, examples: Sequence[Example], kinship: Kinship
) -> tuple[list[Answer], dict[str, dict[str, float]], Plain]:
    """Each example's answer; the scores of each target language, if several; and those of all."""
    copied = languages_to_copy(examples, kinship.corpus.train)
    parts = zip(examples, model.translate(examples, CANDIDATES), copied, strict=True)
    answers = [
        (ScoredAnswer if each.targets else Answer)(each, found, name) for each, found, name in parts
    ]
    scored = [each for each in answers if isinstance(each, ScoredAnswer)]
    if not scored:
        return answers, {}, {"count": 0}
    nearest = [replace(each.example, targets=(each.prediction.gold,)) for each in scored]
    for answer, score in zip(scored, model.log_probabilities(nearest), strict=True):
        answer.log_probabilities["bits_per_segment"] = score
    kinship.annotate(scored, model)
    languages = score_languages(scored) if len(model.target_languages) > 1 else {}
    scores = score_all(scored, languages, model.target_unit)
    return answers, languages, scores | model.own_scores([each.example for each in scored])


def _prediction_row(answer: Answer, corpus: Corpus, name_languages: bool) -> Plain:
    example, best = answer.example, answer.candidates[0]
    row: Plain = {
        "source": join(answer.source, corpus.source_unit),
        "target": "",
        "prediction": join(best.word, corpus.target_unit),
        "confidence": best.confidence,
        "log_probability": best.log_probability,
    }
    if isinstance(answer, ScoredAnswer):
        row |= {
            "target": join(answer.prediction.gold, corpus.target_unit),
            "edit_distance": answer.prediction.distance,
            "copy_edit_distance": answer.copy.distance,
            "errors": " ".join(kind for kind in ERROR_KINDS if kind in answer.errors),
            **({} if answer.cognacy is None else {"cognacy": answer.cognacy}),
            **answer.baselines,
            "target_log_probability": answer.log_probabilities["bits_per_segment"],
            "golds": len(example.targets),
        }
    row = _with_info(row, example.info)
    if name_languages:
        row |= {"source_language": answer.copied, "target_language": example.language}
        for language, word in example.sources.items():  # each gap of a wide row repeats them
            row[intern(f"source:{language}")] = intern(join(word, corpus.source_unit))
    return row


def _candidate_rows(answers: list[Answer], corpus: Corpus) -> Iterator[Plain]:
    for answer in answers:
        for rank, candidate in enumerate(answer.candidates, start=1):
            row = {
                "source": join(answer.source, corpus.source_unit),
                "rank": rank,
                "prediction": join(candidate.word, corpus.target_unit),
                "log_probability": candidate.log_probability,
                "confidence": candidate.confidence,
                "target_language": answer.example.language,
            }
            yield _with_info(row, answer.example.info)


def _cognate_rows(kinship: Kinship) -> Iterator[Plain]:
    for (source, target), relation in kinship.relations.items():
        chances = relation.judge.of_training if relation.judge else []
        for example, chance in zip(relation.examples, chances, strict=False):
            row = {
                "source": join(example.sources[source], kinship.corpus.source_unit),
                "target": join(example.targets[0], kinship.corpus.target_unit),
                "cognacy": chance,
                "source_language": source,
                "target_language": target,
            }
            yield _with_info(row, example.info)


def law_rows(kinship: Kinship) -> Iterator[Plain]:
    units = kinship.corpus.source_unit, kinship.corpus.target_unit
    for (source, target), relation in kinship.relations.items():
        for row in relation.laws.rows(*(partial(join, unit=unit) for unit in units)):
            yield row | {"source_language": source, "target_language": target}


def _table(rows: list[Plain]) -> DataFrame:
    """Whole numbers stay so beside the empty cells of items without a gold."""
    table = DataFrame(rows)
    gapped = [name for name in table if name.endswith(("edit_distance", "golds"))]
    return table.astype(dict.fromkeys(gapped, "Int64")) if "prediction" in table else table


def _with_info(row: Plain, info: Mapping[str, str]) -> Plain:
    return row | {name: value for name, value in info.items() if name not in row}
