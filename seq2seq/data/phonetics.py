"""What a segment is phonetically, going by the names that CLTS gives to sounds."""

import unicodedata
from functools import cache

import regex
from linse.util import get_CLTS

has_ipa_letter = regex.compile("[ɐ-˿ŋθβχ⁰-⁹]").search  # one that few spellings use

_TONE = regex.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹˥-˩꜀-꜖]")
_CLASSES = {  # each with the words that stand for it in a sound's name
    "vowel": "vowel diphthong",
    "consonant": "consonant",
    "front": "front near-front",
    "back": "back near-back",
    "high": "close near-close",
    "mid": "close-mid mid open-mid",
    "low": "open near-open",
    "rounded": "rounded",
    "plosive": "stop implosive",
    "affricate": "affricate",
    "fricative": "fricative",
    "sibilant": "sibilant",
    "nasal": "nasal",
    "lateral": "lateral",
    "rhotic": "trill tap rhotacized",
    "labial": "bilabial labio-dental labio-velar labio-palatal velar-and-bilabial",
    "alveolar": "dental alveolar",
    "postalveolar": "post-alveolar retroflex alveolo-palatal",
    "palatal": "palatal alveolo-palatal labio-palatal",
    "dorsal": "velar uvular velar-and-bilabial palatal-velar",
    "guttural": "glottal pharyngeal epiglottal",
    "voiced": "voiced",
    "voiceless": "voiceless",
}
_BY_CHARACTER = {  # what the names leave unsaid, and what marks add
    "glide": "jwɥʋɰʍ",
    "rhotic": "ɹɻʁ˞",
    "long": "ːˑ:",
    "nasalized": "\u0303",
    "palatalized": "ʲ",
    "labialized": "ʷ",
    "aspirated": "ʰʱ",
}
_RESEMBLES = {  # lets `tʲ` learn from `j`, and `t͡s` from `t` and `s`
    "affricate": {"plosive", "fricative"},
    "nasalized": {"nasal"},
    "palatalized": {"palatal"},
    "labialized": {"labial"},
    "aspirated": {"guttural"},
}
_VOWEL_OF_GLIDE = str.maketrans("jwɥ", "iuy")
_LETTER = regex.compile(r"c\u0327|[\p{Ll}\p{Lo}\p{Lu}]")


@cache
def _names() -> dict[str, str]:
    return {unicodedata.normalize("NFD", sound): name for sound, name in get_CLTS()[1].items()}


@cache
def classes(segment: str) -> frozenset[str]:
    """The segment's natural classes; none if it is not IPA. A diphthong has its first vowel's."""
    if _TONE.match(segment):
        return frozenset({"tone"})
    parts = unicodedata.normalize("NFD", segment)
    letters = _LETTER.findall(parts)
    if not letters or not all(letter in _names() and not letter.isupper() for letter in letters):
        return frozenset()
    whole = _names().get("".join(letters), "")
    name = whole if whole.endswith("consonant") else _names()[letters[0]]
    found = {each for each, words in _CLASSES.items() if set(words.split()) & set(name.split())}
    marks = set(parts) - set(letters[1:])
    found |= {each for each, characters in _BY_CHARACTER.items() if marks & set(characters)}
    if letters[0] in ("c\u0327", "ʝ"):  # CLTS counts the voiceless one as a sibilant
        found.discard("sibilant")
    if "voiced" in found and marks & {"\u0325", "\u030a"}:
        found ^= {"voiced", "voiceless"}
    return frozenset(found)


def features(segment: str) -> set[str]:
    """The segment's letters and marks, its classes, and those of the sounds that it resembles."""
    parts = unicodedata.normalize("NFD", segment)
    letters = _LETTER.findall(parts)
    found = set(classes(segment)).union(*map(classes, letters))
    for glide in set(letters) & set("jwɥ"):
        found |= classes(glide.translate(_VOWEL_OF_GLIDE)) - {"vowel"}
    found = found.union(*(_RESEMBLES.get(name, ()) for name in found))
    return found | set(letters) | set(_LETTER.sub("", parts))
