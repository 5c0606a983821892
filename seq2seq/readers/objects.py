"""What the Python API is given: lists of segments, text, a Series or a DataFrame."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from seq2seq.data.examples import Example, Word
from seq2seq.data.limits import check_length
from seq2seq.data.phonetics import classes
from seq2seq.data.units import Splitter, cut, is_run, join, segment_ipa
from seq2seq.errors import InputError
from seq2seq.readers.cells import LEXIBANK_LETTER, Words, is_gap, read_column, read_typed
from seq2seq.readers.files import Origin, print_notes
from seq2seq.readers.inputs import name_unknown
from seq2seq.readers.tables import tidy

SENTENCE_SHARE = 0.4  # of symbols that are a syllable or more; a tone language's rimes stay below


def read_training(sources: Any, targets: Any, source_unit: str, target_unit: str) -> list[Example]:
    """An example for each source, or for each of its alternatives. Gaps are skipped."""
    origin = Origin("sources and targets", "item")
    rows, golds = _read_rows(origin, sources, source_unit), _read(origin, targets, target_unit)
    return [
        Example({name: them[rank % len(them)] for name, them in rows[i].items()}, golds[i])
        for i in _complete(origin, rows, golds)
        for rank in range(max(map(len, rows[i].values())))
    ]


def read_evaluation(predicted: Any, targets: Any, sources: Any) -> tuple[list[Word], list[Example]]:
    """Each predicted word and what it answers, but for the gaps among sources and targets."""
    origin, values = Origin("sources and targets", "item"), _listed(predicted)
    values = [None if _is_list(value) and not len(value) else value for value in values]
    words = [them[0] if them else () for them in _read(origin, values, "segments")]
    unit = _unit_of([word for word, it in zip(words, values, strict=True) if _is_list(it)])
    rows, golds = _read_rows(origin, sources, unit), _read(origin, targets, unit, words)
    kept = _complete(origin, rows, golds)
    if len(words) != len(golds) or not kept:
        raise InputError(
            "evaluate needs as many predictions as targets, and at least one: "
            f"got {len(words)} and {len(golds)}."
        )
    return [words[i] for i in kept], [Example(_first(rows[i]), golds[i]) for i in kept]


def _unit_of(words: list[Word]) -> str:
    """What text is cut into, to be compared with these words."""
    symbols = [symbol for word in words for symbol in word]
    if " " in symbols:
        return "characters"
    return "words" if sum(map(is_run, symbols)) > SENTENCE_SHARE * len(symbols) else "segments"


def read_sources(sources: Any, splitter: Splitter, languages: list[str]) -> list[dict[str, Word]]:
    """Each source's words by language, as a model's training would have written them."""
    origin = Origin("sources", "item")
    rows = [_first(row) for row in _read_rows(origin, sources, splitter, languages)]
    _check_typed(origin, [[*map(splitter.known, row.values())] for row in rows], splitter)
    return rows


def read_targets(targets: Any, splitter: Splitter) -> list[Words]:
    """Each target's alternatives, as a model's training would have written them."""
    origin = Origin("targets", "item")
    golds = [tuple(map(splitter.known, them)) for them in _read(origin, targets, splitter)]
    _check_typed(origin, golds, splitter)
    return golds


def _check_typed(origin: Origin, items: Sequence[Sequence[Word]], splitter: Splitter) -> None:
    for number, words in enumerate(items, 1):
        if not words:
            origin.note("skipped 1 gap", number)
        name_unknown(origin, words, splitter)
    print_notes([origin])


def written(word: Word, unit: str) -> list[str]:
    """A predicted word for the caller, with Hangul's jamo joined into syllables again."""
    return list(join(word, unit) if unit == "characters" else word)


def _first(row: dict[str, Words]) -> dict[str, Word]:
    return {name: them[0] for name, them in row.items()}


def _complete(origin: Origin, rows: list[dict[str, Words]], golds: list[Words]) -> list[int]:
    if len(rows) != len(golds):
        raise InputError(f"There are {len(rows)} sources, but {len(golds)} targets.")
    for index in (i for i, row in enumerate(rows) if not row or not golds[i]):
        origin.note("skipped 1 pair without a source or a target", index + 1)
    print_notes([origin])
    return [index for index, row in enumerate(rows) if row and golds[index]]


def _read_rows(
    origin: Origin, sources: Any, unit: str | Splitter, known: Sequence[str] = ()
) -> list[dict[str, Words]]:
    is_frame = hasattr(sources, "columns") and not len(known) == len(sources.columns) == 1
    values = sources.to_dict("records") if is_frame else _listed(sources)
    if len(values) > 1 and all(map(_is_symbol, values)):
        raise InputError(f"Sources are a list of words. To give one word, write [{values}].")
    if len(known) > 1 and not all(isinstance(value, Mapping) for value in values):
        message = f"This model has several source languages ({', '.join(known)})"
        raise InputError(f"{message}: give each source as a dict, or all as a DataFrame")
    rows = [it if isinstance(it, Mapping) else {(*known, "source")[0]: it} for it in values]
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        if known and str(name) not in known:
            near = " or ".join(difflib.get_close_matches(str(name), known) or known)
            raise InputError(f"Unknown source language {name!r}. Did you mean {near}?")
        cells: list[Any] = [row.get(name) for row in rows]
        if isinstance(values[0], Mapping):  # beside other sources, an empty word is a gap
            cells = [None if _is_list(cell) and not len(cell) else cell for cell in cells]
        columns[str(name)] = _read(origin, cells, unit)
    return [{name: it[i] for name, it in columns.items() if it[i]} for i in range(len(rows))]


def _read(
    origin: Origin, column: Any, unit: str | Splitter, like: Sequence[Word] = ()
) -> list[Words]:
    """The words of each value. Text is cut by the unit, or for a trained model by its splitter."""
    values = _listed(column)
    cells = [(line, tidy(it)) for line, it in enumerate(values, 1) if isinstance(it, str)]
    if isinstance(unit, Splitter):
        texts, unit = iter([read_typed(origin, *cell, unit) for cell in cells]), unit.unit
    else:
        texts = iter(read_column(origin, cells, unit, like))
    return [next(texts) if isinstance(it, str) else _already_cut(it, unit) for it in values]


def _already_cut(value: Any, unit: str) -> Words:
    if not _is_list(value):
        if str(value) in ("None", "nan", "<NA>"):  # the gaps of Python, NumPy and pandas
            return ()
        raise InputError(f"A word is text or a list of segments, such as ['h', 'a'], not {value!r}")
    parts = value.tolist() if hasattr(value, "tolist") else list(value)  # an array or a tensor
    if any(map(_is_list, parts)):
        return tuple(word for part in parts for word in _already_cut(part, unit))
    word = [unicodedata.normalize("NFC", str(part)) for part in parts]
    if not word or not all(word):
        raise InputError(f"A word or one of its segments is empty: {word}")
    if unit == "segments":
        word = [LEXIBANK_LETTER.sub("", it) if "/" in it and not is_gap(it) else it for it in word]
    elif unit == "characters":
        word = [letter for it in word for letter in (cut(it, unit) if len(it) == 1 else [it])]
    return () if len(word) == 1 and is_gap(word[0]) else (check_length(tuple(word)),)


def _listed(column: Any) -> list[Any]:
    if hasattr(column, "columns"):
        if len(column.columns) != 1:
            raise InputError(f"One column is needed here, and the DataFrame has {column.shape[1]}.")
        column = column.iloc[:, 0]
    if not _is_list(column):
        raise InputError("A list of words is needed: put a single one in a list.")
    return list(column)


def _is_symbol(value: Any) -> bool:
    """Whether this is one letter or sound, such as `aɪ`. A Chinese character is a word."""
    if not isinstance(value, str) or not value or unicodedata.east_asian_width(value[0]) == "W":
        return False
    is_sound = classes(value) and " " not in value and not is_run(value)
    return bool(is_sound) or len(segment_ipa(value)) == 1


def _is_list(value: Any) -> bool:
    is_scalar = isinstance(value, str | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar
