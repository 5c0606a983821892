"""One job as the user asked for it: what Hydra composed, and which keys the user chose."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from seq2seq.config.effects import check_effects
from seq2seq.config.keys import (
    LANGUAGES,
    OWN_FOLDER,
    Plain,
    flatten,
    is_text,
    key_of,
    updated,
    with_leaves,
)
from seq2seq.config.schema import Settings, canonical, check, known_keys
from seq2seq.errors import InputError, unknown

PRESETS = ("fast", "best")


@dataclass(frozen=True)
class Request:
    config: Plain
    overrides: list[str]
    chosen: set[str]  # typed, or set by an experiment file
    swept: Collection[str]
    objective: str
    is_sweep: bool
    mistake: str | None  # in how its files and overrides go together

    @classmethod
    def of(cls, config: DictConfig, hydra: Any, swept: Collection[str] = ()) -> "Request":
        """From a composed config and Hydra's own."""
        overrides = as_written(hydra.overrides.task)
        typed = set(map(key_of, overrides))
        written = _written(hydra, f"experiment/{hydra.runtime.choices.get('experiment')}")
        plain, referred = _resolved(config)
        objective = plain.pop("objective", "edit_distance")
        # YAML reads the languages `no` and `001` as False and 1: take them as the file spells them.
        flat = flatten(plain)
        texts = [
            key for key in written.keys() - typed if is_text(key) and flat.get(key) is not None
        ]
        plain = updated(
            plain, {key: written[key] for key in texts if "${" not in str(written[key])}
        )
        chosen = typed | written.keys()
        for languages in (written.keys(), typed):  # a default must not stand in for these
            if "pair" in languages and not {"source", "target"} & languages:
                plain |= {"source": None, "target": None}
            elif (
                "pair" not in chosen and not plain.get("rerun") and {"source", "target"} & languages
            ):
                plain |= {"pair": None}
        mistake = _idle_preset(hydra, written)
        if "rerun" in written:
            mistake = "rerun= belongs on the command line, not in an experiment file."
        chosen -= referred & {*LANGUAGES}  # as in data.train=${pair}.tsv
        for key in plain.keys() - Settings.model_fields.keys():
            if key not in referred and (key in chosen or not plain.get("rerun")):
                mistake = _idle_key(key)
        is_sweep = hydra.mode == RunMode.MULTIRUN
        return cls(canonical(plain), overrides, chosen, swept, objective, is_sweep, mistake)

    def settings(self) -> Settings:
        """Checked as far as that is possible before the data is read."""
        settings = check(Settings, self.config)
        if self.mistake:
            raise InputError(self.mistake)
        check_effects(settings, None, self.chosen, self.swept)
        return settings


def as_written(node: Any) -> Any:
    """Iterating over a config would resolve its interpolations."""
    return _plain(node, resolve=False)


def _resolved(config: DictConfig) -> tuple[Plain, set[str]]:
    """Without Hydra's own block; and the top-level keys that interpolations refer to."""
    keys = [str(key) for key in config if key != "hydra"]
    raw: Any = {key: _plain(value, resolve=False) for key, value in config.items_ex(False, keys)}
    text = str(raw)
    if "${" in text or "???" in text:
        kept = with_leaves(raw, str, lambda each: each.replace(OWN_FOLDER, "\\" + OWN_FOLDER))
        raw = _plain(OmegaConf.create(kept), resolve=True)
    return raw, set(re.findall(r"\$\{(?:oc\.select:)?(\w+)", text))


def _plain(value: Any, resolve: bool) -> Any:
    if not OmegaConf.is_config(value):
        return value
    return OmegaConf.to_container(value, resolve=resolve, throw_on_missing=resolve)


def _written(hydra: Any, option: str) -> Plain:
    """The values in a config file and in the experiments that it builds on, as text."""
    roots = (each.path for each in hydra.runtime.config_sources if each.schema == "file")
    paths = (Path(root, f"{option.removesuffix('.yaml')}.yaml") for root in roots)
    if not (path := next(filter(Path.is_file, paths), None)):
        return {}
    content = yaml.load(path.read_bytes(), yaml.CBaseLoader) or {}
    own = flatten({key: content[key] for key in content if key not in ("defaults", "hydra")})
    names = [
        entry.partition("@")[0] for entry in content.get("defaults") or () if isinstance(entry, str)
    ]
    values: Plain = {}
    for name in dict.fromkeys([*names, "_self_"]):
        base = posixpath.join(posixpath.dirname(option), name).lstrip("/")
        if name == "_self_" or base.startswith("experiment/"):
            values |= own if name == "_self_" else _written(hydra, base)
    return values


def _idle_preset(hydra: Any, experiment: Plain) -> str | None:
    choices = hydra.runtime.choices
    if choices.get("preset") not in PRESETS:
        return None
    values = _written(hydra, f"preset/by_recipe/{choices.recipe}_{choices.preset}")
    if values.keys() - experiment.keys():
        return None
    cause = f"experiment={choices.experiment} sets all its values" if values else "it has no values"
    return f"preset={choices.preset} would have no effect: {cause}."


def _idle_key(key: str) -> str:
    if "ckpt" in key or "resume" in key:
        return f"{key} is not read. Go on from checkpoint=FILE; a run resumes in its own folder."
    return f"{unknown('setting', key, known_keys(Settings))} No value refers to ${{{key}}}, either."
