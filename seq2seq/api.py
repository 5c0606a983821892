"""Training, predicting and scoring on plain lists, with the code and defaults of the commands."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from seq2seq import config, settings
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.limits import MIN_TRAINING_EXAMPLES, check_length
from seq2seq.data.split import DEV_FRACTION, hold_out
from seq2seq.data.units import check_unit
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.evaluation.metrics import Scores, languages_to_copy, match, score
from seq2seq.readers.forms import NO_WORD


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
    examples = _examples(sources, targets)
    for example in examples:
        for word in (*example.sources.values(), *example.targets):
            _check_word(word)
    train, dev = hold_out(examples, DEV_FRACTION, job["data"]["split_seed"])
    if len(train) < MIN_TRAINING_EXAMPLES or not dev:
        raise InputError(f"Too few pairs: {MIN_TRAINING_EXAMPLES + 1} different ones are needed.")
    source_unit, target_unit = (
        check_unit(job["data"].get(key, "segments"), f"data.{key}")
        for key in ("source_unit", "target_unit")
    )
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
    if not _is_list(sources):
        raise InputError("predict takes a list of sources: put a single one in a list.")
    for key in decoding.keys() - model.decoding.keys():
        raise settings.unknown("decoding setting", key, model.decoding)
    decoding = {key: value for key, value in decoding.items() if value is not None}
    count = 1 if top_k is None else top_k
    settings.check({"top_k": count, "decoding": decoding})
    language = _language("target", language, model.target_languages)
    examples = [Example(_cut(model, source), (), language) for source in sources]
    translations = model.translate(examples, top_k=count, **decoding) if examples else []
    if top_k is None:
        return [list(predictions[0].word) for predictions in translations]
    return [[(list(it.word), it.log_probability) for it in each] for each in translations]


def evaluate(predicted: Iterable[Any], targets: Iterable[Any], sources: Iterable[Any]) -> Scores:
    """Score predicted words beside the baseline that copies the source.

    A word is a list of segments. A target is a word or a list of alternative words. A source is a
    word or a mapping from language to word; then the language closest to these targets is copied.
    """
    words, examples = list(map(_word, predicted)), _examples(sources, targets)
    if not len(words) == len(examples) > 0:
        raise InputError(
            "evaluate needs as many predictions as targets, and at least one: "
            f"got {len(words)} and {len(examples)}."
        )
    predictions, copies = [], []
    copied = languages_to_copy(examples, examples)
    for word, example, language in zip(words, examples, copied, strict=True):
        predictions.append(match(word, example.targets))
        copies.append(match(example.sources[language], example.targets))
    return score(predictions, copies)


def load(path: str | Path, device: str = "cpu") -> Translator:
    """The model in a checkpoint. Loading never runs code from the file."""
    return Translator.load(Path(path).expanduser(), device=device)


def _examples(sources: Iterable[Any], targets: Iterable[Any]) -> list[Example]:
    sources, targets = list(sources), list(targets)
    if len(sources) != len(targets):
        raise InputError(f"There are {len(sources)} sources, but {len(targets)} targets.")
    pairs = zip(sources, targets, strict=True)
    return [Example(_sources(source), _golds(target)) for source, target in pairs]


def _sources(source: Any) -> dict[str, Word]:
    if not isinstance(source, Mapping):
        return {"source": _word(source)}
    present = {name: _word(word) for name, word in source.items() if not _is_missing(word)}
    return present or {"source": ()}


def _golds(target: Any) -> tuple[Word, ...]:
    has_alternatives = _is_list(target) and any(map(_is_list, target))
    return tuple(map(_word, target if has_alternatives else [target]))


def _word(word: Any) -> Word:
    segments = word.tolist() if hasattr(word, "tolist") else word  # an array or a tensor
    if not _is_list(segments) or any(map(_is_list, segments := list(segments))):
        raise InputError(
            f"A word is a list of segments, such as ['h', 'a', 'n', 't']: got {word!r}."
        )
    return tuple(unicodedata.normalize("NFC", str(segment)) for segment in segments)


def _check_word(word: Word) -> Word:
    if not word or not all(word):
        raise InputError(f"A word or one of its segments is empty: {list(word)}")
    return check_length(word)


def _is_list(value: Any) -> bool:
    is_scalar = isinstance(value, str | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def _is_missing(word: Any) -> bool:
    """None, the NaN that pandas puts in a gap, an empty word, or a table's mark such as `?`."""
    if isinstance(word, Collection):
        return "".join(map(str, word)).strip() in NO_WORD
    return word is None or (isinstance(word, float) and math.isnan(word))


def _cut(model: Translator, source: Any) -> dict[str, Word]:
    words = {}
    for name, word in (source if isinstance(source, Mapping) else {None: source}).items():
        language = _language("source", name, model.source_languages)
        if name is None or not _is_missing(word):
            cut = model.splitter(word) if isinstance(word, str) else _word(word)
            words[language] = _check_word(cut)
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
