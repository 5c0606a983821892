"""From each slot's chances of its chunks to whole words, and back."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from seq2seq.data.examples import Word
from seq2seq.model.laws.words import FlatWords

SLIP = 0.05  # the chance that a slot writes any chunk, by the frequency of its segments
SLIP_LENGTHS = (0.35, 0.5, 0.15)  # the chances that it has 0, 1 and 2 segments
REVISIONS = 8
PLAUSIBLE = 0.7  # a chunk is tried if it costs at most this many edits more than the slot's best
HOPEFUL = 0.25  # and tried again if it made the word's risk at most this much worse


class Outcomes(NamedTuple):
    """What the slots of some words may yield."""

    words: FlatWords
    chunks: list[list[Word]]  # by the slot's symbol, and then by outcome
    chances: np.ndarray  # (slot, outcome)


def likeliest(outcomes: Outcomes, index: int, width: int) -> list[Word]:
    """Beam search: up to `width` distinct words for the word at `index`, none of them empty."""
    words = outcomes.words
    beam: dict[Word, float] = {(): 1.0}
    for slot in range(words.starts[index], words.ends[index] + 1):
        prefixes, chunks = list(beam), outcomes.chunks[words.symbols[slot]]
        scores = np.outer(list(beam.values()), outcomes.chances[slot]).ravel()
        best = np.argsort(-scores, kind="stable")[: min(2 * width + 2, np.count_nonzero(scores))]
        beam = {}
        for cell, score in zip(best.tolist(), (scores[best] / scores.max()).tolist(), strict=True):
            word = prefixes[cell // len(chunks)] + chunks[cell % len(chunks)]
            beam[word] = beam.get(word, 0) + score
    return sorted(filter(None, beam), key=beam.__getitem__, reverse=True)[:width]


def nearest(outcomes: Outcomes, others: Sequence[Word], weights: np.ndarray) -> list[Word]:
    """For each word, the chunks whose expected number of edits is least, by local search.

        risk = Σ over slots  E edits(chunk, outcome) + Σ over others  weight edits(word, other)

    The first sum is the risk if the target is related. In the second, `others` stand for what it
    may be if it is not, with `weights` of (word, other).
    """
    letters: dict[str, str] = {}

    def spell(word: Word) -> str:
        return "".join([letters.setdefault(segment, chr(len(letters))) for segment in word])

    words, references = outcomes.words, list(map(spell, others))
    chunks = [list(map(spell, row)) for row in outcomes.chunks]
    distances = np.array([cdist(row, row, scorer=Levenshtein.distance) for row in chunks])
    risks = (distances[words.symbols] * outcomes.chances[:, None]).sum(-1)
    risks[outcomes.chances == 0] = np.inf
    options, picks = np.array(chunks, object)[words.symbols], risks.argmin(1)
    worth_trying = risks < risks.min(1, keepdims=True) + PLAUSIBLE
    everywhere, weights = np.arange(len(picks)), weights.astype(np.float32)
    unsettled = np.arange(len(words.starts))
    for revision in range(REVISIONS + 1):
        written = options[everywhere, picks].tolist()
        if revision == REVISIONS or not len(unsettled):
            break
        # Each word is tried as it stands, and with each single change.
        worth_trying[everywhere, picks] = words.from_start == 0
        slots, tried = np.nonzero(worth_trying & np.isin(words.owners, unsettled)[:, None])
        owners, same = words.owners[slots], picks[slots] == tried
        text, bounds = "".join(written), np.cumsum([0, *map(len, written)])
        cuts = bounds[[words.starts[owners], slots, slots + 1, words.ends[owners] + 1]].tolist()
        changes = zip(options[slots, tried], *cuts, strict=True)
        trials = [text[start:i] + new + text[j:end] for new, start, i, j, end in changes]
        edits = cdist(trials, references, scorer=Levenshtein.distance, dtype=np.float32)
        edits *= weights[owners]
        costs = edits.sum(1) + (risks[slots, tried] - risks[slots, picks[slots]])
        worth_trying[slots, tried] = costs < costs[same][unsettled.searchsorted(owners)] + HOPEFUL
        best = np.lexsort((~same, costs, owners))[owners.searchsorted(unsettled)]
        best = best[~same[best]]
        picks[slots[best]], unsettled = tried[best], owners[best]
    segments = list(letters)
    spans = zip(words.starts.tolist(), words.ends.tolist(), strict=True)
    return [tuple(segments[ord(each)] for each in "".join(written[i : j + 1])) for i, j in spans]


def log_chances(
    outcomes: Outcomes, owners: np.ndarray, targets: Sequence[Word], shares: np.ndarray
) -> np.ndarray:
    """log Σ over all cuts of each target  Π over its owner's slots  P(chunk | slot).

    The longest owners come first. A cell is a target and how much of it is written; `shares` has
    the frequency of the segment that follows each cell, and 0 at a word's end.
    """
    words, sizes = outcomes.words, np.array([len(target) + 1 for target in targets])
    numbers: dict[tuple[str | None, ...], int] = {(): 1}  # 0 is for chunks that no slot yields
    rows = [[numbers.setdefault(each, len(numbers) + 1) for each in row] for row in outcomes.chunks]
    chunks, kinds = np.array(rows), len(numbers) + 1
    lengths = range(1, max(len(SLIP_LENGTHS), max(map(len, numbers)) + 1))
    text = tuple(chain.from_iterable((*target, None) for target in targets))
    entries = np.ones((len(lengths) + 1, len(text)), int)  # by length, the chunk after each cell
    for length in lengths:
        spans = zip_longest(*(text[shift:] for shift in range(length)))
        entries[length] = [numbers.get(span, 0) for span in spans]
    entries += (np.arange(len(targets)) * kinds).repeat(sizes)
    slips = np.zeros(entries.shape)
    slips[:3] = [np.ones_like(shares), shares, shares * np.roll(shares, -1)]
    slips[:3] *= SLIP * np.array(SLIP_LENGTHS)[:, None]
    ends, scales = sizes.cumsum(), np.zeros(len(targets))
    forward = np.bincount(ends - sizes, minlength=len(text)).astype(float)
    for place in range(words.sizes[owners[0]]):
        count = np.count_nonzero(words.sizes[owners] > place)
        slots, width = words.starts[owners[:count]] + place, ends[count - 1]
        keys = chunks[words.symbols[slots]] + kinds * np.arange(count)[:, None]
        chances = (1 - SLIP) * outcomes.chances[slots]
        table = np.bincount(keys.ravel(), chances.ravel(), count * kinds)
        flows = (table.take(entries[:, :width]) + slips[:, :width]) * forward[:width]
        for length in lengths:
            flows[0, length:] += flows[length, :-length]
        peaks = np.maximum.reduceat(flows[0], (ends - sizes)[:count])
        forward[:width] = flows[0] / peaks.repeat(sizes[:count])
        scales[:count] += np.log(peaks)
    with np.errstate(divide="ignore"):
        return np.log(forward[ends - 1]) + scales
