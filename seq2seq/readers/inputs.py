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
from seq2seq.readers import headers
from seq2seq.readers.cells import TO_PREDICT, is_gap, read_typed
from seq2seq.readers.files import InputFile, Origin, notes, print_notes
from seq2seq.readers.headers import SOUNDS, TITLE_ROWS, Line, column_key, find_columns
from seq2seq.readers.pairs import PairReader
from seq2seq.readers.tables import Sheet, read_lines

_NAMED_SYMBOLS = 30
_UNKNOWN = "the model does not know the symbol"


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
    usual_target: str | None = None,
) -> Iterator[Example]:
    """Yield the things to translate, then say on standard error what was skipped or changed.

    With a `target_splitter`, the input has targets too, and each example has one of them.
    """
    file = _Stream(path or "standard input", encoding)
    splitters = [splitter, target_splitter] if target_splitter else [splitter]
    if len(source_languages) == 1 and len(target_languages) == 1:
        examples = _read_words(file, splitters, source_languages[0], target_languages[0])
    else:
        examples = _read_table(file, splitters, source_languages, target_languages, usual_target)
    example = None
    for example in examples:
        name_unknown(file, example.sources.values(), splitter)
        if target_splitter:
            name_unknown(file, example.targets, target_splitter)
        yield example
    if example is None:
        cause = "there is nothing to translate" if file.counts or file.lists else "empty"
        raise file.error("\n".join([cause, *notes([file])]))
    print_notes([file])


def name_unknown(origin: Origin, words: Iterable[Word], splitter: Splitter) -> None:
    """Note the first few symbols that training never saw."""
    for word in () if splitter.unit in SENTENCE_UNITS else words:
        for symbol in word:
            if symbol not in splitter.inventory and len(origin.lists[_UNKNOWN]) < _NAMED_SYMBOLS:
                origin.mention(_UNKNOWN, repr(symbol))


def _read_words(
    file: InputFile, splitters: list[Splitter], source: str, target: str
) -> Iterator[Example]:
    """A word or pair per line. Of several columns, those that a header names, or the first."""
    units = [splitter.unit for splitter in splitters]
    lines = read_lines(file, "\t;," if len(units) > 1 or units == ["segments"] else "\t")
    head = list(islice(lines, TITLE_ROWS))
    skipped = _heading_rows(head, source) if units == ["segments"] else 0
    for line, _ in head[:skipped]:
        file.note("skipped 1 row of headings", line)
    languages = [name * (name not in ("source", "target")) for name in (source, target)]
    reader = PairReader(units, languages[: len(units)], None, strict=False)
    for line, cells in reader.rows(file, chain(head[skipped:], lines)):
        words = read_typed(file, line, cells[0], splitters[0])
        golds = read_typed(file, line, cells[1], splitters[1]) if len(units) > 1 else (None,)
        if not words or not golds:
            file.note("skipped 1 row without a word", line)
        for word, gold in product(words, golds):
            info = {"source": _shown(cells[0], word, words, units[0])}
            if gold:
                info["target"] = _shown(cells[1], gold, golds, units[1])
            yield Example({source: word}, (gold,) if gold else (), target, info)


def _heading_rows(head: list[Line], language: str) -> int:
    """How many rows head a single column of IPA: a name such as `word`, and titles above it."""
    for count, (_, cells) in enumerate(head, 1):
        name = cells[0]
        is_named = name.lower() == "word" or bool(find_columns(cells, "source", *SOUNDS))
        if len(name) > 2 and name.istitle():  # in lower case, `form` or `nan` may be a word
            is_named |= headers.is_generic(name)
            is_named |= headers.find_language(cells, language, "segments") == 0
        if is_named and len(cells) == 1:
            return count
        if not re.search(r"[A-Z\d#`]", name):  # a word, so that no header can follow
            break
    return 0


def _shown(cell: str, word: Word, alternatives: tuple[object, ...], unit: str) -> str:
    return cell.replace("\n", " ") if len(alternatives) == 1 else join(word, unit)


def _read_table(
    file: InputFile,
    splitters: list[Splitter],
    sources: list[str],
    targets: list[str],
    usual_target: str | None,
) -> Iterator[Example]:
    """A column per language. With several targets, each `?` is filled. A row without one gets the
    `usual_target` if that has no column, or else each empty cell."""
    sheet = Sheet.read(file, [*sources, *targets])
    keys = set(map(column_key, sheet.header))
    columns = {it: sheet.require(it) for it in (*sources, *targets) if column_key(it) in keys}
    for names in [sources, targets][: len(splitters)]:
        if columns.keys().isdisjoint(names):
            message = f"this model needs a table whose header names some of: {', '.join(names)}"
            raise sheet.error(message)
    if absent := [name for name in sources if name not in (*columns, usual_target)]:
        file.mention("found no column for the language", *absent)
    for line, cells in sheet:
        row = {name: cells[index].replace("\n", ", ") for name, index in columns.items()}
        found = {it: read_typed(file, line, row.get(it, ""), splitters[0]) for it in sources}
        label = str(line) if 0 in columns.values() else cells[0].replace("\n", " ")
        wanted: list[tuple[str, Word]]
        if len(splitters) > 1:
            golds = {it: read_typed(file, line, row.get(it, ""), splitters[1]) for it in targets}
            wanted = [(name, gold) for name in targets for gold in golds[name]]
        elif usual_target and usual_target not in columns and TO_PREDICT not in cells:
            wanted = [(usual_target, ())]
        else:
            gaps = [name for name, cell in row.items() if is_gap(cell)]
            gaps = [it for it in gaps if row[it] == TO_PREDICT or TO_PREDICT not in cells]
            wanted = [(name, ()) for name in targets if name in gaps or len(targets) == 1]
        if not wanted:
            file.note("skipped 1 row with no ? in a column to predict", line)
        for target, gold in wanted:
            words = {name: them[0] for name, them in found.items() if them and name != target}
            info = {"source": " | ".join(row[name] for name in words), "row": label}
            if words:
                info |= {"target": join(gold, splitters[1].unit)} if gold else {}
                yield Example(words, (gold,) if gold else (), target, info)
            else:
                file.note("skipped 1 row without a word", line)
