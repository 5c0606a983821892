"""What a job is called, in folder names, TensorBoard and reports."""

import hashlib
import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path

from seq2seq.config.keys import Plain, flatten, key_of
from seq2seq.config.request import Request

NAMED_ANYWAY = ("pair", "source", "target", "model", "seed")


def languages_of(config: Plain) -> tuple[str | None, str | None]:
    """The sources, joined by `+`, and the target. The config need not be valid."""
    first, _, second = str(config.get("pair") or "").partition("-")
    source, target = config.get("source") or first, config.get("target") or second
    source = "+".join(map(str, source)) if isinstance(source, list) else str(source)
    return source or None, str(target) or None


def job_name(request: Request, shared: Mapping[str, str]) -> str:
    """Such as `ces-slk_aligned_seed1_fold-0`. `shared` has the start that a key's values share."""
    config, (source, target) = request.config, languages_of(request.config)
    values = {key_of(each): each.partition("=")[2].strip("'\"") for each in request.overrides}
    swept = [
        f"{key.rpartition('.')[2]}-{values[key].removeprefix(shared.get(key, ''))}"
        for key in request.swept
        if key in values and key not in NAMED_ANYWAY
    ]
    subject = f"{source}-{target}" if source and target else str(config.get("task"))
    model = flatten(config).get("model.name")
    name = "_".join([subject, str(model), f"seed{config.get('seed')}", *swept])
    return re.sub(r"[^\w.+-]+", "-", re.sub(r"(\.\d{4})\d{4,}", r"\1", name)).lstrip(".")


def identity(config: Plain) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True, default=str).encode()).hexdigest()[:16]


def fresh_folder(path: Path) -> Path:
    """Create `path`, or if another run was quicker, `path-2`, `path-3`..."""
    numbered = (path.with_name(f"{path.name}-{number}") for number in itertools.count(2))
    for candidate in itertools.chain([path], numbered):
        try:
            candidate.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return candidate
