"""What Hydra calls: the task function, a callback around sweeps, and the resolvers of conf/."""

import math
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.core.utils import JobReturn
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from seq2seq.config.arguments import quote, quoted
from seq2seq.config.data import DATA
from seq2seq.config.keys import OWN_FOLDER, key_of
from seq2seq.config.request import Request, as_written
from seq2seq.config.schema import check
from seq2seq.errors import InputError, past_hydra, unknown
from seq2seq.processes import end_with_parent
from seq2seq.readers.tasks import list_languages
from seq2seq.runs import job, rerun, sweep
from seq2seq.runs.folder import RunFolder
from seq2seq.runs.naming import fresh_folder
from seq2seq.runs.plan import SCRATCH, is_search, is_to_itself, read_plan

OBJECTIVES = {  # dev scores to search by, and whether more is better
    **dict.fromkeys(("edit_distance", "normalized_edit_distance", "bits_per_segment"), False),
    **dict.fromkeys(("accuracy", "top_5_accuracy", "bleu", "chrf", "b_cubed_f"), True),
}
at_the_end = ExitStack()  # Hydra has no hook that is called when a sweep has gone wrong, too


def train(config: DictConfig) -> float | None:
    """Do the job. In a sweep, return its dev score, by which a sweeper such as Optuna searches."""
    hydra = HydraConfig.get()
    folder = RunFolder(_shortest(Path(hydra.runtime.output_dir)))
    if hydra.mode != RunMode.MULTIRUN:
        with past_hydra():
            _run_alone(Request.of(config, hydra), folder)
        return None
    end_with_parent()
    path = Path(hydra.runtime.cwd, hydra.sweep.dir)
    request = Request.of(config, hydra, read_plan(str(path)).swept)
    if not is_to_itself(request):
        sweep.attempt(request, folder, path)
    score = folder.metrics().get("dev", {}).get(request.objective)
    if score is None and folder.finished and is_search(hydra):
        raise InputError(f"objective={request.objective}: these jobs have no such dev score.")
    worst = -math.inf if OBJECTIVES[request.objective] else math.inf
    return worst if score is None else float(score)


def _run_alone(request: Request, folder: RunFolder) -> None:
    skipped = folder.finished
    job.run(request, folder)
    from seq2seq.evaluation.summary import summary

    if skipped:
        print(f"{folder.path} is already finished: skipped.", file=sys.stderr)
    tables = map(folder.table, ("predictions.tsv", "misfits.tsv"))
    print(summary(folder.metrics(), *tables), end="\n\n")
    if original := request.config["rerun"]:
        print(rerun.compare(RunFolder(Path(original).expanduser()), folder), end="\n\n")
    print(f"Folder: {folder.path}")


class Hooks(Callback):
    @past_hydra()
    def on_run_start(self, config: DictConfig, **_: Any) -> None:
        _remove_if_left_empty(Path(config.hydra.run.dir))
        for group in ("hydra/sweeper", "hydra/launcher"):
            if (option := config.hydra.runtime.choices[group]) != "basic":
                raise InputError(f"{group}={option} is for sweeps: add -m.")
        _check_command(config)

    @past_hydra()
    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        typed = set(map(key_of, as_written(config.hydra.overrides.task)))
        typed |= {"source", "target"} if "pair" in typed else set()
        if params := config.hydra.sweeper.get("params"):
            kept = {
                key: quoted(f"{key}={params[key]}", True)
                for key in params
                if key_of(key) not in typed
            }
            config.hydra.sweeper.params = {key: it.partition("=")[2] for key, it in kept.items()}
        _check_command(config)
        at_the_end.enter_context(sweep.sweeping(config))

    def on_job_end(self, config: DictConfig, job_return: JobReturn, **_: Any) -> None:
        job_return.cfg = job_return.hydra_cfg = None  # or a long sweep would keep every config


def _check_command(config: DictConfig) -> None:
    if config.hydra.job.chdir:
        raise InputError(f"hydra.job.chdir would mislead the data paths. Use {OWN_FOLDER} instead.")
    if not is_search(config.hydra):
        if config.objective != "edit_distance":
            raise InputError("objective has no effect without a search: -m hydra/sweeper=optuna")
        return
    if config.trainer.train_on_dev:
        raise InputError("A search needs dev scores: set trainer.train_on_dev=false.")
    if config.objective not in OBJECTIVES:
        raise unknown("objective", str(config.objective), OBJECTIVES)
    direction = "maximize" if OBJECTIVES[config.objective] else "minimize"
    if direction not in str(config.hydra.sweeper.get("direction", direction)):
        raise InputError(f"objective={config.objective} needs hydra.sweeper.direction={direction}.")


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _remove_if_left_empty(path: Path) -> None:
    """Hydra makes a run's folder before anything is checked."""

    def remove(folder: Path) -> None:
        with suppress(OSError):
            folder.rmdir()

    for folder in reversed([path.absolute(), *path.absolute().parents]):
        if not folder.exists():
            at_the_end.callback(remove, folder)


def _unused_folder(path: str) -> str:
    _remove_if_left_empty(Path(path))
    return str(fresh_folder(Path(path)))


def _job_folder(*, _root_: DictConfig) -> str:
    plan = read_plan(_root_.hydra.sweep.dir)
    request = Request.of(_root_, _root_.hydra, plan.swept)
    return SCRATCH if is_to_itself(request) else plan.name(request)


def _all_languages(*, _root_: DictConfig) -> str:
    data: Any = OmegaConf.to_container(_root_.data, resolve=True)
    return ",".join(
        map(quote, list_languages(_root_.task, check(DATA[_root_.task], data, "data.")))
    )


OmegaConf.register_new_resolver("unused_folder", _unused_folder, use_cache=True, replace=True)
OmegaConf.register_new_resolver("job_folder", _job_folder, replace=True)
OmegaConf.register_new_resolver("all_languages", _all_languages, replace=True)
