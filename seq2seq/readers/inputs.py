"""What predict.py is given, read as a stream."""

import math
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from seq2seq.data.examples import Example, Word
from seq2seq.data.units import SENTENCE_UNITS, Splitter
from seq2seq.errors import InputError
from seq2seq.readers.cognates import GAP
from seq2seq.readers.files import InputFile
from seq2seq.readers.forms import NO_WORD, first_word
from seq2seq.readers.tables import TITLE_ROWS, Row, Table, column_key, read_rows

_COLUMN_NAMES = ("source", "src", "input", "segments", "tokens", "ipa", "word")


class _Stream(InputFile):
    encoding_setting = "encoding"
    max_bytes = math.inf


def read_inputs(
    path: Path | None,
    splitter: Splitter,
    source_languages: list[str],
    target_languages: list[str],
    encoding: str = "utf-8",
) -> Iterator[Example]:
    """Yield the things to translate, then say on standard error what was skipped."""
    file = _Stream(path, encoding)
    if len(source_languages) == 1 and len(target_languages) == 1:
        examples = _read_words(file, splitter, source_languages[0], target_languages[0])
    else:
        examples = _read_table(file, splitter, source_languages, target_languages)
    first = next(examples, None)
    if first is None:
        cause = "there is nothing to translate" if file.notes else "empty"
        raise file.error("\n".join([cause, *file.notes]))
    yield first
    yield from examples
    for note in file.notes:
        print(note, file=sys.stderr)


def _read_words(file: InputFile, splitter: Splitter, source: str, target: str) -> Iterator[Example]:
    """A word per line. Of several columns, the one that a header names is read, or the first."""
    if file.path is None and sys.stdin.isatty():  # someone who types waits for each answer
        rows: Iterator[Row] = ((n, [line.strip()]) for n, line in enumerate(file.lines(), 1))
        head = []
    else:
        rows = read_rows(file, "\t" if splitter.unit in SENTENCE_UNITS else "\t;,")
        head = list(islice(rows, TITLE_ROWS))
    start, column = _find_column(head, source, splitter.unit)
    for line, _ in head[:start]:
        file.skip(line, "a header or title")
    if any(len(cells) > 1 for _, cells in head):
        file.remarks.append(f"translated column {column + 1} only")
    for line, cells in chain(head[start:], rows):
        if len(cells) > column and (text := cells[column].replace("\n", " ")):
            yield Example({source: _cut(file, line, splitter, text)}, (), target, {"source": text})
        else:
            file.skip(line, "no source")


def _find_column(head: list[Row], language: str, unit: str) -> tuple[int, int]:
    """Where the words start, and their column. A name that could be an input is no header."""
    for position, (_, cells) in enumerate(head):
        keys = [column_key(cell) if " " not in cell else "" for cell in cells]
        if len(cells) > 1 and (position == 0 or len(head[0][1]) < len(cells)):
            names = (column_key(language), *(_COLUMN_NAMES if unit == "segments" else ["source"]))
        else:
            names = _COLUMN_NAMES if unit == "segments" and position == 0 else ()
        for name in names:
            if name in keys:
                return position + 1, keys.index(name)
    return 0, 0


def _read_table(
    file: InputFile, splitter: Splitter, sources: list[str], targets: list[str]
) -> Iterator[Example]:
    """A column per language. With several targets, each `?` is filled, or else each empty cell."""
    table = Table(file, sources)
    columns = {name: i for name in (*sources, *targets) if (i := table.find(name)) is not None}
    if columns.keys().isdisjoint(sources):
        message = f"this model needs a table whose header names some of: {', '.join(sources)}"
        raise file.error(message, table.header_line)
    if absent := [name for name in sources if name not in columns]:
        print(f"{file.name}: no column for {', '.join(absent)}", file=sys.stderr)
    for line, cells in table:
        row = {name: cells[index] for name, index in columns.items()}
        texts = {
            name: first_word(file, line, row[name])
            for name in sources
            if row.get(name, "") not in NO_WORD
        }
        words = {name: _cut(file, line, splitter, text) for name, text in texts.items()}
        marks = (GAP,) if GAP in cells else NO_WORD
        gaps = [name for name, text in row.items() if name in targets and text in marks]
        wanted = targets if len(targets) == 1 else gaps
        if not words or not wanted:
            no_gap = f"no {GAP} in a column of a language to predict"
            file.skip(line, no_gap if words else "no source word")
            continue
        label = str(line) if 0 in columns.values() else cells[0].replace("\n", " ")
        info = {"source": " | ".join(texts.values()), "row": label}
        for target in wanted:
            yield Example(words, (), target, info)


def _cut(file: InputFile, line: int, splitter: Splitter, text: str) -> Word:
    try:
        return splitter(text)
    except InputError as error:
        raise file.error(str(error), line) from None
