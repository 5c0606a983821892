"""Cognate sets as an aligned word list, in the format of LingPy and EDICTOR."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from seq2seq.data.examples import Prediction, Word
from seq2seq.data.phonetics import classes, features

_GAP, _GAP_COST = "-", 0.55
_KINDS = {"vowel", "consonant", "tone"}


@dataclass
class CognateSet:
    line: int
    name: str
    concept: str
    cells: list[str]
    words: dict[str, tuple[Word, ...]] = field(default_factory=dict)  # by language


def edictor_rows(sets: Sequence[tuple[CognateSet, Mapping[str, Prediction]]]) -> list[list[str]]:
    """Every form under a header. Only predicted ones have a confidence."""
    rows = [["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID", "ALIGNMENT", "CONFIDENCE"]]
    names = Counter(row.name for row, _ in sets)
    is_numbered = all(name.isdecimal() and (names[name] == 1 or name == "0") for name in names)
    for number, (row, predictions) in enumerate(sets, 1):
        forms = [(language, word, "") for language, words in row.words.items() for word in words]
        forms += [(name, it.word, f"{it.confidence:.4f}") for name, it in predictions.items()]
        forms = [form for form in forms if form[1]]
        aligned = align([word for _, word, _ in forms])
        cognate_id = row.name if is_numbered or row.name == "0" else str(number)
        for language, word, confidence in forms:
            cells = [row.concept or cognate_id, " ".join(word), cognate_id, " ".join(aligned[word])]
            rows.append([str(len(rows)), language, *cells, confidence])
    return rows


def align(words: Sequence[Word]) -> dict[Word, Word]:
    """The words with gaps that put like sounds in one column. Each joins the longer ones."""
    distinct = sorted(dict.fromkeys(words), key=len, reverse=True)
    columns: list[Word] = []
    for count, word in enumerate(distinct):
        new = [(*(_GAP,) * count, sound) for sound in word]
        # The cheapest columns for each start of the word, given the old columns so far.
        best = [(_GAP_COST * end, new[:end]) for end in range(len(word) + 1)]
        for column in columns:
            sounds, before = set(column) - {_GAP}, best
            skip = _GAP_COST * (1 - column.count(_GAP) / count)
            best = [(cost + skip, [*path, (*column, _GAP)]) for cost, path in before]
            for end, sound in enumerate(word):
                distance = min(_distance(sound, other) for other in sounds)
                matched = before[end][0] + distance, [*before[end][1], (*column, sound)]
                added = best[end][0] + _GAP_COST, [*best[end][1], new[end]]
                best[end + 1] = min(best[end + 1], matched, added)
        columns = best[-1][1]
    return dict(zip(distinct, zip(*columns, strict=True), strict=True))


@cache
def _distance(one: str, other: str) -> float:
    shared = len(features(one) & features(other)) / len(features(one) | features(other))
    return 1 - shared + (classes(one) & _KINDS != classes(other) & _KINDS) / 2
