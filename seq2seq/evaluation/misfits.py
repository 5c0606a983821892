"""The attested forms that fit their cognate set worst.

A form is weighed against a few of its fellows, by the chains of `cognacy.py`. All that is learned
for that, how close two languages are and how their sounds correspond, comes from the other sets.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from seq2seq.config.keys import Plain
from seq2seq.data.examples import CognateSet, Word
from seq2seq.evaluation.cognacy import WEIGHTS, Chains, PaddedWords, numbered, pooled

CLOSEST, ALIKE = 4, 2  # fellows: those of the closest languages, and those most like the form
RIVALS = 2  # the forms most like it in the concept's other sets
SMOOTHING = 3  # observations, for which a more general estimate stands in
REGULARITY = 2  # counts more than in cognacy, as these pairs are known to be mostly cognate
CLOSENESS_WEIGHT, CLOSENESS_DEMAND = 8, 4  # a close language counts more, and should match better
DOUBT = 0.2  # a fellow that itself fits badly counts less
RIVALRY = 2  # times the lead of a rival over the best fellow
LONELINESS = 4  # over the set's languages: a likeness to few may be chance
MOST_COMPARED = 1_000  # forms of one concept at a time: a table may give all rows the same


def misfit_rows(sets: Sequence[CognateSet], names: Mapping[str, str]) -> Iterator[Plain]:
    """Each form whose set has a word of another language, the worst fit first."""
    if not any(len(row.words) > 1 for row in sets):
        return
    forms = Forms([row for row in sets if row.name != "0" or len(row.words) > 1])  # 0 is unjudged
    first, second, closeness = map(np.concatenate, zip(*forms.pairs(), strict=True))
    odds: np.ndarray = np.empty(len(first))
    order = np.argsort(forms.languages[first], kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(forms.languages[first[order]])) + 1):
        odds[part] = forms.weigh(first[part], second[part])
    is_fellow = forms.sets[first] == forms.sets[second]
    fit: np.ndarray = np.zeros(len(forms.words))
    for _ in range(2):
        weights = is_fellow * np.exp(CLOSENESS_WEIGHT * closeness + DOUBT * fit[second].clip(-9, 3))
        fit = np.bincount(first, weights * (odds - CLOSENESS_DEMAND * closeness), len(fit))
        fit = fit / (np.bincount(first, weights, len(fit)) + 1e-300)
    is_rival = ~is_fellow & (fit[second] >= 0)  # a misfit does not speak for its set
    order = np.argsort(odds, kind="stable")  # so that a form's best pair is its last
    fellows, rivals = (
        dict(zip(first[pairs].tolist(), pairs.tolist(), strict=True))
        for pairs in (order[is_fellow[order]], order[is_rival[order]])
    )
    rivals = {n: it for n, it in rivals.items() if odds[it] > max(odds[fellows[n]], 0)}
    for form, rival in rivals.items():
        fit[form] -= RIVALRY * (odds[rival] - max(odds[fellows[form]], 0))
    fit -= LONELINESS / np.array([len(row.words) for row, _, _ in forms.entries])
    for form in sorted(fellows, key=lambda form: (fit[form], form)):
        row, language, word = forms.entries[form]
        _, fellow_language, fellow = forms.entries[second[fellows[form]]]
        better = forms.entries[second[rivals[form]]] if form in rivals else None
        yield {
            "set": row.name,
            "concept": row.concept,
            "language": language,
            **({"language_name": names.get(language, language)} if names else {}),
            "form": " ".join(word),
            "line": row.lines.get((language, word), row.line),
            "fit": fit[form],
            "languages": len(row.words),
            "fellow": " ".join(fellow),
            "fellow_language": names.get(fellow_language, fellow_language),
            "better_set": better[0].name if better else "",
            "better_fellow": " ".join(better[2]) if better else "",
        }


class Forms:
    """The forms of all sets, known by their place in one list."""

    def __init__(self, sets: Sequence[CognateSet]) -> None:
        self.entries: list[tuple[CognateSet, str, Word]] = []
        self.concepts: dict[object, list[int]] = defaultdict(list)
        sizes: Counter[str] = Counter()
        for number, row in enumerate(sets):
            start = len(self.entries)
            self.entries += [(row, name, y) for name, words in row.words.items() for y in words]
            key = row.concept or number, sizes[row.concept] // MOST_COMPARED
            self.concepts[key] += range(start, len(self.entries))
            sizes[row.concept] += len(self.entries) - start
        self.words = [word for _, _, word in self.entries]
        self.languages = numbered(np.array([language for _, language, _ in self.entries]))
        self.sets = np.arange(len(sets)).repeat([sum(map(len, it.words.values())) for it in sets])

    def pairs(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Forms, the fellows and rivals to weigh them against, and how close the languages are."""
        width = self.languages.max() + 1
        totals, counts = np.zeros((2, width**2))
        for forms, likeness, is_fellow, _ in self._concepts():
            cells = np.add.outer(self.languages[forms] * width, self.languages[forms])[is_fellow]
            np.add.at(totals, cells, likeness[is_fellow])
            np.add.at(counts, cells, 1.0)
        usual = 0.7 * totals.sum() / counts.sum()  # languages that share few sets are less close
        for forms, likeness, is_fellow, is_rival in self._concepts():
            cells = np.add.outer(self.languages[forms] * width, self.languages[forms])
            closeness = totals[cells] - pooled(likeness * is_fellow, cells) + SMOOTHING * usual
            closeness /= counts[cells] - pooled(is_fellow, cells) + SMOOTHING
            chosen = _best(closeness, is_fellow, CLOSEST) | _best(likeness, is_fellow, ALIKE)
            chosen |= _best(likeness, is_rival & is_fellow.any(1, keepdims=True), RIVALS)
            first, second = chosen.nonzero()
            yield forms[first], forms[second], closeness[chosen]

    def _concepts(self) -> Iterator[tuple[np.ndarray, ...]]:
        """A concept's forms; and for each two, their likeness and whether they share a set."""
        for forms in map(np.array, filter(None, self.concepts.values())):
            words = [self.words[form] for form in forms]
            likeness = cdist(words, words, scorer=Levenshtein.normalized_similarity, dtype=float)
            foreign = self.languages[forms, None] != self.languages[forms]
            together = self.sets[forms, None] == self.sets[forms]
            yield forms, likeness, foreign & together, foreign & ~together

    def weigh(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The log odds that each of these forms, all of one language, is cognate with the other."""
        target, source = (PaddedWords([self.words[n] for n in side]) for side in (first, second))
        chains = Chains(source, target, WEIGHTS)
        places = pair, row, column = np.isfinite(chains.scores).nonzero()
        is_fellow = self.sets[first] == self.sets[second]
        links = chains.weigh(np.ones(1))[1][places] * is_fellow[pair]
        sounds, outcomes = source.symbols[pair, row], target.symbols[pair, column]
        rarity = target.lengths.sum() / np.bincount(target.symbols.ravel())[outcomes]

        def elsewhere(values: np.ndarray, keys: np.ndarray) -> np.ndarray:
            own = numbered(self.sets[first][pair] * (keys.max(initial=0) + 1) + keys)
            return pooled(values, keys) - pooled(values, own)

        # How much more often than chance a link occurs: with any language, then with this one.
        regularity = np.ones(links.shape)
        by_language = numbered(self.languages[second][pair] * len(source.segments) + sounds)
        for keys, votes in ((sounds, links / pooled(is_fellow, first)[pair]), (by_language, links)):
            surplus = elsewhere(votes * rarity, keys * len(target.segments) + outcomes)
            regularity = (surplus + SMOOTHING * regularity) / (elsewhere(votes, keys) + SMOOTHING)
        table = np.ones(chains.scores.shape)
        table[places] = regularity**REGULARITY
        return chains.weigh(table)[0]


def _best(scores: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    """Marks so many of each row's allowed places."""
    marks = np.zeros_like(allowed)
    best = np.argsort(np.where(allowed, -scores, np.inf), kind="stable")[:, :count]
    np.put_along_axis(marks, best, True, 1)
    return marks & allowed
