"""Files with a source and a target on each line."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.split import (
    DEV_FRACTION,
    choose_fold,
    divide,
    drop_leaks,
    hold_out,
    merge_synonyms,
    source_key,
)
from seq2seq.data.units import SENTENCE_UNITS, Splitter, check_unit, is_spaced
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.tables import TITLE_ROWS, Row, column_key, read_rows

SOURCE_NAMES = ("source", "src", "input", "english", "eng", "en", "spelling", "grapheme", "word")
TARGET_NAMES = ("target", "tgt", "trg", "output", "french", "fra", "fr", "ipa", "pronunciation")
_ROLES = {*SOURCE_NAMES[:3], *TARGET_NAMES[:3]}  # the other names say nothing of the direction
_NEVER_NAMES = ("nan", "null", "none", "na")  # real words, which other tools take for gaps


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
    en_fr: bool = False,
) -> list[Example]:
    """An example per line. Unspaced IPA is cut into the segments of `like`, where it is given."""
    rows = _pair_rows(file, (source_unit, target_unit), header, en_fr)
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
    file: InputFile, units: tuple[str, str], header: bool | None, en_fr: bool
) -> list[Row]:
    """The source and target of each row that has both."""
    rows = list(read_rows(file))
    start, source, target = _find_columns(rows, units, header, en_fr)
    for line, _ in rows[:start]:
        file.skip(line, "a header or title")
    if not start and target == 1:
        _check_unnamed_columns(file, rows)
    if units[0] in SENTENCE_UNITS:
        _check_widths(file, rows[max(start - 1, 0) :])
    pairs = []
    for line, cells in rows[start:]:
        if len(cells) > max(source, target) and cells[source] and cells[target]:
            pairs.append((line, [cells[source], cells[target]]))
        else:
            file.skip(line, "no source or no target")
    return pairs


def _find_columns(
    rows: list[Row], units: tuple[str, str], header: bool | None, en_fr: bool
) -> tuple[int, int, int]:
    """Where the pairs start, and their source and target columns."""
    numbered = (len(c) > 2 and c[0].isdigit() and c[2].isdigit() for _, c in rows)
    if en_fr and all(numbered):
        return 0, 1, 3  # Tatoeba's own export has each sentence's number before it
    if header is False:
        return 0, 0, 1
    wide = [position for position, (_, cells) in enumerate(rows[:TITLE_ROWS]) if len(cells) > 1]
    for position in wide:
        keys = [column_key(cell) for cell in rows[position][1]]
        source = [keys.index(name) for name in SOURCE_NAMES if name in keys]
        target = [keys.index(name) for name in TARGET_NAMES if name in keys]
        if source and target:
            if en_fr or units == ("characters", "segments") or _ROLES.intersection(keys):
                return position + 1, source[0], target[0]
            return position + 1, min(source[0], target[0]), max(source[0], target[0])
    if wide and (header or _names_languages(rows[wide[0] :], units)):
        return wide[0] + 1, 0, 1
    return 0, 0, 1


def _names_languages(rows: list[Row], units: tuple[str, str]) -> bool:
    """Whether the first row alone has names, such as `Dutch` or `nld`, in each column of IPA."""
    verdicts = []
    for column in (index for index, unit in enumerate(units) if unit == "segments"):
        first, *words = (cells[column] for _, cells in rows if len(cells) > 1)
        name = re.compile(r"[A-Z][a-z]|^[A-Za-z_]{3,}$" if is_spaced(words) else "[A-Z]")
        is_name = bool(name.search(first)) and first.lower() not in _NEVER_NAMES
        verdicts.append(is_name and bool(words) and not any(map(name.search, words)))
    return bool(verdicts) and all(verdicts)


def _check_unnamed_columns(file: InputFile, rows: list[Row]) -> None:
    wide = [(line, cells) for line, cells in rows if len(cells) > 2]
    if len(wide) * 2 > len(rows) and all(cells[0].isdigit() for _, cells in wide):
        message = "the first column holds numbers. Add a header that names `source` and `target`"
        raise file.error(message, wide[0][0])
    if wide:
        file.remarks.append(f"read only the first two columns (line {wide[0][0]} has more)")


def _check_widths(file: InputFile, rows: list[Row]) -> None:
    """Refuse a row wider than the first: an unquoted comma would cut a sentence in the middle."""
    width = next((len(cells) for _, cells in rows if len(cells) > 1), 2)
    for line, cells in rows:
        if len(cells) > width:
            message = f"{len(cells)} cells, where the first row has {width}"
            raise file.error(f"{message}. Quote a sentence that holds the delimiter", line)
