"""Cutting text into symbols, and joining them again."""

import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

import regex

from seq2seq.data.examples import Corpus, Word
from seq2seq.data.limits import check_characters, check_length
from seq2seq.data.phonetics import classes

SENTENCE_UNITS = ("words", "tokens")

_TONE = r"[\p{N}˥-˩꜀-꜖]"
_CONSONANT = "[pbɓʙtdɗʈɖrɽcɟkɡgɠqɢfvθðszʃʒʂʐɕʑxɣʦʣʧʤʘǀǃǂǁ]"
_ONSET = rf"(?:[ᵐᶬⁿᶯᶮᵑᶰ]|(?<=[aeiouyɑɛɔəɪʊæøœɐʏː])ʰ){_CONSONANT}"  # `aᵑɡ` is `a ᵑɡ`, `aʰt` `a ʰt`
_MARK = r"[[\p{M}\p{Lm}\p{Sk}:'’]--[ˈˌ˥-˩꜀-꜖]]"  # diacritics and length, but not stress or tone
_TIED = r"[\u035c\u0361]\p{M}*\p{L}"  # the second half of `t͡s`
_SEGMENT = regex.compile(  # a tone, a stress mark, or a letter with its marks
    rf"{_TONE}+(?:⁻{_TONE}+)*|[ˈˌ]|(?:{_MARK}+(?=\p{{L}}))?\S(?:{_TIED}|(?!{_ONSET}){_MARK})*",
    regex.VERSION1,
)
_HANGUL = re.compile("[가-힣]")
_LOOK_ALIKES = str.maketrans("g:'’ǝ\u035c", "ɡːʼʼə\u0361")
_LIGATURES = str.maketrans({"ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ"})
_JOINERS = re.compile("[\u0361\u032f]")  # of `t͡s` and `aɪ̯`, which not everyone writes
_OPTIONAL_MARKS = "ˈˌ'’.‿-+_\u035c\u0361\u032f"  # those, stress and boundaries
_UNKNOWN_COST = 100.0  # more than any run of known segments that could stand in its place
_UNTIED_ODDS = 10  # that a typed `ts` means `t͡s`, beyond what the counts of `t`, `s` and `t͡s` say
_SPACED_SHARE = 0.2  # of a column's words; fewer that are spaced, or unspaced, set no rule

_PUNCTUATION = str.maketrans("‘’“”«»–—", '\'\'""""--')
# An escape, the `'s` of `dog's`, a word or a number such as `1,000`, or a punctuation mark.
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


@lru_cache(maxsize=10_000)
def is_run(part: str) -> bool:
    """Whether text between two spaces is a syllable or more, and so hardly one segment."""
    sounds = [classes(sound) for sound in segment_ipa(part)]
    kinds = set().union(*(sound for sound in sounds if "glide" not in sound))
    return len(sounds) >= 4 or ("vowel" in kinds and not kinds.isdisjoint(["consonant", "tone"]))


def is_spaced(text: str) -> bool:
    """Whether spaces separate segments here, and not the words of a phrase."""
    parts = text.split()
    if any(map(is_run, parts)):
        return 3 * len(parts) > 2 * len(segment_ipa(text))
    return len(parts) > 1


def cut(text: str, unit: str) -> Word:
    """Cut a spelling into letters, Hangul into jamo, and anything else at its spaces."""
    if unit == "characters":
        return tuple(_HANGUL.sub(lambda hangul: unicodedata.normalize("NFD", hangul[0]), text))
    return tuple(map(sys.intern, text.split()))


def join(word: Word, unit: str) -> str:
    """Write symbols as text, in the form of the training file."""
    return unicodedata.normalize("NFC", "".join(word)) if unit == "characters" else " ".join(word)


def column_cutter(texts: Sequence[str], unit: str, like: Sequence[Word]) -> Callable[[str], Word]:
    """What cuts a column's words: unspaced IPA into the segments of its spaced words and `like`."""
    if unit != "segments":
        return partial(cut, unit=unit)
    found = [text for text in texts if is_spaced(text)]
    spaced = set(found) if len(found) >= _SPACED_SHARE * len(texts) else set()
    inventory = Counter(" ".join(spaced).split() + [symbol for word in like for symbol in word])
    others = [text for text in texts if text not in spaced]
    runs = [it for it in others if any(is_run(part) for part in set(it.split()) - inventory.keys())]
    if spaced and len(runs) < _SPACED_SHARE * len(texts):  # so a lone `aɪ` is one segment
        spaced |= set(others).difference(runs)
    segment = _Segmenter(inventory) if inventory else segment_ipa
    return lambda text: cut(text, unit) if text in spaced else sum(map(segment, text.split()), ())


class _Segmenter:
    """Finds the likeliest cut into counted segments. Unicode's classes decide where none fits."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        total = sum(counts.values()) + 1
        self.costs = {
            symbol.translate(_LOOK_ALIKES): math.log(total / max(counts[symbol], 1))
            for symbol in sorted(counts, key=counts.__getitem__)
        }
        self.longest = max(map(len, self.costs), default=0)

    def __call__(self, text: str) -> Word:
        plain = text.translate(_LOOK_ALIKES)
        if plain in self.costs:
            return (text,)
        sound_ends = {sound.start(): sound.end() for sound in _SEGMENT.finditer(text)}
        best: dict[int, tuple[float, Word]] = {len(text): (0.0, ())}  # of the rest, by its start
        for start in reversed(range(len(text))):
            costs = {sound_ends[start]: _UNKNOWN_COST} if start in sound_ends else {}
            for end in range(start + 1, min(start + self.longest, len(text)) + 1):
                if plain[start:end] in self.costs and not f"{text} "[end - 1 : end + 1].isdigit():
                    costs[end] = self.costs[plain[start:end]]
            if options := [
                (cost + best[end][0], end) for end, cost in costs.items() if end in best
            ]:
                cost, end = min(options)
                best[start] = cost, (text[start:end], *best[end][1])
        return best[0][1]


class Splitter:
    """Reads typed text as a model's training words were written, given their symbols' counts."""

    def __init__(self, unit: str, inventory: Mapping[str, int]) -> None:
        self.unit, self.inventory = unit, inventory
        sounds = {} if unit in SENTENCE_UNITS else inventory
        plain = {s: s.translate(_LOOK_ALIKES) for s in sorted(sounds, key=inventory.__getitem__)}
        self._spellings = {_JOINERS.sub("", p.translate(_LIGATURES)): s for s, p in plain.items()}
        self._spellings |= {p: s for s, p in plain.items()}
        counts = {
            p: inventory[s] * (1 if p == plain[s] else _UNTIED_ODDS)
            for p, s in self._spellings.items()
        }
        self._segment = _Segmenter(counts)
        self._alphabet = set("".join([*sounds, *self._spellings]))
        self._has_syllables = any(map(_HANGUL.match, self._alphabet))

    def __call__(self, text: str) -> Word:
        text = " ".join(unicodedata.normalize("NFC", check_characters(text)).split())
        if self.unit in SENTENCE_UNITS:
            return check_length(tokenise(text) if self.unit == "tokens" else cut(text, self.unit))
        word = tuple(text if self.unit == "characters" else text.split())
        if not all(map(self.inventory.__contains__, word)):
            if not self._alphabet.issuperset(text.replace(" ", "")):
                text = "".join(map(self._as_trained, text)).strip() or text
            word = self.known(tuple(text) if self.unit == "characters" else self._cut_ipa(text))
        return check_length(word)

    def known(self, word: Word) -> Word:
        """Spell an already cut word as training did: in NFC, and with `ɡ` for a typed `g`."""
        return tuple(s if s in self.inventory else self._look_up(s) for s in word)

    def _look_up(self, symbol: str) -> str:
        symbol = unicodedata.normalize("NFC", symbol)
        if symbol in self.inventory:
            return symbol
        return self._spellings.get(symbol.translate(_LOOK_ALIKES), symbol)

    def _as_trained(self, character: str) -> str:
        if character.translate(_LOOK_ALIKES) in self._alphabet:
            return character
        if character.swapcase().translate(_LOOK_ALIKES) in self._alphabet:
            return character.swapcase()
        if self.unit == "characters":
            return character if self._has_syllables else "".join(cut(character, self.unit))
        if (tied := character.translate(_LIGATURES)) != character:
            return "".join(map(self._as_trained, tied))
        return "" if character in _OPTIONAL_MARKS else character

    def _cut_ipa(self, text: str) -> Word:
        """Among spaced segments, an unknown diphthong or affricate stays one, as in a test file."""
        parts, word = text.split(), list[str]()
        for part in parts:
            is_one = len(parts) > 1 and classes(part) & {"vowel", "affricate"} and not is_run(part)
            word += [part] if is_one else self._segment(part)
        return tuple(word)


def has_words(corpus: Corpus) -> bool:
    """Whether it is of sounds or letters."""
    symbols = (symbol for each in corpus.train for symbol in each.targets[0])
    is_text = not {corpus.source_unit, corpus.target_unit}.isdisjoint(SENTENCE_UNITS)
    return not is_text and not all(map(str.isdigit, symbols))
