"""A trained model, as users hold it: what a network and sound laws have in common."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seq2seq.config.keys import Plain
from seq2seq.config.schema import OWN_RERANKING, DecodingSettings
from seq2seq.data.examples import (
    Corpus,
    Example,
    Prediction,
    Word,
    by_row,
    source_languages,
    source_words,
)
from seq2seq.data.units import Splitter
from seq2seq.decoding.checkpoint import stored, write_checkpoint
from seq2seq.errors import InputError

MAX_SOURCES_APART = 8  # with more, an example is remembered as a whole and not pair by pair
CALIBRATION_SIZE = 1_200  # the most examples, which are plenty to fit one number
LAW_COLUMNS = (
    *("source", "target", "condition", "rule", "count", "out_of", "examples", "exceptions"),
    *("classes", "source_language", "target_language"),
)


class Chances(NamedTuple):
    """Of a candidate, as logarithms."""

    log_probability: float
    revised: float  # in view of sound laws, where those are weighed; confidence rests on this


@dataclass(kw_only=True, repr=False, eq=False)
class Translator(ABC):
    source_languages: list[str]
    target_languages: list[str]
    source_unit: str
    target_unit: str
    inventory: dict[str, int]  # how often each symbol stood in a training source
    target_inventory: dict[str, int]
    decoding: Plain  # the default settings of `translate`
    sharpness: float = 1.0  # confidence is probability to this power
    trained_on: np.ndarray | None  # a hash of each training pair; None if that is not known
    usual_target: str | None = None  # of several, the one column of its table that had gaps

    history: list[dict[str, float]] = field(default_factory=list)  # scores after each epoch
    # The rows of correspondences.tsv, or what finds them once they are needed; None if not known.
    listed_laws: list[Plain] | Callable[[], list[Plain]] | None = None
    contexts: dict[str, Plain] = field(default_factory=dict)  # of a side that has sentences

    @staticmethod
    def basics(corpus: Corpus, decoding: DecodingSettings) -> Plain:
        """The fields above, for a model that is to learn this corpus."""
        train, asked = corpus.train, {each.language for each in corpus.test}
        targets = sorted({each.language for each in train})
        return {
            "source_languages": source_languages(train),
            "target_languages": targets,
            "usual_target": min(asked) if len(asked) == 1 < len(targets) else None,
            "source_unit": corpus.source_unit,
            "target_unit": corpus.target_unit,
            "inventory": dict(Counter(symbol for word in source_words(train) for symbol in word)),
            "target_inventory": dict(Counter(s for it in train for y in it.targets for s in y)),
            "decoding": decoding.model_dump(),
            "trained_on": np.unique(np.fromiter(_hashes(train), np.int64)),
        }

    @abstractmethod
    def candidates(
        self, examples: Sequence[Example], decoding: DecodingSettings
    ) -> list[dict[Word, Chances]]:
        """Each example's distinct words, best first."""

    @abstractmethod
    def log_probabilities(self, examples: Sequence[Example]) -> list[float]:
        """Of each example's first target, its end included. Always finite."""

    @abstractmethod
    def architecture(self) -> Plain:
        """The keys of the config's `model` block that made it."""

    @abstractmethod
    def parameters(self) -> Plain:
        """What a checkpoint holds beside the fields above."""

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.source_unit, self.inventory)

    @cached_property
    def target_splitter(self) -> Splitter:
        return Splitter(self.target_unit, self.target_inventory)

    def translate(
        self, examples: Sequence[Example], top_k: int = 1, **changes: Any
    ) -> list[list[Prediction]]:
        """Each example's `top_k` candidates, best first. `changes` are to the decoding settings."""
        examples = self.spelled(examples)
        decoding = DecodingSettings(**self.decoding | changes)
        found = self.candidates(examples, decoding)
        ranked = [self._predictions(words, 1.0) for words in found]
        # Where the beam holds too few, a wider one adds more, behind them: `top_k` changes no rank.
        if short := [index for index, words in enumerate(found) if len(words) < top_k]:
            wider = decoding.model_copy(update={"beam_width": 2 * top_k, "fewest_edits": False})
            added = self.candidates([examples[index] for index in short], wider)
            for index, words in zip(short, added, strict=True):
                new = {word: it for word, it in words.items() if word not in found[index]}
                left = max(1 - sum(each.confidence for each in ranked[index]), 0)
                ranked[index] += self._predictions(new, left)
        return [each[:top_k] for each in ranked]

    def score(self, examples: Sequence[Example]) -> list[float]:
        """The log probability that each example's answer is one of its targets."""
        each_target = [replace(each, targets=(word,)) for each in examples for word in each.targets]
        scores = iter(self.log_probabilities(each_target) if examples else ())
        return [float(np.logaddexp.reduce([next(scores) for _ in it.targets])) for it in examples]

    def correspondences(self) -> Any:
        """The sound laws of its training words: correspondences.tsv, as a DataFrame."""
        import pandas as pd

        if (rows := self._law_rows()) is None:
            raise InputError(
                "This checkpoint holds no correspondences: it is of an earlier release, of an "
                "unfinished run, or of one that skipped that table. Read its run's "
                "correspondences.tsv, or train it again."
            )
        return pd.DataFrame(rows, columns=LAW_COLUMNS)

    def check_reranks(self, beam_width: int | None) -> None:
        judges = map(self.decoding.get, OWN_RERANKING)
        if not self.architecture().get("mirror") and not any(judges):
            raise InputError("rerank has no effect: this model has nothing to rerank by.")
        if (beam_width or self.decoding["beam_width"]) == 1:
            raise InputError("rerank has no effect on a beam of 1: set a greater beam_width.")

    def own_scores(self, examples: Sequence[Example]) -> dict[str, float]:
        """Scores that only this kind of model has."""
        return {}

    def calibrate(self, examples: Sequence[Example]) -> None:
        """Find the power of a probability that best foretells an exact match on unseen examples."""
        examples = examples[:: len(examples) // CALIBRATION_SIZE + 1]
        beams = self.candidates(self.spelled(examples), DecodingSettings(**self.decoding))
        powers, likelihoods = np.geomspace(0.1, 10, 101), np.zeros(101)
        for words, example in zip(beams, examples, strict=True):
            logs = np.outer(powers, [each.revised for each in words.values()])
            first = np.minimum(logs[:, 0] - np.log(np.exp(logs).sum(1).clip(1)), -1e-4)
            likelihoods += (
                first if next(iter(words)) in example.targets else np.log1p(-np.exp(first))
            )
        prior = -10 * np.log(powers) ** 2  # few dev words leave it near 1
        self.sharpness = float(powers[(likelihoods + prior).argmax()])

    def unseen(self, examples: Sequence[Example]) -> list[Example]:
        """Those that training is not known to have had, with their answers."""
        known = set(() if self.trained_on is None else self.trained_on.tolist())
        return [example for example in examples if known.isdisjoint(_hashes([example]))]

    def rename(self, sources: list[str], targets: list[str]) -> None:
        """A side with one language may serve one of another name."""
        if len(self.source_languages) == len(sources) == 1:
            self.source_languages[:] = sources
        if len(self.target_languages) == len(targets) == 1:
            self.target_languages[:] = targets

    def spelled(self, examples: Sequence[Example]) -> list[Example]:
        """With the sources' symbols as training wrote them."""
        known = cache(self.splitter.known)  # the gaps of a table's row share its words
        return [
            replace(each, sources={name: known(word) for name, word in each.sources.items()})
            for each in examples
        ]

    def content(self) -> Plain:
        """What its checkpoint holds."""
        basics = {each.name: getattr(self, each.name) for each in fields(Translator)}
        basics["listed_laws"] = self._law_rows()
        return stored({"translator": basics, **self.parameters()})

    def save(self, path: str | Path) -> None:
        write_checkpoint(Path(path).expanduser(), self.content())

    def _law_rows(self) -> list[Plain] | None:
        if callable(self.listed_laws):
            self.listed_laws = self.listed_laws()
        return self.listed_laws

    def _predictions(self, words: dict[Word, Chances], most: float) -> list[Prediction]:
        """Their confidences add up to `most` at most."""
        confidences = [math.exp(self.sharpness * each.revised) for each in words.values()]
        scale = most / total if (total := sum(confidences)) > most else 1
        return [
            Prediction(word, chances.log_probability, confidence * scale)
            for (word, chances), confidence in zip(words.items(), confidences, strict=True)
        ]


def _hashes(examples: Sequence[Example]) -> Iterator[int]:
    for row, group in by_row(examples):
        texts = {language: " ".join(word) for language, word in row.items()}
        quoted = [repr(text) for text in sorted(texts.values())]
        for example in group:
            if len(example.sources) <= MAX_SOURCES_APART:
                sources = [texts[language] for language in example.sources]
            else:  # as Python prints the sorted list, which is what checkpoints hold
                others = quoted.copy()
                if len(example.sources) < len(row):
                    others.remove(repr(texts[example.language]))
                sources = [f"[{', '.join(others)}]"]
            for source, target in product(sources, example.targets):
                digest = hashlib.blake2b(f"{source}\t{' '.join(target)}".encode(), digest_size=7)
                yield int.from_bytes(digest.digest())
