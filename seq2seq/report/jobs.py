"""Job folders, finished or not, read back from disk."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from seq2seq.errors import InputError
from seq2seq.readers.tables import read_records
from seq2seq.settings import flatten

YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays text


@dataclass
class Job:
    """One run. Its status is finished, failed or unfinished."""

    folder: Path
    status: str = "unfinished"
    cause: str = ""
    config: dict[str, str] = field(default_factory=dict)  # by dotted key
    record: dict[str, Any] = field(default_factory=dict)  # run.json
    scores: dict[str, Any] = field(default_factory=dict)
    seconds: float | None = None

    def table(self, name: str) -> list[dict[str, str]]:
        path = self.folder / name
        try:
            return read_records(path) if path.exists() else []
        except (UnicodeDecodeError, csv.Error):
            raise _damaged(path) from None

    def scored_rows(self) -> list[dict[str, str]]:
        """The predictions that have a gold. A file cut short would skew every test."""
        table = self.table("predictions.tsv")
        rows = [row for row in table if row.get("edit_distance")]
        if table and not (len(rows) == self.scores["count"] and rows[-1]["copy_edit_distance"]):
            raise _damaged(self.folder / "predictions.tsv")
        return rows


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Delete its folder, and run that job again.")


def find_jobs(folders: list[Path]) -> list[Job]:
    """Read every job in or below the folders, each once."""
    found: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give the folder of a run or a sweep.")
        below = list(_job_folders(folder))
        if not below:
            raise InputError(f"{folder} holds no runs: there is no config.yaml in or below it.")
        found |= {path.resolve(): path for path in below}
    return [_read_job(folder) for folder in found.values()]


def _job_folders(folder: Path) -> Iterator[Path]:
    if (folder / "config.yaml").is_file():
        yield folder
        return
    for child in sorted(folder.iterdir(), key=lambda path: (len(path.name), path.name)):
        if child.is_dir() and not child.is_symlink() and not child.name.startswith("."):
            yield from _job_folders(child)


def _read_job(folder: Path) -> Job:
    job = Job(folder)
    path = folder / "config.yaml"
    try:
        config = flatten(yaml.load(path.read_bytes(), YAML_LOADER))
        job.config = {key: _as_text(value) for key, value in config.items() if value != "null"}
        if (path := folder / "run.json").exists():
            job.record = dict(json.loads(path.read_bytes()))
        if (path := folder / "metrics.json").exists():
            metrics = json.loads(path.read_bytes())
            job.scores, job.seconds = dict(metrics["test"]), metrics.get("seconds")
            job.status = "finished"
        elif (path := folder / "failure.txt").exists():
            job.status, job.cause = "failed", path.read_text(encoding="utf-8").strip()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError):
        job.status, job.cause = "failed", f"{path.name} is damaged or cannot be read"
    return job


def _as_text(value: Any) -> str:
    return f"[{','.join(map(str, value))}]" if isinstance(value, list) else str(value)
