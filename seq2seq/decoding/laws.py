"""Judging a network's candidates by the sound laws between their language and each source's.

Laws err in other ways than a network does. Run backwards, from a candidate to its reflexes, they
notice a sound that it leaves unexplained. They take a moment to fit, so a model keeps its training
words and fits those laws that it needs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from seq2seq.config.schema import DecodingSettings
from seq2seq.data.examples import Corpus, Example, Word, by_row
from seq2seq.data.vocabulary import Vocabulary
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws

SOURCES = 6  # of an example, the closest ones that have a say
FEWEST_PAIRS, MOST_PAIRS = 5, 1_500  # that laws are fitted on
TRIALS = 200  # dev examples, which show whether a fine-tuned model's earlier words still hold
TARGET = -1  # the key of a language that is no source

Row = dict[int, Word]  # by the language's index among the sources, which a new name leaves as it is


class LawJudge:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.rows = vocabulary, list[Row]()
        self._fitted: dict[tuple[int, int], SoundLaws | None] = {}

    def study(self, corpus: Corpus, decoding: DecodingSettings) -> None:
        """Keep its training words, and the earlier ones unless they mislead on its dev words."""
        alone = LawJudge(self.vocabulary)
        alone.rows = list(self._rows(corpus))
        if self.rows:
            self.rows = list({str(row): row for row in self.rows + alone.rows}.values())
            dev = corpus.dev[:: len(corpus.dev) // TRIALS + 1]
            golds = [[each.targets[0]] for each in dev]
            new, both = (np.concatenate(it.scores(dev, golds, decoding)) for it in (alone, self))
            if (both - new)[new != 0].sum() >= 0:  # a score of 0 is no opinion
                return
        self.rows, self._fitted = alone.rows, alone._fitted

    def scores(
        self, examples: Sequence[Example], candidates: list[list[Word]], decoding: DecodingSettings
    ) -> list[np.ndarray]:
        """For each example's candidates, the mean over its sources of
        laws_weight * log P(candidate | source) + reflex_weight * log P(source | candidate)."""
        by_languages = defaultdict(list)
        for index, example in enumerate(examples):
            for source, word in self.vocabulary.sources_of(example)[:SOURCES]:
                by_languages[source, self._key(example)].append((index, word))
        totals, counts = [np.zeros(len(words)) for words in candidates], np.zeros(len(examples))
        for (source, target), given in by_languages.items():
            pairs = [(word, each) for index, word in given for each in candidates[index]]
            scores = np.zeros(len(pairs))
            if decoding.laws_weight and (laws := self._laws(source, target)):
                scores += np.multiply(decoding.laws_weight, laws.log_probabilities(pairs))
            if decoding.reflex_weight and (laws := self._laws(target, source)):
                backwards = [(candidate, word) for word, candidate in pairs]
                scores += np.multiply(decoding.reflex_weight, laws.log_probabilities(backwards))
            ends = np.cumsum([len(candidates[index]) for index, _ in given])
            for (index, _), part in zip(given, np.split(scores, ends[:-1]), strict=True):
                totals[index] += part
                counts[index] += part.any()
        return [total / max(count, 1) for total, count in zip(totals, counts, strict=True)]

    def _rows(self, corpus: Corpus) -> Iterator[Row]:
        """A table's own, or else one for each pair."""
        keys = {name: index for index, name in enumerate(self.vocabulary.source_languages)}
        for sources, (example, *_) in by_row(corpus.train):
            row = {keys[name]: word for name, word in sources.items()}
            pairs = (row | {self._key(example): word} for word in example.targets)
            yield from [row] if corpus.cognate_sets else pairs

    def _key(self, example: Example) -> int:
        sources, name = self.vocabulary.source_languages, example.language
        is_source = len(self.vocabulary.target_languages) > 1 and name in sources
        return sources.index(name) if is_source else TARGET

    def _laws(self, source: int, target: int) -> SoundLaws | None:
        if (source, target) not in self._fitted:
            pairs = [(it[source], it[target]) for it in self.rows if source in it and target in it]
            self._fitted[source, target] = None
            if len(pairs) >= FEWEST_PAIRS:
                with suppress(InputError):  # words that laws do not suit have no say
                    step = math.ceil(len(pairs) / MOST_PAIRS)
                    self._fitted[source, target] = SoundLaws.fit(pairs[::step])
        return self._fitted[source, target]
