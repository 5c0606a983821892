"""Which pair and which setting a job belongs to, in as few words as tell them apart.

Jobs that get the same two names are pooled as repeats.
"""

from collections import Counter
from hashlib import sha256
from os.path import commonprefix
from pathlib import Path
from typing import Any

import pandas as pd

REPEAT_KEYS = ["seed", "data.fold", "data.split_seed"]
FILE_KEYS = ["data.test", "data.train", "data.path", "data.dev", "data.solutions"]
NOT_SETTINGS = [*REPEAT_KEYS, "rerun", "pair", "source", "target", "model.name"]
REASONS = {
    "release": "Runs marked (release …) were made by different versions of seq2seq",
    "data": "Runs marked (data …) read files of the same name whose content differs",
    "duplicate": "Runs marked (duplicate …) repeat another run's seed and split, as a rerun does",
}


def name_jobs(labels: pd.DataFrame, configs: pd.DataFrame) -> pd.DataFrame:
    """Add `pair`, `setting`, the languages' names, and `apart_` for each of REASONS."""
    keys = dict.fromkeys([*configs, *NOT_SETTINGS, *FILE_KEYS, "checkpoint"])
    texts = configs.reindex(columns=list(keys)).map(_as_text)
    jobs = _name_pairs(labels, texts)
    scored = jobs[jobs.scored.astype(bool)]
    files = [texts[key] for key in (*FILE_KEYS, "checkpoint")]
    changed = scored.groupby(["pair", *files]).data.transform("nunique") > 1
    digests = scored.data[changed].map(lambda data: sha256(data.encode()).hexdigest()[:7])
    mixed = (scored.groupby("pair").release.nunique() > 1).any()
    marks = _mark(jobs, "release", scored.release[: None if mixed else 0])
    marks += _mark(jobs, "data", digests)
    jobs["setting"] = _name_settings(jobs, texts, jobs.pair + marks) + marks
    originals_first = texts.loc[scored.index].sort_values("rerun", kind="stable")
    earlier = originals_first.groupby([jobs.pair, jobs.setting, *REPEAT_KEYS]).cumcount()
    jobs["setting"] += _mark(jobs, "duplicate", earlier[earlier > 0])
    return jobs


def _mark(jobs: pd.DataFrame, reason: str, values: pd.Series) -> pd.Series:
    jobs[f"apart_{reason}"] = jobs.index.isin(values.index)
    marks = {row: f" ({reason} {value or 'unknown'})" for row, value in values.items()}
    return pd.Series(marks, dtype=str).reindex(jobs.index, fill_value="")


def _name_pairs(labels: pd.DataFrame, texts: pd.DataFrame) -> pd.DataFrame:
    """Name jobs by their languages, else by their test data's file, else by their task."""
    jobs = labels.assign(source=labels.source.fillna(""), target=labels.target.fillna(""))
    unnamed = jobs.index[jobs.target == ""]
    files = [next(filter(None, row), "") for row in texts.loc[unnamed, FILE_KEYS].to_numpy()]
    short = _shorten(set(files) - {""})
    for row, file in zip(unnamed, files, strict=True):
        jobs.loc[row, "source"] = short.get(file) or str(jobs.task[row] or jobs.folder[row])
    names = {code: name for known in jobs.names for code, name in known.items() if name}
    codes = {code for side in (*jobs.source, *jobs.target) for code in side.split("+")}
    uses = Counter(names.get(code, code) for code in codes)
    names = {code: name if uses[name] < 2 else f"{name} ({code})" for code, name in names.items()}
    for side in ("source", "target"):
        jobs[f"{side}_name"] = ["+".join(names.get(x, x) for x in y.split("+")) for y in jobs[side]]
    return jobs.assign(pair=(jobs.source_name + " → " + jobs.target_name).str.removesuffix(" → "))


def _name_settings(jobs: pd.DataFrame, texts: pd.DataFrame, groups: pd.Series) -> pd.Series:
    """Name jobs by model and by as few other keys as keep each group's different configs apart."""
    typed = dict.fromkeys(key for job in (*jobs.typed, *jobs.swept) for key in job)
    names = models = texts["model.name"].replace("", "unknown")
    for key in dict.fromkeys([*typed, "preset", *texts]):
        if key in texts and key not in NOT_SETTINGS:
            longer = names + (f" {key}=" + texts[key]).where(texts[key] != "", "")
            # A setting that the user typed counts even if it changes only from pair to pair.
            within = (
                "" if key in typed and key not in ("task", "checkpoint", *FILE_KEYS) else groups
            )
            now, then = ((x + within).groupby(models).transform("nunique") for x in (names, longer))
            names = longer.where(then > now, names)
    return names


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_as_text, value))}]"
    return "" if pd.isna(value) else str(value).lower() if isinstance(value, bool) else str(value)


def _shorten(files: set[str]) -> dict[str, str]:
    """Drop the folders that all paths start with, and the file name if all share it."""
    parts = {file: Path(file).parts for file in files}
    if len(set(parts.values())) < 2:
        return {file: "/".join(path[-2:]) for file, path in parts.items()}
    shared = len(commonprefix(list(parts.values())))  # noqa: RUF071
    end = -1 if len({path[-1:] for path in parts.values()}) == 1 else None
    return {
        file: "/".join(path[shared:end]).removeprefix("/") or file for file, path in parts.items()
    }
