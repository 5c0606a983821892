"""A finished job's row in TensorBoard's HParams tab."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from seq2seq.settings import Config, flatten

METRICS = ("edit_distance", "copy_edit_distance", "accuracy", "bleu", "b_cubed_f")


def write_hparams(folder: Path, config: Config, scores: Mapping[str, Any]) -> None:
    settings = {
        key: value if isinstance(value, int | float) else str(value)
        for key, value in flatten(config).items()
        if value is not None
    }
    metrics = {f"test/{name}": scores[name] for name in METRICS if name in scores}
    with SummaryWriter(str(folder / "tensorboard")) as writer:
        for summary in hparams(settings, metrics):  # `add_hparams` would make a second run of it
            writer.file_writer.add_summary(summary)
        for name, value in metrics.items():
            writer.add_scalar(name, value)
