"""A setting's answers to each test item, and the items that two sets of answers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seq2seq.runs.folder import RunFolder

WORDS = ["target_language", "concept", "source", "target"]
NUMBERS = ["edit_distance", "copy_edit_distance", "rules_edit_distance", "target_log_probability"]
NUMBERS += ["golds"]
ITEM = ["target_language", "concept", "source", "occurrence"]


@contextmanager
def reading(folder: str, name: str) -> Iterator[pd.DataFrame]:
    """A job's table. Whatever in it does not parse is put down to damage."""
    try:
        yield RunFolder(Path(folder)).table(name)
    except (KeyError, ValueError):
        raise RunFolder(Path(folder)).damaged(name) from None


def read_answers(job: dict[str, Any]) -> pd.DataFrame:
    """The predictions that have a gold, with NUMBERS as numbers."""
    with reading(job["folder"], "predictions.tsv") as table:
        columns = {name: table[name].to_numpy(object) for name in table}
        blank = np.full(len(table), "", object)
        columns = dict.fromkeys([*WORDS, *NUMBERS, "errors"], blank) | columns
        scored = columns["edit_distance"] != ""
        complete = (columns["copy_edit_distance"][scored] != "").all()
        if len(table.columns) and not (complete and scored.sum() == job["count"]):
            raise ValueError("a file cut short would skew every test")
        for name in NUMBERS:
            columns[name] = np.where(columns[name] == "", "nan", columns[name]).astype(float)
        return pd.DataFrame({name: values[scored] for name, values in columns.items()})


def pool(jobs: list[dict[str, Any]]) -> pd.DataFrame:
    """A row per item. Seeds answer the same items, so they are averaged; folds add items."""
    tables = [read_answers(job)[WORDS + NUMBERS] for job in jobs]
    for table in tables:
        table["occurrence"] = table.groupby(ITEM[:-1], sort=False).cumcount()
        lengths = [len(word if jobs[0]["characters"] else word.split()) for word in table.target]
        table["segments"] = np.array(lengths) + 1  # the word's end counts
    if len(tables) == 1:
        return tables[0]
    how = dict.fromkeys([*NUMBERS, "segments"], "mean") | {"target": "first"}
    return pd.concat(tables).groupby(ITEM, sort=False, as_index=False).agg(how)


def weights(answers: pd.DataFrame) -> np.ndarray:
    """Each target language counts the same, as it does in a run's score."""
    languages, _ = pd.factorize(answers.target_language)
    return 1 / np.bincount(languages)[languages]


def same_items(first: pd.DataFrame, second: pd.DataFrame, same_file: bool) -> pd.DataFrame:
    """Side by side. `target` is the gold nearest the answer, so of several golds it may differ."""
    both = first.merge(second, on=[*ITEM, "copy_edit_distance"], suffixes=("", "_other"))
    same_golds = (both.target == both.target_other) | (same_file & (both.golds != 1))
    return both[same_golds & ~((both.golds - both.golds_other).abs() > 0)]


def same_concepts(forward: pd.DataFrame, backward: pd.DataFrame) -> pd.DataFrame:
    """Two directions side by side, on the concepts that have one form in each language."""

    def single(answers: pd.DataFrame) -> pd.DataFrame:
        concepts = answers.concept.where(answers.concept != "", answers.target)
        return answers[~(concepts.duplicated(keep=False) | (answers.golds > 1))]

    turned = single(backward).rename(columns={"source": "target", "target": "source"})
    return single(forward).merge(
        turned, on=["concept", "source", "target"], suffixes=("", "_other")
    )


def bits_per_segment(log_probabilities: pd.Series, segments: pd.Series) -> np.ndarray:
    """A value per word whose mean is all bits over all segments, and has that ratio's variance."""
    bits, lengths = -log_probabilities.to_numpy() / np.log(2), segments.to_numpy()
    ratio = bits.sum() / lengths.sum()
    return ratio + (bits - ratio * lengths) / lengths.mean()
