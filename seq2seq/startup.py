"""Import torch and Lightning quickly. For the commands: a notebook's process is not ours."""

import functools
import gc
import importlib
from collections.abc import Callable
from typing import Any
from unittest import mock

UNUSED_BY_LIGHTNING = ("matplotlib", "scipy")


@functools.cache
def load(module: str) -> None:
    """Import a large module, and keep the garbage collector from ever walking through it."""
    gc.disable()
    try:
        importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def load_lightning() -> None:
    """Lightning imports torchmetrics, which imports whatever it finds for plots and audio."""
    from lightning_utilities.core import imports

    with (
        mock.patch.object(imports, "package_available", _hiding(imports.package_available)),
        mock.patch.object(imports, "RequirementCache", _hiding(imports.RequirementCache)),
    ):
        load("torchmetrics")
    load("pytorch_lightning")


def _hiding(find: Callable[..., Any]) -> Callable[..., Any]:
    return lambda name=None, **more: name not in UNUSED_BY_LIGHTNING and find(name, **more)
