"""From a corpus and settings to a model of either kind, new or from a checkpoint."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from seq2seq.config.effects import check_effects
from seq2seq.config.keys import Plain, flatten, updated
from seq2seq.config.request import Request
from seq2seq.config.schema import OWN_RERANKING, DecodingSettings, Settings, auto_keys, check
from seq2seq.config.sizing import sized
from seq2seq.data.examples import Corpus, source_languages
from seq2seq.data.units import SENTENCE_UNITS
from seq2seq.decoding.loading import load
from seq2seq.decoding.rules import RulesTranslator, check_suits
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError

if TYPE_CHECKING:
    from seq2seq.runs.folder import RunFolder


def prepare(request: Request, corpus: Corpus) -> tuple[Settings, Translator | None]:
    """The settings, once the data and a checkpoint have had their say; and that checkpoint."""
    settings, start = request.settings(), None
    automatic = auto_keys(request.config)
    values = {key: value for key, value in sized(settings, corpus).items() if key in automatic}
    if settings.checkpoint:
        start = _serving(load(settings.checkpoint), settings, corpus)
        values |= _fixed_by(start, request, settings)
    if values:
        settings = check(Settings, updated(request.config, values))
    check_effects(settings, corpus, request.chosen, request.swept)
    if settings.model.name == "rules":
        check_suits(corpus)
    elif start and settings.trainer.max_epochs == 0 and settings.decoding.weighs_laws:
        _check_keeps_words(start, settings)
    return settings, start


def learn(
    corpus: Corpus, settings: Settings, start: Translator | None, folder: RunFolder | None
) -> Translator:
    """Train, or resume from `folder`. Without a folder, nothing is written."""
    if start and settings.trainer.max_epochs == 0:
        start.decoding = settings.decoding.model_dump()
        return start
    if settings.trainer.train_on_dev:
        corpus = replace(corpus, train=corpus.train + corpus.dev)
    translator: Translator
    if settings.model.name == "rules":
        translator = RulesTranslator.learn(corpus, settings.decoding)
    else:
        from seq2seq.training.fit import fit  # only a network needs torch and Lightning

        translator = fit(corpus, settings, start, folder)
        translator.contexts = _contexts(corpus, start.contexts if start else {})
    if not settings.trainer.train_on_dev:
        translator.calibrate(corpus.wanted(corpus.dev))
    return translator


def _contexts(corpus: Corpus, earlier: dict[str, Plain]) -> dict[str, Plain]:
    """The context vectors of each side. Fine-tuning on fewer words keeps the earlier ones."""
    from seq2seq.training.contexts import context_vectors

    sources = (word for each in corpus.train for word in each.sources.values())
    targets = (word for each in corpus.train for word in each.targets)
    sides = ("source", corpus.source_unit, sources), ("target", corpus.target_unit, targets)
    found = {side: context_vectors(words) for side, unit, words in sides if unit in SENTENCE_UNITS}
    return {
        side: max(new, earlier.get(side, new), key=lambda each: len(each["counts"]))
        for side, new in found.items()
    }


def _serving(start: Translator, settings: Settings, corpus: Corpus) -> Translator:
    """The checkpoint's model, if it can read this corpus."""
    name, trains = settings.checkpoint, settings.trainer.max_epochs != 0
    if (start.source_unit, start.target_unit) != (corpus.source_unit, corpus.target_unit):
        raise InputError(
            f"{name} turns {start.source_unit} into {start.target_unit}, but the data is read as "
            f"{corpus.source_unit} and {corpus.target_unit}."
        )
    if trains and isinstance(start, RulesTranslator):
        raise InputError(f"{name} holds sound laws, which are only scored: trainer.max_epochs=0.")
    examples = corpus.train + corpus.dev + corpus.test
    sources = source_languages(examples)
    targets = sorted({each.language for each in examples})
    start.rename(sources, targets)
    lacking = {*sources} - {*start.source_languages} | {*targets} - {*start.target_languages}
    if lacking and not trains:
        raise InputError(f"{name} was not trained on {', '.join(sorted(lacking))}: fine-tune it.")
    return start


def _check_keeps_words(start: Translator, settings: Settings) -> None:
    if not DecodingSettings(**start.decoding).weighs_laws:
        raise InputError(
            f"{settings.checkpoint} keeps no training words to fit sound laws on. Leave out "
            "decoding.laws_weight and decoding.reflex_weight, or fine-tune it."
        )


def _fixed_by(start: Translator, request: Request, settings: Settings) -> Plain:
    """A checkpoint keeps its architecture and reranking. Scored as it is, all its decoding."""
    values = flatten({"model": start.architecture()})
    if settings.trainer.max_epochs != 0:
        del values["model.dropout"]
    asked = flatten(request.config)
    for key, value in values.items():
        typed_as = "model" if key == "model.name" else key
        if {key, typed_as} & request.chosen and asked[key] not in (value, "auto"):
            raise InputError(f"{key}={asked[key]}, but {settings.checkpoint} has {value}.")
    stored = DecodingSettings(**start.decoding).model_dump()
    if settings.trainer.max_epochs != 0:
        kept = [name for name in OWN_RERANKING if stored[name]]
    else:
        kept = list(OWN_RERANKING if "decoding" in request.chosen else stored)
    keys = {f"decoding.{name}": stored[name] for name in kept}
    return values | {key: value for key, value in keys.items() if key not in request.chosen}
