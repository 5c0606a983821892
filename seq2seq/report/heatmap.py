"""The gain over copying, by source and target, with a panel for each leading setting."""

import io
import warnings
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from seq2seq.report.analysis import Analysis, Result
from seq2seq.report.verdict import SETTINGS_SHOWN

COLORS = LinearSegmentedColormap.from_list("gain", ["#b4441c", "#f6f3ec", "#14628f"])
CELL_WIDTH, CELL_HEIGHT, LETTER_WIDTH = 0.76, 0.54, 0.095  # inches
MAX_SIDE = 40  # languages; a larger grid is drawn this large, without figures in its cells
STYLE: dict[Any, Any] = {
    "font.size": 11,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "heatmap",
    "pdf.fonttype": 42,
}


def draw_heatmap(analysis: Analysis) -> dict[str, bytes]:
    """The figure as "svg" and as "pdf"."""
    files = {}
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = _figure(analysis)
        for kind, date in (("svg", "Date"), ("pdf", "CreationDate")):
            buffer = io.BytesIO()
            figure.savefig(buffer, format=kind, metadata={date: None})
            files[kind] = buffer.getvalue()
    return files


def _figure(analysis: Analysis) -> Figure:
    """Lay the panels out by hand, in inches: measuring their text would double the time."""
    sources = sorted({pair.source for pair in analysis.by_pair})
    targets = sorted({pair.target for pair in analysis.by_pair})
    settings = analysis.settings[:SETTINGS_SHOWN]
    title_lines = [setting.split() for setting in settings]
    grid = CELL_WIDTH * min(len(targets), MAX_SIDE), CELL_HEIGHT * min(len(sources), MAX_SIDE)
    left = 0.55 + LETTER_WIDTH * max(map(len, sources))
    below = 0.6 + 0.7 * LETTER_WIDTH * max(map(len, targets))
    longest_title = max(len(line) for lines in title_lines for line in lines)
    panel = left + max(grid[0], 1.15 * LETTER_WIDTH * longest_title) + 0.2
    width, height = panel * len(settings), below + grid[1] + 0.2 + 0.22 * max(map(len, title_lines))
    figure = Figure(figsize=(width, height))
    limit = min(max(10, *(abs(result.gain or 0) for result in analysis.results)), 100)
    for index, setting in enumerate(settings):
        box = (index * panel + left) / width, below / height, grid[0] / width, grid[1] / height
        axes = figure.add_axes(box)
        axes.set_title("\n".join(title_lines[index]), loc="left", y=1, weight="bold", size=12)
        results = [result for result in analysis.results if result.setting == setting]
        _draw_panel(axes, results, sources, targets, limit)
    return figure


def _draw_panel(
    axes: Axes, results: list[Result], sources: list[str], targets: list[str], limit: float
) -> None:
    gains = np.full((len(sources), len(targets)), np.nan)
    legible = max(gains.shape) <= MAX_SIDE
    for result in results:
        if (gain := result.gain) is not None:
            row, column = sources.index(result.pair.source), targets.index(result.pair.target)
            gains[row, column] = gain
            if legible:
                label = f"{gain:+.0f}%{'' if result.outcome == 'unclear' else '*'}"
                color = "white" if abs(gain) > 0.6 * limit else "#1d2733"
                axes.text(
                    column + 0.5, row + 0.5, label, ha="center", va="center", color=color, size=11
                )
    axes.pcolormesh(
        gains, cmap=COLORS, vmin=-limit, vmax=limit, edgecolors="white", lw=1.5 * legible
    )
    step = 1 + max(gains.shape) // (3 * MAX_SIDE)
    size = 11 if legible else 7
    crowded = max(map(len, targets)) > 5 or not legible
    slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if crowded else {}
    axes.set_xticks(np.arange(len(targets))[::step] + 0.5, targets[::step], size=size, **slant)
    axes.set_yticks(np.arange(len(sources))[::step] + 0.5, sources[::step], size=size)
    if any(targets):
        axes.set(xlabel="target", ylabel="source")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
