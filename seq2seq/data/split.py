"""Dividing examples into train, dev and test, the same way on every machine."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from seq2seq.data.examples import Corpus, Example, Word, source_languages
from seq2seq.errors import InputError

FOLDS = 5
DEV_FRACTION = 0.08  # of what is not test data

Halves = tuple[list[Example], list[Example]]


def shuffled(keys: Iterable[str], seed: object) -> list[str]:
    """The distinct keys, in an order that depends on nothing but them and the seed."""
    return sorted(set(keys), key=lambda key: hashlib.sha256(f"{seed}:{key}".encode()).digest())


def choose_fold(keys: Iterable[str], fold: int, seed: int) -> set[str]:
    """One fifth of the keys. The five folds hold each key once."""
    order = shuffled(keys, seed)
    return set(order[len(order) * fold // FOLDS : len(order) * (fold + 1) // FOLDS])


def choose_share(keys: Iterable[str], fraction: float, seed: int) -> set[str]:
    """A share of the keys: at least one, but never all."""
    order = shuffled(keys, f"share {seed}")
    return set(order[: min(max(round(len(order) * fraction), 1), len(order) - 1)])


def source_key(example: Example) -> str:
    return "\t".join(" ".join(word) for _, word in sorted(example.sources.items()))


def divide(examples: Sequence[Example], held: set[str]) -> Halves:
    """Part the examples into the rest and those whose `source_key` is held."""
    halves: Halves = ([], [])
    for example in examples:
        halves[source_key(example) in held].append(example)
    return halves


def hold_out(examples: Sequence[Example], fraction: float, seed: int) -> Halves:
    """Part the examples into the rest and a held share, with no source on both sides."""
    return divide(examples, choose_share(map(source_key, examples), fraction, seed))


def merge_synonyms(examples: Iterable[Example]) -> list[Example]:
    """One example per source, with all its targets as alternative golds."""
    merged: dict[str, Example] = {}
    for example in examples:
        key = source_key(example)
        first = merged.get(key, example)
        merged[key] = replace(first, targets=tuple(dict.fromkeys(first.targets + example.targets)))
    return list(merged.values())


def drop_untrained(corpus: Corpus, languages: Iterable[str]) -> None:
    """Leave out of dev and test those of these source languages that training lacks."""
    sources = set(source_languages(corpus.train))
    targets = {example.language for example in corpus.train}
    untrained = set(languages) - sources
    if untrained and corpus.train:
        names = ", ".join(sorted(untrained))
        corpus.notes.append(f"Languages left out because no training pair has them: {names}")
        for part in (corpus.dev, corpus.test):
            part[:] = [
                replace(example, sources=known)
                for example in part
                if (known := {n: word for n, word in example.sources.items() if n in sources})
                and example.language in targets
            ]


def drop_leaks(corpus: Corpus, only_count: bool = False) -> None:
    """Leave out of a test set that we made each pair that train or dev has too."""
    seen = {pair for example in corpus.train + corpus.dev for pair in _pairs(example)}
    unseen = [example for example in corpus.test if seen.isdisjoint(_pairs(example))]
    if leaked := len(corpus.test) - len(unseen):
        fate = "scored as given, although" if only_count else "left out because"
        corpus.notes.append(f"Test pairs {fate} training has them too: {leaked}")
    corpus.test = corpus.test if only_count else unseen


def limit_training(corpus: Corpus, size: int | None, seed: int) -> None:
    """Keep so many training examples. A smaller size keeps some of those that a larger one does."""
    if size is None:
        return
    if size > len(corpus.train):
        count = len(corpus.train)
        raise InputError(f"data.train_size={size}, but there are {count} training pairs")
    keys = [example.info.get("concept") or source_key(example) for example in corpus.train]
    ranks = {key: rank for rank, key in enumerate(shuffled(keys, f"size {seed}"))}
    kept = sorted(range(len(keys)), key=lambda index: ranks[keys[index]])[:size]
    corpus.train = [corpus.train[index] for index in sorted(kept)]


def _pairs(example: Example) -> Iterator[tuple[str, Word, Word]]:
    for language, source in example.sources.items():
        for target in example.targets:
            yield language, source, target
