"""What a result depends on besides its config."""

import functools
import hashlib
import json
import platform
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from seq2seq.config.schema import Settings
from seq2seq.data.examples import Corpus
from seq2seq.errors import InputError
from seq2seq.runs.folder import RunFolder

DISTRIBUTION = "seq2seq-cognates"
PACKAGES = "torch pytorch-lightning numpy scipy hydra-core rapidfuzz sentencepiece sacrebleu"


def collect(settings: Settings, corpus: Corpus) -> dict[str, Any]:
    models = [
        Path(name).expanduser() for name in (settings.checkpoint, settings.vectors.path) if name
    ]
    return {
        "seed": settings.seed,
        "directory": str(Path.cwd()),
        "data": corpus.hashes | {str(path): _digest(path) for path in models if path.is_file()},
        "notes": corpus.notes,
        "device": _device(settings),
        "versions": _versions(),
        "git_commit": _git_commit(),
        "code": _code_digest(),
        "platform": platform.platform(),
    }


def check_data_unchanged(folder: RunFolder) -> None:
    """Refuse to build on weights that were learned from other data."""
    recorded = folder.record().get("data", {}) if folder.trained else {}
    for name, digest in recorded.items():
        if Path(name).is_file() and _digest(Path(name)) != digest:
            raise InputError(
                f"{name} has changed since the run in {folder.path} read it. "
                "That run was left as it is: choose another folder."
            )


def _device(settings: Settings) -> str:
    if settings.model.name == "rules":
        return "cpu"
    import torch

    from seq2seq.decoding.devices import pick_device

    kind = pick_device(settings.trainer.accelerator, settings.model).type
    name = torch.cuda.get_device_name() if kind == "cuda" else kind
    return name if settings.trainer.devices == 1 else f"{settings.trainer.devices} x {name}"


def _digest(path: Path) -> str:
    return _digest_of(path.resolve(), path.stat().st_mtime_ns, path.stat().st_size)


@functools.lru_cache(maxsize=64)
def _digest_of(path: Path, modified: int, size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in ("seq2seq", *PACKAGES.split()):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(DISTRIBUTION if name == "seq2seq" else name)
    return versions


@functools.cache
def _code_digest() -> str:
    """Of the package's source, which most commits leave alone. config.yaml has what conf/ gave."""
    sources = sorted(path.read_text("utf-8") for path in Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256("".join(sources).encode()).hexdigest()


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
        origin = json.loads(
            metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}"
        )
        return origin.get("vcs_info", {}).get("commit_id")
    return None
