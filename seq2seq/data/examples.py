"""The plain records that readers, models and evaluation pass to one another."""

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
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


class Others(Mapping[str, Word]):
    """The sources of an example from a table: its row, which it shares, but for its own word."""

    __slots__ = ("language", "row")

    def __init__(self, row: dict[str, Word], language: str) -> None:
        self.row, self.language = row, language

    def __getitem__(self, language: str) -> Word:
        if language == self.language:
            raise KeyError(language)
        return self.row[language]

    def __contains__(self, language: object) -> bool:
        return language != self.language and language in self.row

    def __len__(self) -> int:
        return len(self.row) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(self._copy())

    def items(self) -> ItemsView[str, Word]:
        return self._copy().items()

    def values(self) -> ValuesView[Word]:
        return self._copy().values()

    def _copy(self) -> dict[str, Word]:
        """Far faster to go through than a generator."""
        others = self.row.copy()
        del others[self.language]
        return others


def by_row(examples: Iterable[Example]) -> Iterator[tuple[Mapping[str, Word], list[Example]]]:
    """The words of each row of a table, with its examples. Any other example is a row by itself."""
    rows: dict[int, tuple[Mapping[str, Word], list[Example]]] = {}
    for example in examples:
        if isinstance(sources := example.sources, Others):
            rows.setdefault(id(sources.row), (sources.row, []))[1].append(example)
        else:
            yield sources, [example]
    yield from rows.values()


def source_words(examples: Iterable[Example]) -> list[Word]:
    """A word of a table comes once, however many examples read it."""
    return [word for row, _ in by_row(examples) for word in row.values()]


def source_languages(examples: Iterable[Example]) -> list[str]:
    return sorted({language for row, _ in by_row(examples) for language in row})


@dataclass
class CognateSet:
    line: int
    name: str
    concept: str
    cells: list[str]
    words: dict[str, tuple[Word, ...]] = field(default_factory=dict)  # by language
    lines: dict[tuple[str, Word], int] = field(default_factory=dict)  # where each form has its own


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
    cognate_sets: list[CognateSet] = field(default_factory=list)  # if it was made of such
    # The task's own tables by file name, header first, from each test example's best prediction.
    outputs: Callable[[list[Prediction]], dict[str, list[list[str]]]] | None = None

    def wanted(self, examples: list[Example]) -> list[Example]:
        """Those in the languages that the test set asks for, such as a table's columns with gaps.
        All of them, if none is."""
        languages = {example.language for example in self.test}
        return [example for example in examples if example.language in languages] or examples
