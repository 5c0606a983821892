"""A word list in memory, whatever file it came from."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from seq2seq.readers.files import InputFile
from seq2seq.readers.tables import column_key

NO_WORD = ("", "?", "-", "–", "—", "#N/A", "#REF!")  # what stands in a cell that has no word
BETWEEN_SYNONYMS = re.compile(r"\s*[,;\n]\s*|\s[/~]\s")
_LISTED_LANGUAGES = 25


def first_word(file: InputFile, line: int, cell: str) -> str:
    """The first of a cell's synonyms, where a row has room for only one."""
    first, *others = [text for text in BETWEEN_SYNONYMS.split(cell) if text] or [cell]
    if others:
        file.remark("read only the first of a cell's synonyms", line)
    return first


class Form(NamedTuple):
    """A cell of a word list. It is cut into segments only if its language is used."""

    line: int
    concept: str
    text: str
    spelling: str = ""
    cognate_set: str = ""


@dataclass
class WordList:
    """Forms by language, and what else is known of the languages and concepts."""

    files: list[InputFile]  # the first holds the forms
    forms: dict[str, list[Form]] = field(default_factory=lambda: defaultdict(list))
    names: dict[str, list[str]] = field(default_factory=dict)  # a language's name, then other codes
    glosses: dict[str, str] = field(default_factory=dict)

    def concepts(self, language: str) -> set[str]:
        return {form.concept for form in self.forms[language]}

    def name(self, language: str) -> str:
        return next(iter(self.names.get(language, ())), "")

    def find_language(self, typed: str) -> str:
        """The language that has this code or name."""
        if typed in self.forms:
            return typed
        key = column_key(typed)
        by_label = defaultdict(list)
        for language in self.forms:
            for label in {column_key(name) for name in (language, *self.names.get(language, ()))}:
                by_label[label].append(language)
        found = by_label.get(key, [])
        if len(found) == 1:
            return found[0]
        if found:
            raise self.files[0].error(f"{typed!r} could be any of {self._describe(found)}")
        labels = difflib.get_close_matches(key, by_label, n=5)
        near = list(dict.fromkeys(language for label in labels for language in by_label[label]))
        if near:
            raise self.files[0].error(
                f"no language {typed!r}. Did you mean {self._describe(near)}?"
            )
        raise self.files[0].error(f"no language {typed!r}. It has {self.describe()}")

    def describe(self) -> str:
        """The languages, for a message."""
        more = len(self.forms) - _LISTED_LANGUAGES
        listed = self._describe(sorted(self.forms)[:_LISTED_LANGUAGES])
        return f"{listed} and {more} more (seq2seq-languages lists them)" if more > 0 else listed

    def _describe(self, languages: list[str]) -> str:
        return ", ".join(
            code if self.name(code) in ("", code) else f"{code} ({self.name(code)})"
            for code in languages
        )
