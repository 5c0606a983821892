"""CLDF word lists. pycldf says which file and column holds what; the table reader reads them."""

from collections import Counter
from pathlib import Path
from typing import Any

from seq2seq.errors import InputError
from seq2seq.readers.files import InputFile
from seq2seq.readers.forms import WordList
from seq2seq.readers.layouts import read_long
from seq2seq.readers.tables import Table

_PROPERTIES = {  # the form table's columns, by role
    "language": "languageReference",
    "concept": "parameterReference",
    "segments": "segments",
    "form": "form",
    "spelling": "value",
    "cognates": "cognatesetReference",
}


def find_metadata(folder: Path) -> Path:
    """The metadata file of a CLDF folder or Lexibank repository, or else a bare forms.csv."""
    for pattern in ("*metadata.json", "cldf/*metadata.json", "forms.csv", "forms.csv.zip"):
        paths = [path for path in sorted(folder.glob(pattern)) if path.name != "metadata.json"]
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise InputError(f"{folder} holds several data sets. Give data.path one of: {names}")
        if paths:
            return paths[0]
    raise InputError(f"{folder}: a folder, but without a CLDF metadata file (*-metadata.json)")


def read_cldf(metadata: InputFile) -> WordList:
    dataset = _Dataset(metadata)
    table = dataset.table("FormTable")
    if table is None:
        raise metadata.error("this CLDF data set has no FormTable, so it is not a word list")
    columns = {role: dataset.column(table, "FormTable", name) for role, name in _PROPERTIES.items()}
    judgements = dataset.read("CognateTable", "formReference", "cognatesetReference")
    if judgements:  # read each form's ID in the place of its set, and look that up below
        columns["cognates"] = dataset.column(table, "FormTable", "id")
    elif columns["cognates"] is None:
        columns["cognates"] = table.find("Cognacy")
    wordlist = read_long(table, columns)
    for code, *names in dataset.read("LanguageTable", "id", "name", "glottocode", "iso639P3code"):
        wordlist.names[code] = list(filter(None, names))
    concepts, sets = _concept_names(dataset), {row[0]: row[1] for row in judgements}
    for forms in wordlist.forms.values():
        forms[:] = [
            form._replace(
                concept=concepts.get(form.concept, form.concept),
                cognate_set=sets.get(form.cognate_set, "") if sets else form.cognate_set,
            )
            for form in forms
        ]
    wordlist.files = [*dataset.files, metadata]
    return wordlist


def _concept_names(dataset: "_Dataset") -> dict[str, str]:
    """The unique names. Other formats call concepts by name, and the split must be the same."""
    rows = dataset.read("ParameterTable", "id", "name")
    counts = Counter(name for _, name in rows)
    return {code: name for code, name in rows if name and counts[name] == 1}


class _Dataset:
    """A CLDF data set's tables, by component."""

    def __init__(self, metadata: InputFile) -> None:
        import pycldf

        self.folder = Path(metadata.name).parent
        self.encoding = metadata.encoding
        self.files: list[InputFile] = []
        try:
            self.schema: Any = pycldf.Dataset.from_metadata(Path(metadata.name))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise metadata.error(f"this is not CLDF metadata ({error})") from None

    def table(self, component: str) -> Table | None:
        schema = self.schema.get(component)
        if schema is None:
            return None
        path = self.folder / schema.url.string
        zipped = Path(f"{path}.zip")
        file = InputFile(zipped if zipped.exists() and not path.exists() else path, self.encoding)
        self.files.append(file)
        return Table(file, [column.name for column in schema.tableSchema.columns])

    def column(self, table: Table, component: str, name: str) -> int | None:
        column = self.schema.get((component, name))
        return None if column is None else table.find(column.name)

    def read(self, component: str, *names: str) -> list[list[str]]:
        """These properties of each row; nothing where the data set lacks the table."""
        table = self.table(component)
        if table is None:
            return []
        columns = [self.column(table, component, name) for name in names]
        return [["" if i is None else cells[i] for i in columns] for _, cells in table]
