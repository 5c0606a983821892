"""The checkpoint file: tensors and plain values only, so that opening one never runs code."""

import zipfile
from pathlib import Path
from typing import Any

import torch

from seq2seq.errors import InputError

FORMAT_VERSION = 1


def write_checkpoint(path: Path, content: dict[str, Any]) -> None:
    with path.open("wb") as file:
        torch.save({"format_version": FORMAT_VERSION, **content}, file)


def read_checkpoint(path: Path) -> dict[str, Any]:
    content = read_tensors(path)
    version = content.get("format_version")
    if not isinstance(version, int):
        raise damaged(path)
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has checkpoint format {version}: upgrade seq2seq to open it.")
    return content


def read_tensors(path: Path) -> dict[str, Any]:
    if not path.is_file():
        hint = f" Did you mean {path / 'model.ckpt'}?" if path.is_dir() else ""
        raise InputError(f"There is no checkpoint file {path}.{hint}")
    try:
        with zipfile.ZipFile(path) as archive:  # torch does not check the sums that it stores
            if member := archive.testzip():
                raise zipfile.BadZipFile(member)
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except PermissionError:
        raise
    except Exception as error:  # damaged bytes make the unpickler raise almost anything
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or is not a seq2seq checkpoint.")


def pick_device(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    present = [kind for kind, found in available.items() if found]
    if name == "auto" or (name == "gpu" and len(present) > 1):
        return torch.device(present[0])
    if name not in present:
        raise InputError(
            f"There is no {name} device here. Choose from: auto, {', '.join(present)}."
        )
    return torch.device(name)
