"""Judging a table's candidates by the sound laws between their language and each source's.

Laws err in other ways than a network does, and they notice a source's sound that a candidate leaves
unexplained. They take a moment to fit, so a model keeps its table and fits those that it needs.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from seq2seq.config.schema import DecodingSettings
from seq2seq.data.examples import Corpus, Word, by_row
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws

REFLEXES = 6  # the closest sources, which a candidate is to explain
FORWARD = 0.3  # the weight of the laws from a source to the candidate, beside those back
FEWEST_PAIRS, MOST_PAIRS = 5, 1_500  # that laws are fitted on

Row = dict[str, Word]  # by language


class Reflexes:
    def __init__(self, rows: list[Row]) -> None:
        self.rows, self._fitted = rows, dict[tuple[str, str], SoundLaws | None]()

    def extended(self, corpus: Corpus, decoding: DecodingSettings) -> "Reflexes":
        """With a table's training rows too, if `decoding` has a use for them."""
        rows = [dict(row) for row, _ in by_row(corpus.train)] if decoding.reflex_weight else []
        return Reflexes(list({str(row): row for row in self.rows + rows}.values()))

    def scores(self, gaps: Sequence[tuple[Row, str, list[Word]]]) -> list[np.ndarray]:
        """A gap is its sources, the closest first, its language and its candidates. Each of these
        gets the mean of log P(source | candidate) + FORWARD * log P(candidate | source)."""
        by_languages = defaultdict(list)
        for index, (sources, language, _) in enumerate(gaps):
            for name in list(sources)[:REFLEXES]:
                by_languages[name, language].append(index)
        totals, counts = [np.zeros(len(words)) for *_, words in gaps], np.zeros(len(gaps))
        for (source, target), indices in by_languages.items():
            forth, back = self._laws(source, target), self._laws(target, source)
            if forth and back:
                pairs = [(gaps[at][0][source], word) for at in indices for word in gaps[at][2]]
                scores = FORWARD * np.array(forth.log_probabilities(pairs))
                scores += back.log_probabilities([(word, reflex) for reflex, word in pairs])
                ends = np.cumsum([len(totals[at]) for at in indices])
                for at, part in zip(indices, np.split(scores, ends[:-1]), strict=True):
                    totals[at] += part
                counts[indices] += 1
        return [total / max(count, 1) for total, count in zip(totals, counts, strict=True)]

    def _laws(self, source: str, target: str) -> SoundLaws | None:
        if (source, target) not in self._fitted:
            pairs = [(it[source], it[target]) for it in self.rows if source in it and target in it]
            self._fitted[source, target] = None
            if len(pairs) >= FEWEST_PAIRS:
                with suppress(InputError):  # words that laws do not suit have no say
                    step = math.ceil(len(pairs) / MOST_PAIRS)
                    self._fitted[source, target] = SoundLaws.fit(pairs[::step])
        return self._fitted[source, target]
