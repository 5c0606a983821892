"""What a sweep adds to Hydra's: a line as each job ends, the causes of failure, and the report.

Jobs may run anywhere that shares the sweep's folder, so they leave their outcomes there.
"""

import json
import os
import shutil
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml
from omegaconf import DictConfig
from tqdm import tqdm

from seq2seq.config.request import Request
from seq2seq.errors import InputError, describe
from seq2seq.runs import job, rerun
from seq2seq.runs.folder import RunFolder
from seq2seq.runs.plan import SCRATCH, Plan
from seq2seq.writing import write_text

FAILURES_LISTED = 20
SWEEPERS_FILES = {"multirun.yaml": b"seq2seq", "optimization_results.yaml": b"name: optuna"}


def attempt(request: Request, folder: RunFolder, sweep: Path) -> None:
    """Do one job, and leave its outcome. Its failure stops no other."""
    cause, is_rerun = None, bool(request.config.get("rerun"))
    try:
        job.run(request, folder, in_sweep=True)
    except Exception as error:
        cause = describe(error)
    outcome = {"folder": str(folder.path.absolute()), "cause": cause, "is_rerun": is_rerun}
    with suppress(FileNotFoundError):  # a cluster's job may outlive the command
        write_text(sweep / SCRATCH / f"{uuid.uuid4()}.outcome", json.dumps(outcome))


@contextmanager
def sweeping(config: DictConfig) -> Iterator[None]:
    """Around Hydra's sweeper. A refusal comes before anything is written."""
    from seq2seq.report.build import build_report
    from seq2seq.report.output import check_output

    path, began = Path(config.hydra.sweep.dir), time.time()
    if RunFolder(path).started:
        raise InputError(f"{path} holds a single run. Choose another folder for the sweep.")
    for name, mark in SWEEPERS_FILES.items():
        if (path / name).exists() and mark not in (path / name).read_bytes():
            raise InputError(f"{path} holds another program's {name}. Choose another folder.")
    check_output(path)
    plan = Plan.make(config, path)
    with RunFolder(path).locked():
        shutil.rmtree(path / SCRATCH, ignore_errors=True)
        (path / SCRATCH).mkdir()
        write_text(path / SCRATCH / "plan.json", json.dumps(asdict(plan)))
        progress = Progress(path, plan.jobs, config.hydra.sweeper.get("n_trials"))
        try:
            with progress.shown():
                try:
                    yield
                except Exception as error:  # a worker was killed, or the cluster refused
                    if not progress.has_begun():
                        raise InputError(describe(error)) from error
                    _await_others(config.hydra.launcher, began)
                    progress.lost = describe(error)[:300]
        finally:
            shutil.rmtree(path / SCRATCH)
        try:
            print(build_report([path], path))
            _print_findings(path, progress.reruns, began)
        finally:
            progress.raise_failures()


class Progress:
    """Reads the jobs' outcomes as they come."""

    def __init__(self, path: Path, jobs: list[str] | None, trials: int | None) -> None:
        self.path, self.total = path, len(jobs) if jobs else trials
        self.waiting = {name for name in jobs or [] if not RunFolder(path / name).finished}
        self.skipped = set(jobs or []) - self.waiting
        self.done = len(self.skipped)
        self.causes: dict[str, str] = {}
        self.reruns: list[RunFolder] = []
        self.said: set[str] = set()
        self.lost: str | None = None  # why the launcher gave up
        if jobs:
            print(f"{len(jobs)} jobs in {path}, {self.done} already finished", file=sys.stderr)

    def has_begun(self) -> bool:
        return any(self.path.glob("*/config.yaml")) or (self.path / ".submitit").exists()

    @contextmanager
    def shown(self) -> Iterator[None]:
        stop = threading.Event()

        def watch() -> None:
            with tqdm(
                total=self.total, initial=self.done, unit="job", leave=False, disable=None
            ) as bar:
                last = False
                while not last:
                    last = stop.wait(0.2)
                    for file in sorted(
                        self.path.glob(f"{SCRATCH}/*.outcome"), key=os.path.getmtime
                    ):
                        if line := self._announce(**json.loads(file.read_bytes())):
                            bar.update()
                            bar.write(line, sys.stderr)
                        file.unlink()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join()

    def raise_failures(self) -> None:
        causes = self.causes | dict.fromkeys(sorted(self.waiting) if self.lost else (), self.lost)
        lines = [f"  {name}: {cause}" for name, cause in causes.items()]
        if len(lines) > FAILURES_LISTED:
            lines[FAILURES_LISTED:] = [f"  and {len(lines) - FAILURES_LISTED} more: see the report"]
        if lines:
            heading = f"{len(causes)} of {self.total or self.done} jobs failed:"
            raise InputError("\n".join([heading, *lines]))
        if self.lost:
            raise InputError(f"The sweep was cut short. {self.lost}")

    def _announce(self, folder: str, cause: str | None, is_rerun: bool) -> str | None:
        run = RunFolder(Path(folder))
        name = run.path.name
        if is_rerun and not cause:
            self.reruns.append(run)
        if name in self.skipped and not cause:
            return None
        self.waiting.discard(name)
        self.done += 1
        count = f"[{self.done}/{self.total or '?'}]"
        if cause:
            self.causes[name] = cause
            return f"{count} {name}: failed"
        notes = [note for note in run.record().get("notes", []) if note not in self.said]
        self.said.update(notes)
        return "\n  ".join([f"{count} {name}: {_scores(run.metrics())}", *notes])


def _scores(metrics: dict[str, Any]) -> str:
    test, dev = metrics["test"], metrics.get("dev", {})
    parts = [f"dev {dev['edit_distance']:.3f}"] if "edit_distance" in dev else []
    if "edit_distance" in test:
        parts.append(f"test {test['edit_distance']:.3f} (copying {test['copy_edit_distance']:.3f})")
    return ", ".join([*parts, f"{metrics['seconds']:.1f} s"])


def _print_findings(path: Path, reruns: list[RunFolder], began: float) -> None:
    for folder in reruns:
        print(rerun.compare(RunFolder(Path(folder.config()["rerun"]).expanduser()), folder))
    if (found := path / "optimization_results.yaml").exists() and found.stat().st_mtime >= began:
        best = yaml.safe_load(found.read_bytes())
        values = " ".join(f"{key}={value}" for key, value in best.get("best_params", {}).items())
        print(f"Optuna's best trial scores {best.get('best_value')} on dev: {values}")


def _await_others(launcher: DictConfig, began: float) -> None:
    """submitit's launcher raises at the first dead job, while the others are still at work."""
    if "submitit_folder" not in launcher:
        return
    import submitit

    for file in Path(launcher.submitit_folder.partition("%")[0]).rglob("*_submitted.pkl"):
        number = file.name.removesuffix("_submitted.pkl")
        if file.stat().st_mtime < began:
            continue
        if launcher["_target_"].endswith("SlurmLauncher"):
            submitit.SlurmJob(launcher.submitit_folder, number).wait()
        else:
            with suppress(ChildProcessError):  # a local job is numbered by its process
                os.waitpid(int(number), 0)
