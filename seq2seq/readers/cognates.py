"""Cognate tables, as in SIGTYP 2022: a row per cognate set, a column per language, `?` to fill."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nlargest
from itertools import groupby

from seq2seq.config.data import CognatesData
from seq2seq.data.examples import CognateSet, Corpus, Example, Others, Prediction
from seq2seq.data.phonetics import has_ipa_letter
from seq2seq.data.split import choose_share, drop_untrained
from seq2seq.data.units import is_run, is_spaced
from seq2seq.readers.cells import TO_PREDICT, Words, is_gap, read_column
from seq2seq.readers.edictor import edictor_rows
from seq2seq.readers.files import InputFile, Origin, record_files
from seq2seq.readers.headers import column_key, find_columns, language_columns
from seq2seq.readers.languages import load_wordlist
from seq2seq.readers.layouts import is_long
from seq2seq.readers.tables import Sheet
from seq2seq.readers.wordlist import Form, WordList

DEV_FRACTION = 0.05  # of the rows
SETS_FILLED = 5  # for a concept that a language lacks; a large family has dozens
NO_GAPS = (
    "No gap to fill: mark cells with ?, or set data.all_gaps=true. The run still lists the "
    "misfits, which need no network: trainer.max_epochs=1 saves time."
)


@dataclass
class CognateTable:
    origins: list[Origin]  # the first holds the words
    header: list[str]
    label: int | None  # the column of the rows' names
    columns: dict[str, int]  # by language
    sets: list[CognateSet]
    names: dict[str, str] = field(default_factory=dict)


def read_cognates(data: CognatesData) -> Corpus:
    """Train on each filled cell given the rest of its row; test on the gaps."""
    assert data.train
    training = _read(data.train, data, None)
    paths = {"dev": data.dev, "test": data.test, "solutions": data.solutions}
    given = {name: _read(path, data, training) for name, path in paths.items() if path}
    usable = [row for row in training.sets if len(row.words) > 1]
    for row in training.sets:
        if len(row.words) < 2:
            training.origins[0].note("skipped 1 set of fewer than two words", row.line)
    held = set() if data.dev else choose_share(map(_content, usable), DEV_FRACTION, data.split_seed)
    dev = given["dev"].sets if data.dev else [row for row in usable if _content(row) in held]
    train = _examples(row for row in usable if _content(row) not in held)
    corpus = Corpus(train, _examples(dev), [], names=training.names, cognate_sets=training.sets)
    drop_untrained(corpus, [*training.columns, *given.get("dev", training).columns])
    asked = given.get("test", training)
    corpus.test = list(_gaps(asked, {example.language for example in train}, data.all_gaps))
    if train and not corpus.test:
        if data.test or data.solutions:
            raise asked.origins[0].error("nothing to predict: mark cells of known languages with ?")
        corpus.notes.append(NO_GAPS)
    corpus.outputs = partial(_outputs, training, asked, corpus.test)
    if data.solutions:
        corpus.test = _add_solutions(corpus.test, given["solutions"])
    tables = [training, *given.values()]
    return record_files(corpus, [origin for table in tables for origin in table.origins])


def _read(path: str, data: CognatesData, like: CognateTable | None) -> CognateTable:
    """Given the training table, another one calls its languages and cuts its words alike."""
    file, named = InputFile(path, data.encoding), data.columns.model_dump(exclude_none=True)
    is_cldf = file.path.is_dir() or file.path.suffix == ".json"
    if is_cldf or named or is_long(sheet := Sheet.read(file, like.columns if like else ()), {}):
        return _from_wordlist(load_wordlist(file.path, data.encoding, data.columns))
    rows, header = list(sheet), sheet.header
    known = {column_key(name): name for name in like.columns} if like else {}
    label = next(iter(find_columns(header, "cognates")), None)
    names = _languages(sheet, [cells for _, cells in rows], known, label is not None)
    columns = {known.get(column_key(name), name): sheet.require(name) for name in names}
    label = 0 if label is None and 0 not in columns.values() else label
    if not like:
        file.mention("read the column", *columns)
    if others := [it for i, it in enumerate(header) if it and it not in names and i != label]:
        file.mention("passed over the column", *others)
    concept = [*find_columns(header, "concept", "gloss"), label][0]
    sets = []
    for line, cells in rows:
        name = str(line - sheet.header_line) if label is None else cells[label]
        sets.append(CognateSet(line, name, name if concept is None else cells[concept], cells))
    for language, index in columns.items():
        seen = [it for row in like.sets for it in row.words.get(language, ())] if like else []
        column_words = read_column(file, [(row.line, row.cells[index]) for row in sets], like=seen)
        for row, words in zip(sets, column_words, strict=True):
            row.words |= {language: words} if words else {}
    return CognateTable([file], header, label, columns, sets)


def _languages(
    sheet: Sheet, rows: list[list[str]], known: Collection[str], has_label: bool
) -> list[str]:
    """The names of the columns that hold words, and not the rows' names, numbers or remarks."""
    header = sheet.header
    columns = {i: [it[i] for it in rows if not is_gap(it[i])] for i in language_columns(header)}

    def mostly(test: Callable[[str], object]) -> set[int]:
        return {i for i, it in columns.items() if 2 * sum(map(bool, map(test, it))) > len(it)}

    spaced = mostly(is_spaced)
    certain = spaced | {i for i, texts in columns.items() if any(map(has_ipa_letter, texts))}
    remarks = mostly(lambda text: not any(map(str.isalpha, text))) | (set() if has_label else {0})
    if certain:
        remarks |= mostly(lambda text: text[:2].istitle())
    if spaced:
        remarks |= mostly(lambda text: any(map(is_run, text.split())))
    certain |= {i for i in columns if column_key(header[i]) in known}
    certain |= {i for i in columns if any(cells[i] == TO_PREDICT for cells in rows)}
    return sorted(header[i] for i in columns.keys() - (remarks - certain))


def _from_wordlist(wordlist: WordList) -> CognateTable:
    """A row for each group of a concept's forms that cognate sets tie together."""
    languages = sorted(wordlist.forms)
    forms: list[tuple[str, Form, Words]] = [
        (language, form, (word,))
        for language in languages
        for synonyms in wordlist.words(language).values()
        for word, form in synonyms.items()
    ]
    if not any(form.cognate_sets for _, form, _ in forms):
        hint = "Name their column as data.columns.cognates=NAME"
        raise wordlist.files[0].error(f"task=cognates needs cognate sets. {hint}")
    asked = [(name, it, ()) for name, it in wordlist.asked if it.cognate_sets and name in languages]
    groups: dict[tuple[str, str], set[str]] = {}  # the sets that are tied to a concept's set
    for _, form, _ in forms + asked:
        tied = set().union(*(groups.get((form.concept, it), {it}) for it in form.cognate_sets))
        groups |= {(form.concept, it): tied for it in tied}
    columns = {language: index for index, language in enumerate(languages, 2)}
    rows: dict[tuple[str, str, str], CognateSet] = {}
    for language, form, words in forms + asked:
        own = form.cognate_sets
        name = " ".join(sorted(groups[form.concept, min(own)])) if own else "0"
        key = form.concept, name, "" if own else f"{language} {words}"  # unjudged forms stand alone
        if key not in rows:
            cells = [name, form.concept, *("" for _ in languages)]
            rows[key] = CognateSet(form.line, name, form.concept, cells)
        rows[key].lines |= {(language, word): form.line for word in words}
        if words := rows[key].words.get(language, ()) + words:
            rows[key].words[language] = words
        rows[key].cells[columns[language]] = ", ".join(map(" ".join, words)) or TO_PREDICT
    sets = [rows[key] for key in sorted(rows)]
    for language, index in columns.items() if not asked else ():
        spelled = wordlist.spelled.get(language, [])
        attested = {*wordlist.words(language), *(form.concept for form in spelled)}
        for row in _likeliest(sets, language, attested):
            row.cells[index] = TO_PREDICT
    origin = Origin(wordlist.files[0].name)  # for this job's notes: a sweep shares the word list
    origins, header = [origin, *wordlist.read_from(languages)], ["COGID", "CONCEPT", *languages]
    return CognateTable(origins, header, 0, columns, sets, wordlist.names_of(languages))


def _likeliest(sets: list[CognateSet], language: str, attested: set[str]) -> Iterator[CognateSet]:
    """Of each concept that it lacks, the sets of the languages that share most sets with it."""
    shared = Counter(name for row in sets if language in row.words for name in row.words)
    lacking = (row for row in sets if row.name != "0" and row.concept not in attested)
    for _, rows in groupby(lacking, lambda row: row.concept):
        yield from nlargest(SETS_FILLED, rows, lambda row: max(shared[name] for name in row.words))


def _content(row: CognateSet) -> str:
    """Rows of equal words stay on one side of the split."""
    return str(sorted(words[0] for words in row.words.values()))


def _examples(rows: Iterable[CognateSet]) -> list[Example]:
    examples = []
    for row in rows:
        firsts, info = {name: words[0] for name, words in row.words.items()}, {"row": row.name}
        for language, words in row.words.items() if len(firsts) > 1 else ():
            examples.append(Example(Others(firsts, language), words, language, info))
    return examples


def _gaps(table: CognateTable, trained: set[str], all_gaps: bool) -> Iterator[Example]:
    """The cells to fill: each `?`, or in a table that has none, each cell without a word."""
    all_gaps |= not any(TO_PREDICT in row.cells for row in table.sets)
    for number, row in enumerate(table.sets, 1):
        sources = {name: words[0] for name, words in row.words.items() if name in trained}
        for language, index in table.columns.items():
            if row.cells[index] == TO_PREDICT or (all_gaps and language not in row.words):
                if language in trained and sources:
                    info = {"row": row.name, "line": str(row.line), "row_number": str(number)}
                    yield Example(sources, (), language, info)
                else:
                    message = "left 1 gap open for lack of a trained language"
                    table.origins[0].note(message, row.line)


def _add_solutions(test: list[Example], solutions: CognateTable) -> list[Example]:
    answers: dict[tuple[str, str], Words] = {}
    error = solutions.origins[0].error
    for row in solutions.sets:
        for language, words in row.words.items():
            if answers.setdefault((row.name, language), words) != words:
                raise error(f"a second {language} solution for {row.name}", row.line)
    for example in test:
        if (example.info["row"], example.language) not in answers:
            raise error(f"no {example.language} solution for row {example.info['row']}")
    return [replace(it, targets=answers[it.info["row"], it.language]) for it in test]


def _outputs(
    training: CognateTable, asked: CognateTable, test: list[Example], best: list[Prediction]
) -> dict[str, list[list[str]]]:
    """The predictions in the user's table or a solutions file's shape, and among all forms."""
    filled: list[dict[str, Prediction]] = [{} for _ in asked.sets]
    for example, prediction in zip(test, best, strict=True):
        filled[int(example.info["row_number"]) - 1][example.language] = prediction
    result = [asked.header]
    for row, predictions in zip(asked.sets, filled, strict=True):
        cells = [
            cell if asked is training or index == asked.label or cell == TO_PREDICT else ""
            for index, cell in enumerate(row.cells)
        ]
        for language, prediction in predictions.items():
            cells[asked.columns[language]] = " ".join(prediction.word)
        result.append(cells)
    sets = list(zip(asked.sets, filled, strict=True))
    sets[:0] = [] if asked is training else [(row, {}) for row in training.sets]
    return {"result.tsv": result, "wordlist.tsv": edictor_rows(sets)}
