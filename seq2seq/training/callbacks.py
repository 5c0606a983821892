"""The callbacks that conf/callbacks chooses from."""

import math
import multiprocessing
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from tqdm import tqdm

from seq2seq.model.layers import Dropout

DROPOUT_SHAPES = {
    "constant": lambda progress: 1.0,
    "linear": lambda progress: progress,
    "cosine": lambda progress: (1 - math.cos(math.pi * progress)) / 2,
}


@dataclass(eq=False)
class Watcher(Callback):
    """Follows a dev score. An epoch is good if it is within `tolerance` of the best so far: on a
    small dev set, smaller differences are noise, and later weights are the safer choice."""

    monitor: str
    tolerance: float
    state: dict[str, Any] = field(default_factory=lambda: {"best": math.inf}, init=False)

    def on_validation_end(self, trainer: Trainer, module: Any) -> None:
        if trainer.sanity_checking:
            return
        score = float(trainer.callback_metrics[self.monitor])
        error = 1 - score if self.monitor.endswith("accuracy") else score
        best = self.state["best"]
        self.state["best"] = min(best, error)
        self.judged(trainer, module, error <= best * (1 + self.tolerance))

    def judged(self, trainer: Trainer, module: Any, is_good: bool) -> None:
        raise NotImplementedError

    def state_dict(self) -> dict[str, Any]:
        return self.state

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.state = state


@dataclass(eq=False)
class EarlyStopping(Watcher):
    """Stops after `patience` epochs in a row that were not good."""

    patience: int

    def judged(self, trainer: Trainer, module: Any, is_good: bool) -> None:
        self.state["waited"] = 0 if is_good else self.state.get("waited", 0) + 1
        trainer.should_stop |= self.state["waited"] >= self.patience


class BestWeights(Watcher):
    """If the last epoch was not good, ends training with the weights of the last that was."""

    def judged(self, trainer: Trainer, module: Any, is_good: bool) -> None:
        self.state["go_back"] = not is_good
        if is_good:
            weights = module.state_dict().items()
            self.state["weights"] = {name: value.to("cpu", copy=True) for name, value in weights}

    def on_fit_end(self, trainer: Trainer, module: Any) -> None:
        if self.state.get("go_back") and "weights" in self.state:
            module.load_state_dict(self.state["weights"])


@dataclass(eq=False)
class DropoutSchedule(Callback):
    """Moves dropout from `start` in the first epoch to model.dropout in the last."""

    shape: str
    start: float

    def on_train_epoch_start(self, trainer: Trainer, module: Any) -> None:
        progress = trainer.current_epoch / max((trainer.max_epochs or 1) - 1, 1)
        if trainer.max_steps != -1 or trainer.max_epochs == -1:
            progress = trainer.global_step / max(trainer.estimated_stepping_batches, 1)
        rise = module.translator.settings.dropout - self.start
        for layer in module.modules():
            if isinstance(layer, Dropout):
                layer.rate = self.start + rise * DROPOUT_SHAPES[self.shape](min(progress, 1))


class EpochBar(Callback):
    """One bar for the whole run, where standard error is a terminal that no other job shares."""

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        self.bar = tqdm(
            total=max(trainer.max_epochs or 0, 0),
            initial=trainer.current_epoch,
            bar_format="epoch {n:.1f}/{total} |{bar}| {elapsed}<{remaining}{postfix}",
            disable=True if multiprocessing.parent_process() else None,
            leave=False,
        )

    def on_train_batch_end(self, trainer: Trainer, module: Any, *batch: Any) -> None:
        self.bar.update(0.999 / trainer.num_training_batches)  # rounding must not pass the total

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        self.bar.n = trainer.current_epoch + 1
        logged = trainer.callback_metrics
        self.bar.set_postfix({name: float(logged[name]) for name in logged if "loss" in name})

    def on_train_end(self, trainer: Trainer, module: Any) -> None:
        self.bar.close()


class DeviceUse(Callback):
    """Logs the peak memory of the process, and of its GPU."""

    def on_train_end(self, trainer: Trainer, module: Any) -> None:
        peaks = {}
        with suppress(ImportError):  # Windows has no such module
            import resource

            unit = 1 if sys.platform == "darwin" else 1024
            peaks["cpu"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        if module.device.type == "cuda":
            peaks["cuda"] = torch.cuda.max_memory_allocated(module.device)
        megabytes = {f"peak_megabytes/{name}": peak / 1e6 for name, peak in peaks.items()}
        for logger in trainer.loggers:
            logger.log_metrics(megabytes, trainer.global_step)
