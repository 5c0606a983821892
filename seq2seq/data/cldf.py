"""CLDF word lists. pycldf says which file and column holds what; the table reader reads them."""

from collections import Counter
from pathlib import Path
from typing import Any

from seq2seq.data.files import InputFile
from seq2seq.data.forms import WordList
from seq2seq.data.layouts import read_long
from seq2seq.data.tables import Table
from seq2seq.errors import InputError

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
    for pattern in ("*metadata.json", "cldf/*metadata.json", "forms.csv"):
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
    if columns["cognates"] is None:
        columns["cognates"] = table.find("Cognacy")
    wordlist = read_long(table, columns)
    for code, *names in dataset.read("LanguageTable", "id", "name", "glottocode", "iso639P3code"):
        wordlist.names[code] = list(filter(None, names))
    _name_concepts(wordlist, dataset)
    _add_cognate_sets(wordlist, dataset)
    wordlist.files = list(dataset.files.values())
    return wordlist


def _name_concepts(wordlist: WordList, dataset: "_Dataset") -> None:
    """Call concepts by name, as the same list does in other formats, where that name is unique."""
    rows = dataset.read("ParameterTable", "id", "name")
    counts = Counter(name for _, name in rows)
    names = {code: name for code, name in rows if name and counts[name] == 1}
    for forms in wordlist.forms.values():
        forms[:] = [form._replace(concept=names.get(form.concept, form.concept)) for form in forms]


def _add_cognate_sets(wordlist: WordList, dataset: "_Dataset") -> None:
    judged = {
        form: cognate_set
        for form, cognate_set in dataset.read(
            "CognateTable", "formReference", "cognatesetReference"
        )
    }
    if judged:
        table = Table(InputFile(wordlist.files[0].path, wordlist.files[0].encoding))
        column = dataset.column(table, "FormTable", "id") or 0
        by_line = {line: judged.get(cells[column], "") for line, cells in table}
        for forms in wordlist.forms.values():
            forms[:] = [form._replace(cognate_set=by_line[form.line]) for form in forms]


class _Dataset:
    """A CLDF data set's tables, by component."""

    def __init__(self, metadata: InputFile) -> None:
        import pycldf

        self.folder = Path(metadata.name).parent
        self.metadata = metadata
        self.files: dict[str, InputFile] = {}
        try:
            self.schema: Any = pycldf.Dataset.from_metadata(Path(metadata.name))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise metadata.error(f"this is not CLDF metadata ({error})") from None

    def table(self, component: str) -> Table | None:
        schema = self.schema.get(component)
        if schema is None:
            return None
        file = InputFile(self.folder / schema.url.string, self.metadata.encoding)
        self.files |= {component: file, "metadata": self.metadata}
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
