"""Build Lightning's Trainer, loggers and callbacks from the config, and train a network."""

from __future__ import annotations

import inspect
import logging
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from hydra.errors import HydraException
from hydra.utils import get_object, instantiate
from pytorch_lightning import Callback, Trainer
from pytorch_lightning import callbacks as lightnings
from pytorch_lightning.loggers import Logger, TensorBoardLogger
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import MisconfigurationException, SIGTERMException
from pytorch_lightning.utilities.seed import isolate_rng

from seq2seq.config.keys import Plain, flatten
from seq2seq.config.schema import TRUSTED, Settings, TrainerSettings
from seq2seq.data.examples import Corpus
from seq2seq.data.module import DataModule
from seq2seq.decoding.checkpoint import FORMAT_VERSION, read_tensors
from seq2seq.decoding.devices import pick_device, threads
from seq2seq.decoding.network import NetworkTranslator
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError, describe, unknown
from seq2seq.processes import end_with_parent
from seq2seq.training.callbacks import EpochBar
from seq2seq.training.module import Seq2Seq
from seq2seq.training.pretrained import PretrainedVectors
from seq2seq.training.recording import History, ResumePoint, Samples

if TYPE_CHECKING:
    from seq2seq.runs.folder import RunFolder

ADVICE = (  # Lightning's, on what is deliberate here
    r"(?s).*(does not have many workers|smaller than the logging interval|sync_dist=True"
    r"|available but not used|in eval mode|LeafSpec|`srun` command|ended before the epoch ended)"
)
BANNERS = ("pytorch_lightning.utilities.rank_zero", "lightning_fabric.utilities.rank_zero")


class ProcessSetup(Callback):
    """Prepares each of several processes that train together."""

    def __init__(self, threads: int | None) -> None:
        self.threads = threads

    def setup(self, trainer: Trainer, module: Any, stage: str) -> None:
        if trainer.world_size > 1:
            share = max(torch.get_num_threads() // trainer.world_size, 1)
            torch.set_num_threads(self.threads or share)
            warnings.filterwarnings("ignore", ADVICE)
            end_with_parent()


def fit(
    corpus: Corpus, settings: Settings, start: Translator | None, folder: RunFolder | None
) -> NetworkTranslator:
    device = pick_device(settings.trainer.accelerator, settings.model)
    with _lightning(), isolate_rng(device.type == "cuda"), threads(settings.trainer.threads):
        torch.manual_seed(settings.seed)
        if isinstance(start, NetworkTranslator):
            translator = start.extended(corpus, settings)
        else:
            translator = NetworkTranslator.untrained(corpus, settings)
        if settings.decoding.weighs_laws:
            translator.judge.study(corpus, settings.decoding)
        history = History(folder)
        callbacks = [ProcessSetup(settings.trainer.threads), *_built(settings, "callbacks")]
        if settings.vectors.path:
            callbacks.append(PretrainedVectors(translator, **settings.vectors.model_dump()))
        trainer = _trainer(settings, device, [*callbacks, history], folder)
        trainer.fit(
            Seq2Seq(translator, settings.optimizer, settings.batch.tokens, settings.seed),
            DataModule(
                corpus, translator.vocabulary, settings.batch, settings.augment, settings.seed
            ),
            ckpt_path=_point_to_resume(folder.resume_point) if folder else None,
            weights_only=True,
        )
    translator.history = history.rows
    translator.networks.to(device, torch.float)
    return translator


def _trainer(
    settings: Settings, device: torch.device, callbacks: list[Callback], folder: RunFolder | None
) -> Trainer:
    """Our defaults, overridden by the config's `trainer` block."""
    arguments = settings.trainer.model_dump(exclude={"threads", "bfloat16", "train_on_dev"})
    _check_arguments(settings.trainer)
    if folder:
        callbacks.append(Samples())
        # With max_steps, Lightning enters the saved epoch once more, and the result would differ.
        if arguments.get("enable_checkpointing", True) and arguments.get("max_steps", -1) == -1:
            callbacks.append(ResumePoint(folder))

    def has(kind: type) -> bool:
        return any(isinstance(callback, kind) for callback in callbacks)

    if arguments.get("enable_progress_bar") is False or has(lightnings.ProgressBar):
        callbacks = [each for each in callbacks if not isinstance(each, EpochBar)]
    defaults: Plain = {
        "precision": "bf16-mixed" if settings.trainer.bfloat16 and _has_bfloat16(device) else "32",
        "plugins": [LightningEnvironment()],  # a Slurm job, too, is one job on one machine
        "default_root_dir": folder and folder.path,
        "reload_dataloaders_every_n_epochs": 1,  # each epoch draws its own examples
        "use_distributed_sampler": False,
        "num_sanity_val_steps": 0,
        "enable_checkpointing": has(lightnings.Checkpoint),
        "enable_progress_bar": has(lightnings.ProgressBar),
        "enable_model_summary": has(lightnings.ModelSummary),
    }
    loggers = _built(settings, "logger", save_dir=str(folder.path)) if folder else []
    built = {key: value for key, value in defaults.items() if key not in arguments}
    built |= {"callbacks": callbacks, "logger": loggers or False, "accelerator": device.type}
    if arguments["strategy"] in ("ddp", "ddp_spawn") or (
        arguments["strategy"] == "auto" and arguments["devices"] != 1
    ):  # Lightning's default would start the whole command again, sweep and all
        built["strategy"] = DDPStrategy(start_method="spawn", find_unused_parameters=True)
    trainer = _instantiated("trainer", arguments, Trainer, built, {})
    for logger in trainer.loggers:
        if not isinstance(logger, TensorBoardLogger):  # whose row is written with the scores
            logger.log_hyperparams(flatten(settings.model_dump()))
    return trainer


def _check_arguments(settings: TrainerSettings) -> None:
    known = inspect.signature(Trainer).parameters
    for key in settings.model_extra or {}:
        if key in ("callbacks", "logger"):
            raise InputError(f"trainer.{key}: use the config group {key}= instead.")
        if key not in known and settings.target in TRUSTED:
            names = [*known, *TrainerSettings.model_fields]
            raise unknown("setting", f"trainer.{key}", [f"trainer.{name}" for name in names])


def _built(settings: Settings, group: str, **offered: Any) -> list[Any]:
    """The objects of a config group. Each gets those of `offered` that it takes and lacks."""
    kind = Callback if group == "callbacks" else Logger
    return [
        _instantiated(f"{group}.{name}", block, kind, {}, offered)
        for name, block in getattr(settings, group).items()
    ]


def _instantiated(key: str, block: Plain, kind: type, given: Plain, offered: Plain) -> Any:
    if block["_target_"] not in TRUSTED and "" not in sys.path:
        sys.path.append("")  # the user's own modules, in the current folder
    try:
        taken = inspect.signature(get_object(block["_target_"])).parameters if offered else {}
        given = given | {k: value for k, value in offered.items() if k in taken and k not in block}
        built = instantiate(block, _convert_="all", _partial_=True)(**given)
    except (HydraException, ImportError, TypeError, ValueError, MisconfigurationException) as error:
        cause = describe(error.__cause__ or error)
        raise InputError(f"{key}: {block['_target_']} cannot be built. {cause}") from error
    if not isinstance(built, kind):
        raise InputError(f"{key}: {block['_target_']} is not a Lightning {kind.__name__}.")
    return built


def _point_to_resume(path: Path) -> Path | None:
    if not path.exists():
        return None
    try:
        usable = read_tensors(path).get("seq2seq", {}).get("format_version") == FORMAT_VERSION
    except InputError:
        usable = False
    again = f"{path} is damaged, or of another release: training starts again."
    print(f"Resuming {path.parent}" if usable else again, file=sys.stderr)
    return path if usable else None


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def _lightning() -> Iterator[None]:
    """Keep Lightning brief, and let a signal end the process as it would without Lightning."""
    levels = {logger: logger.level for logger in map(logging.getLogger, BANNERS)}
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ADVICE)
            for logger in levels:
                logger.setLevel(logging.WARNING)
            yield
    except Exception as error:
        raiser = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
        if isinstance(error, OSError | InputError) or "pytorch_lightning" not in raiser.parts:
            raise
        raise InputError(f"Lightning stopped at these settings. {describe(error)}") from error
    except SIGTERMException:  # its exit status is 0
        sys.exit(128 + signal.SIGTERM)
    except SystemExit as stop:
        if isinstance(stop.__context__, KeyboardInterrupt):  # Ctrl-C must not end a notebook
            raise KeyboardInterrupt from stop
        raise
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
