"""Files with a source and a target on each line."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.files import InputFile, record_files
from seq2seq.data.split import (
    DEV_FRACTION,
    choose_fold,
    divide,
    drop_leaks,
    hold_out,
    merge_synonyms,
    source_key,
)
from seq2seq.data.tables import Row, column_key, read_rows
from seq2seq.data.units import Splitter, check_unit, is_spaced

SOURCE_NAMES = ("source", "src", "input", "english", "eng", "en", "spelling", "grapheme", "word")
TARGET_NAMES = ("target", "tgt", "trg", "output", "french", "fra", "fr", "ipa", "pronunciation")
_TITLE_ROWS = 10  # how far down a header may stand


def read_pairs(data: Mapping[str, Any]) -> Corpus:
    """The user's own splits, whole; a dev or test set that is not given is cut from train."""
    source_unit = check_unit(data["source_unit"], "data.source_unit")
    target_unit = check_unit(data["target_unit"], "data.target_unit")
    names = [name for name in ("train", "dev", "test") if data[name] is not None]
    files = {name: InputFile(data[name], data["encoding"]) for name in names}
    train = read_pair_file(files["train"], source_unit, target_unit, data["header"])
    given = {
        name: read_pair_file(files[name], source_unit, target_unit, data["header"], like=train)
        for name in names[1:]
    }
    dev, test = given.get("dev"), given.get("test")
    if test is None:
        fold = choose_fold(map(source_key, train), data["fold"], data["split_seed"])
        train, held = divide(train, fold)
        test = merge_synonyms(held)
    if dev is None:
        train, held = hold_out(train, DEV_FRACTION, data["split_seed"])
        dev = merge_synonyms(held)
    corpus = Corpus(train, dev, test, source_unit, target_unit)
    if "test" not in given:
        drop_leaks(corpus)
    return record_files(corpus, files.values())


def read_pair_file(
    file: InputFile,
    source_unit: str,
    target_unit: str,
    header: bool | None = None,
    like: list[Example] | None = None,
) -> list[Example]:
    """An example per line. Unspaced IPA is cut into the segments of `like`, where it is given."""
    rows = _pair_rows(file, list(read_rows(file)), (source_unit, target_unit), header)
    if not rows:
        raise file.error("no pairs: each line needs a source, a tab or comma, and a target")
    sources = _cut_column(file, rows, 0, source_unit, [e.sources["source"] for e in like or ()])
    targets = _cut_column(file, rows, 1, target_unit, [e.targets[0] for e in like or ()])
    return [Example({"source": s}, (t,)) for s, t in zip(sources, targets, strict=True)]


def _cut_column(
    file: InputFile, rows: list[Row], column: int, unit: str, like: list[Word]
) -> list[Word]:
    spaced = is_spaced([cells[column] for _, cells in rows])
    words = [file.cut(cells[column], line, unit, spaced) for line, cells in rows]
    if unit == "segments" and like and not spaced:
        splitter = Splitter(unit, Counter(segment for word in like for segment in word))
        return [splitter(cells[column]) for _, cells in rows]
    return words


def _pair_rows(
    file: InputFile, rows: list[Row], units: tuple[str, str], header: bool | None
) -> list[Row]:
    """The source and target of each row that has both."""
    start, source, target = (0, 0, 1) if header is False else _find_columns(rows, units, header)
    for line, _ in rows[:start]:
        file.skip(line, "a header or title")
    _check_columns(file, rows[start:], named=start > 0)
    pairs = []
    for line, cells in rows[start:]:
        if len(cells) > max(source, target) and cells[source] and cells[target]:
            pairs.append((line, [cells[source], cells[target]]))
        else:
            file.skip(line, "no source or no target")
    return pairs


def _find_columns(
    rows: list[Row], units: tuple[str, str], header: bool | None
) -> tuple[int, int, int]:
    """Where the pairs start, and their source and target columns."""
    wide = [position for position, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if len(cells) > 1]
    for position in wide:
        keys = [column_key(cell) for cell in rows[position][1]]
        source = [keys.index(name) for name in SOURCE_NAMES if name in keys]
        target = [keys.index(name) for name in TARGET_NAMES if name in keys]
        if source and target:
            return position + 1, source[0], target[0]
    if wide and (header or _names_languages(rows[wide[0] :], units)):
        return wide[0] + 1, 0, 1
    return 0, 0, 1


def _names_languages(rows: list[Row], units: tuple[str, str]) -> bool:
    """Whether the first row has a plain word, such as `Dutch`, over a column of spaced segments."""
    for column, unit in enumerate(units):
        name, *words = (cells[column] for _, cells in rows if len(cells) > 1)
        if unit == "segments" and len(name) > 2 and name.isascii() and name.isalpha() and words:
            if is_spaced(words) and not any(name in word.split() for word in words):
                return True
    return False


def _check_columns(file: InputFile, rows: list[Row], named: bool) -> None:
    """Refuse a first column that numbers the rows, where it would be taken for the sources."""
    if not named and rows and all(len(cells) > 2 and cells[0].isdigit() for _, cells in rows):
        message = "the first column holds numbers. Add a header that names `source` and `target`"
        raise file.error(message, rows[0][0])
