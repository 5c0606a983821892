"""report.html: one file that needs no network."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from seq2seq.evaluation.edits import ERROR_KINDS, line_up
from seq2seq.report import tables, verdict
from seq2seq.report.analysis import Analysis, Result
from seq2seq.report.jobs import Job

CURVES = {
    "train_loss": "Training loss",
    "dev_loss": "Dev loss",
    "dev_edit_distance": "Dev edit distance",
}
SETTINGS_PLOTTED = 6
CORRESPONDENCES_SHOWN = 15
MIN_SHARE = 0.2  # of its occurrences that a shown correspondence must cover
PREDICTIONS_SHOWN = 5
ERROR_EXAMPLES = 2


def render_page(jobs: Sequence[Job], analysis: Analysis, heatmap: bytes) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        statuses=Counter(job.status for job in jobs),
        problems=[job for job in jobs if job.status != "finished"],
        settings=analysis.settings,
        against_copying=verdict.against_copying(analysis),
        between_settings=verdict.between_settings(analysis),
        heatmap=b64encode(heatmap).decode(),
        results=tables.results_table(analysis),
        comparisons=tables.comparisons_table(analysis),
        pairs=[_details(results) for results in analysis.by_pair.values()],
    )


def _details(results: list[Result]) -> dict[str, Any]:
    """One pair's section. Its examples come from the first run of its best setting."""
    job = results[0].jobs[0]
    rows = job.scored_rows()
    # The best predictions are the nearest, and of those the ones that changed their source most.
    rows.sort(key=lambda row: (int(row["edit_distance"]), -int(row["copy_edit_distance"])))
    errors = [
        (kind, count, [row for row in rows if kind in row["errors"]][:ERROR_EXAMPLES])
        for kind in ERROR_KINDS
        if (count := job.scores.get(f"{kind}s"))
    ]
    split = tuple if job.config.get("data.target_unit") == "characters" else str.split
    return {
        "result": results[0],
        "job": job,
        "plotted": results[:SETTINGS_PLOTTED],
        "charts": _charts(results[:SETTINGS_PLOTTED]),
        "correspondences": _sound_changes(results),
        "best": rows[:PREDICTIONS_SHOWN],
        "worst": rows[PREDICTIONS_SHOWN:][::-1][:PREDICTIONS_SHOWN],
        "errors": errors,
        "languages": job.table("languages.tsv"),
        "columns": lambda row: line_up(
            tuple(split(row["target"])), tuple(split(row["prediction"]))
        ),
    }


def _sound_changes(results: list[Result]) -> list[dict[str, str]]:
    """The commonest correspondences that change a sound, from the best setting that has any."""
    found = (result.jobs[0].table("correspondences.tsv") for result in results)
    rules = next(filter(None, found), [])
    changes = [
        row
        for row in rules
        if row["source"] != row["target"] and int(row["count"]) >= MIN_SHARE * int(row["out_of"])
    ]
    changes.sort(key=lambda row: -int(row["count"]))
    return [row | {"condition": _where(row, rules)} for row in changes[:CORRESPONDENCES_SHOWN]]


def _where(rule: dict[str, str], rules: list[dict[str, str]]) -> str:
    """Spell out `elsewhere`, because the page may not show the rules that it refers to."""
    if rule["condition"] != "elsewhere":
        return rule["condition"]
    others = [
        other["condition"]
        for other in rules
        if other["condition"] not in ("elsewhere", "sometimes")
        and all(other[key] == rule[key] for key in ("source", "source_language", "target_language"))
    ]
    return f"except {'; '.join(others)}"


def _charts(results: list[Result]) -> list[dict[str, Any]]:
    """Learning curves of each setting's first run, as points in a box of 100 by 100."""
    histories = [result.jobs[0].table("history.tsv") for result in results]
    charts = []
    for metric, title in CURVES.items():
        lines = [
            [
                (int(row["epoch"]), float(row[metric]))
                for row in history
                if row.get(metric) and isfinite(float(row[metric]))
            ]
            for history in histories
        ]
        if points := [point for line in lines for point in line]:
            (first, last), (low, high) = (
                (min(axis), max(axis)) for axis in zip(*points, strict=True)
            )
            width, height = (last - first) or 1, (high - low) or 1
            scaled = [
                " ".join(
                    f"{100 * (x - first) / width:.1f},{100 * (high - y) / height:.1f}"
                    for x, y in line
                )
                for line in lines
            ]
            charts.append(
                {"title": title, "epochs": (first, last), "low": low, "high": high, "lines": scaled}
            )
    return charts
