"""Cognate sets as an aligned word list, in the format of LingPy and EDICTOR."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from seq2seq.data.examples import CognateSet, Prediction, Word
from seq2seq.data.phonetics import classes, features
from seq2seq.readers.layouts import OWN_WORDLIST

_GAP, _GAP_COST = "-", 0.55
_KINDS = {"vowel", "consonant", "tone"}
_features = cache(features)


def edictor_rows(sets: Sequence[tuple[CognateSet, Mapping[str, Prediction]]]) -> list[list[str]]:
    """Every form under a header. Only predicted ones have a confidence."""
    rows = [list(OWN_WORDLIST)]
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
    sounds = {sound: n for n, sound in enumerate({sound for word in distinct for sound in word})}
    # Each table has a last row for what is not there: a gap in the word, or in all before it.
    distances = np.full((len(sounds) + 1, len(sounds)), np.inf)
    distances[:-1] = [[_distance(one, other) for other in sounds] for one in sounds]
    nearest = distances[-1:]  # from each column's sounds to each sound
    columns: list[dict[Word, str]] = []
    for count, word in enumerate(distinct):
        numbers = [sounds[sound] for sound in word]
        skips = [_GAP_COST * len(column) / count for column in columns]
        old, places = _cheapest_path(nearest[:-1, numbers].tolist(), skips, len(word))
        columns = [columns[index] if index >= 0 else {} for index in old]
        for column, place in zip(columns, places, strict=True):
            if place >= 0:
                column[word] = word[place]
        added = np.array([*numbers, -1])[[*places, -1]]
        nearest = np.minimum(nearest[[*old, -1]], distances[added])
    return {word: tuple(column.get(word, _GAP) for column in columns) for word in distinct}


def _cheapest_path(
    matches: list[list[float]], skips: list[float], length: int
) -> tuple[list[int], list[int]]:
    """For each new column, the old one and the word's place that it holds; -1 is none."""
    costs = [list(accumulate([0.0] + [_GAP_COST] * length))]
    for distances, skip in zip(matches, skips, strict=True):
        above = costs[-1]
        row = [last := above[0] + skip]
        for distance, diagonal, upper in zip(distances, above, above[1:], strict=False):
            row.append(last := min(diagonal + distance, upper + skip, last + _GAP_COST))
        costs.append(row)
    old, places, column, place = [], [], len(skips), length
    while column or place:
        cost = costs[column][place]
        is_skip = column > 0 and cost == costs[column - 1][place] + skips[column - 1]
        is_new = not is_skip and cost == costs[column][place - 1] + _GAP_COST
        column, place = column - (not is_new), place - (not is_skip)
        old.append(-1 if is_new else column)
        places.append(-1 if is_skip else place)
    return old[::-1], places[::-1]


@cache
def _distance(one: str, other: str) -> float:
    shared = len(_features(one) & _features(other)) / len(_features(one) | _features(other))
    return 1 - shared + (classes(one) & _KINDS != classes(other) & _KINDS) / 2
