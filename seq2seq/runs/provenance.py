"""What a result depends on besides its config, and whether a rerun matched it."""

import functools
import hashlib
import json
import platform
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from seq2seq.data.examples import Corpus
from seq2seq.errors import InputError
from seq2seq.runs.old_folder import JobFolder, differences
from seq2seq.settings import Config, is_path

PACKAGES = "seq2seq torch pytorch-lightning numpy hydra-core rapidfuzz sentencepiece sacrebleu"


def collect(config: Config, corpus: Corpus) -> dict[str, Any]:
    return {
        "seed": config["seed"],
        "directory": str(Path.cwd()),
        "data": corpus.hashes,
        "notes": corpus.notes,
        "device": _device(config["trainer"]),
        "versions": _versions(),
        "git_commit": _git_commit(),
        "platform": platform.platform(),
    }


def check_data_unchanged(folder: JobFolder) -> None:
    """Refuse to build on weights that were learned from other data."""
    recorded = folder.read("run.json").get("data", {}) if folder.trained else {}
    for name, digest in recorded.items():
        path = Path(name)
        if path.is_file() and _digest(path.resolve(), path.stat().st_mtime_ns) != digest:
            raise InputError(
                f"{name} has changed since the run in {folder.path} read it. "
                "That run was left as it is: choose another folder."
            )


def config_to_repeat(path: Path) -> Config:
    """A run's config, with its data paths made valid from the current directory."""
    folder = JobFolder(path)
    config = folder.config()
    directory = Path(folder.read("run.json").get("directory", Path.cwd()))
    for key, value in config["data"].items():
        relative = is_path(key) and isinstance(value, str) and not Path(value).is_absolute()
        if relative and directory != Path.cwd() and (directory / value).exists():
            config["data"][key] = str(directory / value)
    return config


def compare(original: JobFolder, repeat: JobFolder) -> str:
    """Say whether a rerun gave the original's results, and what differed between them."""
    if not original.finished:
        return f"{original.path} is unfinished, so there is nothing to compare with."
    same = _results(original) == _results(repeat)
    verdict = "are identical to" if same else "differ from"
    before, now = original.read("run.json"), repeat.read("run.json")
    changes = differences(_conditions(original), _conditions(repeat))
    changes += [
        f"the data in {name} changed"
        for name, digest in now["data"].items()
        if digest not in before.get("data", {}).values()
    ]
    lines = [f"Predictions and metrics {verdict} those of {original.path}."]
    return "\n".join(lines + [f"  Not as before: {change}" for change in changes])


def _results(folder: JobFolder) -> tuple[Any, ...]:
    files = [folder.path / name for name in ("predictions.tsv", "result.tsv")]
    return folder.read("metrics.json")["test"], [f.read_bytes() for f in files if f.exists()]


def _conditions(folder: JobFolder) -> Config:
    record = folder.read("run.json")
    recorded = {key: record.get(key) for key in ("versions", "git_commit", "platform", "device")}
    return folder.config() | recorded | {"rerun": None}


def _device(trainer: Config) -> str:
    import torch

    from seq2seq.decoding.checkpoint import pick_device

    kind = pick_device(trainer["accelerator"]).type
    name = torch.cuda.get_device_name() if kind == "cuda" else kind
    return name if trainer["devices"] == 1 else f"{trainer['devices']} x {name}"


@functools.cache
def _digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


@functools.cache
def _git_commit() -> str | None:
    """Of the code: the checkout's commit, or the one that pip installed from."""
    root = Path(__file__).parents[2]
    with suppress(OSError, metadata.PackageNotFoundError, subprocess.CalledProcessError):
        if (root / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.check_output(
                command, cwd=root, text=True, stderr=subprocess.DEVNULL
            ).strip()
        origin = json.loads(metadata.distribution("seq2seq").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    return None
