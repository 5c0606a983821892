"""Words as one flat array of numbers, so that time and memory follow the count of segments."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from seq2seq.data.examples import Word

WordPair = tuple[Word, Word]  # a source and a target

START, END, UNSEEN = range(3)
MARKS = ["<start>", "<end>", "<unseen>"]  # the segments' numbers follow theirs


def inventory(words: Iterable[Word]) -> list[str]:
    return sorted(set(chain.from_iterable(words)))


class FlatWords:
    """Each word as START, its segments' numbers, and END. Each of these is a slot."""

    def __init__(self, words: Sequence[Word], segments: Sequence[str]) -> None:
        self.kinds = len(MARKS) + len(segments)
        self.sizes = np.fromiter(map(len, words), int) + 2
        self.ends = self.sizes.cumsum() - 1
        self.starts = self.ends - self.sizes + 1
        self.owners = np.arange(len(words)).repeat(self.sizes)
        self.from_start = np.arange(len(self.owners)) - self.starts[self.owners]
        self.to_end = self.sizes[self.owners] - 1 - self.from_start
        self.symbols = np.where(self.to_end, START, END)
        numbers = {segment: number for number, segment in enumerate(segments, len(MARKS))}
        known = map(numbers.get, chain.from_iterable(words), repeat(UNSEEN))
        self.symbols[self.from_start * self.to_end > 0] = np.fromiter(known, int)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Each word's sum of a value for each slot."""
        return np.add.reduceat(values, self.starts)


def normalized(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(-1, keepdims=True)


def bigram_counts(words: FlatWords) -> np.ndarray:
    pairs = words.symbols[:-1] * words.kinds + words.symbols[1:]
    counts = np.bincount(pairs, minlength=words.kinds**2).reshape(words.kinds, -1)
    counts[END] = 0
    return counts


def blind_log_probabilities(words: FlatWords, counts: np.ndarray) -> np.ndarray:
    """Each word's log probability by bigram `counts`, smoothed towards the segments' shares."""
    shares = normalized(counts.sum(0) + 0.5)
    table = np.log(normalized(counts + 20 * shares))
    table[END] = 0
    return words.sums(table[np.roll(words.symbols, 1), words.symbols])
