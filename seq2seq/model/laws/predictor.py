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
from typing import Any, Self

import numpy as np

from seq2seq.data.examples import Word
from seq2seq.data.phonetics import classes
from seq2seq.errors import InputError
from seq2seq.model.laws import regression, search
from seq2seq.model.laws.aligner import align
from seq2seq.model.laws.regression import Weights, contexts, regress
from seq2seq.model.laws.words import (
    MARKS,
    START,
    UNSEEN,
    Words,
    bigram_counts,
    blind_log_probabilities,
    inventory,
    normalized,
)

MAX_SYMBOLS, MAX_CELLS, MAX_CHUNK = 2_000, 40_000_000, 4
BATCH = 256
UNRELATED_TRUST = 0.1  # what an unrelated pair counts for in training
EXAMPLES = 128  # training pairs that are kept, to stand for unrelated targets
T = dict(minc=0.3, ls=3, suf=0.7, uw=1.3, l0=0.2, copy=0.5, none=0.3, power=0.5, add=0.5, shp_=1)

Pair = tuple[Word, Word]


@dataclass(frozen=True)
class SoundLaws:
    """A trained model. Its lists by symbol have rows for the `MARKS`, then for the `sources`."""

    sources: list[str]
    targets: list[str]
    chunks: list[list[Word]]  # by symbol and outcome
    examples: list[Pair]
    templates: list[str]
    share: float  # of related pairs
    related: np.ndarray  # by example
    vowels: np.ndarray  # by symbol
    bias: np.ndarray  # by symbol and outcome
    bigrams: np.ndarray
    own: Weights
    shared: Weights

    @classmethod
    def fit(
        cls,
        pairs: Sequence[Pair],
        rounds: int = 5,
        epochs: int = 5,
        penalty: float = 2.0,
        outcomes: int = 10,
    ) -> Self:
        """Align in `rounds`, then learn which of its commonest `outcomes` a segment has where."""
        sources, targets = (inventory(pair[side] for pair in pairs) for side in (0, 1))
        _check_suited(pairs, max(len(sources), len(targets)))
        aligned = align(pairs, rounds)
        words = Words([source for source, _ in pairs], sources)
        related = np.array([pair.related for pair in aligned])
        trust = (UNRELATED_TRUST + (1 - UNRELATED_TRUST) * related)[words.owners]
        written = [chunk for pair in aligned for chunk in pair.chunks]
        chunks, bias, truth = _commonest(words, written, trust, sources, targets, outcomes)
        vowels = np.array(["vowel" in classes(each) for each in MARKS + sources])
        templates, kept = [regression.OWN, regression.SHARED], truth.any(1)
        keys = [each[:, kept] for each in contexts(words, vowels, templates)]
        symbols, truth = words.symbols[kept], (truth * trust[:, None])[kept].astype(np.float32)
        weights = regress(
            keys, bias[symbols], _sorts(sources, chunks)[symbols], truth, penalty, epochs
        )
        bigrams = bigram_counts(Words([target for _, target in pairs], targets))
        some = slice(None, None, math.ceil(len(pairs) / EXAMPLES))
        share = float(related.sum() + 1) / (len(pairs) + 2)
        return cls(
            sources,
            targets,
            chunks,
            list(pairs[some]),
            templates,
            share,
            related[some],
            vowels,
            bias,
            bigrams,
            *weights,
        )

    def candidates(self, words: Sequence[Word], width: int) -> list[dict[Word, float]]:
        """Up to `width` words for each, with their log probabilities. The first is the one with
        the fewest expected edits; the others follow by probability."""
        found: list[list[Word]] = []
        for start in range(0, len(words), BATCH):
            batch = words[start : start + BATCH]
            outcomes, others = self._outcomes(batch), [target for _, target in self.examples]
            for index, first in enumerate(search.nearest(outcomes, others, self._weights(batch))):
                first = first or next(iter(search.likeliest(outcomes, index, 1)), self._filler())
                more = search.likeliest(outcomes, index, width) if width > 1 else []
                found.append([first, *(each for each in more if each != first)])
        pairs = [(word, each) for word, beam in zip(words, found, strict=True) for each in beam]
        scores = iter(self.log_probabilities(pairs))
        scored = ([(each, next(scores)) for each in beam] for beam in found)
        return [
            dict([first, *sorted(more, key=lambda each: -each[1])][:width])
            for first, *more in scored
        ]

    def log_probabilities(self, pairs: Sequence[Pair]) -> list[float]:
        """log P(target | source) for each pair, the target's end included."""
        order = sorted(range(len(pairs)), key=lambda index: -len(pairs[index][0]))
        shares, scores = normalized(self.bigrams.sum(0)[UNSEEN:] + 0.5), np.empty(len(pairs))
        for batch in (order[start : start + BATCH] for start in range(0, len(order), BATCH)):
            sources, targets = zip(*(pairs[index] for index in batch), strict=True)
            words, segments = (
                Words(targets, self.targets),
                [s for t in targets for s in ("", *t, "")],
            )
            spelling = np.zeros(len(segments))
            for slot in np.flatnonzero(words.symbols == UNSEEN):
                spelling[slot] = -math.log(257) * (len(segments[slot].encode()) + 1)
            following = (np.r_[0, 0, shares][words.symbols] * np.exp(spelling))[
                words.symbols != START
            ]
            related = search.log_chances(self._outcomes(sources), targets, following)
            blind = blind_log_probabilities(words, self.bigrams) + words.sums(spelling)
            scores[batch] = np.logaddexp(
                related + np.log(self.share), blind + np.log1p(-self.share)
            )
        return scores.tolist()

    def state(self) -> dict[str, Any]:
        """Plain values, and the arrays as the bytes of one compressed .npz file."""
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        plain = {name: each for name, each in vars(self).items() if isinstance(each, list | float)}
        for name, (keys, units) in {"own": self.own, "shared": self.shared}.items():
            arrays |= {f"{name}_steps": np.diff(keys, prepend=0), f"{name}_units": units}
        np.savez_compressed(packed := io.BytesIO(), **arrays)
        return plain | {"arrays": np.frombuffer(packed.getbuffer(), np.uint8)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        fields = dict(state)
        fields |= np.load(io.BytesIO(fields.pop("arrays").tobytes()))
        for name in ("own", "shared"):
            fields[name] = Weights(
                fields.pop(f"{name}_steps").cumsum(), fields.pop(f"{name}_units")
            )
        return cls(**fields)

    def _outcomes(self, sources: Sequence[Word]) -> search.Outcomes:
        words, segments = Words(sources, self.sources), inventory(sources)
        own, shared = contexts(words, self.vowels, self.templates)
        sorts = _sorts(self.sources, self.chunks)[words.symbols]
        by_sort = np.take_along_axis(self.shared.sums(shared), sorts, 1)
        chances = normalized(np.exp(self.bias[words.symbols] + self.own.sums(own) + by_sort))
        known = dict(zip(self.sources, self.chunks[len(MARKS) :], strict=True))
        chunks = [known.get(each) or [(each,)] * chances.shape[1] for each in segments]
        return search.Outcomes(
            Words(sources, segments), self.chunks[: len(MARKS)] + chunks, chances
        )

    def _weights(self, sources: Sequence[Word]) -> np.ndarray:
        """How much each example's target counts beside the laws, for each source. Examples count
        more if their source is alike in length and ending, and all do if those are unrelated."""
        words = [*sources, *(source for source, _ in self.examples)]
        sizes, count = np.log([len(word) + 1 for word in words]), len(sources)
        scores = -T["ls"] * abs(sizes[:count, None] - sizes[count:])
        for length in (1, 2, 3):
            numbers: dict[Word, int] = {}
            endings = np.array([numbers.setdefault(word[-length:], len(numbers)) for word in words])
            scores += T["suf"] * (endings[:count, None] == endings[count:])
        alike = normalized(np.exp(scores))
        related = (alike * self.related).sum(1, keepdims=True)
        return alike * T["uw"] * (1 - related) / (related + T["l0"])

    def _filler(self) -> Word:
        """The commonest segment, for a word of which the laws leave nothing."""
        return (self.targets[self.bigrams.sum(0)[len(MARKS) :].argmax()],)


def _check_suited(pairs: Sequence[Pair], symbols: int) -> None:
    read, written = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if not read or not written:
        cause = "there are no words to learn from"
    elif symbols > MAX_SYMBOLS:
        cause = f"one side has {symbols:,} different symbols, and the limit is {MAX_SYMBOLS:,}"
    elif written > 3 * read:
        cause = (
            f"the targets are {written / read:.1f} times as long as the sources, and the limit is 3"
        )
    elif sum((len(source) + 2) * (len(target) + 1) for source, target in pairs) > MAX_CELLS:
        cause = f"{len(pairs):,} pairs of this length are too many to align in memory"
    else:
        return
    raise InputError(f"model=rules does not suit this data: {cause}. Use a network instead.")


def _commonest(words, written, trust, sources, targets, size):
    numbers = {(): 0}
    chunks = np.array([numbers.setdefault(c, len(numbers)) for c in written])
    known = set(targets)
    copies = [numbers.setdefault((s,), len(numbers)) if s in known else 0 for s in sources]
    counts = np.bincount(
        words.symbols * len(numbers) + chunks, trust, words.kinds * len(numbers)
    ).reshape(words.kinds, -1)
    counts[:, [len(c) > 4 for c in numbers]] = 0
    counts[(counts < T["minc"]) & (counts < counts.max(1, keepdims=True))] = 0
    counts[np.arange(3, words.kinds), copies] += T["copy"] * (np.array(copies) > 0)
    counts[:, 0] += T["none"]
    best = np.argsort(-counts, 1, kind="stable")[:, :size]
    counts = np.take_along_axis(counts, best, 1)
    names = list(numbers)
    outcomes = [
        [names[i] if c else () for i, c in zip(row, cs)]
        for row, cs in zip(best.tolist(), counts.tolist())
    ]
    bias = np.where(counts > 0, np.log(counts ** T["power"] + T["add"]), -np.inf).astype(np.float32)
    return outcomes, bias, (best[words.symbols] == chunks[:, None]) & (counts[words.symbols] > 0)


def _sorts(sources: list[str], chunks: list[list[Word]]) -> np.ndarray:
    """Whether each outcome is a loss, a change, an expansion or the segment itself."""
    rows = zip(MARKS + sources, chunks, strict=True)
    return np.array(
        [[3 if each == (own,) else min(len(each), 2) for each in row] for own, row in rows]
    )
