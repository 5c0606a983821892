"""Which pair and which setting a job belongs to, in as few words as tell them apart."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from seq2seq.report.jobs import Job

NOT_SETTINGS = ("seed", "data.fold", "data.split_seed", "rerun", "pair", "source", "target")
FILE_KEYS = ("data.test", "data.train", "data.path", "data.dev", "data.solutions")
MODEL_KEY = "model.name"


class Pair(NamedTuple):
    """What is translated: two languages, or a data set and no target."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source} → {self.target}" if self.target else self.source


def name_pairs(jobs: Sequence[Job]) -> list[Pair]:
    """Name jobs by their languages, else by their test data's file, else by their task."""
    short = _shorten({_data_file(job) for job in jobs if not job.record.get("target")} - {""})

    def name(job: Job) -> Pair:
        if job.record.get("target"):
            return Pair(job.record["source"], job.record["target"])
        return Pair(short.get(_data_file(job)) or job.config.get("task", job.folder.name), "")

    return [name(job) for job in jobs]


def name_settings(jobs: Sequence[Job], pairs: Sequence[Pair]) -> list[str]:
    """Name jobs by model and by as few other keys as keep each pair's different configs apart."""
    overrides = [override for job in jobs for override in job.record.get("overrides", [])]
    typed = dict.fromkeys(override.partition("=")[0].lstrip("+~") for override in overrides)
    names: list[tuple[str, ...]] = [(job.config.get(MODEL_KEY, "unknown"),) for job in jobs]
    for key in dict.fromkeys([*typed, "preset", *(key for job in jobs for key in job.config)]):
        if key in NOT_SETTINGS:
            continue
        longer = [
            (*name, f"{key}={job.config[key]}") if key in job.config else name
            for job, name in zip(jobs, names, strict=True)
        ]
        # A setting that the user typed counts even if it changes only from pair to pair.
        across_pairs = key in typed and key not in ("task", *FILE_KEYS)
        groups: Sequence[object] = [None] * len(jobs) if across_pairs else pairs
        if len(set(zip(groups, longer, strict=True))) > len(set(zip(groups, names, strict=True))):
            names = longer
    return [" ".join(name) for name in names]


def _data_file(job: Job) -> str:
    return next((job.config[key] for key in FILE_KEYS if key in job.config), "")


def _shorten(files: set[str]) -> dict[str, str]:
    """Drop the folders that all paths start with, and the file name if all share it."""
    parts = {file: Path(file).parts for file in files}
    if len(set(parts.values())) < 2:
        return {file: "/".join(path[-2:]) for file, path in parts.items()}
    levels = zip(*parts.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    end = -1 if len({path[-1:] for path in parts.values()}) == 1 else None
    return {file: "/".join(path[shared:end]) or file for file, path in parts.items()}
