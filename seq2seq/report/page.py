"""report.html: one file that needs no network."""

from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from seq2seq.evaluation.edits import ERROR_KINDS, line_up
from seq2seq.report import tables
from seq2seq.report.analysis import Analysis
from seq2seq.report.answers import read_answers, reading
from seq2seq.report.jobs import Jobs
from seq2seq.report.measures import remoteness
from seq2seq.report.verdict import findings

PAIRS_DETAILED = 100
SETTINGS_PLOTTED = 6
LAWS_SHOWN = 40
PREDICTIONS_SHOWN = 5


def render_page(
    jobs: Jobs, analysis: Analysis | None, measure: str | None, files: dict[str, bytes], **text: Any
) -> str:
    loader, strict = FileSystemLoader(Path(__file__).parent), StrictUndefined
    environment = Environment(loader=loader, autoescape=True, undefined=strict, trim_blocks=True)
    values = dict(text, analysis=analysis, tables=tables, measure=measure, kinds=ERROR_KINDS)
    values["problems"] = jobs.labels[jobs.labels.status != "finished"].to_dict("records")
    if analysis:
        results = analysis.results
        closest = remoteness(results).groupby(results.pair).min().nsmallest(PAIRS_DETAILED).index
        pairs = results[results.pair.isin(closest)].groupby("pair")
        values["pairs"] = [_details(each, jobs.scores) for _, each in pairs]
        values["findings"] = findings(analysis)
        values["images"] = {
            name: b64encode(files[name]).decode() for name in files if ".svg" in name
        }
    return environment.get_template("page.html").render(values)


def _details(results: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    """One pair's section. Its examples come from the first run of its first setting."""
    first, plotted = results.iloc[0], results.head(SETTINGS_PLOTTED)
    job = dict(first[["folder", "characters"]]) | dict(scores.loc[first.job].dropna())
    # The best predictions are the nearest, and of those the ones that changed their source most.
    order = ["edit_distance", "copy_edit_distance"]
    rows = read_answers(job).sort_values(order, ascending=[True, False]).to_dict("records")
    split = tuple if first.characters else lambda word: tuple(word.split())
    with reading(first.folder, "languages.tsv") as languages:
        names = ["language", "count", *order, "b_cubed_f"]
        languages = languages[names] if len(languages) else languages
    return {
        "result": first,
        "scores": job,
        "plotted": list(plotted.setting),
        "charts": list(_charts(plotted.folder)),
        "laws": _sound_laws(results, scores),
        "rows": rows,
        "best": rows[:PREDICTIONS_SHOWN],
        "worst": rows[PREDICTIONS_SHOWN:][::-1][:PREDICTIONS_SHOWN],
        "languages": languages.to_numpy().tolist(),
        "columns": lambda row: line_up(split(row["target"]), split(row.get("prediction", ""))),
    }


def _sound_laws(results: pd.DataFrame, scores: pd.DataFrame) -> dict[str, Any]:
    """The commonest laws that change a sound, from the first setting that lists any."""
    for folder, job in zip(results.folder, results.job, strict=True):
        with reading(folder, "correspondences.tsv") as laws:
            if laws.empty:
                continue
            laws = laws.astype({"count": int, "out_of": int})
            laws["rule"] = laws.get("rule", laws.source + " > " + laws.target)
            laws["languages"] = laws.source_language + " → " + laws.target_language
            # The page may not show the laws that `elsewhere` refers to.
            stated = laws[~laws.condition.isin(["elsewhere", "sometimes"])]
            others = stated.groupby(["source", "languages"]).condition.agg("; ".join)
            others = laws.join(others.rename("others"), on=["source", "languages"]).others.dropna()
            laws.loc[laws.condition == "elsewhere", "where"] = others.map("except {}".format)
            laws["where"] = laws["where"].fillna(laws.condition)
            changes = laws[laws.source != laws.target]
            columns = ["rule", "where", "languages", "count", "out_of", "examples", "exceptions"]
            shown = changes.nlargest(LAWS_SHOWN, "count")[columns].to_dict("records")
            return {"shown": shown, "count": len(changes), "scores": dict(scores.loc[job].dropna())}
    return {}


def _charts(folders: pd.Series) -> Iterator[dict[str, Any]]:
    """Training curves, a line for each folder, as points in a box of 100 by 100."""
    names, histories = ["epoch", "train_loss", "dev_loss", "dev_edit_distance"], []
    for folder in folders:
        with reading(folder, "history.tsv") as history:
            histories.append(history.reindex(columns=names).replace("", np.nan).astype(float))
    for name in names[1:]:
        lines = [history[["epoch", name]].to_numpy() for history in histories]
        lines = [line[np.isfinite(line).all(axis=1)] for line in lines]
        if len(points := np.concatenate(lines)):
            low, high = points.min(axis=0), points.max(axis=0)
            scaled = [100 * (line - low) / np.maximum(high - low, 1e-9) for line in lines]
            texts = [[f"{x:.1f},{100 - y:.1f}" for x, y in line] for line in scaled]
            yield {"name": name, "low": low, "high": high, "lines": texts}
