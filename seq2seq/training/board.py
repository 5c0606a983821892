"""A finished job's row in TensorBoard's HParams tab."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from seq2seq.settings import Config, flatten

METRICS = ("edit_distance", "copy_edit_distance", "accuracy", "bleu", "b_cubed_f")
FIRST_COLUMNS = ("source", "target", "model.name", "preset", "seed")


def write_hparams(folder: Path, config: Config, scores: Mapping[str, Any]) -> None:
    settings = {
        key: value if isinstance(value, int | float) else str(value)
        for key, value in flatten(config).items()
        if value is not None
    }
    metrics = {f"test/{name}": scores[name] for name in METRICS if name in scores}
    columns, *row = hparams(settings, metrics)
    _put_first(columns.value[0].metadata.plugin_data)
    with SummaryWriter(str(folder / "tensorboard")) as writer:
        for summary in (columns, *row):  # `add_hparams` would make a second run of them
            writer.file_writer.add_summary(summary)
        for name, value in metrics.items():
            writer.add_scalar(name, value)


def _put_first(columns: Any) -> None:
    """The tab opens with five columns: those marked as differing, or else the alphabet's first."""
    content = HParamsPluginData.FromString(columns.content)
    for column in content.experiment.hparam_infos:
        column.differs = column.name in FIRST_COLUMNS
    columns.content = content.SerializeToString()
