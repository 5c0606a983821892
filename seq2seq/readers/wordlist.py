"""A word list in memory, whatever file it came from."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from seq2seq.data.examples import Word
from seq2seq.readers.cells import is_gap, read_column
from seq2seq.readers.files import Origin
from seq2seq.readers.headers import column_key

_LISTED_LANGUAGES = 25
_UNJUDGED = re.compile(r"[0.]+|NA|nan|NaN|None|NULL")  # 0, or a gap as R and pandas write it


class Form(NamedTuple):
    """A cell of a word list. It is cut into segments only if its language is used."""

    line: int
    concept: str
    text: str
    column: str = ""
    spelling: str = ""
    judgement: str = ""  # the names of its cognate sets

    @property
    def cognate_sets(self) -> set[str]:
        names = re.split(r"[\s,;]+", self.judgement)
        return {name for name in names if not is_gap(name) and not _UNJUDGED.fullmatch(name)}


Synonyms = dict[Word, Form]
"""A language's words for one concept, in the file's order."""


@dataclass
class WordList:
    """Forms by language, and what else is known of the languages and concepts."""

    files: list[Origin]  # the first holds the forms
    segmented: bool = False  # whether the file declares that it holds segments
    forms: dict[str, list[Form]] = field(default_factory=lambda: defaultdict(list))
    spelled: dict[str, list[Form]] = field(default_factory=lambda: defaultdict(list))  # no sounds
    asked: list[tuple[str, Form]] = field(default_factory=list)  # each `?`, with its language
    names: dict[str, list[str]] = field(default_factory=dict)  # a language's name, then other codes
    glosses: dict[str, str] = field(default_factory=dict)
    _origins: dict[str, Origin] = field(default_factory=dict)  # of each language that was cut
    _words: dict[str, dict[str, Synonyms]] = field(default_factory=dict)

    @cached_property
    def concepts(self) -> set[str]:
        return {form.concept for forms in self.forms.values() for form in forms}

    def words(self, language: str) -> dict[str, Synonyms]:
        """A language's words, by concept."""
        if language not in self._words:
            origin = self._origins[language] = Origin(self.files[0].name)
            forms, words = self.forms[language], defaultdict[str, Synonyms](dict)
            cells = [(form.line, form.text) for form in forms]
            column = read_column(origin, cells, segmented=self.segmented)
            origin.mention("read the column", *(form.column for form in forms))
            for form, found in zip(forms, column, strict=True):
                for word in found:
                    first = words[form.concept].setdefault(word, form)
                    if first.judgement != form.judgement:
                        judgement = f"{first.judgement} {form.judgement}"
                        words[form.concept][word] = first._replace(judgement=judgement)
            self._words[language] = dict(words)
        return self._words[language]

    def read_from(self, languages: Iterable[str]) -> list[Origin]:
        """The files, and what was done in them to these languages' words."""
        return [*self.files, *(self._origins[language] for language in languages)]

    def names_of(self, languages: Iterable[str]) -> dict[str, str]:
        return {code: name for code in languages if (name := self.name(code))}

    def name(self, language: str) -> str:
        return next(iter(self.names.get(language, ())), "")

    def find_language(self, typed: str) -> str:
        """The language that has this code or name."""
        if typed in self.forms:
            return typed
        by_label = defaultdict(list)
        for language in self.forms | self.spelled:
            for label in {column_key(name) for name in (language, *self.names.get(language, ()))}:
                by_label[label].append(language)
        found, error = by_label.get(column_key(typed), []), self.files[0].error
        if len(found) > 1:
            raise error(f"{typed!r} could be any of {self.listed(found)}")
        if found and found[0] not in self.forms:
            column = self.spelled[found[0]][0].column
            raise error(
                f"{self.listed(found)} has words only in the column {column}, which may hold "
                f"spellings. To read it for every language, set data.columns.form={column}"
            )
        if found:
            return found[0]
        labels = difflib.get_close_matches(column_key(typed), by_label, n=5)
        near = list(dict.fromkeys(language for label in labels for language in by_label[label]))
        hint = f"Did you mean {self.listed(near)}?" if near else f"It has {self.listed()}"
        raise error(f"no language {typed!r}. {hint}")

    def listed(self, languages: list[str] | None = None) -> str:
        """These languages or all, for a message."""
        languages = languages or sorted(self.forms)
        listed = ", ".join(
            code if self.name(code) in ("", code) else f"{code} ({self.name(code)})"
            for code in languages[:_LISTED_LANGUAGES]
        )
        more = len(languages) - _LISTED_LANGUAGES
        return f"{listed} and {more} more (seq2seq-languages lists them)" if more > 0 else listed
