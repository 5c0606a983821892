"""Word lists kept as one table: long, with a row per form, or wide, with a column per language."""

import sys
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path

from seq2seq.data.units import segment_ipa
from seq2seq.readers.files import InputFile
from seq2seq.readers.forms import NO_WORD, Form, WordList
from seq2seq.readers.tables import Table, column_key

COLUMN_NAMES = {  # by what the column holds, the likeliest first
    "language": ("Language_ID", "Doculect", "Language", "Taxon", "Taxa", "Variety"),
    "concept": ("Concept_ID", "Parameter_ID", "Concept", "Meaning", "Gloss"),
    "segments": ("Tokens", "Segments"),
    "form": ("IPA", "Form", "Transcription", "Word", "Value"),
    "spelling": ("Word_Form", "Orthography", "Spelling"),
    "cognates": ("COGID", "Cognateset_ID", "Cognacy", "COGIDS"),
    "gloss": ("Gloss",),
}
_REMARKS = ("ID", "Number", "Note", "Notes", "Comment", "Comments", "Concepticon_ID")
NOT_LANGUAGES = (*COLUMN_NAMES["concept"], *COLUMN_NAMES["cognates"], *_REMARKS)
_INDONESIAN = "id"  # a language, unlike `ID`

Columns = Mapping[str, int | None]


def read_table(file: InputFile, named: Mapping[str, str]) -> WordList:
    """Read a long or a wide table. `named` has the columns that the user named, by role."""
    expected = [name for names in COLUMN_NAMES.values() for name in names]
    table = Table(file, [*expected, *named.values()])
    columns = {
        role: table.require(named[role]) if role in named else table.find(*names)
        for role, names in COLUMN_NAMES.items()
    }
    if "form" in named:
        columns["segments"] = None
    has_words = columns["segments"] is not None or columns["form"] is not None
    if columns["language"] is None and not (has_words and columns["concept"] is not None):
        return _read_wide(table, columns)
    for role in ("language", "concept") if has_words else ("form",):
        if columns[role] is None:
            table.require(*COLUMN_NAMES[role], hint=f"Name it as data.columns.{role}=NAME")
    wordlist = read_long(table, columns)
    _add_northeuralex_names(wordlist)
    return wordlist


def read_long(table: Table, columns: Columns) -> WordList:
    """Read a row per form, given the column of each role in `COLUMN_NAMES` that has one."""
    wordlist = WordList([table.file])
    pick = itemgetter(*(-1 if (i := columns.get(role)) is None else i for role in COLUMN_NAMES))
    is_segmented = columns.get("segments") is not None
    for line, cells in table:
        cells.append("")  # stands for every absent column
        language, concept, segments, form, spelling, cognate_set, gloss = pick(cells)
        text = segments or (" ".join(segment_ipa(form)) if is_segmented else form)
        if not language or not concept:
            table.file.skip(line, "no language or no concept")
        elif text in NO_WORD:
            table.file.skip(line, "no word")
        else:
            concept = sys.intern(concept)
            wordlist.forms[language].append(Form(line, concept, text, spelling, cognate_set))
            if gloss and gloss != concept:
                wordlist.glosses[concept] = gloss
    return wordlist


def language_columns(table: Table, label: int | None) -> dict[str, int]:
    """The columns of a wide table that hold words, beside the one that labels the rows."""
    others = {column_key(name) for name in NOT_LANGUAGES}
    return {
        name: table.require(name)
        for index, name in enumerate(table.header)
        if name and index != label and (column_key(name) not in others or name == _INDONESIAN)
    }


def _read_wide(table: Table, columns: Columns) -> WordList:
    wordlist = WordList([table.file])
    label, gloss = columns["concept"] or 0, columns["gloss"]
    languages = language_columns(table, label)
    for line, cells in table:
        words = {name: cells[i] for name, i in languages.items() if cells[i] not in NO_WORD}
        if not cells[label] or not words:
            table.file.skip(line, "no concept or no word")
            continue
        for language, text in words.items():
            wordlist.forms[language].append(Form(line, cells[label], text))
        if gloss is not None and gloss != label:
            wordlist.glosses[cells[label]] = cells[gloss]
    return wordlist


def _add_northeuralex_names(wordlist: WordList) -> None:
    """Take names and glosses from the files that NorthEuraLex publishes beside its forms."""
    languages = _beside(wordlist, "language-data.tsv", "iso_code", "name", "glotto_code")
    wordlist.names |= {code: list(filter(None, names)) for code, *names in languages}
    concepts = _beside(wordlist, "concept-data.tsv", "id_nelex", "gloss_en")
    wordlist.glosses |= {row[0]: row[1] for row in concepts}


def _beside(wordlist: WordList, ending: str, *names: str) -> list[list[str]]:
    prefix, found, _ = wordlist.files[0].name.rpartition("forms.tsv")
    if not found or not Path(prefix + ending).is_file():
        return []
    table = Table(InputFile(prefix + ending), names)
    wordlist.files.append(table.file)
    columns = [table.require(name) for name in names]
    return [[cells[column] for column in columns] for _, cells in table]
