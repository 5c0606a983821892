"""How the commands' processes start and end. The Python API leaves its caller's process alone."""

import functools
import gc
import importlib
import multiprocessing
import os
import threading
import time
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


@functools.cache
def end_with_parent() -> None:
    """In a worker process: stop when the command is killed, so that nothing writes on unseen."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent.pid], daemon=True).start()


def _hiding(find: Callable[..., Any]) -> Callable[..., Any]:
    return lambda name=None, **more: name not in UNUSED_BY_LIGHTNING and find(name, **more)
