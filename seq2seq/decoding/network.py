"""A network, with all that it needs to read and write words."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from seq2seq.config.keys import Plain
from seq2seq.config.schema import DecodingSettings, ModelSettings, Settings
from seq2seq.data.batches import Batch, Item, collate, group
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.units import SENTENCE_UNITS
from seq2seq.data.vocabulary import PAD, SPECIALS, UNKNOWN, Vocabulary
from seq2seq.decoding.devices import threads
from seq2seq.decoding.laws import LawJudge
from seq2seq.decoding.ranking import Beam, scored
from seq2seq.decoding.search import propose
from seq2seq.decoding.translator import Chances, Translator
from seq2seq.errors import InputError
from seq2seq.model.embedding import feature_matrix
from seq2seq.model.network import Network, combine

BATCH_TOKENS = 10_000  # symbols at a time, counting each member, source and hypothesis
UNSEEN_SYMBOLS = 1_000  # that share the probability of UNKNOWN, where it copies nothing
Result = TypeVar("Result")


@dataclass(kw_only=True, repr=False, eq=False)
class NetworkTranslator(Translator):
    settings: ModelSettings
    vocabulary: Vocabulary
    features: Tensor | None  # of each symbol, as they were known when training began
    slack: int  # a prediction has at most twice its source's length, plus this

    def __post_init__(self) -> None:
        self.source_languages = self.vocabulary.source_languages
        self.target_languages = self.vocabulary.target_languages
        parts = self.settings, self.vocabulary, self.features
        self.network = Network(*parts)
        # The mirror reads and writes backwards, and so makes other mistakes. It reranks the beam.
        self.mirror = Network(*parts) if self.settings.mirror else None
        self.networks = nn.ModuleList(filter(None, [self.network, self.mirror]))
        self.judge = LawJudge(self.vocabulary)

    @classmethod
    def untrained(cls, corpus: Corpus, settings: Settings) -> "NetworkTranslator":
        vocabulary = Vocabulary.learn(corpus.train, **settings.vocabulary.model_dump())
        has_features = settings.model.features and not settings.model.one_hot
        return cls(
            settings=settings.model,
            vocabulary=vocabulary,
            features=feature_matrix(vocabulary.symbols) if has_features else None,
            slack=_slack(vocabulary, corpus.train),
            **cls.basics(corpus, settings.decoding),
        )

    @classmethod
    def restored(cls, content: Plain) -> "NetworkTranslator":
        weights = {name: torch.as_tensor(value) for name, value in content["weights"].items()}
        with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
            translator = cls(
                settings=ModelSettings(**content["model"]),
                vocabulary=Vocabulary(**content["vocabulary"]),
                features=weights.get("0.source_embedding.features"),
                slack=content["slack"],
                **content["translator"],
            )
        translator.networks.load_state_dict(weights)
        translator.judge.rows = content.get("rows", [])
        return translator

    def architecture(self) -> Plain:
        return self.settings.model_dump()

    def rename(self, sources: list[str], targets: list[str]) -> None:
        closest, earlier = self.vocabulary.closest, self.target_languages[0]
        super().rename(sources, targets)
        if earlier in closest:
            closest[self.target_languages[0]] = closest.pop(earlier)

    def parameters(self) -> Plain:
        return {
            "weights": {name: value.cpu() for name, value in self.networks.state_dict().items()},
            "model": self.architecture(),
            "vocabulary": asdict(self.vocabulary),
            "slack": self.slack,
            "rows": self.judge.rows if DecodingSettings(**self.decoding).weighs_laws else [],
        }

    @torch.no_grad()
    def extended(self, corpus: Corpus, settings: Settings) -> "NetworkTranslator":
        """A copy to train further. A new symbol gets the features of the known one most like it."""
        asked = settings.vocabulary
        vocabulary = self.vocabulary.extended(corpus.train, asked.min_count, asked.most_sources)
        features = self.features
        if features is not None:
            known, new = feature_matrix(vocabulary.symbols).tensor_split([len(features)])
            features = torch.cat([features, features[(new @ known.T).argmax(1)]])
        basics = self.basics(corpus, settings.decoding)
        for name in ("inventory", "target_inventory"):
            basics[name] = dict(Counter(basics[name]) + Counter(getattr(self, name)))
        earlier = self.trained_on
        basics["trained_on"] = (
            None if earlier is None else np.union1d(earlier, basics["trained_on"])
        )
        slack = max(self.slack, _slack(vocabulary, corpus.train))
        larger = NetworkTranslator(
            settings=settings.model, vocabulary=vocabulary, features=features, slack=slack, **basics
        )
        larger.judge.rows = self.judge.rows
        weights = larger.networks.state_dict()
        for name, value in self.networks.state_dict().items():
            weights[name][tuple(map(slice, value.shape))] = value
        return larger

    @torch.inference_mode()
    def candidates(
        self, examples: Sequence[Example], decoding: DecodingSettings
    ) -> list[dict[Word, Chances]]:
        def work(batch: Batch) -> list[Beam]:
            found = propose(self.network, batch, decoding.beam_width, self.slack)
            return scored(found, batch, self.mirror if decoding.rerank else None)

        items = [Item.encode(self.vocabulary, example) for example in examples]
        beams = self._in_batches(items, decoding.beam_width, work)
        spelled = [
            [self.vocabulary.decode(ids, example.sources.values()) for ids, _ in beam.hypotheses]
            for example, beam in zip(examples, beams, strict=True)
        ]
        if is_judged := decoding.weighs_laws and decoding.rerank and decoding.beam_width > 1:
            opinions = self.judge.scores(examples, spelled, decoding)
            for beam, opinion in zip(beams, opinions, strict=True):
                # A mean of two opinions of the candidate. Its reflexes are further evidence.
                beam.scores[:] = (beam.scores + opinion) / (1 + decoding.laws_weight)
        results: list[dict[Word, Chances]] = [{} for _ in examples]
        for beam, words, result in zip(beams, spelled, results, strict=True):
            own = [each.log_probability for each in beam.hypotheses]
            revised = beam.shared_out().tolist() if is_judged else own
            for index in beam.order(decoding):
                result.setdefault(words[index], Chances(own[index], revised[index]))
        return results

    def log_probabilities(self, examples: Sequence[Example]) -> list[float]:
        totals, vocabulary, examples = [], self.vocabulary, self.spelled(examples)
        for example, (scores, ids, _) in zip(examples, self._forced(examples), strict=True):
            copyable = {unit for x in example.sources.values() for unit in vocabulary.units(x)}
            units = zip(vocabulary.units(example.targets[0]), ids, strict=False)
            guessed = sum(index == UNKNOWN and unit not in copyable for unit, index in units)
            totals.append(float(scores.sum()) - guessed * math.log(UNSEEN_SYMBOLS))
        return totals

    def teacher_forced(self, examples: Sequence[Example]) -> tuple[float, float]:
        """Cross-entropy and accuracy per symbol of the first targets, given the gold prefix."""
        scores, ids, best = map(np.concatenate, zip(*self._forced(examples), strict=True))
        known = ids != UNKNOWN
        return -float(scores[known].mean()), float(((best == ids) & known).mean())

    def own_scores(self, examples: Sequence[Example]) -> dict[str, float]:
        return {"token_accuracy": self.teacher_forced(examples)[1]}

    def align(self, examples: Sequence[Example]) -> list[list[int]]:
        """For examples of one source, where each symbol of the first target is read from."""
        return self._in_batches(self._items(examples), 1, self.network.align)

    def embeddings(self, side: str = "source") -> tuple[list[str], np.ndarray]:
        """A side's symbols and their vectors, an ensemble's members side by side."""
        network = self.network
        table = (network.source_embedding if side == "source" else network.target_embedding)()
        matrix = table.detach().transpose(0, 1).flatten(1).float().cpu().numpy()
        seen = set(self.vocabulary.units(tuple(self.inventory)))
        rows = [
            row
            for row, symbol in enumerate(self.vocabulary.symbols[: len(matrix)])
            if row >= len(SPECIALS)
            and (symbol in seen if side == "source" else row < self.vocabulary.output_size)
        ]
        return [self.vocabulary.symbols[row] for row in rows], matrix[rows]

    def vectors(self, texts: Sequence[str], side: str = "source") -> dict[str, np.ndarray]:
        """The vector of each symbol that has one, or the mean over a word's subwords."""
        table = dict(zip(*self.embeddings(side), strict=True))
        splitter = self.splitter if side == "source" else self.target_splitter
        vectors = {}
        for text in texts:
            spelled = text.lower() if splitter.unit == "tokens" else text
            units = self.vocabulary.units(splitter.known((spelled,)))
            if units and all(unit in table for unit in units):
                vectors[text] = np.mean([table[unit] for unit in units], 0)
        return vectors

    def vector(self, text: str, side: str = "source") -> np.ndarray:
        if not (vectors := self.vectors([text], side)):
            raise InputError(f"The model's {side} side has no vector for {text!r}.")
        return vectors[text]

    @torch.inference_mode()
    def _forced(self, examples: Sequence[Example]) -> list[list[np.ndarray]]:
        """At each symbol of a first target: its log probability, its id, and the likeliest id."""

        def work(batch: Batch) -> list[list[np.ndarray]]:
            scores = combine(self.network(batch, batch.targets[:, None]).squeeze(2)).float()
            own = scores.gather(-1, batch.targets[..., None])[..., 0]
            columns = (each.cpu().numpy() for each in (own, batch.targets, scores.argmax(-1)))
            return [[each[row[1] != PAD] for each in row] for row in zip(*columns, strict=True)]

        return self._in_batches(self._items(examples), 1, work)

    def _items(self, examples: Sequence[Example]) -> list[Item]:
        return [Item.encode(self.vocabulary, example, example.targets[0]) for example in examples]

    def _in_batches(
        self, items: list[Item], width: int, work: Callable[[Batch], Sequence[Result]]
    ) -> list[Result]:
        """Apply `work` to batches of like length, and return its results in the items' order."""
        self.networks.eval()
        sources = max((len(item.sources) for item in items), default=1)
        tokens = BATCH_TOKENS // (self.settings.members * max(width, sources))
        results: dict[int, Result] = {}
        # On a busy machine, several threads make a word model far slower than one does.
        with threads(None if self.source_unit in SENTENCE_UNITS else 1):
            for indices in group([item.length for item in items], tokens):
                batch = collate([items[index] for index in indices]).to(self.network.device)
                results.update(zip(indices, work(batch), strict=True))
        return [results[index] for index in range(len(items))]


def _slack(vocabulary: Vocabulary, examples: Sequence[Example]) -> int:
    excess = (
        len(vocabulary.units(target)) - 2 * min(map(len, example.sources.values()))
        for example in examples
        for target in example.targets
    )
    return max(2, *excess)
