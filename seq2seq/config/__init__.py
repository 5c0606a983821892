"""Compose `conf/` and a command line's overrides, for the scripts and the Python API.

Hydra chooses and merges the files. Single values are applied here, because Hydra's grammar would
read the language `nan` as a number and refuse the path `wörter/a=b.tsv`.
"""

import copy
import functools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from unittest import mock

import hydra
import yaml
from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from seq2seq import settings, startup
from seq2seq.errors import InputError
from seq2seq.runs.provenance import config_to_repeat
from seq2seq.settings import Config

PACKAGE = Path(__file__).parents[1]
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"
ITEM = re.compile(r"""(?:'[^']*'|"[^"]*"|\[[^\]]*\])(?=\s*(?:,|$))|[^,]+""")  # of a,'b,c',[d,e]


def compose(overrides: Sequence[str], name: str = "train") -> Config:
    """The checked config of one job, as a plain dict."""
    config = resolve(overrides, name)
    settings.check(config)
    return config


def resolve(overrides: Sequence[str], name: str = "train") -> Config:
    """Like `compose`, but a value may still be out of range."""
    with _messages():
        return _plain(_merge(overrides, name), resolve=True)


def output_folder(overrides: Sequence[str], kind: str) -> tuple[Path, bool]:
    """`hydra.run.dir` or `hydra.sweep.dir`, and whether it is named after the time.

    If only one of the two was typed, it is the folder that the user meant.
    """
    keys = {key for key, _ in map(_split, overrides)}
    kind = next((it for it in (kind, "run", "sweep") if f"hydra.{it}.dir" in keys), kind)
    with _messages():
        node = _merge(overrides, "train").hydra[kind]
        return Path(node.dir).expanduser(), "${now:" in str(node)


def sweep_axes(overrides: Sequence[str], multirun: bool) -> dict[str, list[str]] | None:
    """The values that a sweep gives each key, or None for a single run."""
    axes = {key: _choices(key, text, multirun) for key, text in map(_split, overrides)}
    with _messages():
        first = [f"{key}={texts[0]}" for key, texts in axes.items()]
        node = _compose_files(_for_hydra(first), "train").hydra
    if not multirun and not (node.mode and node.mode.name == "MULTIRUN"):
        return None
    stored = node.sweeper.get("params") or {}  # by an experiment file
    kept = [key for key in stored if "pair" not in axes or key not in settings.LANGUAGES]
    return {key: _choices(key, str(stored[key]), True) for key in kept} | axes


def launch(
    overrides: Sequence[str], task: Callable[[Path], Any], folder: Path, names: Sequence[str]
) -> list[Any]:
    """Call `task` on each named subfolder, through the chosen `hydra/launcher`."""
    chosen = _for_hydra(overrides)
    if _compose_files(chosen, "train").hydra.launcher._target_.endswith(".BasicLauncher"):
        return [task(folder / name) for name in names]  # Hydra's loop would keep every config

    def job(_: DictConfig) -> Any:
        startup.end_with_parent()
        return task(Path(HydraConfig.get().runtime.output_dir))

    # submitit starts a new Python, which must find this package even in a bare checkout.
    search = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(PACKAGE.parent)]))
    with _hydra(), mock.patch.dict(os.environ, PYTHONPATH=search):
        place = f"hydra.sweep.dir={_quote(str(folder.resolve()))}"
        config = hydra.compose("train", [*chosen, place], return_hydra_config=True)
        context = HydraContext(GlobalHydra.instance().config_loader(), Callbacks())
        launcher = Plugins.instance().instantiate_launcher(context, job, config)
        results = launcher.launch([[f"hydra.sweep.subdir={_quote(name)}"] for name in names], 0)
    return [result.return_value for result in results]


def options(overrides: Sequence[str] = ()) -> dict[str, list[str]]:
    """The files to choose from in each config group."""
    found: dict[str, list[str]] = {}
    for root in [CONF, *_search_path(overrides)]:
        for path in sorted(root.glob("*/*.yaml")):
            found.setdefault(path.parent.name, []).append(path.stem)
    return found


def search_also(folder: Path) -> str:
    """The override that adds a user's own config folder to `conf/`."""
    if not folder.is_dir():
        raise InputError(f"The config folder {folder} does not exist.")
    return f"hydra.searchpath=[{_quote(f'file://{folder.resolve()}')}]"


def _merge(overrides: Sequence[str], name: str) -> DictConfig:
    for_hydra = _for_hydra(overrides)
    if name == "predict":
        for key, _ in map(_split, for_hydra):
            if not key.startswith(("decoding", "hydra")):
                raise InputError(f"{key} is chosen in training, and the checkpoint stores it.")
    merged = copy.deepcopy(_compose_files(for_hydra, name))
    groups = options(overrides)
    values = [(key, text) for key, text in map(_split, overrides) if not _is_hydras(key, groups)]
    earlier = next((_value(key, text) for key, text in values if key == "rerun"), None)
    if earlier and name == "train":
        if any(not override.startswith("hydra") for override in for_hydra):
            raise InputError("rerun= repeats a run's config: change single values, not groups.")
        stored = config_to_repeat(Path(earlier).expanduser())
        merged = OmegaConf.create({**stored, "hydra": merged.hydra})
    if "pair" in dict(values) and name == "train":  # or stored languages would win over it
        merged.source = merged.target = None
    elif {"source", "target"} & dict(values).keys() and name == "train":
        merged.pair = None  # a task's default pair must not stand in for a forgotten language
    known = settings.flatten(_plain(merged))
    for typed, text in values:
        key = typed.lstrip("+~")
        value = None if typed.startswith("~") else _value(key, text)
        settings.check_override(key, value, known, may_add=typed.startswith("+"), groups=groups)
        OmegaConf.update(merged, key, value, force_add=True)
    return merged


def _for_hydra(overrides: Sequence[str]) -> tuple[str, ...]:
    """The overrides that choose files or set up Hydra itself."""
    groups = options(overrides)
    chosen = {}
    for key, text in map(_split, overrides):
        group = key.lstrip("+~")
        if group == "hydra.sweep.subdir":
            raise InputError("Job folders are named after their settings: drop hydra.sweep.subdir.")
        if group in groups:
            option = "null" if key.startswith("~") else _value(group, text) or "null"
            if option not in groups[group] and (group, option) != ("experiment", "null"):
                raise settings.unknown(group, str(option), groups[group])
            chosen[group] = option
        elif _is_hydras(key, groups):
            chosen[key] = _quote(_unquote(text)) if settings.is_path(key) else text
    return tuple(f"{key}={text}" for key, text in chosen.items())


def _is_hydras(key: str, groups: dict[str, list[str]]) -> bool:
    return key.lstrip("+~") in groups or key.lstrip("+~").startswith(("hydra.", "hydra/"))


@functools.lru_cache(maxsize=32)
def _compose_files(overrides: tuple[str, ...], name: str) -> DictConfig:
    with _hydra():
        config = hydra.compose(name, list(overrides), return_hydra_config=True)
    if config.hydra.runtime.choices.get("experiment"):
        _check_experiment(config, [each for each in overrides if each.startswith("hydra.search")])
    return config


def _check_experiment(config: DictConfig, search: list[str]) -> None:
    """Hold an experiment file to the rules of the command line."""
    choices = config.hydra.runtime.choices
    # YAML reads the languages `no` and `001` as False and 1: take them as the file spells them.
    for root in [CONF, *_search_path(search)]:
        if (path := root / f"experiment/{choices.experiment}.yaml").is_file():
            written = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
            for key in settings.LANGUAGES:
                if key in written and config[key] is not None:
                    config[key] = written[key]
    groups = [group for group in options(search) if group in choices and group != "experiment"]
    plain = (*search, *(f"{group}={choices[group]}" for group in groups))
    known = settings.flatten(_plain(_compose_files(plain, "train")))
    for key, value in settings.flatten(_plain(config)).items():
        settings.check_override(key, value, known, may_add=True)


def _plain(config: DictConfig, resolve: bool = False) -> Config:
    job = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    return cast(Config, OmegaConf.to_container(job, resolve=resolve, throw_on_missing=resolve))


def _search_path(overrides: Sequence[str]) -> list[Path]:
    lists = [_parse(text).value() for text in overrides if text.startswith("hydra.searchpath=")]
    return [Path(str(entry).removeprefix("file://")) for each in lists for entry in cast(Any, each)]


def _split(override: str) -> tuple[str, str]:
    key, equals, text = override.partition("=")
    if not key or not (equals or key.startswith("~")):
        raise InputError(f"Expected KEY=VALUE, such as seed=2, but got {override!r}.")
    return key, text


def _choices(key: str, text: str, multirun: bool) -> list[str]:
    """The values that `text` sweeps over, each as it would be typed alone."""
    if key.startswith(("hydra", "~")) or not text:
        return [text]
    if settings.is_path(key) and (not multirun or Path(text).exists()):
        return [text]
    if re.fullmatch(r"(range|choice|sort|shuffle)\(.*\)", text):
        with _messages():
            choices = list(_parse(f"value={text}").sweep_string_iterator())
        if not choices:
            raise InputError(f"{key}={text} gives no value.")
        return choices
    return [item.strip() for item in ITEM.findall(text)] or [text]


def _value(key: str, text: str) -> Any:
    if len(_choices(key, text, multirun=False)) > 1:
        raise InputError(f"{key}={text} gives several values. Add -m to sweep over them.")
    if text == "null":
        return None
    if key in settings.LANGUAGES and text.startswith("[") and text.endswith("]"):
        return [_unquote(item.strip()) for item in ITEM.findall(text[1:-1])]
    if settings.is_text(key):
        return _unquote(text)
    try:
        return _parse(f"value={text}").value()
    except HydraException:  # outside Hydra's grammar, so it can only be text
        return text


def _parse(override: str) -> Override:
    return OverridesParser.create().parse_overrides([override])[0]


def _quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


@contextmanager
def _hydra() -> Iterator[None]:
    """Point Hydra at `conf/`, and afterwards back at the caller's own configs, if any."""
    callers = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with _messages(), hydra.initialize_config_dir(str(CONF), "seq2seq", version_base="1.3"):
            yield
    finally:
        GlobalHydra.instance().hydra = callers


@contextmanager
def _messages() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        text = str(error) or str(error.__cause__)
        raise InputError(re.split(r"\n+(?:Config search path|    full_key)", text)[0]) from error
