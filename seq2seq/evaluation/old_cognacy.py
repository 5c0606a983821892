"""How likely a training pair is to be cognate.

The network's own answer holds for unseen pairs, but it has learned the training pairs by heart. So
each of these is judged by the sound matches in all the *other* pairs' alignments.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from seq2seq.data.examples import Alignment
from seq2seq.evaluation.old_correspondences import outputs_by_position

SMOOTHING = 4.0  # matches' worth of belief that a sound stays as it is, or else becomes anything
ROUNDS = 3

Match = tuple[str, str]  # a source sound and its outcome; "" stands for none


def judge_by_the_others(alignments: Sequence[Alignment]) -> list[Alignment]:
    """The alignments of one language pair, with leave-one-out chances of cognacy."""
    matches = [_matches(alignment) for alignment in alignments]
    outcomes = Counter(target for word in matches for _, target in word)
    total = outcomes.total()
    chances = [alignment.cognacy for alignment in alignments]
    for _ in range(ROUNDS):
        counts: dict[Match | str, float] = defaultdict(float)
        for word, chance in zip(matches, chances, strict=True):
            for (source, target), times in word.items():
                counts[source, target] += chance * times
                counts[source] += chance * times
        share = fmean([*chances, 0, 1])
        for index, word in enumerate(matches):
            log_odds = math.log(share / (1 - share))
            for (source, target), times in word.items():
                own = chances[index] * times
                by_chance = outcomes[target] / total
                prior = SMOOTHING * (by_chance + (source == target)) / 2
                if_cognate = (counts[source, target] - own + prior) / (
                    counts[source] - own + SMOOTHING
                )
                log_odds += times * math.log(if_cognate / by_chance)
            # The logistic function of half the log odds: a word's matches are not independent.
            chances[index] = (1 + math.tanh(log_odds / 4)) / 2
    return [each._replace(cognacy=chance) for each, chance in zip(alignments, chances, strict=True)]


def _matches(pair: Alignment) -> Counter[Match]:
    matches: Counter[Match] = Counter()
    for source, written in zip((*pair.source, ""), outputs_by_position(pair), strict=True):
        outcome = source if source in written else next(iter(written), "")
        if source or outcome:
            matches[source, outcome] += 1
        matches.update(("", other) for other in (Counter(written) - Counter([outcome])).elements())
    return matches
