"""The sound correspondences in a model's alignments, and what conditions them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from seq2seq.data.examples import Alignment, Word
from seq2seq.evaluation.edits import GAP

LIKELY_COGNATE = 0.5
MIN_SUPPORT = 3  # occurrences that a condition must explain, or that an irregular outcome needs
MAX_CONDITIONS = 6  # for one source segment
VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏɿʅ")
EDGE = ""  # the neighbour of a word's first and last segment


class Occurrence(NamedTuple):
    """What became of one source segment, or of the place between two."""

    target: str
    contexts: tuple[str, ...]
    pair: Alignment


class Correspondence(NamedTuple):
    """`source` becomes `target` under `condition`. Either may be a gap."""

    source: str
    target: str
    condition: str
    examples: list[Occurrence]
    exceptions: list[Occurrence]


def find_correspondences(alignments: Sequence[Alignment]) -> list[Correspondence]:
    """List the correspondences among one language pair's likely cognates, commonest first."""
    cognates = [pair for pair in alignments if pair.cognacy >= LIKELY_COGNATE]
    cognates.sort(key=lambda pair: -pair.cognacy)  # so that the surest become the examples
    outputs = [outputs_by_position(pair) for pair in cognates]
    one_to_one = Counter(
        (segment, output[0])
        for pair, pair_outputs in zip(cognates, outputs, strict=True)
        for segment, output in zip(pair.source, pair_outputs, strict=False)
        if len(output) == 1
    )
    occurrences = defaultdict(list)
    for pair, pair_outputs in zip(cognates, outputs, strict=True):
        for source, occurrence in _occurrences(pair, pair_outputs, one_to_one):
            occurrences[source].append(occurrence)
    rules = [rule for source, found in occurrences.items() for rule in _rules(source, found)]
    rules = [rule for rule in rules if (rule.source, rule.target) != (GAP, GAP)]
    return sorted(rules, key=lambda rule: -len(rule.examples))


def outputs_by_position(pair: Alignment) -> list[list[str]]:
    """The target segments written at each source position, and at the word's end."""
    outputs: list[list[str]] = [[] for _ in range(len(pair.source) + 1)]
    for segment, position in zip(pair.target, pair.positions, strict=True):
        outputs[position].append(segment)
    return outputs


def _occurrences(
    pair: Alignment, outputs: list[list[str]], one_to_one: Counter[tuple[str, str]]
) -> Iterator[tuple[str, Occurrence]]:
    """Of the segments written at one position, the best match replaces; the rest are inserted."""
    padded: Word = (EDGE, *pair.source, EDGE)
    inserted: list[str] = []
    for index, (source, output) in enumerate(zip(pair.source, outputs, strict=False)):
        fits = [
            (target == source, one_to_one[source, target], _kind(target) == _kind(source))
            for target in output
        ]
        best = fits.index(max(fits)) if fits else 0
        left, right = padded[index], padded[index + 2]
        yield GAP, Occurrence(" ".join(inserted + output[:best]), _contexts(left, source), pair)
        yield source, Occurrence(output[best] if output else GAP, _contexts(left, right), pair)
        inserted = output[best + 1 :]
    yield GAP, Occurrence(" ".join(inserted + outputs[-1]), _contexts(padded[-2], EDGE), pair)


@cache
def _kind(segment: str) -> str:
    letters = unicodedata.normalize("NFD", segment).lower()
    if not any(unicodedata.category(letter) in ("Ll", "Lo") for letter in letters):
        return "mark"  # a tone, a boundary
    return "consonant" if VOWELS.isdisjoint(letters) else "vowel"


@lru_cache(maxsize=2**14)
def _contexts(left: str, right: str) -> tuple[str, ...]:
    """Every condition that holds between these neighbours."""
    before = ["at the start"] if left == EDGE else [f"after a {_kind(left)}", f"after {left}"]
    after = ["at the end"] if right == EDGE else [f"before a {_kind(right)}", f"before {right}"]
    both = [f"{one}, {other}" for one in before for other in after]
    return (*before, *after, *both)


def _rules(source: str, occurrences: list[Occurrence]) -> Iterator[Correspondence]:
    """A decision list: conditioned outcomes, then the usual one, then the irregular ones."""
    otherwise = "everywhere"
    for _ in range(MAX_CONDITIONS):
        best = _best_condition(occurrences)
        if best is None:
            break
        target, condition = best
        covered = [each for each in occurrences if condition in each.contexts]
        yield _correspondence(source, target, condition, covered)
        occurrences = [each for each in occurrences if condition not in each.contexts]
        otherwise = "elsewhere"
    (usual, _), *others = Counter(each.target for each in occurrences).most_common()
    yield _correspondence(source, usual, otherwise, occurrences)
    for target, count in others:
        if count >= MIN_SUPPORT:
            yield _correspondence(source, target, "sometimes", occurrences)


def _best_condition(occurrences: list[Occurrence]) -> tuple[str, str] | None:
    """The outcome and context that explain most of what the usual outcome does not."""
    usual = Counter(each.target for each in occurrences).most_common(1)[0][0]
    counts: Counter[tuple[str, str]] = Counter()
    for (target, contexts), count in Counter(each[:2] for each in occurrences).items():
        for context in contexts:
            counts[target, context] += count
    gains = {rule: count - counts[usual, rule[1]] for rule, count in counts.items()}
    best = max(gains, key=lambda rule: (gains[rule], -len(rule[1])))  # of equals, the simplest
    return best if gains[best] >= MIN_SUPPORT else None


def _correspondence(
    source: str, target: str, condition: str, covered: list[Occurrence]
) -> Correspondence:
    examples = [each for each in covered if each.target == target]
    exceptions = [each for each in covered if each.target != target]
    return Correspondence(source, target, condition, examples, exceptions)
