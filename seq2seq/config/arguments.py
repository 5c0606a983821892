"""A command line made ready for Hydra, and Hydra's errors made ready for the user.

Hydra's grammar reads the language `nan` as a number and refuses the path `wörter/a=b.tsv`, so
names and paths are put in its quotes.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf.errors import OmegaConfBaseException

from seq2seq.config.keys import GROUPS, PATHS, is_text, key_of
from seq2seq.config.schema import known_keys
from seq2seq.config.section import Section
from seq2seq.errors import InputError, unknown

ITEM = re.compile(r"""(?:'[^']*'|"[^"]*"|\[[^\]]*\])(?=\s*(?:,|$))|[^,]+""")  # of a,'b,c',[d,e]
FUNCTION = re.compile(r"(choice|range|sort|shuffle|glob)\(.*\)")
FOLDERS = ("hydra.run.dir", "hydra.sweep.dir")


def for_hydra(arguments: Sequence[str]) -> list[str]:
    """Overrides first and flags last, as Hydra wants them. One typed folder serves for both."""
    sweeping = bool({"-m", "--multirun"} & set(arguments))
    overrides = [each for each in arguments if re.match(r"~|[\w+][\w+./@]*=", each)]
    flags = [each for each in arguments if each not in overrides]
    overrides = [quoted(each, sweeping) for each in overrides]
    folders = [each.partition("=")[2] for each in overrides if key_of(each) in FOLDERS]
    return overrides + [f"{key}={folders[0]}" for key in FOLDERS if len(folders) == 1] + flags


def quoted(override: str, sweeping: bool) -> str:
    prefixed, equals, text = override.partition("=")
    key = key_of(override)
    if prefixed == f"+{key}" and "." in key:  # also where the recipe happens to have that key
        prefixed = f"++{key}"
    if key in FOLDERS:
        text = str(Path(text).expanduser()) if text.startswith("~/") else text
    if not equals or not text or FUNCTION.fullmatch(text):
        return override
    if key in PATHS and (not sweeping or key in FOLDERS or Path(text).exists()):
        return f"{prefixed}={_as_text(text, False)}"
    if is_text(key) or not _parses(f"value={text}"):
        items = (_as_text(item.strip(), key not in PATHS) for item in ITEM.findall(text))
        return f"{prefixed}={','.join(items)}"
    return f"{prefixed}={text}"


def quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _as_text(item: str, may_be_list: bool) -> str:
    if item == "null" or re.fullmatch(r"""(['"]).*\1""", item):
        return item
    if may_be_list and item.startswith("[") and item.endswith("]"):
        return f"[{','.join(_as_text(each.strip(), False) for each in ITEM.findall(item[1:-1]))}]"
    return quote(item)


def _parses(override: str) -> bool:
    """True also for a function that is called wrongly: Hydra has the better message for that."""
    try:
        OverridesParser.create().parse_overrides([override])
    except HydraException:
        return "(" in override
    return True


@contextmanager
def hydra_errors(schema: type[Section]) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        text = str(error)
        if match := re.match(r"Could not override '([\w.]+)'\.\s+To append", text):
            addable = match[1].startswith(("trainer.", "callbacks.", "logger."))
            hint = f" An argument for Lightning is added as +{match[1]}=..." * addable
            known = [key for key in known_keys(schema) if key != match[1]]
            raise InputError(f"{unknown('setting', match[1], [*known, *GROUPS])}{hint}") from error
        if match := re.search(
            r"Could not find '(.*)/(.*)'\s+Available options in .*:\n((?:\t.*\n)+)", text
        ):
            raise unknown(match[1], match[2], match[3].split()) from error
        if "Ambiguous value" in text or "Sweep parameters" in text:
            key = re.search(r"'(.*)'", text)
            raise InputError(f"{key and key[1]} gives several values. Add -m to sweep.") from error
        if isinstance(error.__cause__, OmegaConfBaseException) or not text:
            text += f" {error.__cause__}"
        raise InputError(
            re.split(r"\n+(?:Config search path|    full_key)", text)[0].strip()
        ) from error
    except ValueError as error:
        if not str(error).startswith("Config group override"):
            raise
        raise InputError(
            f"A group, such as hydra or model, takes a file's name. {error}"
        ) from error
