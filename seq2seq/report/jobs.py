"""Job folders, finished or not, read back into a table with a row for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, Field, field_validator

from seq2seq.config.keys import flatten
from seq2seq.errors import InputError
from seq2seq.report import naming
from seq2seq.report.measures import derive
from seq2seq.runs.folder import RunFolder

LABELS = ["status", "task", "source", "target", "model", "setting", "seed", "fold", "seconds"]
LABELS += ["folder", "cause", "source_name", "target_name"]
ALWAYS_SCORED = ("count", "edit_distance", "normalized_edit_distance", "copy_edit_distance")
Score = int | float | Annotated[str, Field(pattern="version:")] | None  # text: BLEU's signature


class Provenance(BaseModel):
    """What a report needs of run.json."""

    source: str | None = None
    target: str | None = None
    overrides: list[str] = []
    swept: list[str] = []
    names: dict[str, str] = {}
    data: dict[str, str] = {}
    versions: dict[str, str] = {}
    git_commit: str | None = None
    code: str | None = None  # the first releases did not record it


class Metrics(BaseModel):
    test: dict[str, Score]
    dev: dict[str, Score] = {}
    seconds: float | None = None

    @field_validator("test")
    @classmethod
    def _complete(cls, scores: dict[str, Score]) -> dict[str, Score]:
        if "edit_distance" in scores and None in map(scores.get, ALWAYS_SCORED):
            raise ValueError("a score is missing")
        return scores


class Jobs:
    """Every job in or below the folders. The three tables have the same rows."""

    def __init__(self, folders: Sequence[Path]) -> None:
        parts = zip(*map(_read, _find(folders)), strict=True)
        labels, configs, scores = (pd.DataFrame(list(rows), dtype=object) for rows in parts)
        self.labels = naming.name_jobs(labels, configs)
        self.swept = _swept_values(labels, configs)
        self.scores = derive(scores.infer_objects())

    def table(self) -> pd.DataFrame:
        """The content of results.csv."""
        table = pd.concat([self.labels[LABELS], self.swept, self.scores], axis=1)
        return table.loc[:, ~table.columns.duplicated()].infer_objects()


def read_results(folder: str | Path) -> pd.DataFrame:
    """A row for each job of a run or a sweep: its status, settings, and test and dev scores."""
    return Jobs([Path(folder).expanduser()]).table()


def _find(folders: Sequence[Path]) -> list[RunFolder]:
    found: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give the folder of a run or a sweep.")
        if not (below := list(_job_folders(folder))):
            raise InputError(f"{folder} holds no runs: there is no config.yaml in or below it.")
        found |= {path.resolve(): path for path in below}
    return [RunFolder(path) for path in found.values()]


def _job_folders(folder: Path) -> Iterator[Path]:
    if (folder / "config.yaml").is_file():
        yield folder
        return
    for child in sorted(folder.iterdir(), key=lambda path: (len(path.name), path.name)):
        if child.is_dir() and not child.is_symlink() and not child.name.startswith("."):
            yield from _job_folders(child)


def _read(folder: RunFolder) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    """A job's labels, config and scores. A damaged file makes it a failed job."""
    config, record, metrics = {}, Provenance(), Metrics(test={})
    status, cause, file = "unfinished", "", "config.yaml"
    try:
        config, file = flatten(folder.config()), "run.json"
        record, file = Provenance.model_validate(folder.record()), "metrics.json"
        if folder.finished:
            status, metrics = "finished", Metrics.model_validate(folder.metrics())
        elif folder.failed:
            file = "failure.txt"
            status, cause = "failed", folder.cause()
    except (InputError, OSError, ValueError):
        status, cause = "failed", f"{file} is damaged or cannot be read"
    overrides = (override.lstrip("+~").partition("=") for override in record.overrides)
    gold_file = next(filter(None, map(config.get, ["data.solutions", *naming.FILE_KEYS])), "")
    data = " ".join(record.data.values())
    code = record.code or record.git_commit or ""
    labels = record.model_dump(include={"source", "target", "names", "swept"}) | {
        "status": status,
        "task": config.get("task"),
        "model": config.get("model.name"),
        "seed": config.get("seed"),
        "fold": config.get("data.fold"),
        "seconds": metrics.seconds,
        "folder": str(folder.path),
        "cause": cause,
        "typed": {key: value for key, _, value in overrides if not key.startswith("hydra")},
        "data": data,
        "test_data": record.data.get(str(gold_file), data),
        "release": f"{record.versions.get('seq2seq', '')} {code[:7]}".strip(),
        "characters": config.get("data.target_unit") == "characters",
        "scored": "edit_distance" in metrics.test,
    }
    return labels, config, metrics.test | {f"dev_{name}": x for name, x in metrics.dev.items()}


def _swept_values(labels: pd.DataFrame, configs: pd.DataFrame) -> pd.DataFrame:
    """A column for each key that a command swept, or that the commands gave different values."""
    typed = pd.DataFrame(list(labels.typed), dtype=object)
    keys = [*labels.swept.explode().dropna(), *typed.columns[typed.nunique(dropna=False) > 1]]
    values = {key: configs.get(key, typed.get(key)) for key in dict.fromkeys(keys)}
    return pd.DataFrame(values, index=labels.index).drop(columns="rerun", errors="ignore")
