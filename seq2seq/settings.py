"""What a composed config may hold, and how it is stored in a run's folder."""

import difflib
import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from seq2seq.errors import InputError

Config = dict[str, Any]

LANGUAGES = ("pair", "source", "target")
PATHS = {"path", "dir", "train", "dev", "test", "solutions", "rerun", "checkpoint", "input", "output"}


def is_path(key: str) -> bool:
    return key.rpartition(".")[2] in PATHS


def is_text(key: str) -> bool:
    """Whether the value is a name, even where it looks like a number."""
    return key in LANGUAGES or is_path(key) or "column" in key


def flatten(config: Mapping[str, Any], prefix: str = "") -> Config:
    """{"a": {"b": 1}} as {"a.b": 1}."""
    flat: Config = {}
    for key, value in config.items():
        nested = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is none of `known`, with near matches."""
    known = list(known)
    near = [other for other in known if other.endswith("." + name.rpartition(".")[2])]
    near = near or difflib.get_close_matches(name, known)
    hint = f"Did you mean {' or '.join(near)}?" if near else "See --help."
    if kind != "setting":
        hint = f"{hint if near else ''} Choose from: {', '.join(known)}.".strip()
    return InputError(f"Unknown {kind} {name!r}. {hint}")


def check_type(key: str, value: Any, default: Any) -> None:
    pass


def check(config: Config) -> None:
    pass
