"""Cutting text into symbols, and joining them again."""

import math
import re
import sys
import unicodedata
from collections.abc import Collection, Mapping

import regex

from seq2seq.data.examples import Word
from seq2seq.data.limits import check_characters, check_length
from seq2seq.errors import InputError

SENTENCE_UNITS = ("words", "tokens")
UNITS = ("segments", "characters", *SENTENCE_UNITS)

_TONE = r"[\p{N}˥-˩꜀-꜖]"
_MARK = r"[[\p{M}\p{Lm}\p{Sk}:'’]--[ˈˌ˥-˩꜀-꜖]]"
_TIED = r"[\u035c\u0361]\p{M}*\p{L}"
_SEGMENT = regex.compile(
    rf"{_TONE}+(?:⁻{_TONE}+)*|[ˈˌ]|(?:{_MARK}+(?=\p{{L}}))?\S(?:{_TIED}|{_MARK})*", regex.VERSION1
)
_LOOK_ALIKES = str.maketrans("g:'’ǝ\u035c", "ɡːʼʼə\u0361")
_UNKNOWN_COST = 100.0  # more than any run of known segments that could stand in its place

_PUNCTUATION = str.maketrans("‘’“”«»–—", '\'\'""""--')
_TOKEN = re.compile(r"\w*&apos;[\w.-]*|&\w+;|(?<=\w)'[a-z]+|(?:[\w.-]|(?<=\d),(?=\d))+|\S")
_FINAL_PERIOD = re.compile(r"(?<!\S)([^\s.]+)\.(?=[\"')]*$)")


def segment_ipa(text: str) -> Word:
    """Cut unspaced IPA. Ties, length marks and diacritics stay with their sound; tones do not."""
    return tuple(_SEGMENT.findall(text))


def tokenise(sentence: str) -> Word:
    """Lowercase and tokenise English as Moses does. Text already in that form stays as it is."""
    sentence = sentence.lower().translate(_PUNCTUATION).replace('".', '."')
    return tuple(map(_escape, _TOKEN.findall(_FINAL_PERIOD.sub(r"\1 .", sentence))))


def _escape(token: str) -> str:
    return "&amp;" if token == "&" else token.replace("'", "&apos;").replace('"', "&quot;")


def is_spaced(texts: Collection[str]) -> bool:
    """Whether spaces separate segments in these words, and not just the words of a few phrases."""
    return 2 * sum(" " in text for text in texts) >= len(texts)


def is_unspaced(part: str) -> bool:
    """Whether text between two spaces has too many sounds to be one segment."""
    return len(segment_ipa(part)) >= 4


def cut(text: str, unit: str, spaced: bool = True) -> Word:
    """Cut a word or sentence of a training file into symbols."""
    check_characters(text)
    if unit == "characters":
        return check_length(tuple(" ".join(text.split())))
    if unit == "segments" and not spaced:
        return check_length(segment_ipa(text))
    return check_length(tuple(map(sys.intern, text.split())))


def join(word: Word, unit: str) -> str:
    """Write symbols as text, in the form of the training file."""
    return ("" if unit == "characters" else " ").join(word)


def check_unit(unit: str, setting: str) -> str:
    """Return the unit, or refuse the setting that names an unknown one."""
    if unit not in UNITS:
        raise InputError(f"{setting}={unit} is not a unit. Choose from: {', '.join(UNITS)}")
    return unit


class Splitter:
    """Cuts typed text as a model's training sources were cut, given their symbols' counts."""

    def __init__(self, unit: str, inventory: Mapping[str, int]) -> None:
        self.unit = unit
        self.inventory = inventory
        sounds = {} if unit in SENTENCE_UNITS else inventory
        rarest_first = sorted(sounds, key=inventory.__getitem__)
        self._spellings = {symbol.translate(_LOOK_ALIKES): symbol for symbol in rarest_first}
        total = sum(sounds.values()) + 1
        self._costs = {
            plain: math.log(total / max(inventory[symbol], 1))
            for plain, symbol in self._spellings.items()
        }
        self._longest = max(map(len, self._costs), default=0)

    def __call__(self, text: str) -> Word:
        text = unicodedata.normalize("NFC", check_characters(text))
        if self.unit == "tokens":
            return check_length(tokenise(text))
        word = cut(text, self.unit)
        if self.unit == "segments" and (len(word) == 1 or any(map(self._is_unspaced, word))):
            word = tuple(segment for part in word for segment in self._segment(part))
        return self.known(check_length(word))

    def known(self, word: Word) -> Word:
        """Spell an already cut word as training did: in NFC, and with `ɡ` for a typed `g`."""
        return tuple(s if s in self.inventory else self._look_up(s) for s in word)

    def _look_up(self, symbol: str) -> str:
        symbol = unicodedata.normalize("NFC", symbol)
        if symbol in self.inventory:
            return symbol
        return self._spellings.get(symbol.translate(_LOOK_ALIKES), symbol)

    def _is_unspaced(self, part: str) -> bool:
        return part not in self.inventory and is_unspaced(part)

    def _segment(self, text: str) -> Word:
        """The likeliest cut into training's segments; Unicode's classes decide where none fits."""
        if text in self.inventory:
            return (text,)
        plain = text.translate(_LOOK_ALIKES)
        sound_ends = {sound.start(): sound.end() for sound in _SEGMENT.finditer(text)}
        best: dict[int, tuple[float, Word]] = {len(text): (0.0, ())}  # of the rest, by its start
        for start in reversed(range(len(text))):
            sound_end = sound_ends.get(start)
            costs = {sound_end: _UNKNOWN_COST} if sound_end else {}
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                if plain[start:end] in self._costs and not _inside_number(text, end):
                    costs[end] = self._costs[plain[start:end]]
            options = [(cost + best[end][0], end) for end, cost in costs.items() if end in best]
            if options:
                cost, end = min(options)
                best[start] = cost, (text[start:end], *best[end][1])
        return best[0][1]


def _inside_number(text: str, position: int) -> bool:
    return position < len(text) and text[position - 1 : position + 1].isdigit()
