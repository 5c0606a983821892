"""Configs as plain nested dicts, and their dotted keys."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

Plain = dict[str, Any]

OWN_FOLDER = "${hydra:runtime.output_dir}"  # is resolved only when used, or no rerun would match
GROUPS = ("task", "model", "preset", "decoding", "callbacks", "logger", "trainer", "experiment")
LANGUAGES = ("pair", "source", "target")
PATHS = (
    *(f"data.{name}" for name in ("path", "train", "dev", "test", "solutions")),
    *("vectors.path", "checkpoint", "rerun", "input", "output", "hydra.run.dir", "hydra.sweep.dir"),
)


def is_text(key: str) -> bool:
    """Whether the value is a name, even where it looks like a number."""
    return key in LANGUAGES or key in PATHS or key.startswith("data.columns.")


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def languages_of(config: Plain) -> tuple[list[str], str | None]:
    """The sources and the target, which win over `pair`. The config need not be valid."""
    first, _, second = str(config.get("pair") or "").partition("-")
    source, target = config.get("source") or first, config.get("target") or second
    sources = source if isinstance(source, list) else filter(None, [source])
    return list(map(str, sources)), str(target) or None


def flatten(config: Mapping[str, Any], prefix: str = "") -> Plain:
    """{"a": {"b": 1}} as {"a.b": 1}."""
    flat: Plain = {}
    for key, value in config.items():
        nested = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def updated(config: Plain, values: Mapping[str, Any]) -> Plain:
    """A copy with these values, given by dotted key."""
    config = copy.deepcopy(config) if values else config
    for key, value in values.items():
        *blocks, name = key.split(".")
        block = config
        for part in blocks:
            block = block.setdefault(part, {})
        block[name] = value
    return config


def with_leaves(value: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    """A copy in which every value of this kind has been changed, however deep it lies."""
    if isinstance(value, dict):
        return {key: with_leaves(inner, kind, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_leaves(inner, kind, change) for inner in value]
    return change(value) if isinstance(value, kind) else value


def differences(before: Plain, now: Plain) -> list[str]:
    old, new = flatten(before), flatten(now)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return [f"{key} was {old.get(key)}, now {new.get(key)}" for key in changed]
