"""The checkpoint file: tensors and plain values only, so that opening one never runs code."""

import re
import zipfile
from pathlib import Path

import numpy as np

from seq2seq.config.keys import Plain, with_leaves
from seq2seq.errors import InputError
from seq2seq.writing import replacing

FORMAT_VERSION = 3


def stored(content: Plain) -> Plain:
    import torch

    return {"format_version": FORMAT_VERSION, **with_leaves(content, np.ndarray, torch.tensor)}


def write_checkpoint(path: Path, content: Plain) -> None:
    import torch

    with replacing(path) as partial, partial.open("wb") as file:
        torch.save(content, file)


def read_checkpoint(path: Path) -> Plain:
    """In today's format, with NumPy arrays for tensors. One that Lightning wrote has it inside."""
    import torch

    content = read_tensors(path)
    content = with_leaves(content.get("seq2seq", content), torch.Tensor, torch.Tensor.numpy)
    if content["format_version"] > FORMAT_VERSION:
        version = content["format_version"]
        raise InputError(f"{path} has checkpoint format {version}: upgrade seq2seq to open it.")
    return _from_format_1(content) if content["format_version"] == 1 else content


def read_tensors(path: Path) -> Plain:
    import torch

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


def _from_format_1(content: Plain) -> Plain:
    """It had no decoder module, and no record of the targets' symbols or the training pairs."""
    basics, vocabulary, weights = content["translator"], content["vocabulary"], {}
    for name, value in content["weights"].items():
        name = re.sub(r"^(\d)\.decoder\.", r"\1.cell.", name)
        weights[re.sub(r"^(\d)\.(cell|bridge|readout|output_bias)", r"\1.decoder.\2", name)] = value
    basics |= {
        "source_languages": vocabulary["source_languages"],
        "target_languages": vocabulary["target_languages"],
        "target_inventory": dict.fromkeys(vocabulary["symbols"][3 : vocabulary["output_size"]], 1),
        "trained_on": None,
    }
    return content | {"weights": weights, "slack": basics.pop("slack")}
