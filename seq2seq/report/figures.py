"""The heatmap of sources by targets, and curves along swept numbers, as SVG and PDF."""

import io
import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize, PowerNorm
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from seq2seq.report.analysis import KEY, Analysis
from seq2seq.report.measures import family_measure, gain, lower_is_better, remoteness, title
from seq2seq.report.naming import REPEAT_KEYS
from seq2seq.report.verdict import SETTINGS_SHOWN

GAINS = LinearSegmentedColormap.from_list("gains", ["#b4441c", "#f6f3ec", "#14628f"])
SHADES = LinearSegmentedColormap.from_list("shades", ["#fbf9f4", "#9cc7d4", "#14628f", "#0b2239"])
MAX_SIDE = 20  # languages; a larger grid has no figures in its cells
MAX_LINES_NAMED = 10
PAGE_WIDTH = 16  # inches, the unit of all lengths here
UNLIKE = "Each direction has its own test items"
STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42}
STYLE |= {"svg.fonttype": "none", "svg.hashsalt": "report", "svg.image_inline": True}


def draw_figures(analysis: Analysis, swept: pd.DataFrame, measure: str | None) -> dict[str, bytes]:
    files = {}
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figures = {"heatmap": _heatmap(analysis, measure)}
        if curves := _curves(analysis.results, swept, measure or "edit_distance"):
            figures["curves"] = curves
            curves.axes[0].set_title(
                UNLIKE if len(analysis.directions) else "", loc="left", size=10
            )
        for name, figure in figures.items():
            for kind, date in (("svg", "Date"), ("pdf", "CreationDate")):
                buffer = io.BytesIO()
                figure.savefig(buffer, format=kind, metadata={date: None}, bbox_inches="tight")
                files[f"{name}.{kind}"] = buffer.getvalue()
    return files


def _heatmap(analysis: Analysis, measure: str | None) -> Figure:
    settings = analysis.settings[:SETTINGS_SHOWN]
    results = analysis.results[analysis.results.setting.isin(settings)]
    order = _by_family(results)
    sources, targets = (order[order.isin(results[x])] for x in ("source_name", "target_name"))
    large = max(len(sources), len(targets)) > MAX_SIDE
    shown = measure or (family_measure(results) if large else "gain")
    cells, note = _cells(results.assign(value=results[shown]), analysis.directions, measure, large)
    colors = SHADES.reversed() if lower_is_better(shown) else SHADES
    scale = Normalize(cells.value.min(), cells.value.max())
    if shown == "information" and cells.value.max() > 0:  # the root lets distant kin show
        scale = PowerNorm(0.6, 0, cells.value.max(), clip=True)
    elif shown == "gain":
        colors, scale = GAINS, CenteredNorm(halfrange=min(max(10, cells.value.abs().max()), 100))
    width, height = np.array([len(targets), len(sources)]) * (0.115 if large else (0.8, 0.6))
    titles = [re.sub(r" (?=\S+=|\()", "\n", setting) for setting in settings]
    above = 0.22 * max(len(text.splitlines()) for text in titles)
    longest = max(len(line) for text in titles for line in text.splitlines())
    labels = 0.8 + 0.09 * max(map(len, [*sources, *targets]))
    across, down = max(width, 0.11 * longest) + labels, height + labels + above
    figure = Figure(figsize=(width, height))  # one panel; saving takes in what lies around it
    for index, setting in enumerate(settings):
        row, column = divmod(index, max(int(PAGE_WIDTH // across), 1))
        axes = figure.add_axes((column * across / width, -row * down / height, 1, 1))
        axes.set_title(titles[index], loc="left", weight="bold")
        panel = cells[cells.setting == setting]
        grid = panel.pivot(index="source_name", columns="target_name", values="value")
        grid = grid.reindex(index=sources, columns=targets)
        image = axes.imshow(grid, colors, scale, aspect="auto", interpolation="none")
        _label_languages(axes, sources, targets, large)
        for cell in [] if large else panel.dropna(subset="value").to_dict("records"):
            x, y = targets.get_loc(cell["target_name"]), sources.get_loc(cell["source_name"])
            star = "" if cell["copy_outcome"] == "unclear" else "*"
            text = f"{cell['value']:+.0f}%{star}" if shown == "gain" else f"{cell['value']:.2f}"
            ink = "white" if sum(colors(scale(cell["value"]))[:3]) < 1.6 else "#1d2733"
            axes.text(x, y, text, ha="center", color=ink, size=11)
            axes.text(x, y + 0.28, f"n={cell['items']:.0f}", ha="center", color=ink, size=7.5)
    if large:
        figure.colorbar(image, axes.inset_axes((1.015, 0.6, 0.015, 0.4))).outline.set_visible(False)
    caption = f"{title(shown)}\n{note}".strip()
    figure.axes[0].annotate(caption, (0, 1), (0, 72 * above + 14), "axes fraction", "offset points")
    return figure


def _cells(
    cells: pd.DataFrame, directions: pd.DataFrame, measure: str | None, large: bool
) -> tuple[pd.DataFrame, str]:
    """Synonyms give two directions different test items. That must not pass for asymmetry."""
    if large:
        note = f"{cells['items'].min():.0f} to {cells['items'].max():.0f} test items a pair"
        if measure:
            return cells, f"{UNLIKE}: {note}"
        sides = np.sort(cells[["source", "target"]].to_numpy(), axis=1).T
        means = cells.groupby([cells.setting, *sides]).value.transform("mean")
        return cells.assign(value=means), f"Mean of both directions; {note}"
    if directions.empty:
        return cells, ""
    if measure:
        return cells, UNLIKE
    back = directions.assign(pair=directions.back, distance=directions.distance_back)
    both = pd.concat([directions, back]).set_index(KEY)
    cells = cells.set_index(KEY)
    cells.update(pd.DataFrame({"value": gain(both.distance, both["copy"]), "items": both["items"]}))
    return cells.reset_index(), "Both directions on the same concepts"


def _by_family(results: pd.DataFrame) -> pd.Index:
    """The languages, with those that predict each other well side by side."""
    names = pd.Index(sorted({*results.source_name, *results.target_name}))
    grid = remoteness(results).groupby([results.source_name, results.target_name]).min().unstack()
    grid = grid.reindex(index=names, columns=names)
    if len(names) < 3 or "" in names:
        return names
    distances = ((grid.fillna(grid.T) + grid.T.fillna(grid)) / 2).fillna(grid.max(axis=None))
    tree = linkage(squareform(distances, checks=False), "average", optimal_ordering=True)
    return names[leaves_list(tree)]


def _label_languages(axes: Axes, sources: pd.Index, targets: pd.Index, large: bool) -> None:
    size, slant = (7.5, 90) if large else (11, 45 if max(map(len, targets)) > 7 else 0)
    side = "right" if slant == 45 else "center"
    axes.set_xticks(range(len(targets)), targets, size=size, rotation=slant, ha=side)
    axes.set_yticks(range(len(sources)), sources, size=size)
    if any(targets):
        axes.set(xlabel="target", ylabel="source")
    axes.set_facecolor("#d5d9de" if large else "white")  # of pairs that were not run
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _curves(results: pd.DataFrame, swept: pd.DataFrame, measure: str) -> Figure | None:
    """A row for each swept number, with test and dev scores side by side."""
    values = swept.drop(columns=REPEAT_KEYS, errors="ignore").loc[results.job]
    numbers = values.set_index(results.index).infer_objects().select_dtypes("number")
    if not (keys := [x for x in numbers if numbers[x].groupby(results.pair).nunique().max() > 1]):
        return None
    measures = [name for name in (measure, f"dev_{measure}") if name in results]
    figure = Figure(figsize=(5 * len(measures), 3.8 * len(keys)))
    panels = figure.subplots(len(keys), len(measures), squeeze=False, sharey=True)
    figure.subplots_adjust(hspace=0.3)
    for key, row in zip(keys, panels, strict=True):
        points = results.assign(x=numbers[key]).dropna(subset="x").sort_values("x")
        rest = points.setting.str.replace(rf" {re.escape(key)}=\S+", "", regex=True)
        lines, ticks = points.groupby(points.pair + ", " + rest), points.x.unique()
        named = lines.ngroups <= MAX_LINES_NAMED
        for name, axes in zip(measures, row, strict=True):
            for label, line in lines:
                label = f"{label} (n={line['items'].max():.0f})"
                style = {"label": label, "marker": "o", "color": None if named else "#14628f80"}
                axes.errorbar(line.x, line[name], line[f"{name}_spread"].fillna(0), **style)
            axes.set(xlabel=key, ylabel=title(name))
            axes.set_xscale("log" if 0 < 8 * ticks[0] <= ticks[-1] else "linear")
            if len(ticks) <= MAX_LINES_NAMED:
                axes.set_xticks(ticks, [f"{tick:.4g}" for tick in ticks])
                axes.minorticks_off()
            axes.spines[["top", "right"]].set_visible(False)
        if named:
            row[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
