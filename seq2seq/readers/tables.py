"""The one table reader, for TSV, CSV and xlsx as people save them; and the product's own TSV."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from seq2seq.readers.files import InputFile

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

TITLE_ROWS = 10  # how far down a header is looked for, in a file that may have none
_SAMPLE_LINES = 20_000  # that show whether a tab-separated file quotes its cells
_HEAD_ROWS = 100  # that show the delimiter and hold the header
_QUOTED_CELL = re.compile(r'(?<![^\t\n]) *"(?:[^"\t]|"")*+"(?![^\t\n])')
_QUOTED_TABS = re.compile(r'(?<![^\t]) *"(?:[^"]|"")*+"(?![^\t])')


def read_rows(file: InputFile, delimiters: str = "\t;,") -> Iterator[Row]:
    """Yield the rows that hold anything, without stray spaces or empty cells at the end."""
    is_workbook = file.name.lower().endswith((".xlsx", ".xlsm"))
    for line, raw in _workbook_rows(file) if is_workbook else _text_rows(file, delimiters):
        cells = [_tidy_lines(cell) if "\n" in cell else " ".join(cell.split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells
        else:
            file.skip(line, "empty")


def _tidy_lines(cell: str) -> str:
    return "\n".join(" ".join(line.split()) for line in cell.strip().splitlines())


def _text_rows(file: InputFile, delimiters: str) -> Iterator[Row]:
    lines = file.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = _find_delimiter(sample, delimiters)
    quoted = delimiter != "\t" or _quotes_cells("".join(sample))
    reader = csv.reader(
        chain(sample, lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise file.error(f"a quotation mark is not closed properly ({error})", line) from None


def _find_delimiter(sample: list[str], delimiters: str) -> str:
    """Tab if most lines have one, or else what gives the most lines the same number of cells."""
    head = list(islice((line for line in sample if line.strip() and line[0] != "#"), _HEAD_ROWS))
    scores = {}
    for delimiter in delimiters:
        widths = [len(next(csv.reader([line], delimiter=delimiter))) for line in head]
        counts = Counter(width for width in widths if width > 1)
        if 2 * counts.total() >= max(len(head), 1):
            scores[delimiter] = max(counts.values())
    return "\t" if "\t" in scores else max(scores, key=scores.__getitem__, default="\t")


def _quotes_cells(text: str) -> bool:
    """Whether every quotation mark in tab-separated text belongs to a properly quoted cell."""
    if '"' not in text:
        return False
    lines = _QUOTED_CELL.sub("", text).split("\n")
    tabs = {line.count("\t") for line in lines if '"' not in line} - {0}
    # Quotes around a tab may also be the text of two cells. The row's width tells which.
    rests = (_QUOTED_TABS.sub("", line) for line in lines if '"' in line)
    return all('"' not in rest and rest.count("\t") in tabs for rest in rests)


def _workbook_rows(file: InputFile) -> Iterator[Row]:
    """The rows of the sheet that holds the most."""
    sheets = _read_sheets(file)
    title = max(sheets, key=lambda title: sum(bool(cell) for row in sheets[title] for cell in row))
    if len(sheets) > 1:
        file.remarks.append(f"read the sheet {title!r}, the fullest of {len(sheets)}")
    return enumerate(sheets[title], 1)


def _read_sheets(file: InputFile) -> dict[str, list[list[str]]]:
    import openpyxl

    sheets = {}
    try:
        with zipfile.ZipFile(file.name) as archive:
            file.check_size(sum(member.file_size for member in archive.infolist()))
        with closing(openpyxl.load_workbook(file.name, read_only=True, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs store a wrong size
                sheets[sheet.title] = [list(map(_cell_text, row)) for row in sheet.values]
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise file.error(f"this is not an xlsx workbook ({error})") from None
    return sheets


def _cell_text(value: object) -> str:
    return "" if value is None else unicodedata.normalize("NFC", str(value))


def column_key(name: str) -> str:
    """A column's or language's name without the case and separators that people vary."""
    return re.sub(r"[\s_-]", "", name.casefold())


class Table:
    """Rows under a header. `expected` column names help to tell the header from a title."""

    def __init__(self, file: InputFile, expected: Collection[str] = ()) -> None:
        self.file = file
        rows = self._without_comments(read_rows(file))
        head = list(islice(rows, _HEAD_ROWS))
        if not head:
            raise file.error("the file is empty")
        position = _find_header(head, {column_key(name) for name in expected})
        for line, _ in head[:position]:
            file.skip(line, "above the header")
        self.header_line, self.header = head[position]
        self._rows = chain(head[position + 1 :], rows)

    def _without_comments(self, rows: Iterator[Row]) -> Iterator[Row]:
        for line, cells in rows:
            if cells[0].startswith("#") and (cells[0] != "#" or len(cells) == 1):
                self.file.skip(line, "a comment")
            else:
                yield line, cells

    def __iter__(self) -> Iterator[Row]:
        """Yield the rows once, each as wide as the header."""
        width = len(self.header)
        for line, cells in self._rows:
            if len(cells) > width:
                message = f"{len(cells)} cells under a header of {width}"
                raise self.file.error(f"{message}. Name each column, or quote the cell", line)
            if cells == self.header:
                self.file.skip(line, "the header again")
            else:
                yield line, cells + [""] * (width - len(cells))

    def find(self, *names: str) -> int | None:
        """The index of the column that has the first of these names, if any has one."""
        keys = [column_key(name) for name in self.header]
        for name in names:
            if self.header.count(name) == 1:
                return self.header.index(name)
            if keys.count(column_key(name)) > 1:
                raise self.file.error(f"two columns are called {name!r}", self.header_line)
            if column_key(name) in keys:
                return keys.index(column_key(name))
        return None

    def require(self, *names: str, hint: str = "") -> int:
        """Like `find`, but the column must be there."""
        index = self.find(*names)
        if index is None:
            message = f"no column {names[0]!r} among: {', '.join(self.header)}"
            raise self.file.error(f"{message}. {hint}" if hint else message, self.header_line)
        return index


def _find_header(head: list[Row], expected: set[str]) -> int:
    """The position of the best-named row, of those down to the first one of the usual width."""
    widths = [len(cells) for _, cells in head]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    last = next(i for i, width in enumerate(widths) if not usual or width >= usual[0][0])

    def likeness(position: int) -> tuple[int, int]:
        cells = head[position][1]
        return sum(column_key(cell) in expected for cell in cells), sum(map(bool, cells))

    return max(range(last + 1), key=likeness)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write TSV without quoting, so that `"` and `nan` stay text. None is an empty cell."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for row in chain([header], rows):
            cells = ("" if cell is None else re.sub(r"[\t\r\n]", " ", str(cell)) for cell in row)
            stream.write("\t".join(cells) + "\n")


def read_records(path: Path) -> list[dict[str, str]]:
    """Read what `write_table` wrote."""
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
