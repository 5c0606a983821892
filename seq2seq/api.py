"""Training, predicting and scoring in Python, with the code and defaults of the commands.

A word is a list of segments, or text. Words come in a list or a Series. Several source languages
come as a dict for each item, or as a DataFrame with a column for each.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from seq2seq.config.compose import compose
from seq2seq.config.data import Columns, SentencesData
from seq2seq.config.keys import LANGUAGES, Plain, key_of
from seq2seq.config.schema import PredictSettings, check
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.limits import MIN_TRAINING_EXAMPLES
from seq2seq.data.split import DEV_FRACTION, hold_out
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError, unknown
from seq2seq.evaluation import metrics
from seq2seq.readers.languages import form_records, load_wordlist
from seq2seq.readers.objects import (
    read_evaluation,
    read_sources,
    read_targets,
    read_training,
    written,
)
from seq2seq.training.learning import learn, prepare

FOR_COMMANDS = (
    "data.",
    "hydra",
    "logger",
    "rerun",
    "objective",
    "skip_tables",
    "trainer.enable_checkpointing",
    *LANGUAGES,
)
FOR_WORDS = ("data.source_unit", "data.target_unit", "data.split_seed", "hydra.searchpath")


def train_seq2seq(sources: Any, targets: Any, overrides: Sequence[str] = ()) -> Translator:
    """Train a model, with a small part of the pairs held out as dev data. Nothing is written.

    A target may be a list of alternative words. `overrides` are those of train.py.
    """
    overrides = [overrides] if isinstance(overrides, str) else list(overrides)
    _refuse_files(map(key_of, overrides))
    request = compose(["task=pairs", *overrides])
    if request.is_sweep:
        raise InputError("That experiment is a sweep, and train_seq2seq trains one model.")
    _refuse_files(sorted(request.chosen))  # an experiment's, too
    data = request.settings().data
    unit = "words" if isinstance(data, SentencesData) else "segments"
    units = getattr(data, "source_unit", unit), getattr(data, "target_unit", unit)
    train, dev = hold_out(read_training(sources, targets, *units), DEV_FRACTION, data.split_seed)
    if len(train) < MIN_TRAINING_EXAMPLES or not dev:
        raise InputError(f"Too few pairs: {MIN_TRAINING_EXAMPLES + 1} different ones are needed.")
    corpus = Corpus(train, dev, [], *units)
    settings, start = prepare(request, corpus)
    model = learn(corpus, settings, start, None)
    if model is not start:
        learned = replace(corpus, train=train + dev) if settings.trainer.train_on_dev else corpus
        model.listed_laws = partial(_list_laws, learned, model)
    return model


def predict(
    model: Translator,
    sources: Any,
    top_k: int | None = None,
    language: str | None = None,
    confidence: bool = False,
    **decoding: Any,
) -> list[Any]:
    """A word for each source; with `top_k`, a list of that many (word, log probability) for each.

    `confidence` adds the chance that the word is exactly right: (word, confidence), or with `top_k`
    (word, log probability, confidence). For a gap, the word is None and the list is empty.
    `language` is the target, for a model that has several and did not learn to fill just one.
    `decoding` may set `beam_width`, `rerank` and `length_penalty`.
    """
    asked = {"top_k": 1 if top_k is None else top_k, "confidence": confidence, "decoding": decoding}
    settings = check(PredictSettings, asked)
    examples = _examples(model, sources, language)
    if settings.decoding.rerank:
        model.check_reranks(settings.decoding.beam_width)
    changes = settings.decoding.model_dump(exclude_none=True)
    present = [each for each in examples if each.sources]
    found = iter(model.translate(present, settings.top_k, **changes) if present else ())
    ranked: list[list[tuple[Any, ...]]] = [
        [(written(word, model.target_unit), *scores) for word, *scores in next(found)]
        if each.sources
        else []
        for each in examples
    ]
    if top_k is not None:
        return ranked if confidence else [[it[:2] for it in each] for each in ranked]
    best = [each[0] if each else (None, math.nan, math.nan) for each in ranked]
    return [(word, chance) if confidence else word for word, _, chance in best]


def score(
    model: Translator, sources: Any, targets: Any, language: str | None = None
) -> list[float]:
    """The log probability of each target, given its source: of any alternative; NaN for a gap."""
    examples = _examples(model, sources, language)
    golds = read_targets(targets, model.target_splitter)
    if len(examples) != len(golds):
        raise InputError(f"There are {len(examples)} sources, but {len(golds)} targets.")
    examples = [replace(each, targets=words) for each, words in zip(examples, golds, strict=True)]
    scores = iter(model.score([each for each in examples if each.sources and each.targets]))
    return [next(scores) if each.sources and each.targets else math.nan for each in examples]


def evaluate(predicted: Any, targets: Any, sources: Any) -> metrics.Scores:
    """Score predicted words beside the baseline that copies the source.

    A target may be a list of alternative words. Of several sources, the language that is closest
    to these targets is copied.
    """
    words, examples = read_evaluation(predicted, targets, sources)
    predictions, copies = [], []
    copied = metrics.languages_to_copy(examples, examples)
    for word, example, language in zip(words, examples, copied, strict=True):
        predictions.append(metrics.match(word, example.targets))
        copies.append(metrics.match(example.sources[language], example.targets))
    return metrics.score(predictions, copies)


def read_wordlist(path: str | Path, encoding: str = "utf-8", **columns: str) -> Any:
    """A DataFrame with a row per form. `columns` may name those of `data.columns`."""
    import pandas as pd

    wordlist = load_wordlist(Path(path).expanduser(), encoding, check(Columns, columns))
    return pd.DataFrame(form_records(wordlist))


def _refuse_files(keys: Iterable[str]) -> None:
    for key in keys:
        if key.startswith(FOR_COMMANDS) and key not in FOR_WORDS:
            raise InputError(f"{key} has no effect here: train_seq2seq reads and writes no files.")


def _list_laws(corpus: Corpus, model: Translator) -> list[Plain]:
    from seq2seq.evaluation.kinship import Kinship
    from seq2seq.evaluation.results import law_rows

    return list(law_rows(Kinship(corpus, model, is_new=True)))


def _examples(model: Translator, sources: Any, language: str | None) -> list[Example]:
    if not isinstance(model, Translator):
        raise InputError("A model comes first: one from train_seq2seq or load.")
    known = model.target_languages
    language = model.usual_target if language is None else language
    if language is None and len(known) > 1:
        raise InputError(
            f"This model has several targets ({', '.join(known)}): name one as language="
        )
    if language is not None and language not in known:
        raise unknown("target language", language, known)
    rows = read_sources(sources, model.splitter, model.source_languages)
    language = language or known[0]
    for row in rows if len(known) > 1 else ():
        row.pop(language, None)  # a whole table holds the answers too
    return [Example(row, (), language) for row in rows]
