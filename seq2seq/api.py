"""Training and predicting on plain lists, with the code and the defaults of the commands."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from seq2seq import config, settings
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.limits import MIN_TRAINING_EXAMPLES, check_length
from seq2seq.data.split import DEV_FRACTION, hold_out
from seq2seq.data.units import check_unit
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.evaluation.metrics import _as_golds, _as_sources, _as_word, evaluate

__all__ = ["evaluate", "load", "predict", "train_seq2seq"]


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
    sources, targets = list(sources), list(targets)
    if len(sources) != len(targets):
        raise InputError(f"There are {len(sources)} sources, but {len(targets)} targets.")
    examples = [_example(source, target) for source, target in zip(sources, targets, strict=True)]
    train, dev = hold_out(examples, DEV_FRACTION, job["data"]["split_seed"])
    if len(train) < MIN_TRAINING_EXAMPLES or not dev:
        raise InputError(f"Too few pairs: {MIN_TRAINING_EXAMPLES + 1} different ones are needed.")
    source_unit, target_unit = (
        check_unit(job["data"].get(key, "segments"), f"data.{key}")
        for key in ("source_unit", "target_unit")
    )
    from seq2seq.training.fit import fit  # predicting needs no Lightning

    return fit(Corpus(train, dev, [], source_unit, target_unit), job, None)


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
    if isinstance(sources, str | Mapping):
        raise InputError("predict takes a list of sources: put a single one in a list.")
    for key in decoding.keys() - model.decoding.keys():
        raise settings.unknown("decoding setting", key, model.decoding)
    count = 1 if top_k is None else top_k
    settings.check({"top_k": count, "decoding": decoding})
    language = _language("target", language, model.target_languages)
    examples = [Example(_cut(model, source), (), language) for source in sources]
    translations = model.translate(examples, top_k=count, **decoding) if examples else []
    if top_k is None:
        return [list(predictions[0].word) for predictions in translations]
    return [[(list(it.word), it.log_probability) for it in each] for each in translations]


def load(path: str | Path, device: str = "cpu") -> Translator:
    """The model in a checkpoint. Loading never runs code from the file."""
    return Translator.load(Path(path).expanduser(), device=device)


def _example(source: Any, target: Any) -> Example:
    sources = {language: _normalize(word) for language, word in _as_sources(source).items()}
    return Example(sources, tuple(map(_normalize, _as_golds(target))))


def _normalize(word: Word) -> Word:
    if not word:
        raise InputError("A word is empty: each needs at least one segment.")
    return check_length(tuple(unicodedata.normalize("NFC", segment) for segment in word))


def _cut(model: Translator, source: Any) -> dict[str, Word]:
    words = {}
    for name, word in (source if isinstance(source, Mapping) else {None: source}).items():
        language = _language("source", name, model.source_languages)
        if word is not None and len(word):
            cut = model.splitter(word) if isinstance(word, str) else _as_word(word)
            words[language] = model.splitter.known(_normalize(cut))
    if not words:
        raise InputError(f"A source is empty: {source!r}")
    return words


def _language(side: str, name: str | None, known: list[str]) -> str:
    if name is None and len(known) > 1:
        how = "give each source as a dict" if side == "source" else "name one as language="
        raise InputError(f"This model has several {side} languages ({', '.join(known)}): {how}")
    if name is not None and name not in known:
        raise settings.unknown(f"{side} language", name, known)
    return name or known[0]
