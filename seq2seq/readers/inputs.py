"""What predict.py is given, read as a stream."""

import math
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from pathlib import Path
from typing import IO

from seq2seq.data.examples import Example, Word
from seq2seq.data.units import SENTENCE_UNITS, Splitter, join
from seq2seq.readers.cells import TO_PREDICT, is_gap, read_typed
from seq2seq.readers.files import InputFile, Origin, notes
from seq2seq.readers.headers import SOUNDS, TITLE_ROWS, column_key, find_columns
from seq2seq.readers.pairs import PairReader
from seq2seq.readers.tables import Sheet, read_lines

_NAMED_SYMBOLS = 30


class _Stream(InputFile):
    encoding_setting = "encoding"
    max_bytes = math.inf

    def open(self) -> IO[bytes]:
        return sys.stdin.buffer if self.name == "standard input" else self.path.open("rb")


def read_inputs(
    path: Path | None,
    splitter: Splitter,
    source_languages: list[str],
    target_languages: list[str],
    encoding: str = "utf-8",
    target_splitter: Splitter | None = None,
) -> Iterator[Example]:
    """Yield the things to translate, then say on standard error what was skipped or changed.

    With a `target_splitter`, the input has targets too, and each example has one of them.
    """
    file = _Stream(path or "standard input", encoding)
    splitters = [splitter, target_splitter] if target_splitter else [splitter]
    if len(source_languages) == 1 and len(target_languages) == 1:
        examples = _read_words(file, splitters, source_languages[0], target_languages[0])
    else:
        examples = _read_table(file, splitters, source_languages, target_languages)
    example = None
    for example in examples:
        name_unknown(file, example.sources.values(), splitter)
        if target_splitter:
            name_unknown(file, example.targets, target_splitter)
        yield example
    if example is None:
        cause = "there is nothing to translate" if file.counts else "empty"
        raise file.error("\n".join([cause, *notes([file])]))
    report([file])


def name_unknown(origin: Origin, words: Iterable[Word], splitter: Splitter) -> None:
    """Note the first few symbols that training never saw."""
    for word in () if splitter.unit in SENTENCE_UNITS else words:
        for symbol in word:
            if symbol not in splitter.inventory and len(origin.counts) < _NAMED_SYMBOLS:
                origin.note(f"the model does not know {symbol!r}")


def report(origins: Iterable[Origin]) -> None:
    for note in notes(origins):
        print(note, file=sys.stderr)


def _read_words(
    file: InputFile, splitters: list[Splitter], source: str, target: str
) -> Iterator[Example]:
    """A word or pair per line. Of several columns, those that a header names, or the first."""
    units = [splitter.unit for splitter in splitters]
    lines = read_lines(file, "\t;," if len(units) > 1 or units == ["segments"] else "\t")
    head = list(islice(lines, TITLE_ROWS))
    for position, (_, cells) in enumerate(head if units == ["segments"] else ()):
        if len(cells) == 1 and (
            find_columns(cells, "source", *SOUNDS) or cells[0].lower() == "word"
        ):
            for line, _ in head[: position + 1]:
                file.note("skipped 1 row: a header or title", line)
            head = head[position + 1 :]
            break
        if not re.search(r"[A-Z\d#`]", cells[0]):  # a word, so that no header can follow
            break
    languages = [name * (name not in ("source", "target")) for name in (source, target)]
    reader = PairReader(units, languages[: len(units)], None, strict=False)
    for line, cells in reader.rows(file, chain(head, lines)):
        words = read_typed(file, line, cells[0], splitters[0])
        golds = read_typed(file, line, cells[1], splitters[1]) if len(units) > 1 else (None,)
        if not words or not golds:
            file.note("skipped 1 row: no word", line)
        for word, gold in product(words, golds):
            info = {"source": _shown(cells[0], word, words, units[0])}
            if gold:
                info["target"] = _shown(cells[1], gold, golds, units[1])
            yield Example({source: word}, (gold,) if gold else (), target, info)


def _shown(cell: str, word: Word, alternatives: tuple[object, ...], unit: str) -> str:
    return cell.replace("\n", " ") if len(alternatives) == 1 else join(word, unit)


def _read_table(
    file: InputFile, splitters: list[Splitter], sources: list[str], targets: list[str]
) -> Iterator[Example]:
    """A column per language. With several targets, each `?` is filled, or else each empty cell."""
    sheet = Sheet.read(file, [*sources, *targets])
    keys = set(map(column_key, sheet.header))
    columns = {it: sheet.require(it) for it in (*sources, *targets) if column_key(it) in keys}
    for names in [sources, targets][: len(splitters)]:
        if columns.keys().isdisjoint(names):
            message = f"this model needs a table whose header names some of: {', '.join(names)}"
            raise file.error(message, sheet.header_line)
    if absent := [name for name in sources if name not in columns]:
        file.note(f"no column for {', '.join(absent)}")
    for line, cells in sheet:
        row = {name: cells[index].replace("\n", ", ") for name, index in columns.items()}
        found = {it: read_typed(file, line, row.get(it, ""), splitters[0]) for it in sources}
        label = str(line) if 0 in columns.values() else cells[0].replace("\n", " ")
        wanted: list[tuple[str, Word]] = []
        for name in targets:
            cell = row.get(name, "")
            if len(splitters) > 1:
                wanted += [(name, gold) for gold in read_typed(file, line, cell, splitters[1])]
            elif (
                len(targets) == 1
                or cell == TO_PREDICT
                or (name in row and is_gap(cell) and TO_PREDICT not in cells)
            ):
                wanted.append((name, ()))
        if not wanted:
            file.note("skipped 1 row: no ? in a column to predict", line)
        for target, gold in wanted:
            words = {name: them[0] for name, them in found.items() if them and name != target}
            info = {"source": " | ".join(map(row.__getitem__, words)), "row": label}
            if words:
                info |= {"target": join(gold, splitters[1].unit)} if gold else {}
                yield Example(words, (gold,) if gold else (), target, info)
            else:
                file.note("skipped 1 row: no word", line)
