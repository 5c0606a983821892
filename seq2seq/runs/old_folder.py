"""A job's folder: who may write it, and what state it is in.

`config.yaml` is written first and `metrics.json` last, each atomically. A folder with
`metrics.json` is finished, one with `failure.txt` has failed, and any other can be resumed.
"""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import yaml
from omegaconf import OmegaConf

from seq2seq.errors import InputError
from seq2seq.settings import Config, flatten
from seq2seq.writing import sync, write_text

RESULTS = ("model.ckpt", "metrics.json", "predictions.tsv", "result.tsv", "run.json", "resume.ckpt")


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def finished(self) -> bool:
        return (self.path / "metrics.json").exists()

    @property
    def failed(self) -> bool:
        return (self.path / "failure.txt").exists()

    @property
    def trained(self) -> bool:
        """Whether it holds any weights."""
        return any((self.path / name).exists() for name in ("resume.ckpt", "model.ckpt"))

    def config(self) -> Config:
        path = self.path / "config.yaml"
        try:
            config = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except FileNotFoundError:
            raise InputError(f"{self.path} is not a run's folder: it has no config.yaml.") from None
        except yaml.YAMLError:
            config = None
        if not isinstance(config, dict) or not {"task", "data", "model"} <= config.keys():
            raise InputError(f"{path} is damaged, or not the config of a run.")
        return config

    def read(self, name: str) -> dict[str, Any]:
        """A JSON file's content; nothing if the file is missing."""
        try:
            return dict(json.loads((self.path / name).read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise InputError(f"{self.path / name} is damaged.") from None

    def write(self, name: str, content: dict[str, Any]) -> None:
        write_text(self.path / name, json.dumps(content, indent=2, ensure_ascii=False) + "\n")

    def check_free_for(self, config: Config) -> None:
        """Refuse a folder that holds anything but this very job, or a job that never trained."""
        if not (self.path / "config.yaml").exists():
            if taken := [name for name in RESULTS if (self.path / name).exists()]:
                raise InputError(f"{self.path} already holds {taken[0]}. Choose another folder.")
            if any(self.path.glob("*/run.json")):
                raise InputError(f"{self.path} holds other runs. Choose another folder.")
        elif (changes := differences(self.config(), config)) and (self.trained or not self.failed):
            raise InputError(
                f"{self.path} holds a run with a different config ({'; '.join(changes[:5])}). "
                "It was left as it is: choose another folder."
            )

    def prepare(self, config: Config, labels: dict[str, Any]) -> None:
        """Make it the folder of an unfinished job."""
        write_text(self.path / "config.yaml", OmegaConf.to_yaml(config))
        self.write("run.json", (self.read("run.json") if self.trained else {}) | labels)
        for name in ("failure.txt", "traceback.txt"):
            (self.path / name).unlink(missing_ok=True)

    def finish(self, metrics: dict[str, Any]) -> None:
        for path in self.path.glob("*.tsv"):  # on the disk before anything vouches for them
            sync(path)
        self.write("metrics.json", metrics)
        (self.path / "resume.ckpt").unlink(missing_ok=True)


def differences(before: Config, now: Config) -> list[str]:
    old, new = flatten(before), flatten(now)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return [f"{key} was {old.get(key)}, now {new.get(key)}" for key in changed]


def fresh_folder(path: Path) -> Path:
    """Create `path`, or if another run was quicker, `path-2`, `path-3`..."""
    numbered = (path.with_name(f"{path.name}-{number}") for number in itertools.count(2))
    for candidate in itertools.chain([path], numbered):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            candidate.mkdir()
        except FileExistsError:
            continue
        break
    return candidate


@contextmanager
def locked(folder: Path, wait: bool = False) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock when the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=wait)
    except filelock.Timeout:
        raise InputError(f"Another process is writing {folder}. Choose another folder.") from None
    try:
        yield
    finally:
        lock.release()
