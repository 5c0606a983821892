"""Which target segments each source segment yields, and which pairs are related at all.

A source has a slot for its start, for each segment and for its end. A slot s takes three steps k,
each of which writes a target segment or nothing: an insertion, its own reflex, an insertion. Before
and after all that may stand a stretch of any segments, such as the other half of a compound.

    P(target | source, related) = Σ over alignments  P(stretches) Π over steps  P(written | k, s)
    P(target | source) = share P(target | source, related) + (1 - share) P_bigram(target)

Expectation maximisation finds the table P(written | k, s) and the share of related pairs. It starts
from, and is smoothed towards, the belief that a segment yields one that sounds like it.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seq2seq.data.examples import Word
from seq2seq.data.phonetics import features
from seq2seq.model.laws.words import (
    END,
    MARKS,
    START,
    FlatWords,
    WordPair,
    bigram_counts,
    blind_log_probabilities,
    inventory,
    normalized,
)

NOTHING = START  # the table's column for a step that writes nothing
STEPS = 3
WRITES = np.array([0.02, 0.88, 0.04])[:, None, None]  # each step's prior chance to write
PRIOR_WEIGHTS = np.array([30.0, 4.0, 30.0])[:, None, None]  # in words
STRETCH, STRETCH_GOES_ON = 0.05, 0.7
MIN_ROUNDS = 5
SETTLED = 0.05  # a round that adds less to a pair's mean log probability is the last


class AlignedPair(NamedTuple):
    """A target, cut into what each slot of the source yields."""

    chunks: tuple[Word, ...]  # for the source's start, each of its segments, and its end
    related: float  # the chance that the two words are related


def align(pairs: Sequence[WordPair], rounds: int = MIN_ROUNDS) -> list[AlignedPair]:
    """Learn how the two languages correspond, in at most `rounds`, and align each of the pairs."""
    if not pairs:
        return []
    order = sorted(range(len(pairs)), key=lambda index: -len(pairs[index][0]))
    sources, targets = zip(*(pairs[index] for index in order), strict=True)
    source_segments, target_segments = inventory(sources), inventory(targets)
    source_words = FlatWords(sources, source_segments)
    lattice = Lattice(source_words, FlatWords(targets, target_segments))
    table, related = lattice.learn(likeness(source_segments, target_segments), rounds)
    cuts = lattice.best_cuts(table).tolist()
    aligned = {
        index: AlignedPair(tuple(target[a:b] for a, b in pairwise([0, *cuts[i : j + 1]])), chance)
        for index, target, i, j, chance in zip(
            order, targets, source_words.starts, source_words.ends, related.tolist(), strict=True
        )
    }
    return [aligned[index] for index in range(len(pairs))]


def likeness(sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
    """How alike each source and each target segment sound, from 0 to 1."""
    traits = [features(segment) for segment in (*sources, *targets)]
    names = sorted(set().union(*traits))
    matrix = np.array([[name in each for name in names] for each in traits], float)
    matrix = matrix.reshape(len(traits), len(names))
    matrix /= np.sqrt(matrix.sum(-1, keepdims=True)).clip(1)
    return np.pad(matrix[: len(sources)] @ matrix[len(sources) :].T, (len(MARKS), 0))


class Lattice:
    """All alignments of all pairs, which must come longest source first.

    A cell is a target and how much of it is written. The cells lie end to end, so the pairs that
    have an i-th slot are a prefix of them, and writing a segment is a shift by one.
    """

    def __init__(self, sources: FlatWords, targets: FlatWords) -> None:
        self.sources, self.targets = sources, targets
        cells = targets.symbols != END
        self.symbols, self.owners = targets.symbols[cells], targets.owners[cells]
        self.written, self.unwritten = targets.from_start[cells], targets.to_end[cells] - 1
        self.starts = np.flatnonzero(self.written == 0)
        self.shares = normalized(np.bincount(self.symbols, self.written > 0, targets.kinds) + 1e-9)
        lengths = np.arange(targets.sizes.max())
        stretch = STRETCH * (1 - STRETCH_GOES_ON) * STRETCH_GOES_ON ** (lengths - 1.0)
        stretch[0] = 1 - STRETCH
        self.first, self.last = stretch[self.written], stretch[self.unwritten]
        self.entries = []  # for each place in the source: each cell's entry in the table
        for place, count in enumerate(np.bincount(sources.from_start)):
            slots = sources.symbols[sources.starts[:count] + place]
            rows = (slots * targets.kinds).repeat(targets.sizes[:count] - 1)
            self.entries.append(rows + self.symbols[: len(rows)])

    def learn(self, alike: np.ndarray, rounds: int) -> tuple[np.ndarray, np.ndarray]:
        """The table P(written | step, slot), and each pair's chance of being related."""
        sources, targets = self.sources, self.targets
        reflexes = normalized(np.exp(8 * alike) * self.shares**0.5)
        prior = WRITES * np.stack(np.broadcast_arrays(self.shares, reflexes, self.shares))
        prior[1, [START, END]] *= 0.1
        prior[..., NOTHING] = 1 - prior[..., 1:].sum(-1)
        unrelated = blind_log_probabilities(targets, bigram_counts(targets))
        by_chance = np.add.reduceat(
            np.log(self.shares)[self.symbols] * (self.written > 0), self.starts
        )
        # If the sources' script gives no hint of sounds, all pairs count as related at first.
        blind_rounds = rounds // 2 if alike.max(1)[sources.symbols].mean() < 0.2 else 0
        table, share, gains = prior, 0.5, []
        for number in range(rounds):
            forward, scales, writes = self._forward(table, np.add)
            totals = np.add.reduceat(forward, self.starts)
            silence = sources.sums(np.log(table[..., NOTHING]).sum(0)[sources.symbols])
            evidence = np.log(totals) + scales + silence + by_chance - unrelated
            gains.append(np.logaddexp(evidence + np.log(share), np.log1p(-share)).mean())
            related = (1 + np.tanh((evidence + np.log(share / (1 - share))) / 2)) / 2
            related = related.clip(number < blind_rounds)
            share = (related.sum() + 1) / (len(related) + 2)
            counts = self._counts(forward * (related / totals)[self.owners], writes)
            counts = counts.reshape(table.shape)
            slots = np.bincount(sources.symbols, related[sources.owners], sources.kinds)
            counts[..., NOTHING] = (slots - counts.sum(-1)).clip(0)
            table = normalized(counts + PRIOR_WEIGHTS * prior)
            if number >= blind_rounds + MIN_ROUNDS - 1 and gains[-1] - gains[-2] < SETTLED:
                break
        return table, related

    def best_cuts(self, table: np.ndarray) -> np.ndarray:
        """For each slot, how much of the target its pair's best alignment has written after it."""
        forward, _, writes = self._forward(table, np.maximum)
        best = forward == np.maximum.reduceat(forward, self.starts)[self.owners]
        cells = self.starts + np.maximum.reduceat(best * self.written, self.starts)
        cuts = np.empty_like(self.sources.symbols)
        for place, count in reversed(list(enumerate(np.bincount(self.sources.from_start)))):
            cuts[self.sources.starts[:count] + place] = self.written[cells[:count]]
            for step in reversed(range(STEPS)):
                cells[:count] -= writes[place][step, cells[:count]] == 1
        cuts[self.sources.ends] = self.targets.sizes - 2
        return cuts

    def _forward(
        self, table: np.ndarray, combine: np.ufunc
    ) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """The weight of ending in each cell, each pair's log scale, and for each step the part of
        each cell's weight that came by writing. Weights are relative to silence and to chance."""
        odds = table / table[..., NOTHING, None] / self.shares
        odds[..., NOTHING] = 0
        forward, scales, writes = self.first.copy(), np.zeros(len(self.starts)), []
        for place, entries in enumerate(self.entries, 1):
            writes.append(odds.reshape(STEPS, -1).take(entries, 1))
            before, after = forward[: len(entries) - 1], forward[1 : len(entries)]
            for write in writes[-1][:, 1:]:
                write *= before
                combine(after, write, out=after)
                write /= after
            if place % 12 == 0:  # long words would overflow
                peaks = np.maximum.reduceat(forward, self.starts)
                forward = np.maximum(forward / peaks[self.owners], 1e-200)
                scales += np.log(peaks)
        return forward * self.last, scales, writes

    def _counts(self, flow: np.ndarray, writes: list[np.ndarray]) -> np.ndarray:
        """How often each entry of the table is used, by sending `flow` back from the last cells."""
        counts = np.zeros((STEPS, self.sources.kinds * self.targets.kinds))
        for entries, steps in zip(self.entries[::-1], writes[::-1], strict=True):
            before, after = flow[: len(entries) - 1], flow[1 : len(entries)]
            for step in reversed(range(STEPS)):
                write = steps[step, 1:]
                write *= after
                after -= write
                before += write
                np.add.at(counts[step], entries[1:], write)
        return counts
