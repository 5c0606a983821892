"""Word lists kept as one table: long, with a row per form, or wide, with a column per language."""

import sys
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path

from seq2seq.readers.cells import TO_PREDICT, is_gap
from seq2seq.readers.files import InputFile
from seq2seq.readers.headers import LETTERS, SOUNDS, find_columns, word_columns
from seq2seq.readers.tables import Sheet
from seq2seq.readers.wordlist import Form, WordList


def is_long(sheet: Sheet, named: Mapping[str, str]) -> bool:
    has_words = "form" in named or find_columns(sheet.header, "segments", "sounds", "form")
    has_concepts = "concept" in named or find_columns(sheet.header, "concept", "gloss")
    has_languages = "language" in named or find_columns(sheet.header, "language")
    return bool(has_languages or (has_words and has_concepts))


def read_long(sheet: Sheet, named: Mapping[str, str], declared: Mapping[str, str]) -> WordList:
    """Read a row per form. The user has `named` the columns of some roles, or the file has."""

    def columns(role: str, *others: str) -> list[int]:
        if role in named:
            return [sheet.require(named[role])]
        found = [sheet.header[index] for index in find_columns(sheet.header, role, *others)]
        return [sheet.require(name) for name in [declared.get(role), *found] if name]

    sounds = columns("form") if "form" in named else list(dict.fromkeys(columns(*SOUNDS)))
    plain = [] if "form" in named else columns("form", *LETTERS)[:1]
    languages, concepts = columns("language"), columns("concept", "gloss")
    for role, found in {"form": sounds + plain, "language": languages, "concept": concepts}.items():
        if not found:
            message = f"no column of {role}s among: {', '.join(sheet.header)}"
            raise sheet.file.error(
                f"{message}. Name it as data.columns.{role}=NAME", sheet.header_line
            )
    roles = languages, concepts, columns("spelling"), columns("cognates"), columns("gloss")
    pick, texts = itemgetter(*([*found, -1][0] for found in roles)), sounds + plain
    wordlist = WordList([sheet.file], segmented=texts[0] in columns("segments"))
    for line, cells in sheet:
        cells.append("")  # stands for every absent column
        language, concept, spelling, judgement, gloss = pick(cells)
        index = texts[0]
        if is_missing := is_gap(cells[index]):
            index = next((other for other in texts if not is_gap(cells[other])), index)
        form = Form(
            line, sys.intern(concept), cells[index], sheet.header[index], spelling, judgement
        )
        if not language or not concept:
            sheet.file.note("skipped 1 row: no language or no concept", line)
        elif is_missing and is_gap(form.text):
            sheet.file.note("skipped 1 row: no word", line)
            if TO_PREDICT in (cells[other] for other in texts):
                wordlist.asked.append((language, form))
        else:
            (wordlist.forms if index in sounds else wordlist.spelled)[language].append(form)
            if gloss and gloss != concept:
                wordlist.glosses[concept] = gloss
    if not wordlist.forms:  # the file has no other words than those
        wordlist.forms, wordlist.spelled = wordlist.spelled, wordlist.forms
    for form in sorted(form for forms in wordlist.spelled.values() for form in forms):
        sheet.file.note(f"skipped 1 row: a {form.column} but no sounds", form.line)
    _add_northeuralex_names(wordlist)
    return wordlist


def read_wide(sheet: Sheet, named: Mapping[str, str]) -> WordList:
    """Read a row per concept."""
    for role in named.keys() - {"concept"}:
        raise sheet.file.error(f"data.columns.{role} needs a table with a row per form")
    wordlist = WordList([sheet.file])
    label = [*find_columns(sheet.header, "concept", "gloss"), 0][0]
    label = sheet.require(named["concept"]) if named else label
    glosses = [index for index in find_columns(sheet.header, "gloss") if index != label]
    names = [sheet.header[index] for index in word_columns(sheet.header) if index != label]
    languages = {name: sheet.require(name) for name in names}
    for line, cells in sheet:
        texts = {name: cells[i] for name, i in languages.items() if not is_gap(cells[i])}
        if not cells[label] or not texts:
            sheet.file.note("skipped 1 row: no concept or no word", line)
            continue
        for language, text in texts.items():
            wordlist.forms[language].append(Form(line, cells[label], text, language))
        if glosses:
            wordlist.glosses[cells[label]] = cells[glosses[0]]
    return wordlist


def _add_northeuralex_names(wordlist: WordList) -> None:
    """Take names and glosses from the files that NorthEuraLex publishes beside its forms."""
    prefix, found, _ = wordlist.files[0].name.rpartition("forms.tsv")

    def beside(ending: str, *names: str) -> list[list[str]]:
        if not found or not Path(prefix + ending).is_file():
            return []
        sheet = Sheet.read(InputFile(prefix + ending), names)
        wordlist.files.append(sheet.file)
        columns = [sheet.require(name) for name in names]
        return [[cells[column] for column in columns] for _, cells in sheet]

    languages = beside("language-data.tsv", "iso_code", "name", "glotto_code")
    wordlist.names |= {code: list(filter(None, names)) for code, *names in languages}
    wordlist.glosses |= {it[0]: it[1] for it in beside("concept-data.tsv", "id_nelex", "gloss_en")}
