"""How likely two words with one meaning are to be cognate.

A chain links some segments of the source, in order, to some of the target. A link scores by how
alike its two sounds are, and by how much more often than chance *other* cognates have it. Links
near the start of the words count most, as endings match in unrelated words too. The sum over all
chains, and the share of cognates in the list, give the odds.

The aligner of the sound laws cannot do this: it learns from the very pair that it weighs, and it
takes any likeness that helps to predict, such as a shared ending, for kinship.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from seq2seq.data.examples import Word
from seq2seq.data.phonetics import classes
from seq2seq.model.laws.words import WordPair

LIKELY_COGNATE = 0.5
ROUNDS = 4
MISMATCHES = 300  # pairs of words with different meanings, which show what chance does
LENGTH = 10  # segments of a word that are compared
BOUNDARIES = ("+", "_")  # between morphemes, and between words
PLACES = np.add.outer(np.arange(LENGTH), np.arange(LENGTH))  # segments that precede a link
FADE = np.exp(-0.05 * PLACES)
# Fitted to experts' judgements by benchmarks/fit_cognacy.py.
WEIGHTS = json.loads(Path(__file__).with_name("cognacy.json").read_bytes())
CLASSES = list(WEIGHTS["likeness"])  # natural classes, and "any"
# Two changes to the fitted log odds, chosen on the same languages.
RIVALRY = 0.6  # a word that stands in several pairs is seldom cognate in all of them
# Between distant relatives many cognates stay just below even odds: a lift, by the list's share.
SHARES, LIFTS = (0.03, 0.06, 0.12, 0.3), (0, 0.35, 0.35, 0)


class PaddedWords:
    """The source or the target words of some pairs, as arrays. Segment 0 pads short words."""

    def __init__(self, words: Sequence[Word], known: Sequence[str] = ("",)) -> None:
        numbers = {segment: number for number, segment in enumerate(known)}
        self.symbols = np.zeros((len(words), LENGTH), int)
        self.after_boundary = np.zeros((len(words), LENGTH))
        for row, word in enumerate(words):
            kept: list[int] = []
            for segment in word:
                if len(kept) == LENGTH:
                    break
                if segment in BOUNDARIES:
                    self.after_boundary[row, len(kept)] = 1
                else:
                    kept.append(numbers.setdefault(segment, len(numbers)))
            self.symbols[row, : len(kept)] = kept
        self.segments = list(numbers)
        self.lengths = np.count_nonzero(self.symbols, axis=1).clip(1)
        self.classes = np.array([_memberships(segment) for segment in numbers])


@cache
def _memberships(segment: str) -> np.ndarray:
    return np.array([name == "any" or name in classes(segment) for name in CLASSES], float)


class Chains:
    """All ways to link the words of each pair. Arrays run over pair, source place, target place."""

    def __init__(self, source: PaddedWords, target: PaddedWords, weights: dict[str, Any]) -> None:
        self.cells = source.symbols[:, :, None] * len(target.segments) + target.symbols[:, None]
        likeness = source.classes @ np.array([*weights["likeness"].values()]) @ target.classes.T
        same = np.array(source.segments)[:, None] == target.segments
        likeness += weights["same_unknown"] * same * (source.classes.sum(1) == 1)[:, None]
        likeness[0] = likeness[:, 0] = -np.inf
        # A chain pays for each segment that it spans, and gets that back for those that it links.
        self.scores = likeness.take(self.cells) * FADE - 2 * weights["skip"]
        first, second = (side.after_boundary + (PLACES[0] == 0) for side in (source, target))
        inside = first[:, :, None] * second[:, None] == 0
        before = (weights["before"] - weights["skip"]) * PLACES
        self.starts = np.exp(before + weights["inside_morpheme"] * inside)
        after = (source.lengths + target.lengths - 2)[:, None, None] - PLACES
        self.ends = np.exp(weights["after"] * after + weights["skip"] * (PLACES + 2))
        self.bias = weights["bias"] + weights["length"] * np.log(source.lengths * target.lengths)
        self.bias += weights["unequal_length"] * abs(np.log(source.lengths / target.lengths))
        self.weights = weights

    def weigh(self, regularity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's log odds of cognacy, and each link's chance if it is cognate."""
        links = np.exp(self.scores + self.weights["regularity"] * FADE * np.log(regularity))
        forward = links * _reach(links, self.starts)
        backward = _reach(links[:, ::-1, ::-1], self.ends[:, ::-1, ::-1])[:, ::-1, ::-1]
        totals = (forward * self.ends).sum((1, 2)) + 1e-300
        evidence = self.weights["chains"] * np.log(totals) + self.bias
        return evidence, forward * backward / totals[:, None, None]


def _reach(links: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The summed weight of the chains that each link can continue, the empty one among them."""
    reach, above = starts.copy(), np.zeros(links.shape[:2])
    later = np.triu(np.ones((LENGTH, LENGTH)), 1)
    for place in range(1, LENGTH):
        above += (links[:, place - 1] * reach[:, place - 1]) @ later
        reach[:, place] += above
    return reach


@dataclass
class Cognacy:
    """A judge for the words of two languages."""

    sources: list[str]
    targets: list[str]
    surplus: np.ndarray  # how often cognates link two segments, over the target one's frequency
    linked: np.ndarray  # how often they link each source segment
    share: float  # of the pairs that look cognate, beyond those that do so by chance
    weights: dict[str, Any]
    of_training: list[float]  # each pair's chance of cognacy, going by the other pairs

    @classmethod
    def learn(cls, pairs: Sequence[WordPair], weights: dict[str, Any] = WEIGHTS) -> Self:
        real = list(dict.fromkeys(pairs)) or [((), ())]
        count = len(real)
        draws = np.random.default_rng(0).integers(count, size=(MISMATCHES, 2))
        if count**2 < MISMATCHES:  # a table of many languages has a thousand such short lists
            draws = np.indices((count, count)).reshape(2, -1).T
        both = real + [(real[first][0], real[second][1]) for first, second in draws]
        source, target = (PaddedWords([pair[side] for pair in both]) for side in (0, 1))
        chains, prior = Chains(source, target, weights), weights["smoothing"]
        height, width = len(source.segments), len(target.segments)
        frequencies = np.bincount(target.symbols[:count].ravel()) + 0.1
        rarity = (target.lengths[:count].sum() / frequencies)[target.symbols][:, None]
        # Pairs that begin alike may be of one root: they share a vote, and get none of their own.
        beginnings = (*source.symbols.T[:2], *target.symbols.T[:2])
        families = numbered(np.ravel_multi_index(beginnings, (height, height, width, width)))
        votes = np.pad(1 / np.bincount(families[:count])[families[:count]], (0, len(draws)))
        family_rows = numbered(families[:, None] * height + source.symbols)
        family_cells = numbered(family_rows[:, :, None] * width + target.symbols[:, None])
        regularity = np.ones(1)
        for _ in range(ROUNDS):
            evidence, links = chains.weigh(regularity)
            alike, by_chance = expit(evidence[:count]).mean(), expit(evidence[count:]).mean()
            share = (count * max(alike - by_chance, 0) / (1.01 - by_chance) + 2) / (count + 4)
            odds = evidence + weights["share"] * logit(share)
            links *= (expit(odds) * votes)[:, None, None]
            by_cell, by_row = links * rarity, links.sum(2)
            surplus = np.bincount(chains.cells.ravel(), by_cell.ravel(), height * width)
            linked = np.bincount(source.symbols.ravel(), by_row.ravel(), height)
            regularity = surplus[chains.cells] - pooled(by_cell, family_cells) + prior
            regularity /= (linked[source.symbols] - pooled(by_row, family_rows) + prior)[..., None]
        odds = odds[:count] + np.interp(share, SHARES, LIFTS) - RIVALRY * np.log(_rivals(real))
        by_pair = dict(zip(real, expit(odds).tolist(), strict=True))
        learned = source.segments, target.segments, surplus.reshape(height, width), linked, share
        return cls(*learned, weights, [by_pair[pair] for pair in pairs])

    def __call__(self, pairs: Sequence[WordPair]) -> list[float]:
        """The chance of cognacy of pairs that the judge did not learn from."""
        source = PaddedWords([word for word, _ in pairs], self.sources)
        target = PaddedWords([word for _, word in pairs], self.targets)
        odds, _ = self.weigh(source, target)
        return expit(odds + np.interp(self.share, SHARES, LIFTS)).tolist()

    def weigh(self, source: PaddedWords, target: PaddedWords) -> tuple[np.ndarray, np.ndarray]:
        """The log odds of such pairs, and the chances of their links."""
        rows = (0, len(source.segments) - len(self.sources))
        columns = (0, len(target.segments) - len(self.targets))
        regularity = np.pad(self.surplus, (rows, columns)) + self.weights["smoothing"]
        regularity /= np.pad(self.linked, rows)[:, None] + self.weights["smoothing"]
        chains = Chains(source, target, self.weights)
        evidence, links = chains.weigh(regularity.take(chains.cells))
        return evidence + self.weights["share"] * logit(self.share), links


def _rivals(pairs: list[WordPair]) -> list[int]:
    """For each pair, the pairs with its source times the pairs with its target."""
    sources, targets = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    return [sources[source] * targets[target] for source, target in pairs]


def numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)


def pooled(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each value, the sum of its group."""
    return np.bincount(groups.ravel(), values.ravel())[groups]
