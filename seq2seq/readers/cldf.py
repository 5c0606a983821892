"""CLDF word lists. pycldf reads the rows, as the metadata describes them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from seq2seq.errors import InputError
from seq2seq.readers.files import InputFile, Origin
from seq2seq.readers.headers import SOUNDS, Line, find_columns
from seq2seq.readers.layouts import read_long
from seq2seq.readers.tables import Sheet, tidy
from seq2seq.readers.wordlist import WordList

_PROPERTIES = {  # of the form table's columns, by role
    "language": "languageReference",
    "concept": "parameterReference",
    "segments": "segments",
    "form": "form",
    "spelling": "value",
    "cognates": "cognatesetReference",
}
_JUDGEMENTS = "CognateTable"


def find_metadata(folder: Path) -> Path:
    """The metadata file of a CLDF folder or Lexibank repository, or else a bare forms.csv."""
    for pattern in ("*metadata.json", "cldf/*metadata.json", "forms.csv", "forms.csv.zip"):
        paths = [path for path in sorted(folder.glob(pattern)) if path.name != "metadata.json"]
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise InputError(f"{folder} holds several data sets. Name one of: {names}")
        if paths:
            return paths[0]
    raise InputError(f"{folder}: a folder, but without a CLDF metadata file (*-metadata.json)")


def read_cldf(path: Path, encoding: str, named: Mapping[str, str]) -> WordList:
    dataset = _Dataset(path, encoding)
    if dataset.schema.get("FormTable") is None:
        raise InputError(f"{path}: this CLDF data set has no FormTable, so it is not a word list")
    declared = {role: dataset.column("FormTable", name) for role, name in _PROPERTIES.items()}
    header = [column.name for column in dataset.schema["FormTable"].tableSchema.columns]
    runs = {declared["segments"], *(header[index] for index in find_columns(header, *SOUNDS))}
    concept, identifier = declared["concept"], dataset.column("FormTable", "id")
    file, rows = dataset.open("FormTable")
    sets = defaultdict(list)
    for form, name in dataset.read(_JUDGEMENTS, "formReference", "cognatesetReference"):
        sets[form].append(name)
    # Other formats call concepts by name, and the split must be the same.
    parameters = dataset.read("ParameterTable", "id", "name")
    counts = Counter(name for _, name in parameters)
    concepts = {code: name for code, name in parameters if name and counts[name] == 1}

    def lines() -> Iterator[Line]:
        for line, row in rows:
            codes = row.get(concept)
            for code in codes if codes and isinstance(codes, list) else [codes]:
                row[concept] = concepts.get(_text(code), code)
                cells = [_text(row.get(name), " " if name in runs else ", ") for name in header]
                yield line, [*cells, " ".join(sets.get(_text(row.get(identifier)), ()))]

    declared["cognates"] = _JUDGEMENTS if sets else declared["cognates"]
    wordlist = read_long(Sheet(file, 0, [*header, _JUDGEMENTS], lines()), named, declared)
    for code, *names in dataset.read("LanguageTable", "id", "name", "glottocode", "iso639P3code"):
        wordlist.names[code] = list(filter(None, names))
    wordlist.glosses.clear()  # a form's gloss is not its concept's
    wordlist.files = [*dataset.files, dataset.metadata]
    return wordlist


def _text(value: object, separator: str = " ") -> str:
    values = value if isinstance(value, list) else [value]
    return tidy(separator.join(str(each) for each in values if each is not None))


class _Dataset:
    """A CLDF data set's tables, by component."""

    def __init__(self, path: Path, encoding: str) -> None:
        import pycldf

        self.metadata, self.encoding = InputFile(path), encoding
        self.files: list[Origin] = []
        list(self.metadata.lines())
        try:
            self.schema: Any = pycldf.Dataset.from_metadata(path)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise self.metadata.error(f"this is not CLDF metadata ({error})") from None

    def column(self, component: str, name: str) -> str:
        return getattr(self.schema.get((component, name)), "name", "")

    def open(self, component: str) -> tuple[InputFile, list[tuple[int, dict[str, Any]]]]:
        from csvw import Dialect

        table = self.schema[component]
        table.dialect = dialect = table.dialect or self.schema.tablegroup.dialect or Dialect()
        dialect.encoding = dialect.encoding if self.encoding == "utf-8" else self.encoding
        for column in table.tableSchema.columns:  # a fault in a column that we ignore is no matter
            column.datatype, column.required = None, False
        path = self.metadata.path.parent / table.url.string
        zipped = Path(f"{path}.zip")
        found = zipped if zipped.exists() and not path.exists() else path
        file = InputFile(found, dialect.encoding)
        self.files.append(file)
        list(file.lines())  # for its hash, limits and encoding
        try:
            return file, [row[1:] for row in table.iterdicts(with_metadata=True, fname=path)]
        except (ValueError, IndexError, csv.Error) as error:
            raise file.error(f"it does not fit its metadata ({error})") from None

    def read(self, component: str, *names: str) -> list[list[str]]:
        """These properties of each row; nothing where the data set lacks the table."""
        rows = [] if self.schema.get(component) is None else self.open(component)[1]
        columns = [self.column(component, name) for name in names]
        return [[_text(row.get(column)) for column in columns] for _, row in rows]
