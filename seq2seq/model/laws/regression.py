"""Which of its segment's outcomes a slot has, by logistic regression on its contexts.

    P(outcome | slot) ∝ exp(bias[segment, outcome] + Σ own[context, outcome]
                                                   + Σ shared[context, the outcome's sort])

An own context includes the slot's segment. The shared ones let all segments learn together where
they are lost, changed, expanded or kept: the four sorts of outcome.
"""

from typing import NamedTuple

import numpy as np

from seq2seq.model.laws.words import FlatWords

# Own, then shared contexts. A number is the segment at that distance; `v` asks if it is a vowel.
TEMPLATES = [
    "0; 0 v-1 v1; 0 v1 v2; 0 -1; 0 1; 0 -1 1; 0 1 2; 0 -1 -2; 0 1 2 3;0 next; 0 previous; 0 -1 end",
    "v-1 v0 v1; 1; v0 -1; end; start; size; v0 before; v0 after; last end",
]
SORTS = 4
UNIT = 1 / 16  # weights are kept as whole multiples of this, so that their sums are exact
OWN_PENALTY, SHARED_PENALTY = 2.0, 5.0
EPOCHS, PARTS, RATE, MOMENTUM = 5, 4, 8.0, 0.8


class ContextWeights(NamedTuple):
    """What each context adds to the scores."""

    contexts: np.ndarray  # their keys, sorted
    units: np.ndarray  # a row for each, and one of zeros for all others

    def sums(self, keys: np.ndarray) -> np.ndarray:
        rows = self.contexts.searchsorted(keys)
        rows[self.contexts.take(rows, mode="clip") != keys] = -1
        return self.units.take(rows, 0).sum(0, np.int16) * UNIT


def contexts(words: FlatWords, vowels: np.ndarray, templates: list[str]) -> list[np.ndarray]:
    """For each group of `templates`, the keys of the contexts as an array of (template, slot)."""
    symbols, slots = words.symbols, np.arange(len(words.symbols))
    start, end = slots - words.from_start, slots + words.to_end
    is_vowel = vowels[symbols]
    counts, places = is_vowel.cumsum(), np.r_[0, slots[is_vowel], len(slots)]
    facts = {
        "next": symbols[np.minimum(places[counts + 1], end)],  # these four are about vowels
        "previous": symbols[np.maximum(places[counts - is_vowel], start)],
        "before": np.minimum(counts - is_vowel - counts[start], 3),
        "after": np.minimum(counts[end] - counts, 3),
        "start": np.minimum(words.from_start, 10),
        "end": np.minimum(words.to_end, 5),
        "size": np.minimum((end - start) // 2, 7),
        "last": symbols[end - 1],
    }
    for distance in range(-3, 4):
        near = facts[f"{distance}"] = symbols[(slots + distance).clip(start, end)]
        facts[f"v{distance}"] = np.minimum(near, 2) + vowels[near]

    def keys(number: int, template: str) -> np.ndarray:
        key = np.zeros_like(slots)
        for name in template.split():
            key = key * max(words.kinds, 11) + facts[name]
        return key + (number << 56)

    return [np.stack([keys(*each) for each in enumerate(group.split(";"))]) for group in templates]


def regress(
    keys: list[np.ndarray], bias: np.ndarray, sorts: np.ndarray, truth: np.ndarray
) -> tuple[ContextWeights, ContextWeights]:
    """The own and shared weights that maximise Σ truth log P - penalty |weights|² / 2.

    `bias`, `sorts` and `truth` are arrays of (slot, outcome). Each step sees a part of the slots.
    """
    trust = truth.sum(1, keepdims=True)
    parts = [slice(first, None, PARTS) for first in range(PARTS)]
    curvature = trust[:, 0] * sum(map(len, keys)) / RATE
    own = _Learner(keys[0], parts, curvature, OWN_PENALTY, bias.shape[1])
    shared = _Learner(keys[1], parts, curvature, SHARED_PENALTY, SORTS)
    cells = [sorts[part] + SORTS * np.arange(len(sorts[part]))[:, None] for part in parts]
    for _ in range(EPOCHS):
        for number, (part, cell) in enumerate(zip(parts, cells, strict=True)):
            scores = bias[part] + own.scores(number) + shared.scores(number).take(cell)
            odds = np.exp(np.minimum(scores, 80))
            errors = truth[part] - trust[part] * odds / np.einsum("ij->i", odds)[:, None]
            own.step(number, errors)
            by_sort = np.bincount(cell.ravel(), errors.ravel(), len(cell) * SORTS)
            shared.step(number, by_sort.reshape(-1, SORTS).astype(np.float32))
    return own.rounded(), shared.rounded()


class _Learner:
    """Gradient ascent with momentum. A context's rate is one over its curvature."""

    def __init__(
        self, keys: np.ndarray, parts: list[slice], curvature: np.ndarray, penalty: float, size: int
    ) -> None:
        from scipy.sparse import csr_array  # only fitting needs it, and every prediction imports us

        self.contexts, columns = np.unique(keys.T.ravel(), return_inverse=True)
        rows = np.arange(0, len(columns) + 1, len(keys))
        inputs = csr_array((np.ones(len(columns), np.float32), columns, rows))
        self.inputs = [inputs[part] for part in parts]
        self.transposed = [each.T for each in self.inputs]
        self.rates = np.tile(1 / (curvature @ inputs + penalty)[:, None], size)
        self.shrinkage = penalty / len(parts)
        self.weights, self.velocity = np.zeros((2, *self.rates.shape), np.float32)

    def scores(self, part: int) -> np.ndarray:
        return self.inputs[part] @ self.weights

    def step(self, part: int, errors: np.ndarray) -> None:
        gradient = self.transposed[part] @ errors - self.shrinkage * self.weights
        self.velocity *= MOMENTUM
        self.velocity += self.rates * gradient
        self.weights += self.velocity

    def rounded(self) -> ContextWeights:
        units = np.rint(self.weights / UNIT).clip(-127, 127).astype(np.int8)
        return ContextWeights(self.contexts, np.pad(units, ((0, 1), (0, 0))))
