"""From a corpus and a config to a trained model."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.loggers import TensorBoardLogger

from seq2seq.data.examples import Corpus
from seq2seq.data.module import DataModule
from seq2seq.decoding.checkpoint import pick_device
from seq2seq.decoding.translator import Translator
from seq2seq.training.callbacks import CALLBACKS
from seq2seq.training.module import Seq2Seq
from seq2seq.training.pretrained import PretrainedVectors
from seq2seq.training.recording import Recorder


class DevScores(Callback):
    """Comes before all other callbacks, which read the scores."""

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        module.score_epoch()


def fit(corpus: Corpus, config: Mapping[str, Any], folder: Path | None) -> Translator:
    """Train, or resume from `folder`. Without a folder, nothing is written."""
    settings = config["trainer"]
    device = pick_device(settings["accelerator"])
    if settings["threads"]:
        torch.set_num_threads(settings["threads"])
    if settings["train_on_dev"]:
        corpus = replace(corpus, train=corpus.train + corpus.dev)
    torch.manual_seed(config["seed"])
    translator = Translator.untrained(corpus, config)
    resume = folder / "resume.ckpt" if folder else None
    with _quiet_lightning():
        trainer = Trainer(
            accelerator=device.type,
            devices=settings["devices"],
            precision="bf16-mixed" if settings["bfloat16"] and _has_bfloat16(device) else "32-true",
            max_epochs=settings["max_epochs"],
            callbacks=_callbacks(translator, config, folder),
            logger=folder is not None and _logger(folder),
            reload_dataloaders_every_n_epochs=1,
            use_distributed_sampler=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        trainer.fit(
            Seq2Seq(translator, corpus.dev, config),
            datamodule=DataModule(corpus, translator.vocabulary, config),
            ckpt_path=resume if resume and resume.exists() else None,
            weights_only=True,
        )
    translator.networks.to(device)
    if not settings["train_on_dev"]:
        translator.calibrate(corpus.dev)
    return translator


def _callbacks(
    translator: Translator, config: Mapping[str, Any], folder: Path | None
) -> list[Callback]:
    callbacks: list[Callback] = [DevScores()]
    if config["vectors"]["path"]:
        callbacks.append(PretrainedVectors(translator, **config["vectors"]))
    for name, settings in config["callbacks"].items():
        if settings:
            callbacks.append(CALLBACKS[name](**({} if settings is True else settings)))
    return [*callbacks, Recorder(folder)] if folder else callbacks


def _logger(folder: Path) -> TensorBoardLogger:
    return TensorBoardLogger(folder, name="", version="tensorboard", default_hp_metric=False)


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def _quiet_lightning() -> Iterator[None]:
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        yield
