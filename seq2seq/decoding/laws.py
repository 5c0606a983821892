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
        self._is_table = len(vocabulary.target_languages) > 1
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
        """For each example's candidates, in view of all its sources:
        laws_weight * log P(candidate | source) + reflex_weight * log P(source | candidate)."""
        totals = [np.zeros(len(words)) for words in candidates]
        for backwards, weight in enumerate([decoding.laws_weight, decoding.reflex_weight]):
            opinions = self._opinions(examples, candidates, bool(backwards)) if weight else {}
            for index, by_rank in opinions.items():
                scores, ranks = np.array(list(by_rank.values())), np.array(list(by_rank))
                if self._is_table:  # all its sources are cognates
                    totals[index] += weight * scores.mean(0)
                elif backwards:  # elsewhere, a far language's word seldom is one
                    totals[index] += weight * np.average(scores, 0, 1 / ranks)
                else:  # and one source that gives the candidate is enough
                    totals[index] += weight * np.logaddexp.reduce(scores)
        return totals

    def _opinions(
        self, examples: Sequence[Example], candidates: list[list[Word]], backwards: bool
    ) -> dict[int, dict[int, np.ndarray]]:
        """The candidates' log probabilities, by their example's index and the source's rank."""
        by_languages, opinions = defaultdict(list), defaultdict[int, dict](dict)
        for index, example in enumerate(examples):
            sources = self.vocabulary.sources_of(example)[:SOURCES]
            for rank, (source, word) in enumerate(sources, 1):
                by_languages[source, self._key(example)].append((index, rank, word))
        for (source, target), given in by_languages.items():
            if laws := self._laws(target, source) if backwards else self._laws(source, target):
                pairs = [(word, each) for index, _, word in given for each in candidates[index]]
                pairs = [(each, word) for word, each in pairs] if backwards else pairs
                scores = iter(laws.log_probabilities(pairs))
                for index, rank, _ in given:
                    opinions[index][rank] = np.fromiter(scores, float, len(candidates[index]))
        return opinions

    def _rows(self, corpus: Corpus) -> Iterator[Row]:
        """A table's own, or else one for each pair."""
        keys = {name: index for index, name in enumerate(self.vocabulary.source_languages)}
        for sources, (example, *_) in by_row(corpus.train):
            row = {keys[name]: word for name, word in sources.items()}
            pairs = (row | {self._key(example): word} for word in example.targets)
            yield from [row] if corpus.cognate_sets else pairs

    def _key(self, example: Example) -> int:
        sources, name = self.vocabulary.source_languages, example.language
        return sources.index(name) if self._is_table and name in sources else TARGET

    def _laws(self, source: int, target: int) -> SoundLaws | None:
        if (source, target) not in self._fitted:
            pairs = [(it[source], it[target]) for it in self.rows if source in it and target in it]
            self._fitted[source, target] = None
            if len(pairs) >= FEWEST_PAIRS:
                with suppress(InputError):  # words that laws do not suit have no say
                    step = math.ceil(len(pairs) / MOST_PAIRS)
                    self._fitted[source, target] = SoundLaws.fit(pairs[::step])
        return self._fitted[source, target]
