"""What a job is called, in folder names, TensorBoard and reports."""

import hashlib
import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path

from seq2seq.config.keys import Plain, flatten, key_of, languages_of
from seq2seq.config.request import Request

NAMED_ANYWAY = ("pair", "source", "target", "model", "seed")


def language_labels(config: Plain) -> dict[str, str | None]:
    """The sources, joined by `+`, and the target."""
    sources, target = languages_of(config)
    return {"source": "+".join(sources) or None, "target": target}


def job_name(request: Request, shared: Mapping[str, str]) -> str:
    """Such as `ces-slk_aligned_seed1_fold-0`. `shared` has the start that a key's values share."""
    config, (sources, target) = request.config, languages_of(request.config)
    values = {key_of(each): each.partition("=")[2].strip("'\"") for each in request.overrides}
    swept = [
        f"{key.rpartition('.')[2]}-{values[key].removeprefix(shared.get(key, ''))}"
        for key in request.swept
        if key in values and key not in NAMED_ANYWAY
    ]
    subject = f"{'+'.join(sources)}-{target}" if sources and target else str(config.get("task"))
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
