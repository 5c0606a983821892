"""Cognate tables, as in SIGTYP 2022: a row per cognate set, a column per language, `?` to fill."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from seq2seq.data.examples import Corpus, Example, Prediction, Word
from seq2seq.data.split import choose_share, drop_untrained
from seq2seq.data.units import is_spaced, is_unspaced
from seq2seq.errors import InputError
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.forms import NO_WORD, first_word
from seq2seq.readers.layouts import NOT_LANGUAGES, language_columns
from seq2seq.readers.tables import Table, column_key

GAP = "?"
DEV_FRACTION = 0.05  # of the rows


class CognateSet(NamedTuple):
    line: int
    name: str
    words: dict[str, Word]
    cells: list[str]


class CognateTable:
    """A whole table. Given the training table, it calls the languages as that one does."""

    def __init__(self, path: str, encoding: str, like: "CognateTable | None" = None) -> None:
        self.file = InputFile(path, encoding)
        table = Table(self.file, NOT_LANGUAGES)
        self.header, self.header_line = table.header, table.header_line
        rows = list(table)
        texts = {
            name: [cells[index] for _, cells in rows if cells[index] not in NO_WORD]
            for index, name in enumerate(self.header)
        }
        spaced = is_spaced([text for name in self.header[1:] for text in texts[name]])
        known = {column_key(name): name for name in like.columns} if like else {}
        self.label, first = table.find("COGID"), self.header[0]
        has_words = column_key(first) in known or (spaced and is_spaced(texts[first]))
        if self.label is None and not has_words:
            self.label = 0
            self.file.remarks.append(f"took the column {first!r} for the rows' names")
        self.columns: dict[str, int] = {}
        for name, index in sorted(language_columns(table, self.label).items()):
            if spaced and column_key(name) not in known and _are_remarks(texts[name]):
                self.file.remarks.append(f"left out the column {name!r}: it is not spaced IPA")
            else:
                self.columns[known.get(column_key(name), name)] = index
        self.sets = [self._cut(line, cells, spaced) for line, cells in rows]

    def _cut(self, line: int, cells: list[str], spaced: bool) -> CognateSet:
        words = {
            language: self.file.cut(
                first_word(self.file, line, cells[index]), line, "segments", spaced
            )
            for language, index in self.columns.items()
            if cells[index] not in NO_WORD
        }
        name = line - self.header_line if self.label is None else cells[self.label]
        return CognateSet(line, str(name), words, cells)

    def gaps(self, languages: set[str]) -> Iterator[tuple[CognateSet, str]]:
        """The cells to fill: each `?`, or in a table that has none, each cell without a word."""
        marks = (GAP,) if any(GAP in row.cells for row in self.sets) else NO_WORD
        for row in self.sets:
            for language, index in self.columns.items():
                if row.cells[index] not in marks:
                    continue
                if language in languages and not languages.isdisjoint(row.words):
                    yield row, language
                else:
                    message = "left gaps open that have no trained language to fill them from or in"
                    self.file.remark(message, row.line)


def _are_remarks(texts: list[str]) -> bool:
    """Whether most of these cells hold a whole word where single segments should stand."""
    return 2 * sum(any(map(is_unspaced, text.split())) for text in texts) > len(texts)


def read_cognates(data: Mapping[str, Any]) -> Corpus:
    """Train on each filled cell given the rest of its row; test on the gaps."""
    training = CognateTable(data["train"], data["encoding"])
    corpus = _split_rows(training, data["split_seed"])
    tables = [training]
    if data["test"] is not None:
        tables.append(CognateTable(data["test"], data["encoding"], training))
    languages = {example.language for example in corpus.train}
    for row, language in tables[-1].gaps(languages):
        sources = {name: word for name, word in row.words.items() if name in languages}
        corpus.test.append(Example(sources, (), language, {"row": row.name, "line": str(row.line)}))
    if corpus.train and not corpus.test:
        raise tables[-1].file.error(f"nothing to predict: mark cells of known languages with {GAP}")
    corpus.outputs = partial(_result, tables[-1], data["test"] is None, corpus.test)
    if data["solutions"] is not None:
        tables.append(CognateTable(data["solutions"], data["encoding"], training))
        corpus.test = _add_solutions(corpus.test, tables[-1])
    return record_files(corpus, (table.file for table in tables))


def _split_rows(table: CognateTable, seed: int) -> Corpus:
    usable = [row for row in table.sets if len(row.words) > 1]
    for row in table.sets:
        if len(row.words) < 2:
            table.file.skip(row.line, "fewer than two words to learn from")
    contents = [str(sorted(row.words.values())) for row in usable]  # equal rows stay together
    dev = choose_share(contents, DEV_FRACTION, seed)
    corpus = Corpus([], [], [])
    for row, content in zip(usable, contents, strict=True):
        for language, word in row.words.items():
            others = {name: other for name, other in row.words.items() if name != language}
            example = Example(others, (word,), language, {"row": row.name})
            (corpus.dev if content in dev else corpus.train).append(example)
    drop_untrained(corpus, table.columns)
    return corpus


def _add_solutions(test: list[Example], solutions: CognateTable) -> list[Example]:
    answers: dict[tuple[str, str], Word] = {}
    for row in solutions.sets:
        for language, word in row.words.items():
            if answers.setdefault((row.name, language), word) != word:
                raise solutions.file.error(f"a second {language} solution for {row.name}", row.line)
    try:
        return [replace(e, targets=(answers[e.info["row"], e.language],)) for e in test]
    except KeyError as error:
        name, language = error.args[0]
        raise InputError(f"{solutions.file.name}: no {language} solution for row {name}") from None


def _result(
    table: CognateTable, is_own: bool, test: list[Example], predictions: list[Prediction]
) -> dict[str, list[list[str]]]:
    """The predictions in the shape of a solutions file, or in the user's own table."""
    rows = {
        str(row.line): [
            c if is_own or i == table.label or c == GAP else "" for i, c in enumerate(row.cells)
        ]
        for row in table.sets
    }
    for example, prediction in zip(test, predictions, strict=True):
        rows[example.info["line"]][table.columns[example.language]] = " ".join(prediction.word)
    return {"result.tsv": [table.header, *rows.values()]}
