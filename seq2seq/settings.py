"""What the settings of a config may be, and what to say when one is wrong."""

import difflib
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from seq2seq.data.limits import MAX_BEAM_WIDTH
from seq2seq.errors import InputError

Config = dict[str, Any]


class Range(NamedTuple):
    """From `least` up to, but without, `limit`. An integer `least` admits only integers."""

    least: float
    limit: float = math.inf
    nullable: bool = False


LANGUAGES = ("pair", "source", "target")
PATHS = (
    "path",
    "dir",
    "train",
    "dev",
    "test",
    "solutions",
    "rerun",
    "checkpoint",
    "input",
    "output",
)

# By the key or its last part. Any other setting needs only the type of its default.
RULES: dict[str, Range | tuple[str, ...]] = {
    "seed": Range(0, 2**63),
    "members embedding_size hidden_size min_count tokens dev_size max_sources": Range(1),
    "max_epochs patience devices": Range(1),
    "threads epoch_size": Range(1, nullable=True),
    "subwords": Range(0),
    "top_k": Range(1, MAX_BEAM_WIDTH + 1),
    "beam_width": Range(1, MAX_BEAM_WIDTH + 1),
    "dropout start label_smoothing unknown drop_sources": Range(0.0, 1),
    "learning_rate weight_decay recombine tolerance": Range(0.0),
    "length_penalty": Range(0.0, 10),
    "source_padding target_padding": ("left", "right"),
    "cell": ("gru", "lstm"),
    "schedule": ("one_cycle", "constant"),
    "shape": ("constant", "linear", "cosine"),
    "monitor": ("dev_loss", "dev_edit_distance", "dev_accuracy", "dev_token_accuracy"),
    "accelerator device": ("auto", "cpu", "gpu", "cuda", "mps"),
    "model.name": ("baseline", "attention", "aligned"),
    "optimizer.name": ("muon", "adam"),
}
NULL_OR_BOOLEAN = ("data.header", "decoding.rerank")
TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a name"}


def is_path(key: str) -> bool:
    return key.rpartition(".")[2] in PATHS


def is_text(key: str) -> bool:
    """Whether the value is a name, even where it looks like a number."""
    return key in LANGUAGES or is_path(key) or key.startswith("data.columns.")


def flatten(config: Mapping[str, Any], prefix: str = "") -> Config:
    """{"a": {"b": 1}} as {"a.b": 1}."""
    flat: Config = {}
    for key, value in config.items():
        nested = isinstance(value, Mapping) and value
        flat |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is none of `known`, with near matches."""
    known = list(dict.fromkeys(known))
    near = [other for other in known if other.endswith("." + name.rpartition(".")[2])]
    near = near or difflib.get_close_matches(name, known, cutoff=0.65)
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    rest = "See --help." if kind == "setting" else f"Choose from: {', '.join(known)}."
    return InputError(f"Unknown {kind} {name!r}.{guess} {rest}")


def check_override(
    key: str, value: Any, known: Config, may_add: bool, groups: Iterable[str] = ()
) -> None:
    """Refuse a key that nothing reads, and a value of another kind than the one it replaces."""
    if key in known:
        _check_type(key, value, known[key])
    elif inner := [name for name in known if name.startswith(f"{key}.")]:
        if value is not None or not key.startswith("callbacks."):  # that switches one off
            raise InputError(f"{key} is a block of settings. Set one of: {', '.join(inner)}.")
    elif not may_add or "." in key:  # a new top-level key is for others to refer to
        raise unknown("setting", key, [*known, *groups])


def _check_type(key: str, value: Any, default: Any) -> None:
    if key in NULL_OR_BOOLEAN and value is not None:
        default = False
    kind = type(default)
    exempt = _rule(key) or is_text(key) or "${" in f"{value}{default}"
    if exempt or kind not in TYPE_NAMES or (value is None and key.startswith("callbacks.")):
        return
    if type(value) not in (kind, int if kind is float else kind):
        raise InputError(f"{_shown(key, value)}: expected {TYPE_NAMES[kind]}.")


def check(config: Config) -> None:
    """Refuse a value that is out of its range."""
    for key, value in flatten(config).items():
        rule = _rule(key)
        if value is None and key.startswith("decoding.") and "top_k" in config:
            continue  # in predicting, this keeps the checkpoint's own
        if isinstance(rule, Range):
            _check_range(key, value, rule)
        elif rule and value not in rule:
            raise unknown(key, str(value), rule)


def _rule(key: str) -> Range | tuple[str, ...] | None:
    own = {key, key.rpartition(".")[2]}
    return next((rule for names, rule in RULES.items() if own & set(names.split())), None)


def _check_range(key: str, value: Any, rule: Range) -> None:
    kind = type(rule.least)
    in_range = type(value) in (int, kind) and rule.least <= value < rule.limit
    if not in_range and not (value is None and rule.nullable):
        top = f"at most {rule.limit - 1}" if kind is int else f"below {rule.limit}"
        bounds = f"at least {rule.least:g}" + (f" and {top}" if rule.limit < math.inf else "")
        raise InputError(f"{_shown(key, value)}: expected {TYPE_NAMES[kind]}, {bounds}.")


def _shown(key: str, value: Any) -> str:
    return f"{key}={'null' if value is None else value}"
