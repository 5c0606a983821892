"""The report's tables as text, and their exports. Names stay text in each format."""

import re
from typing import Any

import pandas as pd
from tabulate import tabulate

from seq2seq.report.measures import title

NAMES = ("Pair", "Setting", "Against")  # these align left, the other columns right
ASYMMETRY = "Both directions, on the concepts with one form in each language"
FURTHER = ("accuracy", "b_cubed_f", "bleu", "chrf")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "→": r"$\rightarrow$", "±": r"$\pm$"}
)


def results_table(results: pd.DataFrame, *measures: str | None) -> pd.DataFrame:
    """The usual columns that any result has a value for, and those of `measures`."""
    columns = {
        "Dev": _number(results.get("dev_edit_distance")),
        "Edit distance": _mean_and_spread(results, "edit_distance"),
        "95% interval": _number(results.low, ".2f") + " to " + _number(results.high, ".2f"),
        "Copy": _number(results.copy_edit_distance),
        "Gain %": _number(results.gain, "+.1f"),
        "p vs copy": _p_value(results.copy_p),
        "Rules": _number(results[results.model != "rules"].get("rules_edit_distance")),
        "p vs rules": _p_value(results.rules_p),
    }
    further = [
        name for name in (*FURTHER, *measures) if name and name in results and name != "gain"
    ]
    return _table(results, columns | {title(x): _mean_and_spread(results, x) for x in further})


def measure_table(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    return _table(results, {title(measure): _mean_and_spread(results, measure)})


def comparisons_table(comparisons: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Edit distance difference": _number(comparisons.distance_difference, "+.3f"),
        "p": _p_value(comparisons.distance_p),
        "Outcome": comparisons.distance_outcome,
    }
    return _table(comparisons, columns)


def directions_table(directions: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, label, short in (("distance", "Edit distance", "edits"), ("bits", "Bits", "bits")):
        columns[label] = _number(directions[name])
        columns[f"{label} back"] = _number(directions[f"{name}_back"])
        columns[f"p, {short}"] = _p_value(directions[f"{name}_p"])
    return _table(directions, columns)


def _table(rows: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    counts = {name.title(): _number(rows.get(name), ".0f") for name in ("runs", "items")}
    table = pd.DataFrame({name: rows.get(name.lower()) for name in NAMES} | counts | columns)
    return table.dropna(axis=1, how="all").fillna("")


def _number(values: pd.Series | None, form: str = ".3f") -> Any:
    if values is not None:
        return values.map(lambda value: format(value, form), na_action="ignore").astype(object)


def _mean_and_spread(results: pd.DataFrame, measure: str) -> pd.Series:
    form = ".1f" if measure.endswith(("bleu", "chrf", "gain")) else ".3f"
    spread = " ± " + _number(results[f"{measure}_spread"], form)
    return _number(results[measure], form) + spread.fillna("")


def _p_value(values: pd.Series) -> pd.Series:
    return _number(values).mask(values < 0.001, "<0.001")


def as_text(table: pd.DataFrame, style: str = "simple") -> str:
    sides = ["left" if name in NAMES else "right" for name in table]
    return tabulate(table.to_numpy(), list(table), style, disable_numparse=True, colalign=sides)


def as_markdown(table: pd.DataFrame) -> str:
    def escape(text: str) -> str:
        text = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", text)
        return text.replace("&", "&amp;").replace("<", "&lt;")

    return as_text(table.map(escape), "pipe") + "\n"


def as_latex(table: pd.DataFrame) -> str:
    def escape(text: str) -> str:
        return text.translate(LATEX_ESCAPES)

    return as_text(table.map(escape).rename(columns=escape), "latex_raw") + "\n"


def as_csv(table: pd.DataFrame) -> str:
    def escape(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value

    # convert_dtypes keeps whole numbers whole in a column that has gaps.
    return table.map(escape).convert_dtypes().to_csv(index=False, lineterminator="\r\n")
