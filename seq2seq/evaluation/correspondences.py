"""Finding sound laws that can be read and run: for each source segment, a short list of rules.

A segment starts with one outcome. Then, as long as some condition singles out another outcome
among the cognates more clearly than chance would, that rule goes in front of the others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, rel_entr

from seq2seq.data.examples import Word
from seq2seq.evaluation.cognacy import LIKELY_COGNATE
from seq2seq.evaluation.notation import EDGE, ITSELF, KIND, VIEWS, Law, Laws, names
from seq2seq.model.laws.aligner import align
from seq2seq.model.laws.words import END, MARKS, START, FlatWords, WordPair, inventory

OUTCOMES = 8  # the commonest of a segment, which may get rules
MAX_CONDITIONS = 12  # for one segment
MIN_COGNATES = 0.04  # as a share of the pairs; unrelated languages seem to have nearly as many
CHANCE = 0.01  # the significance level of a rule without a condition
SPORADIC_CHANCE, SPORADIC_SUPPORT = 1e-4, 6  # for a second outcome that no condition explains
MIN_SUPPORT = 3  # occurrences that a condition must put right
STRETCH = 5  # occurrences count as one if that many segments around them are the same
MIN_RATIO = 0.4  # of those to the ones that it puts wrong: loans hide many a law
# Evidence is a log likelihood ratio, less the cost of a condition's detail and of its rivals.
MIN_EVIDENCE, LONE_EVIDENCE = 0.5, 4.5  # that a rule needs among many, and alone
MINORITY_COST = 3.0  # of a rule that puts no more right than wrong
BETWEEN_VOWELS = 8.0  # the head start of the condition that sound changes have most often
MIN_LOG_RATIO = 3.0  # or the head start alone would be evidence

# A condition's shape is the views that it takes of the neighbours to the left and to the right.
_SIDES = [(), *product(range(VIEWS)), *product((KIND, ITSELF), repeat=2), (KIND,) * 3, (KIND,) * 4]
_COSTS = {
    (left, right): cost
    for left, right in product(_SIDES, repeat=2)
    if 0 < (cost := sum({KIND: 0.7, ITSELF: 1.4}.get(view, 1.8) for view in left + right)) < 3
    and len(left) < 3
}
SHAPES, SHAPE_COSTS = list(_COSTS), np.array([*_COSTS.values()])


class Proposal(NamedTuple):
    """A rule for one source segment, by the numbers of its condition and its outcome."""

    condition: int
    outcome: int
    evidence: float


def find_laws(pairs: Sequence[WordPair], cognacy: Sequence[float]) -> Laws:
    """The laws of the likely cognates."""
    surest = sorted(range(len(pairs)), key=lambda index: -cognacy[index])  # to be the examples
    cognates = list(dict.fromkeys(pairs[n] for n in surest if cognacy[n] >= LIKELY_COGNATE))
    if len(cognates) <= MIN_COGNATES * len(set(pairs)):
        return Laws([], [])
    slots = Slots(cognates)
    symbols = Counter(slots.words.symbols.tolist()).most_common()
    sounds = [Occurrences(slots, symbol) for symbol, _ in symbols]
    # Benjamini and Hochberg's bar, which keeps the share of chance finds small.
    evidence = -np.sort([-each.evidence for sound in sounds for each in sound.proposals])
    passing = evidence >= LONE_EVIDENCE - np.log1p(np.arange(len(evidence)))
    bar = evidence[passing].min(initial=LONE_EVIDENCE)
    laws = [law for sound in sounds for law in sound.laws(bar)]
    return Laws(laws, inventory(source for source, _ in pairs))


class Slots:
    """Each segment, start and end of the source words, with its surroundings and its outcome."""

    def __init__(self, pairs: list[WordPair]) -> None:
        outcomes = [chunk for pair in align(pairs) for chunk in pair.chunks]
        self.pairs, self.outcomes, self.frequencies = pairs, outcomes, Counter(outcomes)
        sources = [source for source, _ in pairs]
        self.words = words = FlatWords(sources, inventory(sources))
        # Derived words and synonyms repeat a root, which is evidence only once.
        stretches = (_stretch(word, n) for word in sources for n in range(-1, len(word) + 1))
        firsts: dict[tuple[tuple[Word, int], Word], int] = {}
        keys = enumerate(zip(stretches, outcomes, strict=True))
        self.is_evidence = np.array([firsts.setdefault(key, slot) == slot for slot, key in keys])
        self.segments = [""] * len(MARKS) + inventory(sources)
        self.names, numbers = np.unique([*map(names, self.segments)], return_inverse=True)
        places = np.arange(len(outcomes)) + np.arange(-2, 5)[:, None]
        around = words.symbols[places.clip(words.starts[words.owners], words.ends[words.owners])]
        described = numbers.reshape(-1, VIEWS).T[:, around]  # by view, offset + 2, and slot
        # The number of the condition of each shape that a slot meets, if its views have names.
        self.conditions = np.empty((len(outcomes), len(SHAPES)), int)
        for shape, (left, right) in enumerate(SHAPES):
            digits = described[left + right, [*range(2 - len(left), 2), *range(3, 3 + len(right))]]
            number = np.ravel_multi_index(digits, [len(self.names)] * len(digits))
            self.conditions[:, shape] = np.where(digits.all(0), number * len(SHAPES) + shape, -1)
        vowel = np.flatnonzero(self.names == "V").sum()
        shape = SHAPES.index(((KIND,), (KIND,)))
        self.between_vowels = (vowel * len(self.names) + vowel) * len(SHAPES) + shape

    def spell(self, condition: int) -> tuple[Word, Word]:
        """What a condition asks for to the left and to the right."""
        number, shape = divmod(condition, len(SHAPES))
        left, right = SHAPES[shape]
        digits = np.unravel_index(number, [len(self.names)] * len(left + right))
        spelled = tuple(self.names[list(digits)].tolist())
        return spelled[: len(left)], spelled[len(left) :]


def _stretch(word: Word, place: int) -> tuple[Word, int]:
    """The segments that are nearest to a place, and where among them it is."""
    start = max(min(place - STRETCH // 2, len(word) - STRETCH), 0)
    return word[start : start + STRETCH], place - start


class Occurrences:
    """The slots of one source segment, or those of the words' starts or ends."""

    def __init__(self, slots: Slots, symbol: int) -> None:
        self.slots, self.symbol, self.source = slots, symbol, slots.segments[symbol]
        places = np.flatnonzero(slots.words.symbols == symbol)
        outcomes = [slots.outcomes[place] for place in places.tolist()]
        counts = dict(Counter(outcomes).most_common(OUTCOMES - 1))
        # Conditions should say where a sound changes or is lost, and not where it stays.
        unchanged = (self.source,) if self.source else ()
        usual = [each for each in counts if each and counts[each] >= len(places) / 5]
        first = unchanged if unchanged in usual or not self.source else [*usual, *counts][0]
        self.targets = list(dict.fromkeys([first, *counts]))
        numbers = {target: number for number, target in enumerate(self.targets)}
        self.found = np.array([numbers.get(outcome, OUTCOMES) for outcome in outcomes])
        self.owners, self.conditions = slots.words.owners[places], slots.conditions[places]
        telling = slots.is_evidence[places]
        self.proposals = list(
            _search(self.conditions[telling], self.found[telling], slots.between_vowels)
        )

    def laws(self, bar: float) -> Iterator[Law]:
        """The rules with that much evidence, each with the occurrences that it decides."""
        undecided = np.ones(len(self.found), bool)
        for condition, outcome, evidence in reversed(self.proposals):
            fits = self.conditions[:, condition % len(SHAPES)] == condition
            if evidence >= bar and (self.found[undecided & fits] == outcome).sum() >= MIN_SUPPORT:
                yield self._law(outcome, undecided & fits, *self.slots.spell(condition))
                undecided &= ~fits
        counts = np.bincount(self.found[undecided], minlength=OUTCOMES)
        usual, *others = np.argsort(-counts[: len(self.targets)], kind="stable").tolist()
        rates = [self.slots.frequencies[each] / len(self.slots.outcomes) for each in self.targets]
        luck = bdtrc(counts[: len(rates)] - 1, counts.sum(), rates)
        if (self.source or usual) and counts[usual] > 1 and luck[usual] < CHANCE:
            yield self._law(usual, undecided, (), ())
            for other in filter(None, others):  # these come too late to apply
                if counts[other] >= SPORADIC_SUPPORT and luck[other] < SPORADIC_CHANCE:
                    yield self._law(other, undecided, (), ())._replace(is_sporadic=True)

    def _law(self, outcome: int, decided: np.ndarray, before: Word, after: Word) -> Law:
        before = (EDGE,) if self.symbol == START else before
        after = (EDGE,) if self.symbol == END else after
        follows = self.found == outcome
        examples, exceptions = (
            [self.slots.pairs[owner] for owner in self.owners[decided & chosen].tolist()]
            for chosen in (follows, ~follows)
        )
        return Law(self.source, self.targets[outcome], before, after, examples, exceptions)


def _search(conditions: np.ndarray, found: np.ndarray, favourite: int) -> Iterator[Proposal]:
    """Rules that each improve on outcome 0 and the rules before, with ever less evidence."""
    if np.bincount(found, minlength=OUTCOMES)[1:OUTCOMES].max() < MIN_SUPPORT:
        return
    distinct, met = np.unique(conditions, return_inverse=True)
    met = met.reshape(conditions.shape)
    counts = _tally(met, found, len(distinct))
    totals, shapes = counts.sum(1), distinct % len(SHAPES)
    usable = (distinct >= 0) & (totals >= MIN_SUPPORT)
    costs = np.log(np.bincount(shapes, usable, len(SHAPES)).clip(1)) + SHAPE_COSTS
    costs = costs[shapes] - BETWEEN_VOWELS * (distinct == favourite)
    deciding, outcomes, weakest = np.zeros_like(found), [0], np.inf
    for _ in range(MAX_CONDITIONS):
        right = np.take(outcomes, deciding) == found
        kept = _tally(met[right], found[right], len(distinct))
        mended, spoiled = counts - kept, kept.sum(1, keepdims=True) - kept
        worthwhile = (mended >= MIN_SUPPORT) & (mended >= MIN_RATIO * spoiled) & usable[:, None]
        rows, columns = np.nonzero(worthwhile[:, :OUTCOMES])
        # If a condition is idle, its outcome is as common there as under the rules so far.
        rates = _tally(deciding[:, None], found, len(outcomes)) + 0.1
        rates /= rates.sum(1, keepdims=True)
        decided = _tally(met, deciding, len(distinct), len(outcomes))[rows]
        seen, expected = counts[rows, columns], (decided * rates.T[columns]).sum(1)
        ratio = rel_entr(seen, expected) + rel_entr(totals[rows] - seen, totals[rows] - expected)
        ratio /= 1 - totals[rows] / (len(found) + 1)  # the outcome is rarer elsewhere, too
        is_minority = (mended <= spoiled)[rows, columns] & (distinct[rows] != favourite)
        evidence = ratio - costs[rows] - MINORITY_COST * is_minority
        evidence[(seen <= expected) | (ratio < MIN_LOG_RATIO)] = 0
        if evidence.max(initial=0) < MIN_EVIDENCE:
            return
        row, outcome = rows[evidence.argmax()], columns[evidence.argmax()]
        weakest = min(weakest, evidence.max())
        yield Proposal(distinct[row], outcome, weakest)
        deciding[met[:, shapes[row]] == row], usable[row] = len(outcomes), False
        outcomes.append(outcome)


def _tally(
    rows: np.ndarray, columns: np.ndarray, height: int, width: int = OUTCOMES + 1
) -> np.ndarray:
    """A table of counts. Each occurrence has several rows and one column."""
    cells = (rows * width + columns[:, None]).ravel()
    return np.bincount(cells, minlength=height * width).reshape(height, width)
