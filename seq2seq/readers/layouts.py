"""Word lists kept as one table: long, with a row per form, or wide, with a column per language."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path

from seq2seq.data.phonetics import has_ipa_letter
from seq2seq.readers.cells import TO_PREDICT, is_gap
from seq2seq.readers.files import InputFile
from seq2seq.readers.headers import LETTERS, SOUNDS, find_columns, language_columns, transcribed
from seq2seq.readers.tables import Sheet
from seq2seq.readers.wordlist import Form, WordList

OWN_WORDLIST = ("ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID", "ALIGNMENT", "CONFIDENCE")


def is_long(sheet: Sheet, named: Mapping[str, str]) -> bool:
    def has(key: str, *roles: str) -> bool:
        return key in named or bool(find_columns(sheet.header, *roles))

    has_rows = has("concept", "concept", "gloss", "maybe language")
    return has("language", "language") or (has("form", "segments", "sounds", "form") and has_rows)


def read_long(sheet: Sheet, named: Mapping[str, str], declared: Mapping[str, str]) -> WordList:
    """Read a row per form. The user has `named` the columns of some roles, or the file has."""

    def columns(role: str, *others: str) -> list[int]:
        if role in named:
            return [sheet.require(named[role])]
        found = [sheet.header[index] for index in find_columns(sheet.header, role, *others)]
        return [sheet.require(name) for name in [declared.get(role), *found] if name]

    sounds = columns("form") if "form" in named else list(dict.fromkeys(columns(*SOUNDS)))
    plain = [] if "form" in named else columns("form", *LETTERS)[:1]
    languages, concepts = columns("language", "maybe language"), columns("concept", "gloss")
    for role, found in {"form": sounds + plain, "language": languages, "concept": concepts}.items():
        if not found:
            message = f"no column of {role}s among: {', '.join(sheet.header)}"
            raise sheet.error(f"{message}. Name it as data.columns.{role}=NAME")
    if not sounds:
        _refuse_spellings(sheet, plain[0], [*languages, *concepts, *columns("form", *LETTERS)])
    roles = languages, concepts, columns("spelling"), columns("cognates"), columns("gloss")
    pick, texts = itemgetter(*([*found, -1][0] for found in roles)), sounds + plain
    wordlist = WordList([sheet.file], segmented=texts[0] in columns("segments"))
    is_own = set(OWN_WORDLIST) <= set(sheet.header)  # a run's wordlist.tsv, with its predictions
    confidence = sheet.header.index("CONFIDENCE") if is_own else -1
    for line, cells in sheet:
        cells.append("")  # stands for every absent column
        language, concept, spelling, judgement, gloss = pick(cells)
        index = texts[0]
        if is_missing := is_gap(cells[index]):
            index = next((other for other in texts if not is_gap(cells[other])), index)
        concept = sys.intern(concept)
        form = Form(line, concept, cells[index], sheet.header[index], spelling, judgement)
        if not language or not concept:
            sheet.file.note("skipped 1 row without a language or a concept", line)
        elif cells[confidence]:
            sheet.file.note("skipped 1 form with a CONFIDENCE, which marks a prediction", line)
            wordlist.asked.append((language, form))
        elif is_missing and is_gap(form.text):
            sheet.file.note("skipped 1 row without a word", line)
            if TO_PREDICT in (cells[other] for other in texts):
                wordlist.asked.append((language, form))
        else:
            (wordlist.forms if index in sounds else wordlist.spelled)[language].append(form)
            if gloss and gloss != concept:
                wordlist.glosses[concept] = gloss
    if not wordlist.forms:  # the file has no other words than those
        wordlist.forms, wordlist.spelled = wordlist.spelled, wordlist.forms
    if not declared:  # CLDF's identifiers are exact
        _merge_misspelled_languages(wordlist)
    for form in sorted(form for forms in wordlist.spelled.values() for form in forms):
        sheet.file.note(f"skipped 1 row with no sounds beside the {form.column}", form.line)
    _add_northeuralex_names(wordlist)
    return wordlist


def _refuse_spellings(sheet: Sheet, plain: int, known: list[int]) -> None:
    """A column of any name may hold the sounds that a `Word` or `Form` is the spelling of."""
    rows = sheet.peek()
    counts = Counter(i for cells in rows for i, cell in enumerate(cells) if has_ipa_letter(cell))
    for index in language_columns(sheet.header):
        if index not in known and counts[index] > len(rows) / 5 + 2 * counts[plain]:
            spelled, other = sheet.header[plain], sheet.header[index]
            message = f"{spelled} may hold spellings, and {other} the sounds. Choose one"
            raise sheet.error(f"{message}, as data.columns.form={other}")


def _merge_misspelled_languages(wordlist: WordList) -> None:
    """A stray `german` or `German.` belongs to the `German` of most rows."""
    forms, usual = wordlist.forms, dict[str, str]()
    for name in sorted(forms, key=lambda name: -len(forms[name])):
        meant = usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if 2 * len(forms[name]) < len(forms[meant]):
            wordlist.files[0].mention("corrected the language name", f"{name} to {meant}")
            forms[meant] = sorted(forms[meant] + forms.pop(name))


def read_wide(sheet: Sheet, named: Mapping[str, str]) -> WordList:
    """Read a row per concept."""
    for role in named.keys() - {"concept"}:
        raise sheet.file.error(f"data.columns.{role} needs a table with a row per form")
    wordlist = WordList([sheet.file])
    label = [*find_columns(sheet.header, "concept", "gloss"), 0][0]
    label = sheet.require(named["concept"]) if named else label
    glosses = [index for index in find_columns(sheet.header, "gloss") if index != label]
    names = [sheet.header[index] for index in language_columns(sheet.header) if index != label]
    languages = {name: sheet.require(name) for name in names}
    wordlist.names = {name: [name, transcribed(name)] for name in names if transcribed(name)}
    for line, cells in sheet:
        texts = {name: cells[i] for name, i in languages.items() if not is_gap(cells[i])}
        if not cells[label] or not texts:
            sheet.file.note("skipped 1 row without a concept or a word", line)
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
