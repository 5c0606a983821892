"""Many jobs in one folder: plan them, launch them, follow them and report on them."""

import hashlib
import itertools
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from seq2seq import settings
from seq2seq.errors import InputError
from seq2seq.runs import provenance, run
from seq2seq.runs.old_folder import JobFolder, fresh_folder, locked
from seq2seq.settings import Config

Launcher = Callable[[Callable[[Path], Any], Path, Sequence[str]], list[Any]]
"""Calls a function on each named subfolder of a folder, and returns the results."""

NAMED_ANYWAY = {"pair", "source", "target", "model", "seed"}
MAX_NAME_BYTES = 160


@dataclass
class Job:
    config: Config
    labels: dict[str, Any]
    mistake: InputError | None  # in its config; it fails alone, like any other job


def plan(axes: dict[str, list[str]], resolve: Callable[[list[str]], Config]) -> list[Job]:
    """A job for each distinct combination of values, but none from a language to itself."""
    swept = {
        key: _short_names(key, texts)
        for key, texts in axes.items()
        if len(set(texts)) > 1 and key not in NAMED_ANYWAY
    }
    jobs: dict[str, Job] = {}
    for texts in itertools.product(*axes.values()):
        chosen = dict(zip(axes, texts, strict=True))
        overrides = [f"{key}={text}" for key, text in chosen.items()]
        config = resolve(overrides)
        labels = run.labels(config, overrides, [swept[key][chosen[key]] for key in swept])
        if not labels["target"] or labels["source"] != labels["target"]:
            jobs.setdefault(_identity(config), Job(config, labels, _mistake(config)))
    if not jobs:
        raise InputError("The sweep has no job: each source is its own target.")
    mistakes = [job.mistake for job in jobs.values() if job.mistake]
    if len(mistakes) == len(jobs):
        raise mistakes[0]
    return list(jobs.values())


def sweep(jobs: list[Job], path: Path, fresh: bool, launch: Launcher) -> None:
    """Run the jobs that `path` has not finished, then report on all that it holds."""
    path = fresh_folder(path) if fresh else path
    _place(jobs, path)  # a refusal comes before anything is written
    with locked(path):
        folders = _place(jobs, path)
        waiting = {folder: job for folder, job in folders.items() if not folder.finished}
        done = len(folders) - len(waiting)
        print(f"{len(folders)} jobs in {path}, {done} already finished", file=sys.stderr)
        causes = _launch(waiting, path, launch, done) if waiting else {}
        failures = [f"  {name}: {cause}" for name, cause in causes.items() if cause]
        try:
            _report(folders, path)
        finally:
            if failures:
                heading = f"{len(failures)} of {len(folders)} jobs failed:"
                raise InputError("\n".join([heading, *failures]))


def _place(jobs: list[Job], path: Path) -> dict[JobFolder, Job]:
    """Each job's folder: the one that has its config already, or else one named after it."""
    if (path / "config.yaml").exists():
        raise InputError(f"{path} holds a single run. Choose another folder for the sweep.")
    earlier = [JobFolder(file.parent) for file in sorted(path.glob("*/config.yaml"))]
    by_config = {_identity(folder.config()): folder for folder in earlier}
    taken = {by_config.get(_identity(job.config)) for job in jobs}
    placed = {}
    for job in jobs:
        identity, name = _identity(job.config), job.labels["name"]
        folder = by_config.get(identity)
        if not folder:
            if JobFolder(path / name) in taken or len(name.encode()) > MAX_NAME_BYTES:
                name = f"{name[: MAX_NAME_BYTES // 4]}_{identity[:8]}"
            taken.add(folder := JobFolder(path / name))
        run.check_free(folder, job.config)
        placed[folder] = job
    return placed


def _launch(jobs: dict[JobFolder, Job], path: Path, launch: Launcher, done: int) -> dict[str, Any]:
    """Each job's cause of failure, or None, by folder name."""
    causes = {}
    for folder, job in jobs.items():
        with locked(folder.path, wait=True):
            folder.prepare(job.config, job.labels | {"name": folder.path.name})
            if job.mistake:
                run.record_failure(folder, job.mistake)
                causes[folder.path.name] = run.cause(job.mistake)
    names = [folder.path.name for folder, job in jobs.items() if not job.mistake]
    with _progress(list(jobs), done):
        try:
            results = launch(_attempt, path, names) if names else []
        except Exception as error:  # a worker was killed, or the cluster refused
            results = [None if JobFolder(path / n).finished else run.cause(error) for n in names]
    return causes | dict(zip(names, results, strict=True))


def _attempt(path: Path) -> str | None:
    """Do one job, perhaps in another process. Returns the cause if it failed."""
    try:
        with locked(path, wait=True):  # a worker of a killed sweep may still be at it
            run.execute(JobFolder(path))
    except Exception as error:
        return run.cause(error)
    return None


@contextmanager
def _progress(folders: list[JobFolder], done: int) -> Iterator[None]:
    """Print a line as each job ends. Watching the folders works with every launcher."""
    total, stop = done + len(folders), threading.Event()
    said: set[str] = set()

    def announce(folder: JobFolder) -> str:
        notes = [note for note in folder.read("run.json").get("notes", []) if note not in said]
        said.update(notes)
        count = f"[{total - len(folders)}/{total}]"
        return "\n  ".join([f"{count} {folder.path.name}: {_outcome(folder)}", *notes])

    def watch() -> None:
        with tqdm(total=total, initial=done, unit="job", leave=False, disable=None) as bar:
            last = False
            while not last:
                last = stop.wait(0.5)
                for folder in [each for each in folders if each.finished or each.failed]:
                    folders.remove(folder)
                    bar.update()
                    bar.write(announce(folder), sys.stderr)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()


def _outcome(folder: JobFolder) -> str:
    if not folder.finished:
        return "failed"
    metrics = folder.read("metrics.json")
    distance, copy = (metrics["test"].get(key) for key in ("edit_distance", "copy_edit_distance"))
    score = "finished" if None in (distance, copy) else f"{distance:.3f} (copying {copy:.3f})"
    return f"{score}, {metrics['seconds']:.1f} s"


def _report(folders: dict[JobFolder, Job], path: Path) -> None:
    from seq2seq.report.build import build_report

    print(build_report([path], path))
    for folder, job in folders.items():
        if job.config["rerun"] and folder.finished:
            print(provenance.compare(JobFolder(Path(job.config["rerun"]).expanduser()), folder))


def _short_names(key: str, texts: list[str]) -> dict[str, str]:
    """`fold-0` for data.fold=0; of paths, only the part in which they differ."""
    shared = os.path.commonprefix(texts).rfind("/") + 1  # noqa: RUF071
    name = key.lstrip("+").rpartition(".")[2]
    return {text: f"{name}-{text[shared:]}" for text in texts}


def _identity(config: Config) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()


def _mistake(config: Config) -> InputError | None:
    try:
        settings.check(config)
    except InputError as error:
        return error
    return None
