"""For TensorBoard: a finished job's row in the HParams tab, and pictures of alignments."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from seq2seq.config.keys import Plain, flatten
from seq2seq.data.examples import Example

CELL = 36  # pixels
MOST_CELLS = 40  # each way; the whole picture of a very long word would take gigabytes
METRICS = ("edit_distance", "copy_edit_distance", "accuracy", "bleu", "b_cubed_f")
FIRST_COLUMNS = ("source", "target", "model.name", "preset", "seed")


def write_hparams(folder: Path, config: Plain, scores: Mapping[str, Any]) -> None:
    settings = {
        key: value if isinstance(value, int | float) else str(value)
        for key, value in flatten(config).items()
        if value is not None
    }
    metrics = {
        f"{side}/{name}": scores[side][name]
        for side in ("dev", "test")
        for name in METRICS
        if name in scores.get(side, {})
    }
    columns, *row = hparams(settings, metrics)
    _put_first(columns.value[0].metadata.plugin_data)
    with SummaryWriter(str(folder)) as writer:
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


def draw_alignment(pair: Example, positions: list[int]) -> np.ndarray:
    """The source across, the target down, and a square where one is read from the other."""
    matplotlib = find_spec("matplotlib")  # its font has the IPA; Pillow draws in less time
    assert matplotlib and matplotlib.origin
    font_file = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    font = ImageFont.truetype(font_file, CELL // 2)
    source, target = (*min(pair.sources.values()), "#")[:MOST_CELLS], pair.targets[0][:MOST_CELLS]
    size = CELL * (len(source) + 1), CELL * (len(target) + 1)
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    for column, symbol in enumerate(source, start=1):
        draw.text((CELL * (column + 0.5), CELL / 2), symbol, "black", font, "mm")
    for row, symbol in enumerate(target, start=1):
        draw.text((CELL / 2, CELL * (row + 0.5)), symbol, "black", font, "mm")
        for column in range(1, len(source) + 1):
            colour = "#2166ac" if positions[row - 1] == column - 1 else "#eeeeee"
            left, top = CELL * column, CELL * row
            draw.rectangle((left, top, left + CELL - 3, top + CELL - 3), colour)
    return np.asarray(image)
