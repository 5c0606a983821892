"""The one way from a cell to its words: none, one, or several alternatives."""

import re
from collections.abc import Callable, Sequence

import regex
from rapidfuzz.distance import Levenshtein

from seq2seq.data.examples import Word
from seq2seq.data.limits import check_characters, check_length
from seq2seq.data.phonetics import classes, features
from seq2seq.data.units import Splitter, column_cutter, is_run, is_spaced, segment_ipa
from seq2seq.errors import InputError
from seq2seq.readers.files import Origin

Words = tuple[Word, ...]

TO_PREDICT = "?"
MAX_OPTIONAL = 6  # parts of a word in brackets, each of which doubles its alternatives

_ERROR = r"#(REF|VALUE|NAME|NUM|NULL|DIV/0)[!?]"  # of a spreadsheet
_NOT_AVAILABLE = r"[#[(/]?N ?/ ?A[])/]?|N\.A\.|<NA>"
is_gap = re.compile(rf"(?i)\?*|[-–—−∅]+|{_NOT_AVAILABLE}|{_ERROR}|```\w*").fullmatch
VARIANT = re.compile(r"(?<=\S) ?\(\d+\)$")  # a pronouncing dictionary's `pita(2)`
LEXIBANK_LETTER = re.compile(r"(?<!\S)[^\s/]+/(?=[^\s/]+(?!\S))")  # the source's, in `ќ/kʼ`

_OTHER_FORMS = "（）［］⁽⁾⟨⟩«»，、；／⫽～∼"  # of the marks below
_INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans(_OTHER_FORMS, "()[]()[][],,;//~~", _INVISIBLE)
_NOTATION = re.compile(  # a cell without any of this is one word as it stands
    rf"""[][(){{}}<>/,;~*†?Ø…\n{_OTHER_FORMS}{_INVISIBLE}]|^[-–_."‘“„]|[-–]$|^1\. | ["'‘“#]"""
)
_ENCLOSED = re.compile(  # `/kita/`, `/ k i t a /`
    r"(?<![^\s,;~*])(?:/(?=\S)([^/,;\n]*[^/,;\s])/|/ ([^/,;]+) /$)(?![^\s,;~])"
)
_ROUND = regex.compile(r"\((?:[^()]++|(?R))*+(?:\)|$)")  # also nested, or never closed
_SOUNDS = regex.compile(r"\((?!(?:sg|pl)\))[\p{L}\p{M}\p{Sk}\p{No}: -]+\)")  # `(n)`, not `(n.)`
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_REMARK = re.compile(
    r"""(?<=[^\s,;~/*\]>])(?<!]\ or)\ (?: \[[^]]*] | \{[^}]*} )   # kita [loan]
    | (?<=[^\s,;~/*])\ ["'‘“][A-Za-z\ ,]{2,}["'’”]                # kita ‘dog’
    | \ <\ \*[^,;]*                                               # kita < *kitam
    | (?: (?<=[A-Z]) | (?<=[A-Z]\d) ) \ \#\ [a-z].*               # K IY1 T AH0 # foreign
    """,
    re.VERBOSE,
)
_BETWEEN = re.compile(
    r"""[,;\n] | (?<!\S)[/~](?!\S) | (?<=\S)~(?=\S)   # kita, kitə   kita / kitə   kita~kitə
    | (?<=[]>])(?:\ or\ |\ ?)(?=[\[<])                # [kita] [kitə]   [kita] or [kitə]
    | (?<!\S)[1-9][.)]\ (?=\D)                        # 1. kita 2. kitə
    """,
    re.VERBOSE,
)
_WRAPPING = re.compile(r"[][{})]|^[\s*†–-]+|[\s*†–-]+$")
_QUOTED = re.compile(r"""^[<"‘“„]([^<>"]+)[>"’”“]$""")
_GLOTTAL_STOP = re.compile(r"\w ?\? ?\w")  # `ta?a`


def read_column(
    origin: Origin,
    cells: Sequence[tuple[int, str]],
    unit: str = "segments",
    like: Sequence[Word] = (),
    segmented: bool = False,
) -> list[Words]:
    """The words of each of a column's cells, given with their lines.

    Unspaced IPA is cut into segments `like` those of these words. A `segmented` column is one that
    its file declares to hold segments.
    """
    doubts = not any("?" in cell and _GLOTTAL_STOP.search(cell) for _, cell in cells)
    texts = [alternatives(origin, line, cell, unit, doubts, segmented) for line, cell in cells]
    cutter = column_cutter([text for each in texts for text in each], unit, like)
    words = [_cut(origin, line, it, cutter) for (line, _), it in zip(cells, texts, strict=True)]
    for (line, _), written, found in zip(cells, texts, words, strict=True):
        if unit == "segments" and found and len(found[0]) != written[0].count(" ") + 1:
            origin.note("cut 1 word into segments", line)
    return words


def read_typed(origin: Origin, line: int, cell: str, splitter: Splitter) -> Words:
    """A cell's words, as a model's training would have written them."""
    texts = alternatives(origin, line, cell, splitter.unit, "?" not in splitter.inventory)
    return _cut(origin, line, texts, splitter)


def _cut(origin: Origin, line: int, texts: list[str], cutter: Callable[[str], Word]) -> Words:
    try:
        words = tuple(map(check_length, map(cutter, texts)))
    except InputError as error:
        raise origin.error(str(error), line) from None
    return words if len(words) < 2 else tuple(dict.fromkeys(words))


def alternatives(
    origin: Origin, line: int, cell: str, unit: str, doubts: bool, segmented: bool = False
) -> list[str]:
    """A cell's words, still uncut. With `doubts`, a `?` before or after a word is no sound."""
    try:
        if is_gap(check_characters(cell)):
            return []
        if unit != "segments":
            return [(VARIANT.sub("", cell) if unit == "characters" else cell).replace("\n", " ")]
        if not _NOTATION.search(cell) or (re.search(r"\d", cell) and not _has_letters(cell)):
            return [cell]
        texts = [_bare(text, doubts) for text in _split(cell, segmented)]
    except InputError as error:
        raise origin.error(str(error), line) from None
    texts = [text for text in texts if _has_letters(text) and not is_gap(text) and text != "Ø"]
    if len(texts) > 1:
        origin.note("read 1 cell as alternatives", line)
    elif texts and texts != [cell]:
        origin.note("removed notation from 1 word", line)
    return texts


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _split(cell: str, segmented: bool) -> list[str]:
    cell = _ENCLOSED.sub(lambda word: f"[{word[1] or word[2]}]", cell.translate(_PLAIN))
    cell = _REMARK.sub("", _ROUND.sub(_unless_comment, cell))
    parts = [part.strip() for part in _BETWEEN.split(cell) if not is_gap(part.strip())]
    texts = [text for part in parts for text in _part_at_slashes(part, segmented)]
    return [variant for text in texts for variant in _with_and_without(text)]


def _unless_comment(brackets: regex.Match) -> str:
    """Round brackets stay if they hold optional sounds, or a whole word."""
    before, after = brackets.string[: brackets.start()], brackets.string[brackets.end() :]
    inside = brackets[0].strip("() ")
    if not _has_letters(before + after):
        return inside if " " not in inside or is_spaced(inside) else ""
    if not _SOUNDS.fullmatch(brackets[0]) or before.endswith("] "):
        return ""
    is_attached = _has_letters(before[-1:] + after[:1]) or before[-1:].strip(" ,;/]*") != ""
    word = f"{_BETWEEN.split(before)[-1]} {_BETWEEN.split(after)[0]}"
    is_segments = len(segment_ipa(inside)) == len(inside.split()) and is_spaced(word)
    return brackets[0] if is_segments or (is_attached and " " not in inside) else ""


def _part_at_slashes(text: str, segmented: bool) -> list[str]:
    """A slash stands between words, or else between a source's letter and its sound."""
    parts = text.split("/")
    sounds = re.sub(r"\S*/", "", text)
    if len(parts) == 1 or (segmented and not any(map(is_run, sounds.split()))):
        return [sounds]
    if not is_spaced(sounds):
        return parts
    first, second = parts[0].split(), parts[1].split()
    if segmented or min(len(part.split()) for part in parts) < 2:
        return [sounds]
    # `m a y/j a` is one word, as `y` may spell `j`; `k i t a/k i t ə` is two.
    shared = features(first[-1]) & features(second[0])
    may_spell = not classes(first[-1]) or len(shared) > 2 or "high" in shared
    is_repeated = first[-1] == second[0] or Levenshtein.normalized_distance(first, second) < 0.5
    return [sounds] if may_spell and not is_repeated else parts


def _with_and_without(text: str) -> list[str]:
    start, *pieces = _OPTIONAL.split(text)
    if len(pieces) > 2 * MAX_OPTIONAL:
        raise InputError(f"more than {MAX_OPTIONAL} optional parts in one word")
    space, texts = " " * is_spaced(_OPTIONAL.sub(" ", text)), [start]
    for optional, rest in zip(pieces[::2], pieces[1::2], strict=True):
        is_mark = regex.fullmatch(r"[\p{Lm}\p{M}:]+", optional)  # `t (ʰ)` gives `tʰ`
        texts = [
            variant + space + rest
            for each in texts
            for variant in (each, (each.rstrip() if is_mark else each + space) + optional)
        ]
    return texts


def _bare(text: str, doubts: bool) -> str:
    text = _WRAPPING.sub("", text.strip("? ") if doubts else text)
    return " ".join(_QUOTED.sub(r"\1", text.lstrip("* ")).split())
