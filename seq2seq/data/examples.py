"""The plain records that readers, models and evaluation pass to one another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Word = tuple[str, ...]
"""A sequence of symbols: a word's segments or letters, a sentence's words, the toy's integers."""


@dataclass(frozen=True, slots=True)
class Example:
    """One thing to translate."""

    sources: Mapping[str, Word]  # by language; at least one, and a missing language has no entry
    targets: tuple[Word, ...] = ()  # alternative golds; none where the answer is unknown
    language: str = "target"  # of the targets
    info: Mapping[str, str] = field(default_factory=dict)  # further columns of predictions.tsv


class Prediction(NamedTuple):
    """A candidate translation."""

    word: Word
    log_probability: float
    confidence: float  # the calibrated chance that it is exactly right


@dataclass
class Corpus:
    """A task's examples, split."""

    train: list[Example]
    dev: list[Example]
    test: list[Example]
    source_unit: str = "segments"  # how text is cut into symbols and joined again
    target_unit: str = "segments"
    hashes: dict[str, str] = field(default_factory=dict)  # SHA-256 of each file read, by path
    notes: list[str] = field(default_factory=list)  # for the user: what was skipped, and why
    names: dict[str, str] = field(default_factory=dict)  # of languages, by code, where known
    # The task's own tables by file name, header first, from each test example's best prediction.
    outputs: Callable[[list[Prediction]], dict[str, list[list[str]]]] | None = None

    def wanted(self, examples: list[Example]) -> list[Example]:
        """Those in the languages that the test set asks for, such as a table's columns with gaps.
        All of them, if none is."""
        languages = {example.language for example in self.test}
        return [example for example in examples if example.language in languages] or examples
