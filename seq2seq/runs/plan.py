"""The jobs that Hydra's sweeper is about to launch, and the folder of each."""

import functools
import itertools
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import InterpolationResolutionError

from seq2seq.config.keys import languages_of
from seq2seq.config.request import Request, as_written
from seq2seq.errors import InputError
from seq2seq.runs.folder import RunFolder
from seq2seq.runs.job import check_free
from seq2seq.runs.naming import identity, job_name

SCRATCH = ".sweep"  # in a sweep's folder while it runs: the plan, and each job's outcome
MAX_NAME_BYTES = 160


@dataclass
class Plan:
    swept: dict[str, str]  # each swept key, with the folders that all its values start with
    names: dict[str, str] = field(default_factory=dict)  # of folders, by their job's identity
    jobs: list[str] | None = None  # the names of a grid's jobs; a search finds its own as it goes

    @classmethod
    def make(cls, config: DictConfig, path: Path) -> "Plan":
        """Refuses the whole sweep if a job's folder is taken, or if no job could run."""
        parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        stored = [
            f"{key}={value}" for key, value in (config.hydra.sweeper.get("params") or {}).items()
        ]
        parsed = parser.parse_overrides([*stored, *as_written(config.hydra.overrides.task)])
        axes = {override.key_or_group: _choices(override) for override in parsed}
        plan = cls({key: _shared(axes[key]) for key in axes if len(set(axes[key] or ())) != 1})
        earlier = (RunFolder(file.parent) for file in sorted(path.glob("*/config.yaml")))
        plan.names = {identity(folder.requested()): folder.path.name for folder in earlier}
        places = as_written(config.hydra.sweep)
        if key := next((key for key in plan.swept if f"${{{key}}}" in places["dir"]), None):
            raise InputError(f"A sweep has one folder: hydra.sweep.dir cannot depend on {key}.")
        if not is_search(config.hydra) and None not in axes.values():
            with suppress(InterpolationResolutionError):  # known only to a job: ${hydra:job.num}
                grid = _grid(config, list(axes.values()), list(plan.swept))
                plan._place(grid, path, own_names=places["subdir"] == "${job_folder:}")
        return plan

    def name(self, request: Request) -> str:
        """A search may try values that are named alike, so its folders end in a hash."""
        key = identity(request.config)
        return self.names.get(key) or f"{job_name(request, self.swept)[:100]}_{key[:8]}"

    def _place(self, requests: Iterator[Request], path: Path, own_names: bool) -> None:
        jobs: dict[str, str] = {}
        taken: set[str] = set()
        mistakes = []
        for request in requests:
            key, name = identity(request.config), job_name(request, self.swept)
            if is_to_itself(request) or key in jobs:
                continue
            if name in taken or len(name.encode()) > MAX_NAME_BYTES:
                name = f"{name[: MAX_NAME_BYTES // 4]}_{key[:8]}"
            jobs[key] = self.names.get(key, name)
            taken.add(jobs[key])
            if own_names:
                check_free(RunFolder(path / jobs[key]), request)
            try:
                request.settings()
            except InputError as error:
                mistakes.append(str(error))
        if len(mistakes) == len(jobs):
            raise InputError(mistakes[0] if jobs else "No job: each source is its own target.")
        self.names |= jobs
        self.jobs = list(jobs.values()) if own_names else None


def is_search(hydra: Any) -> bool:
    return hydra.runtime.choices["hydra/sweeper"] != "basic"


def is_to_itself(request: Request) -> bool:
    sources, target = languages_of(request.config)
    return sources == [target]


def read_plan(sweep: str) -> Plan:
    """In any process of the sweep."""
    path = Path(sweep, SCRATCH, "plan.json").absolute()
    return _read_plan(path, path.stat().st_mtime_ns) if path.exists() else Plan({})


@functools.lru_cache(maxsize=1)
def _read_plan(path: Path, modified: int) -> Plan:
    return Plan(**json.loads(path.read_bytes()))


def _choices(override: Any) -> list[str] | None:
    """The override once for each of its values; None for an interval."""
    key = override.get_key_element()
    if not override.is_sweep_override():
        return [override.input_line]
    if not override.is_discrete_sweep():
        return None
    if not (choices := [f"{key}={value}" for value in override.sweep_string_iterator()]):
        raise InputError(f"{override.input_line} gives no value.")
    return choices


def _shared(choices: list[str] | None) -> str:
    start = os.path.commonprefix([each.partition("=")[2].strip("'\"") for each in choices or []])  # noqa: RUF071
    return start[: start.rfind("/") + 1]


def _grid(config: DictConfig, axes: list[Any], swept: list[str]) -> Iterator[Request]:
    """Composing is slow, so jobs that differ only in plain values share one composition."""
    parser = OverridesParser.create()
    parse = functools.cache(lambda text: parser.parse_overrides([text])[0])
    groups, composed = config.hydra.runtime.choices, {}
    for overrides in itertools.product(*axes):
        values = [
            it
            for it in map(parse, overrides)
            if it.key_or_group in swept and it.key_or_group not in groups
        ]
        files = tuple(text for text in overrides if parse(text) not in values)
        if files not in composed:
            arguments = [*as_written(config.hydra.overrides.hydra), *overrides]
            composed[files] = hydra.compose(config.hydra.job.config_name, arguments, True)
        job = composed[files]
        for override in values:
            OmegaConf.update(job, override.key_or_group, override.value())
        job.hydra.overrides.task = list(overrides)
        yield Request.of(job, job.hydra, swept)
