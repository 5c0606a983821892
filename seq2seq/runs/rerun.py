"""`rerun=DIR`: that run's config becomes Hydra's, and the results are compared afterwards."""

from collections.abc import Sequence
from pathlib import Path

from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf

from seq2seq.config.compose import CONF
from seq2seq.config.keys import (
    GROUPS,
    OWN_FOLDER,
    PATHS,
    Plain,
    differences,
    flatten,
    key_of,
    updated,
)
from seq2seq.config.schema import TRUSTED
from seq2seq.errors import InputError
from seq2seq.runs.folder import RunFolder


def with_stored_config(arguments: Sequence[str]) -> list[str]:
    """Hydra's arguments, with each run to repeat as an option of the config group `original`."""
    typed = [each for each in arguments if each.startswith("rerun=") and each != "rerun=null"]
    if not typed:
        return list(arguments)
    others = [each for each in arguments if each not in typed]
    if group := next((key for key in map(key_of, others) if key in GROUPS), None):
        raise InputError(f"rerun= repeats a run's config: change single values, not {group}=.")
    [override] = OverridesParser.create().parse_overrides(typed[-1:])
    paths = override.sweep_iterator() if override.is_sweep_override() else [override.value()]
    store, options = ConfigStore.instance(), []
    for number, path in enumerate(str(getattr(each, "text", each)) for each in paths):
        config = _to_repeat(RunFolder(Path(path).expanduser()), others) | {"rerun": path}
        store.store(f"run{number}", config, group="original", package="_global_")
        options.append(f"run{number}")
    hydra = OmegaConf.load(CONF / "train.yaml")["hydra"]  # type: ignore[index]
    defaults = ["_self_", {"original": "run0"}]
    store.store("rerun", {"defaults": defaults, "objective": "edit_distance", "hydra": hydra})
    return [f"original={','.join(options)}", *others, "--config-name", "rerun"]


def _to_repeat(folder: RunFolder, arguments: Sequence[str]) -> Plain:
    """A stranger's config may name any code. Here it keeps only what the command names too."""
    config = {key: it for key, it in folder.config().items() if key not in ("hydra", "defaults")}
    for key, target in _targets(config):
        named = any(_replaces(argument, key) for argument in arguments)
        if not named and not (isinstance(target, str) and target in TRUSTED):
            block = key.rpartition(".")[0]
            raise InputError(
                f"{folder.path} names the code {target}. If you trust it, add {key}={target} to "
                f"the command; or leave it out with '~{block}'."
            )
    directory = Path(str(folder.record().get("directory", Path.cwd())))
    moved = {  # so that they are valid from the current directory
        key: str(directory / value)
        for key, value in flatten(config).items()
        if key in PATHS and isinstance(value, str) and (directory / value).exists()
    }
    config = config if directory == Path.cwd() else updated(config, moved)
    if "${" in str(config).replace(OWN_FOLDER, ""):  # it could build an unchecked _target_
        raise InputError(f"{folder.path}/config.yaml holds an interpolation, which no run writes.")
    return config


def _replaces(argument: str, key: str) -> bool:
    """Whether an override gives the key a value of its own, or removes a block around it."""
    removes = argument.startswith("~") or argument.endswith(("=null", "=false"))
    return key_of(argument) == key or (removes and key.startswith(f"{key_of(argument)}."))


def _targets(value: object, key: str = "") -> list[tuple[str, object]]:
    if key.endswith("._target_"):
        return [(key, value)]
    if not isinstance(value, dict | list):
        return []
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [found for name, it in items for found in _targets(it, f"{key}.{name}".lstrip("."))]


def compare(original: RunFolder, repeat: RunFolder) -> str:
    """Say whether a rerun gave the original's results, and what differed between them."""
    if not original.finished:
        return f"{original.path} is unfinished, so there is nothing to compare with."
    scores, new_scores = original.metrics()["test"], repeat.metrics()["test"]
    same = scores.items() <= new_scores.items()  # a later release may add scores and columns
    for name in ("predictions.tsv", "result.tsv"):
        table = original.table(name)
        same &= table.equals(repeat.table(name).reindex(columns=table.columns))
    changes = differences(_conditions(original), _conditions(repeat))
    changes += [
        f"the data in {name} changed, or is new"
        for name, digest in repeat.record()["data"].items()
        if digest not in original.record().get("data", {}).values()
    ]
    verdict = "are identical to" if same else "differ from"
    lines = [f"Predictions and metrics {verdict} those of {original.path}."]
    return "\n".join(lines + [f"  Not as before: {change}" for change in changes])


def _conditions(folder: RunFolder) -> Plain:
    record = folder.record()
    keys = ("versions", "git_commit", "code", "platform", "device")
    return folder.config() | {key: record.get(key) for key in keys} | {"rerun": None}
