"""Composing conf/ for the Python API, which may be called from inside another Hydra app."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.version import VersionBase

from seq2seq.config.arguments import hydra_errors, quoted
from seq2seq.config.request import Request
from seq2seq.config.schema import Settings

PACKAGE = Path(__file__).parents[1]
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"
VERSION_BASE = "1.3"


def compose(overrides: Sequence[str]) -> Request:
    own_files = any("hydra.searchpath" in each or "${" in each for each in overrides)
    return (_compose.__wrapped__ if own_files else _compose)(tuple(overrides))


@functools.lru_cache(maxsize=32)
def _compose(overrides: tuple[str, ...]) -> Request:
    with hydra_errors(Settings), _own_hydra():
        ready = [quoted(override, sweeping=False) for override in overrides]
        config = hydra.compose("train", ready, return_hydra_config=True)
        return Request.of(config, config.hydra)


@contextmanager
def _own_hydra() -> Iterator[None]:
    """Hydra's state is global. The caller gets theirs back."""
    callers, base = GlobalHydra.instance().hydra, VersionBase.instance().getbase()
    name = JobRuntime().conf.get("name")
    GlobalHydra.instance().clear()
    try:
        with hydra.initialize_config_dir(str(CONF), "seq2seq", version_base=VERSION_BASE):
            yield
    finally:
        GlobalHydra.instance().hydra = callers
        VersionBase.instance().version_base = base
        JobRuntime().set("name", name)
