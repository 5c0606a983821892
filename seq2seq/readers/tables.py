"""The one table reader, for TSV, CSV and xlsx as people save them; and the product's own TSV."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice

from seq2seq.errors import InputError
from seq2seq.readers.files import InputFile
from seq2seq.readers.headers import Line, column_key, find_header

HEAD_ROWS = 100  # that show the separator and hold the header
_SAMPLE_LINES = 20_000  # that show whether a tab-separated file quotes its cells
_QUOTED_CELL = re.compile(r'(?<![^\t\n]) *"(?:[^"]|"")*+" *(?![^\t\n])')
_BRACKETED = re.compile(r"\([^()\t]*\)")  # the comma of `(sg, m)` separates nothing
_COMMENT = re.compile(r"#(?![\t;,]|N/A|[A-Z/0]+[!?])|@\w+:")  # not a column `#`, nor `#REF!`


def read_lines(file: InputFile, separators: str = "\t;,", comments: bool = False) -> Iterator[Line]:
    """Yield the rows that hold anything, without stray spaces or empty cells at the end."""
    if file.path.suffix.lower() in (".xlsx", ".xlsm") and file.path.is_file():
        rows = _workbook_rows(file)
    else:
        rows = _text_rows(file, _without_comments(file) if comments else file.lines(), separators)
    for line, raw in rows:
        cells = [tidy(cell) if "\n" in cell else " ".join(cell.split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells
        elif not comments:  # or the blanked comments would count twice
            file.note("skipped 1 empty row", line)


def tidy(cell: str) -> str:
    lines = unicodedata.normalize("NFC", cell).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def _without_comments(file: InputFile) -> Iterator[str]:
    """Blank out LingPy's comments and its blocks, such as `<scorer>` to `</scorer>`."""
    block = None
    for number, line in enumerate(file.lines(), 1):
        if line[0] == "<" and not block:
            block = re.fullmatch(r"<(\w+)( [^>]*)?>[\s,;]*", line)
        if block or (line[0] in "#@" and _COMMENT.match(line)):
            file.note("skipped 1 line of comments", number)
            block = None if block and line.startswith(f"</{block[1]}") else block
            line = "\n"
        yield line
    if block:
        raise file.error(f"the block <{block[1]}> is never closed")


def _text_rows(file: InputFile, lines: Iterator[str], separators: str) -> Iterator[Line]:
    sample = list(islice(lines, _SAMPLE_LINES))
    separator, quoted = _dialect(sample, separators)
    file.has_loose_commas = separator != "\t" and not re.search(f"{separator}\\S", "".join(sample))
    reader = csv.reader(
        chain(sample, lines),
        delimiter=separator,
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


def _dialect(sample: list[str], separators: str) -> tuple[str, bool]:
    """The separator, and whether cells are quoted. Commas and quotes may be parts of words."""
    head = [_BRACKETED.sub("", line) for line in sample[:HEAD_ROWS] if line.strip()]
    common = [each for each in separators if 2 * sum(each in line for line in head) >= len(head)]
    if is_tabbed := common[:1] in ([], ["\t"]):
        text = "".join(sample)
        if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
            return "\t", False
    import clevercsv

    text = "".join(head + [line for line in sample[HEAD_ROWS:] if '"' in line][:HEAD_ROWS])
    text = text.replace(", ", " ") if ";" in common else text
    found = clevercsv.Detector().detect(text, delimiters=["\t"] if is_tabbed else common)
    if is_tabbed:
        return "\t", not found or found.quotechar != ""
    return (found and found.delimiter) or common[0], True


def _workbook_rows(file: InputFile) -> Iterator[Line]:
    """The rows of the sheet that holds the most."""
    import openpyxl

    sheets, stream = {}, file.open()
    try:
        file.check_size(sum(member.file_size for member in zipfile.ZipFile(stream).infolist()))
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs store a wrong size
                rows = [["" if it is None else tidy(str(it)) for it in row] for row in sheet.values]
                sheets[sheet.title] = rows
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise file.error(f"this is not an xlsx workbook ({error})") from None
    title = max(sheets, key=lambda title: sum(bool(cell) for row in sheets[title] for cell in row))
    if len(sheets) > 1:
        file.mention("read the fullest sheet,", title)
    return enumerate(sheets[title], 1)


@dataclass
class Sheet:
    """Rows under a header."""

    file: InputFile
    header_line: int
    header: list[str]
    rows: Iterable[Line]

    @classmethod
    def read(cls, file: InputFile, expected: Collection[str] = ()) -> "Sheet":
        """`expected` names help to tell the header from a title."""
        rows = read_lines(file, comments=True)
        head = list(islice(rows, HEAD_ROWS))
        if not head:
            raise file.error("the file is empty")
        position = find_header(head, expected)
        for line, _ in head[:position]:
            file.note("skipped 1 row above the header", line)
        return cls(file, *head[position], chain(head[position + 1 :], rows))

    def __iter__(self) -> Iterator[Line]:
        """Yield the rows, each as wide as the header."""
        width = len(self.header)
        for line, cells in self.rows:
            if len(cells) > width:
                message = f"{len(cells)} cells under a header of {width}"
                raise self.file.error(f"{message}. Name each column, or quote the cell", line)
            if cells == self.header:
                self.file.note("skipped 1 row repeating the header", line)
            else:
                yield line, cells + [""] * (width - len(cells))

    def peek(self) -> list[list[str]]:
        """The first rows, which stay to be read."""
        rest = iter(self.rows)
        head = list(islice(rest, HEAD_ROWS))
        self.rows = chain(head, rest)
        return [cells for _, cells in head]

    def require(self, name: str) -> int:
        """The one column that has this name."""
        alike = [i for i, other in enumerate(self.header) if column_key(other) == column_key(name)]
        found = [index for index in alike if self.header[index] == name] or alike
        if len(found) == 1:
            return found[0]
        cause = f"two columns are called {name!r}" if found else f"no column {name!r}"
        raise self.error(f"{cause} among: {', '.join(self.header)}")

    def error(self, message: str) -> InputError:
        return self.file.error(message, self.header_line)
