"""Where a network runs, and on how many threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from seq2seq.config.schema import ModelSettings
from seq2seq.errors import InputError

GPU_HIDDEN_SIZE = 256  # a smaller GRU spends its time on starting kernels, not in them


def pick_device(name: str, model: ModelSettings) -> torch.device:
    """`auto` never takes MPS, on which GRUs are reported to be slower than on the CPU."""
    if name == "auto":
        return torch.device("cuda" if model.hidden_size >= GPU_HIDDEN_SIZE and _works() else "cpu")
    for kind in ("cuda", "mps") if name == "gpu" else (name,):
        if _works(kind):
            return torch.device(kind)
    raise InputError(f"There is no {name} device here that this torch can use. Choose auto or cpu.")


def _works(kind: str = "cuda") -> bool:
    """A GPU that is too old for this torch counts as available, and fails at its first sum."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(
                torch.get_device_module(kind).is_available() and torch.ones(2).to(kind).sum()
            )
    except RuntimeError:
        return False


@contextmanager
def threads(count: int | None) -> Iterator[None]:
    """None keeps the process's own number."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
