"""Which row is a table's header, and what its names say about the columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from seq2seq.data.units import is_run

Line = tuple[int, list[str]]
"""A line's number and its cells."""

TITLE_ROWS = 10  # how far down a header is looked for
_SOUNDS = (
    "b?ipa|clpa|phon|phone[mt]ics?|phonemes?|phones|phonological|pron|pronunciations?|"
    "transcriptions?|sounds"
)
_REMARKS = (
    "id|number|index|unnamed|notes?|comments?|remarks?|references?|pos|part of speech|"
    "semantic field|frequency|prob|probability|concepticon"
)
_GLOSSES = "gloss(es)?|meanings?|concepts?|translations?|definitions?|senses?"
_ROLES = {  # patterns for the words of a column's name, the likeliest first
    "language": ("language ?id", "doculect", "language( name)?", "taxon", "taxa", "variety"),
    "maybe language": ("lang", "lect", "dialect", "glottocode"),
    "concept": ("concept ?id", "parameter ?id", "concept", "meaning"),
    "gloss": ("gloss", rf"(\w+ ){{0,2}}({_GLOSSES})( \w+){{0,2}}"),
    "segments": ("tokens", "segments", r"\w+ (tokens|segments)"),
    "sounds": ("ipa", "transcription", "pronunciation"),
    "maybe sounds": (rf"(?!.*\b(ortho\w*|source|{_REMARKS})\b)(\w+ ){{0,2}}({_SOUNDS})( \w+)?",),
    "form": ("form", "word", "value"),
    "spelling": ("word ?form", "orthography", "spelling", "grapheme"),
    "cognates": ("cog ?id", "cognate ?set ?id", "cognacy", "cog ?ids", "cognate ?(set|class)"),
    "remark": (rf"(\w+ ){{0,2}}({_REMARKS})( \w+)?", ""),
    "source": ("source", "src", "input"),
    "target": ("target", "tgt", "trg", "output"),
}
SOUNDS, LETTERS = ("segments", "sounds", "maybe sounds"), ("spelling", "form")
_NAME_OVER_SPACED = re.compile(r"[A-Z][a-z]|^[A-Za-z_]{3,}\d*$")  # `Dutch`, `nld`, `dutc1256`
_NAME_OVER_UNSPACED = re.compile(r"[A-Z]|^[a-z_]{4,}\d+$")
_NEVER_NAMES = ("nan", "null", "none", "na")  # real words, which other tools take for gaps


def column_key(name: str) -> str:
    """A column's or language's name without the case and separators that people vary."""
    return re.sub(r"[\s_-]", "", name.casefold())


@lru_cache(maxsize=1_000)
def _words(name: str) -> str:
    """`IPA_Form`, `IPAForm` and `ipa (form)` all give `ipa form`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|[_():/#-]", " ", name)
    return " ".join(spaced.casefold().split())


def find_columns(header: Sequence[str], *roles: str) -> list[int]:
    """The columns whose names give them one of these roles, the likeliest first."""
    patterns = [re.compile(pattern) for role in roles for pattern in _ROLES[role]]
    found = (i for it in patterns for i, name in enumerate(header) if it.fullmatch(_words(name)))
    return list(dict.fromkeys(found))


def word_columns(header: Sequence[str]) -> list[int]:
    """The columns that may hold a language's words. `id`, unlike `ID`, may be Indonesian."""
    others = find_columns(header, "concept", "gloss", "cognates", "remark")
    return [i for i, name in enumerate(header) if i not in others or (i and name == "id")]


@cache
def language_names() -> dict[str, str]:
    """English names, by ISO code and by their own `column_key`."""
    from babel.core import Locale, get_global

    names = dict(Locale("en").languages)
    aliases = get_global("language_aliases").items()
    names = {code: names[usual] for code, usual in aliases if usual in names} | names
    return names | {column_key(name): name for name in names.values()}


def find_language(header: Sequence[str], language: str, unit: str) -> int | None:
    """The column that is named after a language: `deu`, `de`, `German` or `German IPA`."""

    def meant(name: str) -> str:
        return language_names().get(column_key(name), column_key(name))

    found = [i for i, name in enumerate(header) if column_key(name) == column_key(language)]
    found += [i for i, name in enumerate(header) if meant(name) == meant(language)]
    fitting = find_columns(header, *(SOUNDS if unit == "segments" else LETTERS))
    found[:0] = [i for i in fitting if meant(language) in map(meant, _words(header[i]).split())]
    return next(iter(found), None)


def language_columns(header: Sequence[str]) -> list[int]:
    """The `word_columns`, but for the spellings of `German` beside `German IPA`."""
    spelled = set(map(transcribed, header))
    return [index for index in word_columns(header) if column_key(header[index]) not in spelled]


def transcribed(name: str) -> str:
    """The `column_key` of what a column holds the sounds of: `german` for `German (IPA)`."""
    rest = [word for word in _words(name).split() if not re.fullmatch(_SOUNDS, word)]
    return "".join(rest) if find_columns([name], "maybe sounds") else ""


def find_header(head: list[Line], expected: Collection[str] = ()) -> int:
    """The position of the first row of the usual width, or of a better-named one near it."""
    widths = [len(cells) for _, cells in head]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    first = next((i for i, width in enumerate(widths) if not usual or width >= usual[0][0]), 0)

    def likeness(position: int) -> tuple[int, int]:
        cells = head[position][1]
        named = len(_names_among(cells, expected))
        return (named, sum(map(bool, cells))) if position <= first or named > 1 else (0, 0)

    return max(range(min(max(first + 1, TITLE_ROWS), len(head))), key=likeness, default=0)


def is_header(head: list[Line], units: Sequence[str], expected: Collection[str]) -> bool:
    """Whether the first row names its columns, in a file that need not have a header."""
    first, *below = (cells for _, cells in head)
    below = [cells for cells in below if len(cells) > 1 and cells != first]

    def is_named(cells: list[str]) -> bool:
        keys = {column_key(cell) for cell in cells if not re.search(r"^\S ", cell)}
        names = _names_among(cells, expected) | (keys & language_names().keys())
        return len(names.difference(_NEVER_NAMES)) > 1

    def stands_out(column: int) -> bool:
        words = [cells[column] for cells in below]
        spaced = not any(" " not in word and is_run(word) for word in words)
        spaced &= any(" " in word for word in words)
        name = _NAME_OVER_SPACED if spaced else _NAME_OVER_UNSPACED
        is_name = name.search(first[column]) and first[column].lower() not in _NEVER_NAMES
        return bool(is_name and words) and not any(map(name.search, words))

    if len(_names_among(first, expected)) > 1:
        return True
    if below and is_named(first) and not any(map(is_named, below)):
        return True
    columns = [i for i, unit in enumerate(units) if unit == "segments"]
    return min(len(first), len(units)) > 1 and bool(columns) and all(map(stands_out, columns))


def _names_among(cells: list[str], expected: Collection[str]) -> set[str]:
    named = {column_key(cells[index]) for index in find_columns(cells, *_ROLES)}
    return (named | (set(map(column_key, cells)) & set(map(column_key, expected)))) - {""}


def is_generic(name: str) -> bool:
    """Whether a column's name says what it holds, and not of which language."""
    has_language = any(len(word) > 3 and word in language_names() for word in _words(name).split())
    roles = ["source", "target", *LETTERS, "segments", "sounds"]
    return bool(find_columns([name], *roles, *([] if has_language else ["maybe sounds"])))
