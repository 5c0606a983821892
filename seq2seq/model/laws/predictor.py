"""Predicting words by sound laws: each slot of the source yields one of a few chunks.

    P(target | source) = share Σ over cuts  Π over slots  P(chunk | slot)
                         + (1 - share) P_blind(target)

P_blind, for unrelated words, is a bigram model of the targets. It has one symbol for all segments
that no training target has, and spells those out at 1/257 for each UTF-8 byte and for the end.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np

from seq2seq.data.examples import Word
from seq2seq.data.phonetics import classes
from seq2seq.errors import InputError
from seq2seq.model.laws import search
from seq2seq.model.laws.aligner import align
from seq2seq.model.laws.regression import TEMPLATES, ContextWeights, contexts, regress
from seq2seq.model.laws.words import (
    MARKS,
    START,
    UNSEEN,
    FlatWords,
    WordPair,
    bigram_counts,
    blind_log_probabilities,
    inventory,
    normalized,
)

MAX_SYMBOLS, MAX_CELLS, MAX_GROWTH = 2_000, 40_000_000, 3
MAX_ROUNDS = 20  # of the aligner
OUTCOMES, MAX_CHUNK = 10, 4  # the chunks that a segment may yield, and their length
BATCH = 256
UNRELATED_TRUST = 0.1  # what an unrelated pair counts for in training
EXAMPLES = 200  # training pairs that are kept, to stand for unrelated targets


@dataclass(frozen=True)
class SoundLaws:
    """A trained model. Its lists by symbol have rows for the `MARKS`, then for the `sources`."""

    sources: list[str]
    targets: list[str]
    chunks: list[list[Word]]  # by symbol and outcome
    examples: list[WordPair]
    templates: list[str]  # kept, so that a saved model outlives a change to them
    share: float  # of related pairs
    related: np.ndarray  # by example
    vowels: np.ndarray  # by symbol
    bias: np.ndarray  # by symbol and outcome
    bigrams: np.ndarray
    own: ContextWeights
    shared: ContextWeights

    @classmethod
    def fit(cls, pairs: Sequence[WordPair]) -> Self:
        """Align the pairs, then learn where a segment has which of its outcomes."""
        sources, targets = (inventory(pair[side] for pair in pairs) for side in (0, 1))
        _check_suited(pairs, max(len(sources), len(targets)))
        aligned = align(pairs, MAX_ROUNDS)
        words = FlatWords([source for source, _ in pairs], sources)
        related = np.array([pair.related for pair in aligned])
        trust = (UNRELATED_TRUST + (1 - UNRELATED_TRUST) * related)[words.owners]
        written = chain.from_iterable(pair.chunks for pair in aligned)
        seen = list(zip(words.symbols.tolist(), written, strict=True))
        chunks, bias = _commonest(seen, trust, sources, set(targets))
        columns = {(n, each): row.index(each) for n, row in enumerate(chunks) for each in row}
        truth = np.array([columns.get(each, -1) for each in seen])[:, None] == np.arange(OUTCOMES)
        truth &= np.isfinite(bias)[words.symbols]
        vowels = np.array(["vowel" in classes(each) for each in MARKS + sources])
        kept = truth.any(1)
        keys = [each[:, kept] for each in contexts(words, vowels, TEMPLATES)]
        symbols, truth = words.symbols[kept], (truth * trust[:, None])[kept].astype(np.float32)
        sorts = _sorts(sources, chunks)[symbols]
        weights = regress(keys, bias[symbols], sorts, truth)
        bigrams = bigram_counts(FlatWords([target for _, target in pairs], targets))
        some = slice(None, None, math.ceil(len(pairs) / EXAMPLES))
        share = float(related.sum() + 1) / (len(pairs) + 2)
        plain = sources, targets, chunks, list(pairs[some]), TEMPLATES, share
        return cls(*plain, related[some], vowels, bias, bigrams, *weights)

    def candidates(self, words: Sequence[Word], width: int) -> list[dict[Word, float]]:
        """Up to `width` words for each, with their log probabilities. The first is the one with
        the fewest expected edits; the others follow by probability."""
        batches = (words[start : start + BATCH] for start in range(0, len(words), BATCH))
        return [each for batch in batches for each in self._candidates(batch, width)]

    def log_probabilities(self, pairs: Sequence[WordPair]) -> list[float]:
        """log P(target | source) for each pair, the target's end included."""
        scores = []
        for start in range(0, len(pairs), BATCH):
            sources, targets = zip(*pairs[start : start + BATCH], strict=True)
            scores += self._scores(self._outcomes(sources), np.arange(len(sources)), targets)
        return scores

    def state(self) -> dict[str, Any]:
        """Plain values, and the arrays as the bytes of one compressed .npz file."""
        plain = {name: each for name, each in vars(self).items() if isinstance(each, list | float)}
        arrays = {name: each for name, each in vars(self).items() if name not in plain}
        for name in ("own", "shared"):
            keys, units = arrays.pop(name)
            arrays |= {f"{name}_steps": np.diff(keys, prepend=0), f"{name}_units": units}
        np.savez_compressed(packed := io.BytesIO(), **arrays)
        return plain | {"arrays": np.frombuffer(packed.getbuffer(), np.uint8)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        fields = dict(state)
        fields |= np.load(io.BytesIO(fields.pop("arrays").tobytes()))
        for name in ("own", "shared"):
            fields[name] = ContextWeights(
                fields.pop(f"{name}_steps").cumsum(), fields.pop(f"{name}_units")
            )
        return cls(**fields)

    def _candidates(self, words: Sequence[Word], width: int) -> list[dict[Word, float]]:
        outcomes, others = self._outcomes(words), [target for _, target in self.examples]
        beams = []
        for index, first in enumerate(search.nearest(outcomes, others, self._weights(words))):
            more = search.likeliest(outcomes, index, width) if width > 1 or not first else []
            beams.append(dict.fromkeys([first, *more] if first else more or [self._filler()]))
        owners = np.arange(len(words)).repeat(list(map(len, beams)))
        scores = iter(self._scores(outcomes, owners, list(chain.from_iterable(beams))))
        scored = ([(word, next(scores)) for word in beam] for beam in beams)
        return [
            dict([top, *sorted(rest, key=lambda each: -each[1])][:width]) for top, *rest in scored
        ]

    def _scores(
        self, outcomes: search.Outcomes, owners: np.ndarray, targets: Sequence[Word]
    ) -> list[float]:
        """The log probability of each target, given the source that is its owner."""
        shares = np.r_[0, 0, normalized(self.bigrams.sum(0)[UNSEEN:] + 0.5)]
        order, scores = np.argsort(-outcomes.words.sizes[owners]), np.empty(len(owners))
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            some = [targets[index] for index in batch]
            words = FlatWords(some, self.targets)
            spelling = np.zeros(len(words.symbols))
            for slot in np.flatnonzero(words.symbols == UNSEEN):
                segment = some[words.owners[slot]][words.from_start[slot] - 1]
                spelling[slot] = -math.log(257) * (len(segment.encode()) + 1)
            following = (shares[words.symbols] * np.exp(spelling))[words.symbols != START]
            by_laws = search.log_chances(outcomes, owners[batch], some, following)
            blind = blind_log_probabilities(words, self.bigrams) + words.sums(spelling)
            scores[batch] = np.logaddexp(
                by_laws + np.log(self.share), blind + np.log1p(-self.share)
            )
        return scores.tolist()

    def _outcomes(self, sources: Sequence[Word]) -> search.Outcomes:
        words, segments = FlatWords(sources, self.sources), inventory(sources)
        own, shared = contexts(words, self.vowels, self.templates)
        sorts = _sorts(self.sources, self.chunks)[words.symbols]
        by_sort = np.take_along_axis(self.shared.sums(shared), sorts, 1)
        chances = normalized(np.exp(self.bias[words.symbols] + self.own.sums(own) + by_sort))
        known = dict(zip(self.sources, self.chunks[len(MARKS) :], strict=True))
        chunks = [known.get(each) or [(each,)] * chances.shape[1] for each in segments]
        return search.Outcomes(
            FlatWords(sources, segments), self.chunks[: len(MARKS)] + chunks, chances
        )

    def _weights(self, sources: Sequence[Word]) -> np.ndarray:
        """How much each example's target counts beside the laws, for each source. Examples count
        more if their source is alike in length and ending, and all do if those are unrelated."""
        words = [*sources, *(source for source, _ in self.examples)]
        sizes, count = np.log([len(word) + 1 for word in words]), len(sources)
        scores = -3 * abs(sizes[:count, None] - sizes[count:])
        for length in (1, 2, 3):
            numbers: dict[Word, int] = {}
            endings = np.array([numbers.setdefault(word[-length:], len(numbers)) for word in words])
            scores += endings[:count, None] == endings[count:]
        alike = normalized(np.exp(scores))
        related = (alike * self.related).sum(1, keepdims=True)
        return alike * 1.15 * (1 - related) / (related + 0.2)  # odds, damped

    def _filler(self) -> Word:
        """The commonest segment, for a word of which the laws leave nothing."""
        return (self.targets[self.bigrams.sum(0)[len(MARKS) :].argmax()],)


def _check_suited(pairs: Sequence[WordPair], symbols: int) -> None:
    read, written = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if not read or not written:
        cause = "there are no words to learn from"
    elif symbols > MAX_SYMBOLS:
        cause = f"one side has {symbols:,} different symbols; the limit is {MAX_SYMBOLS:,}"
    elif written > MAX_GROWTH * read:
        cause = (
            f"targets are {written / read:.1f} times as long as sources; the limit is {MAX_GROWTH}"
        )
    elif sum((len(source) + 2) * (len(target) + 1) for source, target in pairs) > MAX_CELLS:
        cause = f"{len(pairs):,} pairs of this length are too many to align in memory"
    else:
        return
    raise InputError(f"model=rules does not suit this data: {cause}. Use a network instead.")


def _commonest(
    seen: list[tuple[int, Word]], trust: np.ndarray, sources: list[str], known: set[str]
) -> tuple[list[list[Word]], np.ndarray]:
    """Each symbol's commonest chunks and their biases, which are -inf where it has fewer.

    A loss counts once more than it was seen, and so does a copy if targets have that segment.
    """
    chunks: list[list[Word]] = [[] for _ in MARKS + sources]
    counts: dict[tuple[int, Word], float] = {(symbol, ()): 1 for symbol in range(len(chunks))}
    counts |= {(n, (each,)): 1 for n, each in enumerate(sources, len(MARKS)) if each in known}
    for each, weight in zip(seen, trust.tolist(), strict=True):
        counts[each] = counts.get(each, 0) + weight
    bias = np.full((len(chunks), OUTCOMES), -np.inf, np.float32)
    for (symbol, chunk), count in sorted(counts.items(), key=lambda each: -each[1]):
        if len(chunks[symbol]) < OUTCOMES and len(chunk) <= MAX_CHUNK:
            bias[symbol, len(chunks[symbol])] = math.log(count + 0.3) / 2
            chunks[symbol].append(chunk)
    return [row + [()] * (OUTCOMES - len(row)) for row in chunks], bias


def _sorts(sources: list[str], chunks: list[list[Word]]) -> np.ndarray:
    """Whether each outcome is a loss, a change, an expansion or the segment itself."""
    rows = zip(MARKS + sources, chunks, strict=True)
    return np.array(
        [[3 if each == (own,) else min(len(each), 2) for each in row] for own, row in rows]
    )
