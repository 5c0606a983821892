"""A setting is obeyed or refused: which settings have no effect beside which others."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from seq2seq.config.data import PairsData, WordListData
from seq2seq.config.keys import LANGUAGES, flatten
from seq2seq.config.schema import OWN_RERANKING, TENSORBOARD, Settings
from seq2seq.data.examples import Corpus
from seq2seq.data.units import has_words
from seq2seq.errors import InputError

NETWORK = ("vocabulary.", "vectors.", "augment.", "optimizer.", "batch.", "callbacks.", "trainer.")
ALWAYS_OBEYED = ("model.name", "trainer.threads", "trainer.accelerator", "trainer.max_epochs")
RERANKING = tuple(f"decoding.{key}" for key in OWN_RERANKING)
FOR_SEVERAL_SOURCES = (
    "augment.max_sources",
    "augment.drop_sources",
    "model.joint_sources",
    "vocabulary.most_sources",
)


class Idle(NamedTuple):
    keys: tuple[str, ...]  # one that ends in a dot stands for a block
    cause: str  # the key whose value leaves them without effect
    but: tuple[str, ...] = ()


def check_effects(
    settings: Settings, corpus: Corpus | None, chosen: Collection[str], swept: Collection[str]
) -> None:
    """Refuse a chosen key that changes nothing, unless its sweep may have jobs where it does."""
    swept = {"model.name" if key == "model" else key for key in swept}
    for keys, cause, but in (*_idle_data(settings), *_idle(settings, corpus)):
        blocks = tuple(key for key in keys if key.endswith("."))
        idle = [key for key in sorted(chosen) if key in keys or key.startswith(blocks)]
        if (idle := [key for key in idle if key not in but]) and cause not in swept:
            value = flatten(settings.model_dump()).get(cause)
            shown = value if isinstance(value, str) else json.dumps(value)
            raise InputError(f"{idle[0]} has no effect with {cause}={shown}. Leave it out.")


def _idle(settings: Settings, corpus: Corpus | None) -> Iterator[Idle]:
    model, trainer, decoding = settings.model, settings.trainer, settings.decoding
    preset = ("preset",) * (settings.preset != "default")
    training = (*NETWORK, *preset, *["callbacks"] * bool(settings.callbacks))
    if model.name == "rules":
        yield Idle(("decoding.rerank", *RERANKING), "model.name")
    if corpus and not has_words(corpus):
        yield Idle(("decoding.laws_weight", "decoding.reflex_weight"), "task")
    if not decoding.rerank:
        yield Idle(RERANKING, "decoding.rerank")
    elif corpus and decoding.beam_width == 1:
        yield Idle((*RERANKING, "decoding.rerank"), "decoding.beam_width")
    elif corpus and not (model.mirror or decoding.weighs_laws or decoding.fewest_edits):
        yield Idle(("decoding.rerank",), "model.mirror")
    if trainer.max_epochs == 0:
        yield Idle(training, "trainer.max_epochs", ALWAYS_OBEYED)
    elif model.name == "rules":
        obeyed = ("model.name", "trainer.threads", "trainer.train_on_dev")
        on_cpu = ("trainer", "trainer.accelerator") * (trainer.accelerator in ("auto", "cpu"))
        yield Idle((*training, "trainer", "model."), "model.name", obeyed + on_cpu)
    if trainer.max_epochs == 0 or model.name == "rules":
        if any(logger["_target_"] != TENSORBOARD for logger in settings.logger.values()):
            cause = "model.name" if trainer.max_epochs else "trainer.max_epochs"
            yield Idle(("logger", "logger."), cause)
        return
    if settings.checkpoint:
        yield Idle(("vocabulary.subwords", "vocabulary.copy_sources"), "checkpoint")
    if model.name != "aligned" and model.cognate_weighting is False:
        yield Idle(("model.cognate_weighting",), "model.name")
    if model.name != "aligned" and model.joint_sources:
        yield Idle(("model.joint_sources",), "model.name")
    if model.one_hot:
        yield Idle(("model.embedding_size", *["model.features"] * model.features), "model.one_hot")
    elif model.residual and model.embedding_size != model.hidden_size and corpus:
        yield Idle(("model.residual",), "model.hidden_size")
    if settings.vectors.freeze and not settings.vectors.path:
        yield Idle(("vectors.freeze",), "vectors.path")
    if settings.callbacks.get("dropout_schedule", {}).get("shape") == "constant":
        yield Idle(("callbacks.dropout_schedule.start",), "callbacks.dropout_schedule.shape")
    if trainer.bfloat16 and "precision" in (trainer.model_extra or {}):
        yield Idle(("trainer.bfloat16",), "trainer.precision")
    if corpus and all(len(example.sources) == 1 for example in corpus.train):
        yield Idle(FOR_SEVERAL_SOURCES, "source")


def _idle_data(settings: Settings) -> Iterator[Idle]:
    data = settings.data
    if not isinstance(data, WordListData | PairsData):
        yield Idle(LANGUAGES, "task")
    if settings.pair and settings.source and settings.target:
        yield Idle(("pair",), "source")
    if isinstance(data, PairsData) and data.test and data.dev and not data.train_size:
        yield Idle(("data.split_seed",), "data.dev")
