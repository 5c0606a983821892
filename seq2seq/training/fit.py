"""From a corpus and a config to a trained model."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.loggers import TensorBoardLogger
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import SIGTERMException

from seq2seq.data.examples import Corpus
from seq2seq.data.module import DataModule
from seq2seq.decoding.checkpoint import pick_device, read_tensors
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.startup import end_with_parent
from seq2seq.training.callbacks import CALLBACKS
from seq2seq.training.module import Seq2Seq
from seq2seq.training.pretrained import PretrainedVectors
from seq2seq.training.recording import Recorder

ALL_THREADS = torch.get_num_threads()

for name in ("pytorch_lightning", "lightning_fabric"):  # on import, so DDP's processes do it too
    logging.getLogger(name).setLevel(logging.ERROR)


class ProcessSetup(Callback):
    """Prepares each process that trains."""

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def setup(self, trainer: Trainer, module: Any, stage: str) -> None:
        torch.set_num_threads(self.threads)
        if trainer.world_size > 1:
            _ignore_lightnings_advice()
            end_with_parent()


class DevScores(Callback):
    """Comes before all other callbacks, which read the scores."""

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        module.score_epoch()


def fit(corpus: Corpus, config: Mapping[str, Any], folder: Path | None) -> Translator:
    """Train, or resume from `folder`. Without a folder, nothing is written."""
    settings = config["trainer"]
    device = pick_device(settings["accelerator"])
    torch.set_num_threads(settings["threads"] or ALL_THREADS)
    if settings["train_on_dev"]:
        corpus = replace(corpus, train=corpus.train + corpus.dev)
    torch.manual_seed(config["seed"])
    translator = Translator.untrained(corpus, config)
    resume = _point_to_resume(folder) if folder else None
    with _lightning():
        trainer = Trainer(
            accelerator=device.type,
            devices=_devices(settings["devices"], device),
            strategy=_ddp() if settings["devices"] > 1 else "auto",
            plugins=[LightningEnvironment()],  # a Slurm job, too, is one job on one machine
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
            ckpt_path=resume,
            weights_only=True,
        )
    translator.networks.to(device)
    if not settings["train_on_dev"]:
        translator.calibrate(corpus.dev)
    return translator


def _point_to_resume(folder: Path) -> Path | None:
    path = folder / "resume.ckpt"
    if not path.exists():
        return None
    try:
        read_tensors(path)
    except InputError:
        print(f"{path} is damaged: training starts again.", file=sys.stderr)
        return None
    print(f"Resuming {folder}", file=sys.stderr)
    return path


def _callbacks(
    translator: Translator, config: Mapping[str, Any], folder: Path | None
) -> list[Callback]:
    threads = config["trainer"]["threads"] or max(ALL_THREADS // config["trainer"]["devices"], 1)
    callbacks: list[Callback] = [ProcessSetup(threads), DevScores()]
    if config["vectors"]["path"]:
        callbacks.append(PretrainedVectors(translator, **config["vectors"]))
    for name, settings in config["callbacks"].items():
        if settings:
            callbacks.append(CALLBACKS[name](**({} if settings is True else settings)))
    return [*callbacks, Recorder(folder)] if folder else callbacks


def _devices(count: int, device: torch.device) -> int:
    present = {"cuda": torch.cuda.device_count(), "mps": 1}.get(device.type, count)
    if count > present:
        raise InputError(f"trainer.devices={count}, but {device.type} has only {present} here.")
    return count


def _ddp() -> DDPStrategy:
    """Spawned processes only train. Lightning's default would start the whole command again."""
    os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")  # or each advises against the next line
    return DDPStrategy(start_method="spawn", find_unused_parameters=True)


def _logger(folder: Path) -> TensorBoardLogger:
    return TensorBoardLogger(folder, name="", version="tensorboard", default_hp_metric=False)


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def _lightning() -> Iterator[None]:
    """Keep Lightning quiet, and let a signal end the process as it would without Lightning."""
    try:
        with warnings.catch_warnings():
            _ignore_lightnings_advice()
            yield
    except SIGTERMException:  # its exit status is 0
        sys.exit(128 + signal.SIGTERM)
    except SystemExit as stop:  # on Ctrl-C, which must not end a notebook
        raise KeyboardInterrupt from stop


def _ignore_lightnings_advice() -> None:
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
