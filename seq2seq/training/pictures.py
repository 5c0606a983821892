"""An alignment as a picture. Pillow draws it in a small part of matplotlib's import time."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from seq2seq.data.examples import Alignment

CELL = 36  # pixels


def draw_alignment(alignment: Alignment) -> np.ndarray:
    """The source across, the target down, and a square where one is read from the other."""
    matplotlib = find_spec("matplotlib")  # its font has the IPA
    assert matplotlib and matplotlib.origin
    font_file = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    font = ImageFont.truetype(font_file, CELL // 2)
    source = (*alignment.source, "#")
    size = CELL * (len(source) + 1), CELL * (len(alignment.target) + 1)
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    for column, symbol in enumerate(source, start=1):
        draw.text((CELL * (column + 0.5), CELL / 2), symbol, "black", font, "mm")
    for row, symbol in enumerate(alignment.target, start=1):
        draw.text((CELL / 2, CELL * (row + 0.5)), symbol, "black", font, "mm")
        for column in range(1, len(source) + 1):
            colour = "#2166ac" if alignment.positions[row - 1] == column - 1 else "#eeeeee"
            left, top = CELL * column, CELL * row
            draw.rectangle((left, top, left + CELL - 3, top + CELL - 3), colour)
    return np.asarray(image)
