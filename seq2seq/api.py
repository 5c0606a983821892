"""Training, predicting and scoring on plain lists, with the code and defaults of the commands."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from seq2seq import config, settings
from seq2seq.config.data import Columns
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.limits import MIN_TRAINING_EXAMPLES
from seq2seq.data.split import DEV_FRACTION, hold_out
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.evaluation.metrics import Scores, languages_to_copy, match, score
from seq2seq.readers import objects
from seq2seq.readers.languages import form_records, load_wordlist


def train_seq2seq(
    sources: Iterable[Any], targets: Iterable[Any], overrides: Sequence[str] = ()
) -> Translator:
    """Train a model, with a small part of the pairs held out as dev data. Nothing is written.

    A word is a list of segments. A source is a word, or a dict from language to word. A target is
    a word, or a list of alternative words. `overrides` are those of train.py.
    """
    job = config.compose(
        ["task=pairs", *([overrides] if isinstance(overrides, str) else overrides)]
    )
    source_unit, target_unit = (
        job["data"].get(key, "segments") for key in ("source_unit", "target_unit")
    )
    examples = objects.read_training(sources, targets, source_unit, target_unit)
    train, dev = hold_out(examples, DEV_FRACTION, job["data"]["split_seed"])
    if len(train) < MIN_TRAINING_EXAMPLES or not dev:
        raise InputError(f"Too few pairs: {MIN_TRAINING_EXAMPLES + 1} different ones are needed.")
    from seq2seq.training.fit import fit  # predicting needs no Lightning

    threads = torch.get_num_threads()
    try:  # the caller keeps their own threads and random numbers
        with torch.random.fork_rng(devices=[]):
            return fit(Corpus(train, dev, [], source_unit, target_unit), job, None)
    finally:
        torch.set_num_threads(threads)


def predict(
    model: Translator,
    sources: Iterable[Any],
    top_k: int | None = None,
    language: str | None = None,
    **decoding: Any,
) -> list[Any]:
    """A word for each source; with `top_k`, a list of that many (word, log probability) for each.

    A source is a list of segments, text as predict.py takes it, or a dict from language to either.
    `language` is the target, for a model that has several. `decoding` may set `beam_width`,
    `rerank` and `length_penalty`.
    """
    if not isinstance(model, Translator):
        raise InputError("predict takes a model first: one from train_seq2seq or load.")
    for key in decoding.keys() - model.decoding.keys():
        raise settings.unknown("decoding setting", key, model.decoding)
    decoding = {key: value for key, value in decoding.items() if value is not None}
    count = 1 if top_k is None else top_k
    settings.check({"top_k": count, "decoding": decoding})
    language = _language("target", language, model.target_languages)
    rows = objects.read_sources(sources, model.splitter, model.source_languages)
    examples = [Example(row, (), language) for row in rows]
    translations = model.translate(examples, top_k=count, **decoding) if examples else []
    if top_k is None:
        return [
            objects.written(predictions[0].word, model.target_unit) for predictions in translations
        ]
    return [
        [(objects.written(it.word, model.target_unit), it.log_probability) for it in each]
        for each in translations
    ]


def evaluate(predicted: Iterable[Any], targets: Iterable[Any], sources: Iterable[Any]) -> Scores:
    """Score predicted words beside the baseline that copies the source.

    A word is a list of segments. A target is a word or a list of alternative words. A source is a
    word or a mapping from language to word; then the language closest to these targets is copied.
    """
    words, examples = objects.read_evaluation(predicted, targets, sources)
    predictions, copies = [], []
    copied = languages_to_copy(examples, examples)
    for word, example, language in zip(words, examples, copied, strict=True):
        predictions.append(match(word, example.targets))
        copies.append(match(example.sources[language], example.targets))
    return score(predictions, copies)


def load(path: str | Path, device: str = "cpu") -> Translator:
    """The model in a checkpoint. Loading never runs code from the file."""
    return Translator.load(Path(path).expanduser(), device=device)


def read_wordlist(path: str | Path, encoding: str = "utf-8", **columns: str) -> Any:
    """A DataFrame with a row per form. `columns` may name those of `data.columns`."""
    import pandas

    for role in columns.keys() - Columns.model_fields.keys():
        raise InputError(f"{role}= is none of {', '.join(Columns.model_fields)}.")
    wordlist = load_wordlist(Path(path).expanduser(), encoding, Columns(**columns))
    return pandas.DataFrame(form_records(wordlist))


def _language(side: str, name: str | None, known: list[str]) -> str:
    if name is None and len(known) > 1:
        how = "give each source as a dict" if side == "source" else "name one as language="
        raise InputError(f"This model has several {side} languages ({', '.join(known)}): {how}")
    if name is not None and name not in known:
        raise settings.unknown(f"{side} language", name, known)
    return name or known[0]
