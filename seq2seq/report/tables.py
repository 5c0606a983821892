"""The report's tables, and their exports. Names stay text in each format."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tabulate import tabulate

from seq2seq.report.analysis import Analysis, Difference, Result
from seq2seq.report.jobs import Job
from seq2seq.report.naming import Pair

FURTHER_METRICS = {  # label and decimals; shown where some job has them
    "accuracy": ("Exact match", 3),
    "b_cubed_f": ("B-cubed F", 3),
    "bleu": ("BLEU", 1),
    "chrf": ("chrF", 1),
}
NAME_COLUMNS = 2  # of the results table; numbers follow
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "→": r"$\rightarrow$", "±": r"$\pm$"}
)


class Cell(NamedTuple):
    text: str
    value: float | None = None  # what a number sorts by
    style: str = ""


Table = list[dict[str, Cell]]


def results_table(analysis: Analysis) -> Table:
    results = analysis.results
    further = [name for name in FURTHER_METRICS if any(each.values(name) for each in results)]
    return [_result_row(result, further) for result in results]


def comparisons_table(analysis: Analysis) -> Table:
    return [
        {
            "Pair": Cell(str(each.first.pair)),
            "Setting": Cell(each.first.setting),
            "Against": Cell(each.second.setting),
            "Items": _number(each.items, "d"),
            "Edit distance difference": _number(each.difference.mean, "+.3f"),
            "p": _p_value(each.difference),
            "Outcome": Cell(each.difference.outcome, style=each.difference.outcome),
        }
        for each in analysis.comparisons
    ]


def _result_row(result: Result, further: list[str]) -> dict[str, Cell]:
    interval = result.interval
    row = {
        "Pair": Cell(str(result.pair)),
        "Setting": Cell(result.setting),
        "Runs": _number(len(result.jobs), "d"),
        "Edit distance": _mean_and_spread(result, "edit_distance", 3),
        "95% interval": Cell("{:.2f} to {:.2f}".format(*interval), interval[0])
        if interval
        else Cell(""),
        "Copy": _number(result.mean("copy_edit_distance"), ".3f"),
        "Gain %": _number(result.gain, "+.1f")._replace(style=result.outcome),
        "p vs copy": _p_value(result.against_copy),
    }
    for metric in further:
        label, decimals = FURTHER_METRICS[metric]
        row[label] = _mean_and_spread(result, metric, decimals)
    return row


def _number(value: float | None, form: str) -> Cell:
    return Cell("" if value is None else format(value, form), value)


def _mean_and_spread(result: Result, metric: str, decimals: int) -> Cell:
    mean, spread = _number(result.mean(metric), f".{decimals}f"), result.spread(metric)
    return mean if spread is None else Cell(f"{mean.text} ± {spread:.{decimals}f}", mean.value)


def _p_value(difference: Difference | None) -> Cell:
    if difference is None:
        return Cell("")
    p_value = difference.p_value
    return Cell("<0.001" if p_value < 0.001 else f"{p_value:.3f}", p_value, difference.outcome)


def as_text(table: Table) -> str:
    return _tabulate(
        [list(table[0]), *([cell.text for cell in row.values()] for row in table)], "simple"
    )


def as_markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return (
            re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
        )

    rows = [[escape(cell.text) for cell in row.values()] for row in table]
    return _tabulate([list(table[0]), *rows], "pipe") + "\n"


def as_latex(table: Table) -> str:
    rows = [list(table[0]), *([cell.text for cell in row.values()] for row in table)]
    return (
        _tabulate([[text.translate(LATEX_ESCAPES) for text in row] for row in rows], "latex_raw")
        + "\n"
    )


def _tabulate(rows: list[list[str]], style: str) -> str:
    sides = ["left"] * NAME_COLUMNS + ["right"] * (len(rows[0]) - NAME_COLUMNS)
    return tabulate(rows[1:], rows[0], tablefmt=style, disable_numparse=True, colalign=sides)


def jobs_csv(jobs: Sequence[Job], pairs: Sequence[Pair], settings: Sequence[str]) -> str:
    """A row per job, with all its scores."""
    rows: list[dict[str, Any]] = [
        {
            "status": job.status,
            "task": job.config.get("task"),
            "source": pair.source,
            "target": pair.target,
            "model": job.config.get("model.name"),
            "setting": setting,
            "seed": job.config.get("seed"),
            "fold": job.config.get("data.fold"),
            "seconds": job.seconds,
            "folder": str(job.folder),
            "cause": job.cause,
        }
        | job.scores
        for job, pair, setting in zip(jobs, pairs, settings, strict=True)
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _no_formula(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _no_formula(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
